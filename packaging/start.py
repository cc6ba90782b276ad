"""Set up ASM Desktop in this clone, once, and run it.

python packaging/start.py [ARGS]             asm-desktop ARGS; with none, the window
python packaging/start.py test [ARGS]        the tests
python packaging/start.py bench NAME [ARGS]  one benchmark
"""

# Old Pythons must get as far as being told that they are old, hence the quoted annotations.

import hashlib
import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

OLDEST_PYTHON = (3, 11)
ROOT = Path(__file__).resolve().parents[1]
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
CONSTRAINTS = "packaging/constraints.txt"

CHECK_LIBRARIES = """
from asm_desktop.common.errors import UserError
from asm_desktop.common.system_libraries import check_system_libraries
try:
    check_system_libraries()
except UserError as error:
    raise SystemExit(f"start.py: {error}")
"""


class SetupError(Exception):
    """Set-up can't go on. The message says what to do."""


def say(message: str) -> None:
    print(f"start.py: {message}", file=sys.stderr, flush=True)


def fingerprint() -> str:
    """Changes with the requirements, and when the clone moves, which breaks an editable install."""
    requirements = (ROOT / "pyproject.toml").read_bytes() + (ROOT / CONSTRAINTS).read_bytes()
    return hashlib.sha256(requirements + os.fsencode(ROOT)).hexdigest()


def has_working_pip() -> bool:
    try:
        command = [str(PYTHON), "-m", "pip", "--version"]
        return subprocess.run(command, capture_output=True).returncode == 0
    except OSError:
        return False


def make_environment() -> None:
    if not (find_spec("venv") and find_spec("ensurepip")):
        package = f"python{sys.version_info[0]}.{sys.version_info[1]}-venv"
        raise SetupError(
            f"this Python lacks its venv module. On Debian or Ubuntu: sudo apt install {package}"
        )
    # Only what is known to be an environment, and so a broken one, is emptied.
    clear = ["--clear"] if (ENVIRONMENT / "pyvenv.cfg").exists() else []
    if subprocess.call([sys.executable, "-m", "venv", *clear, str(ENVIRONMENT)], stdout=sys.stderr):
        raise SetupError(f"{ENVIRONMENT} can't be made; the cause is above")


def install(extra: str) -> None:
    # Written last, so that an interrupted install is taken up again.
    receipt = ENVIRONMENT / f"installed-{extra}.txt"
    wanted = fingerprint()
    if PYTHON.exists() and receipt.exists() and receipt.read_text() == wanted:
        return
    say(f"installing into {ENVIRONMENT}. This takes a few minutes, once.")
    if not has_working_pip():
        make_environment()
    receipt.unlink(missing_ok=True)
    pip = [str(PYTHON), "-m", "pip", "install", "--disable-pip-version-check"]
    # Setting up writes to stderr only, since a script may be reading the command's stdout.
    if subprocess.call([*pip, "-c", CONSTRAINTS, "-e", f".[{extra}]"], cwd=ROOT, stdout=sys.stderr):
        raise SetupError(
            "the install failed; pip gives the cause above. Run this again to carry on,"
            f" or delete {ENVIRONMENT} to start afresh."
        )
    say("compiling the matcher. This takes about half a minute, once.")
    # Should this fail, the first use compiles it, or says why it can't.
    subprocess.call([str(PYTHON), "-P", str(ROOT / "packaging" / "compile_kernels.py")])
    receipt.write_text(wanted)


def pytest_arguments(arguments: "list[str]") -> "list[str]":
    names_tests = any(os.path.lexists(each.split("::")[0]) for each in arguments)
    # From another folder, pytest would look for tests there.
    default = [] if names_tests or Path.cwd() == ROOT else [str(ROOT / "tests")]
    return ["-m", "pytest", "-c", str(ROOT / "pyproject.toml"), *default, *arguments]


def benchmark_arguments(arguments: "list[str]") -> "list[str]":
    modules = sorted((ROOT / "tests" / "benchmarks").glob("*.py"))
    names = [module.stem for module in modules if b"__main__" in module.read_bytes()]
    name = arguments[0].replace("-", "_") if arguments else ""
    if name not in names:
        raise SetupError(f"name one of the benchmarks: {', '.join(names)}")
    return ["-m", f"tests.benchmarks.{name}", *arguments[1:]]


def prepare(arguments: "list[str]") -> "list[str]":
    """Install what these arguments need, and give the Python arguments that carry them out."""
    if arguments[:1] == ["test"]:
        install("test")
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
        # Without this, pytest-qt would crash on a missing library before any test ran.
        if subprocess.call([str(PYTHON), "-P", "-c", CHECK_LIBRARIES]):
            raise SetupError("the tests were not run")
        return pytest_arguments(arguments[1:])
    if arguments[:1] == ["bench"]:
        command = benchmark_arguments(arguments[1:])
        install("test")
        install("bench")
        search = [str(ROOT), os.environ.get("PYTHONPATH")]
        os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, search))
        return command
    install("test")
    return ["-m", "asm_desktop", *arguments]


def main(arguments: "list[str]") -> int:
    if sys.version_info < OLDEST_PYTHON:
        oldest = ".".join(map(str, OLDEST_PYTHON))
        say(f"ASM Desktop needs Python {oldest} or newer, and this is {sys.version.split()[0]}.")
        return 1
    try:
        # It runs in the caller's folder, and -P keeps that folder's files from being imported.
        command = [str(PYTHON), "-P", *prepare(arguments)]
    except (SetupError, OSError) as error:
        say(str(error))
        return 1
    except KeyboardInterrupt:
        say("set-up was interrupted. Run this again to finish it.")
        return 130
    if os.name != "nt":
        os.execv(command[0], command)
    try:
        return subprocess.call(command)
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
