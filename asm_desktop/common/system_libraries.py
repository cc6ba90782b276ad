"""Name what the system lacks before Qt can abort over it. This module imports no Qt."""

import ctypes
import ctypes.util
import os
import platform
import shutil
import sys
from pathlib import Path

from asm_desktop.common.errors import UserError

# What the wheels link to and don't carry: each library's package on Debian and on Arch.
_OPENMP = {"libgomp.so.1": ("libgomp1", "gcc-libs")}
_QT = {
    "libEGL.so.1": ("libegl1", "libglvnd"),
    "libGL.so.1": ("libgl1", "libglvnd"),
    "libX11.so.6": ("libx11-6", "libx11"),
    "libdbus-1.so.3": ("libdbus-1-3", "dbus"),
    "libfontconfig.so.1": ("libfontconfig1", "fontconfig"),
    "libfreetype.so.6": ("libfreetype6", "freetype2"),
    "libglib-2.0.so.0": ("libglib2.0-0", "glib2"),
    "libxkbcommon.so.0": ("libxkbcommon0", "libxkbcommon"),
    "libzstd.so.1": ("libzstd1", "zstd"),
}
_PLATFORMS = {
    "wayland": {
        "libwayland-client.so.0": ("libwayland-client0", "wayland"),
        "libwayland-cursor.so.0": ("libwayland-cursor0", "wayland"),
    },
    "xcb": {
        "libX11-xcb.so.1": ("libx11-xcb1", "libx11"),
        "libxcb.so.1": ("libxcb1", "libxcb"),
        "libxcb-cursor.so.0": ("libxcb-cursor0", "xcb-util-cursor"),
        "libxcb-icccm.so.4": ("libxcb-icccm4", "xcb-util-wm"),
        "libxcb-image.so.0": ("libxcb-image0", "xcb-util-image"),
        "libxcb-keysyms.so.1": ("libxcb-keysyms1", "xcb-util-keysyms"),
        "libxcb-randr.so.0": ("libxcb-randr0", "libxcb"),
        "libxcb-render.so.0": ("libxcb-render0", "libxcb"),
        "libxcb-render-util.so.0": ("libxcb-render-util0", "xcb-util-renderutil"),
        "libxcb-shape.so.0": ("libxcb-shape0", "libxcb"),
        "libxcb-shm.so.0": ("libxcb-shm0", "libxcb"),
        "libxcb-sync.so.1": ("libxcb-sync1", "libxcb"),
        "libxcb-util.so.1": ("libxcb-util1", "xcb-util"),
        "libxcb-xfixes.so.0": ("libxcb-xfixes0", "libxcb"),
        "libxcb-xkb.so.1": ("libxcb-xkb1", "libxcb"),
        "libxkbcommon-x11.so.0": ("libxkbcommon-x11-0", "libxkbcommon-x11"),
    },
}
_MAC_OPENMP_FOLDERS = (
    "/opt/homebrew/opt/libomp/lib",
    "/usr/local/opt/libomp/lib",
    "/opt/local/lib/libomp",
    f"{sys.base_prefix}/lib",
    sys.base_prefix,  # a bundle's own
)


def check_system_libraries() -> None:
    """Raise a `UserError` if the window couldn't open here, or its model couldn't load."""
    if platform.system() != "Linux":
        check_engine_libraries()
        return
    plugin = _platform_plugin()
    _require({**_OPENMP, **_QT, **_PLATFORMS.get(plugin, {})})
    if plugin == "xcb" and not _display_answers():
        raise UserError(
            f"the display {os.environ.get('DISPLAY', '')!r} (from DISPLAY) can't be opened."
            " Start from a desktop session, or connect again with ssh -X."
        )


def check_engine_libraries() -> None:
    """The part that learning and extraction need with no window: OpenMP, for LightGBM."""
    if platform.system() == "Linux":
        _require(_OPENMP)
    elif platform.system() == "Darwin" and not any(
        Path(folder, "libomp.dylib").exists() for folder in _MAC_OPENMP_FOLDERS
    ):
        raise UserError("the system lacks libomp. Install it with: brew install libomp")


def _platform_plugin() -> str:
    if chosen := os.environ.get("QT_QPA_PLATFORM"):
        return chosen.split(";")[0].split(":")[0].split("-")[0]
    if os.environ.get("WAYLAND_DISPLAY"):
        return "wayland"
    if os.environ.get("DISPLAY"):
        return "xcb"
    raise UserError(
        "there is no display to open the window on. Start from a desktop session or with ssh -X;"
        " the commands in asm-desktop --help need no display."
    )


def _require(packages: dict[str, tuple[str, str]]) -> None:
    missing = {name: packages[name] for name in packages if not _is_installed(name)}
    if missing:
        raise UserError(f"the system lacks {', '.join(missing)}. {_remedy(missing)}")


def _is_installed(library: str) -> bool:
    # Looking first leaves OpenMP unloaded: PyTorch must be free to bring its own.
    if library in _OPENMP and ctypes.util.find_library("gomp"):
        return True
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def _remedy(missing: dict[str, tuple[str, str]]) -> str:
    by_content = [f"'{library}()(64bit)'" for library in missing]
    commands = {
        "apt-get": ["install", *(debian for debian, _ in missing.values())],
        "dnf": ["install", *by_content],
        "zypper": ["install", *by_content],
        "pacman": ["-S", *dict.fromkeys(arch for _, arch in missing.values())],
    }
    for manager, words in commands.items():
        if shutil.which(manager):
            return f"Install with: sudo {manager} {' '.join(words)}"
    return "Install with your system's package manager."


def _display_answers() -> bool:
    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    # Left open: a server that loses its only client resets, and would turn Qt away meanwhile.
    connection = ctypes.c_void_p(xcb.xcb_connect(None, None))
    return not xcb.xcb_connection_has_error(connection)
