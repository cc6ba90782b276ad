import os
import subprocess
import sys
from types import SimpleNamespace
from unittest.mock import Mock

import pytest

from asm_desktop.common import system_libraries
from asm_desktop.common.errors import UserError
from asm_desktop.common.system_libraries import check_engine_libraries, check_system_libraries


@pytest.fixture
def system(monkeypatch):
    """A pretend Debian desktop, from which a test takes things away."""
    state = SimpleNamespace(name="Linux", missing=set(), manager="apt-get", display_error=0)

    def load(library):
        if library in state.missing:
            raise OSError(library)
        return Mock(xcb_connect=Mock(return_value=1), xcb_connection_has_error=display_error)

    def display_error(connection):
        return state.display_error

    monkeypatch.setattr("platform.system", lambda: state.name)
    monkeypatch.setattr("ctypes.CDLL", load)
    monkeypatch.setattr("ctypes.util.find_library", lambda name: None)
    monkeypatch.setattr("shutil.which", lambda name: name == state.manager)
    monkeypatch.setenv("DISPLAY", ":5")
    for variable in ("QT_QPA_PLATFORM", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(variable, raising=False)
    return state


def complaint(check=check_system_libraries):
    try:
        check()
    except UserError as error:
        return str(error)
    return None


@pytest.mark.parametrize(
    ("manager", "remedy"),
    [
        ("apt-get", "sudo apt-get install libgomp1 libxcb-cursor0"),
        ("dnf", "sudo dnf install 'libgomp.so.1()(64bit)' 'libxcb-cursor.so.0()(64bit)'"),
        ("pacman", "sudo pacman -S gcc-libs xcb-util-cursor"),
        (None, "your system's package manager."),
    ],
)
def test_all_missing_libraries_are_named_with_one_command(system, manager, remedy):
    assert complaint() is None
    system.missing, system.manager = {"libxcb-cursor.so.0", "libgomp.so.1"}, manager
    assert "libgomp.so.1, libxcb-cursor.so.0" in complaint()
    assert complaint().endswith(remedy)


@pytest.mark.parametrize("setting", [("QT_QPA_PLATFORM", "offscreen"), ("WAYLAND_DISPLAY", "w")])
def test_x11_libraries_are_needed_only_on_x11(system, monkeypatch, setting):
    monkeypatch.setenv(*setting)
    system.missing = {"libxcb-cursor.so.0"}
    assert complaint() is None
    system.missing = {"libEGL.so.1"}
    assert "libegl1" in complaint()


def test_no_display_stops_the_window_but_not_the_engine(system, monkeypatch):
    monkeypatch.delenv("DISPLAY")
    assert "no display" in complaint()
    assert complaint(check_engine_libraries) is None


def test_a_display_that_does_not_answer(system):
    system.display_error = 1
    assert "':5'" in complaint()


def test_a_mac_needs_openmp(system, monkeypatch, tmp_path):
    system.name = "Darwin"
    monkeypatch.setattr(system_libraries, "_MAC_OPENMP_FOLDERS", [tmp_path])
    assert complaint().endswith("brew install libomp")
    (tmp_path / "libomp.dylib").touch()
    assert complaint() is None


def test_this_machine_passes_without_qt_being_imported():
    script = (
        "import sys; from asm_desktop.common import system_libraries as libraries;"
        "libraries.check_system_libraries(); print('PySide6' in sys.modules)"
    )
    offscreen = os.environ | {"QT_QPA_PLATFORM": "offscreen"}
    printed = subprocess.check_output([sys.executable, "-c", script], env=offscreen, text=True)
    assert printed.strip() == "False"
