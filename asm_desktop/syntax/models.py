"""Which Stanza models to parse with: ours, a folder of the user's, or an official package."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from asm_desktop.common.atomic import replacing
from asm_desktop.common.errors import UserError
from asm_desktop.common.locations import RESOURCES, cache_folder

COMPACT = "compact"
OFFICIAL_PACKAGES = ("genia", "craft", "default")
PROCESSORS = ("tokenize", "pos", "lemma", "depparse")


@dataclass(frozen=True)
class ParserModels:
    name: str
    folder: Path
    package: str | None = None  # set when `folder` is laid out as Stanza's downloads are

    @cached_property
    def identity(self) -> str:
        """What a pattern set records: a package's name, or else a digest of the models."""
        if self.package:
            return f"stanza-{self.package}"
        digest = hashlib.blake2b(digest_size=4)
        for processor in PROCESSORS:
            digest.update((self.folder / f"{processor}.pt").read_bytes())
        return f"{COMPACT}-{digest.hexdigest()}"

    @cached_property
    def fingerprint(self) -> str:
        """What results are cached under, since two folders may hold a package of the same name."""
        if not self.package:
            return self.identity
        files = ((path, path.stat()) for path in sorted(self.folder.resolve().glob("en/*/*.pt")))
        about = ascii([(str(path), stat.st_size, stat.st_mtime_ns) for path, stat in files])
        return f"{self.identity}-{hashlib.blake2b(about.encode(), digest_size=8).hexdigest()}"

    def pipeline_options(self, processors: Sequence[str]) -> dict[str, object]:
        options: dict[str, object] = {
            "dir": str(self.folder),
            "package": self.package,
            "processors": ",".join(processors),
        }
        if self.package is None:
            options["allow_unknown_language"] = True
            # Without it Stanza wants an index of its downloads in the folder.
            options["resources_filepath"] = str(RESOURCES / "parser" / "resources.json")
            for processor in processors:
                options[f"{processor}_model_path"] = str(self.folder / f"{processor}.pt")
        return options


def find_models(choice: str = COMPACT) -> ParserModels:
    """`compact`, a downloaded official package, `FOLDER`, or `PACKAGE@FOLDER`."""
    if choice == COMPACT:
        return ParserModels(COMPACT, RESOURCES / "parser")
    package, _, place = choice.partition("@")
    if package in OFFICIAL_PACKAGES:
        folder = Path(place) if place else _download_folder(package)
        if not (folder / "resources.json").is_file() or not (folder / "en").is_dir():
            raise UserError(
                f"Stanza's {package} package is not in {folder}; download it (--download), "
                f"or name the folder that holds it as {package}@FOLDER"
            )
        return ParserModels(package, folder, package)
    folder = Path(choice)
    if (folder / "en").is_dir():
        return find_models(f"default@{folder}")
    missing = [f"{name}.pt" for name in PROCESSORS if not (folder / f"{name}.pt").is_file()]
    if missing:
        raise UserError(f"{folder}: not a folder of Stanza models: it lacks {', '.join(missing)}")
    return ParserModels(folder.name, folder)


def choose_models(choice: str) -> tuple[ParserModels, str]:
    """The models that the user has just picked, and the choice in a form for a project to keep."""
    models = find_models(choice)
    if choice not in (COMPACT, *OFFICIAL_PACKAGES):
        choice = f"{models.package}@" * bool(models.package) + str(models.folder.resolve())
        with replacing(_consent(choice)):
            pass
    return models, choice


def chosen_models(choice: str) -> ParserModels:
    """A project may be a stranger's, so its folder is not touched until it is picked here too."""
    if choice not in (COMPACT, *OFFICIAL_PACKAGES) and not _consent(choice).exists():
        raise UserError(
            f"This project parses with {choice}, which was not chosen on this computer; "
            "choose that folder or another parser on the set-up page"
        )
    return find_models(choice)


def _consent(choice: str) -> Path:
    return cache_folder() / "chosen parsers" / hashlib.sha256(ascii(choice).encode()).hexdigest()


def names_models(choice: str) -> bool:
    """Whether `find_models` is meant, and not a file of parses."""
    if choice == COMPACT or choice.partition("@")[0] in OFFICIAL_PACKAGES:
        return True
    return (Path(choice) / "en").is_dir() or (Path(choice) / "depparse.pt").is_file()


def download_package(package: str) -> ParserModels:
    """Fetch an official package. Call this only when the user has asked for it."""
    import stanza

    if package not in OFFICIAL_PACKAGES:
        raise UserError(f"only these parsers can be downloaded: {', '.join(OFFICIAL_PACKAGES)}")
    try:
        stanza.download(
            "en",
            model_dir=str(_download_folder(package)),
            package=package,
            processors=",".join(PROCESSORS),
            logging_level="ERROR",
        )
    except Exception as error:  # Stanza passes on whatever its HTTP clients raise.
        raise UserError(f"Stanza's {package} package could not be downloaded: {error}") from error
    return find_models(package)


def _download_folder(package: str) -> Path:
    return cache_folder() / "stanza" / package
