# What goes into the bundle. build.py runs PyInstaller on this, after filling the work folder.
import sys
from fnmatch import fnmatch
from importlib.metadata import version
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

from asm_desktop.common.locations import RESOURCES

here, work = Path(SPECPATH), Path(workpath).parent

UNUSED_MODULES = [
    *("udapi", "udtools", "readline"),  # GPL
    *("dask", "distributed", "spacy", "sklearn", "PIL", "matplotlib", "pandas", "tkinter"),
    *("hypothesis", "mypy", "pytest", "pip", "setuptools", "pyqtgraph.opengl"),
    *(f"PySide6.Qt{name}" for name in ("Network", "Qml", "Quick", "Sql", "UiTools", "Designer")),
]
UNUSED_FILES = [
    "*/direct_url.json",
    "udapi-*",
    "udtools-*",
    "pygraphviz/bin/*",
    "PySide6/*translations/*",
    *(f"PySide6/*plugins/{kind}/*" for kind in ("egldeviceintegrations", "generic", "tls")),
    *(f"PySide6/*plugins/*q{name}*" for name in ("eglfs", "linuxfb", "pdf", "vnc", "virtualkey")),
    *(f"*Qt*{name}*" for name in ("EglFS", "EglFs", "Pdf", "Qml", "Quick", "VirtualKeyboard")),
]
# Fonts, graphics and C++ come from the user's Linux, whose drivers and settings they must match.
# These travel with us, since they are often missing or differ in version.
CARRIED_LIBRARIES = [
    *(f"lib{name}.so*" for name in ("bz2", "crypto", "ffi", "gomp", "lzma", "sqlite3", "ssl")),
    *(f"libxcb-{name}.so*" for name in ("cursor", "icccm", "image", "keysyms", "render-util")),
    "libxcb-util.so*",
]

analysis = Analysis(
    [str(here / "launch.py")],
    pathex=[str(here)],
    hookspath=[str(here / "hooks")],
    # Commands and pages are imported by name.
    hiddenimports=collect_submodules("asm_desktop"),
    datas=[
        (str(RESOURCES), "asm_desktop/resources"),
        (str(work / "kernels"), "kernels"),
        (str(work / "licences"), "licences"),
        *collect_data_files("asm_desktop"),
        *collect_data_files("qtawesome", includes=["fonts/phosphor-*"]),
        *copy_metadata("asm-desktop", recursive=True),  # with each library's licence
    ],
    excludes=UNUSED_MODULES,
)
if sys.platform == "linux":
    analysis.exclude_system_libraries(CARRIED_LIBRARIES)
files = [
    entry
    for entry in (*analysis.binaries, *analysis.datas)
    if not any(fnmatch(Path(entry[0]).as_posix(), unused) for unused in UNUSED_FILES)
]

modules = PYZ(analysis.pure)
# Graphviz's start-up hook would load its private copy of libxcb ahead of Qt, which then crashes.
# Qt's would load QtCore for every command, and on Linux Qt finds its plug-ins without it.
unwanted = ["pyi_rth_pygraphviz", *(["pyi_rth_pyside6"] if sys.platform == "linux" else [])]
scripts = [entry for entry in analysis.scripts if entry[0] not in unwanted]
icon = None if sys.platform == "linux" else str(work / "icon.png")


def program(name, **options):
    return EXE(modules, scripts, exclude_binaries=True, name=name, icon=icon, upx=False, **options)


programs = [program("asm-desktop")]
if sys.platform != "linux":
    programs.insert(0, program("ASM Desktop", console=False, argv_emulation=True))
folder = COLLECT(*programs, files, name="asm-desktop", upx=False)

if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="ASM Desktop.app",
        icon=icon,
        bundle_identifier="asm-desktop",
        version=version("asm-desktop"),
        info_plist={
            "LSBackgroundOnly": False,
            "CFBundleDocumentTypes": [
                {
                    "CFBundleTypeName": "ASM Desktop project",
                    "CFBundleTypeExtensions": ["asmproject"],
                    "CFBundleTypeRole": "Editor",
                }
            ],
        },
    )
