"""Start the window."""

import ctypes
import gc
import platform
import signal
import sys
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from asm_desktop.ui.errors import ErrorReporter
from asm_desktop.ui.loading import preload
from asm_desktop.ui.main_window import MainWindow

# While a worker runs Python, the UI thread waits this long for the GIL after every call into Qt.
_SWITCH_INTERVAL = 0.0002  # seconds
# A full collection stalls every thread, so the desk runs them when the curator pauses.
_BETWEEN_FULL_COLLECTIONS = 2000
# Left to itself, glibc keeps each replaced ranking model's memory, in a heap for every thread.
_M_MMAP_THRESHOLD, _M_ARENA_MAX = -3, -8
_OWN_MAPPING = 256 * 1024  # bytes from which a block goes back to the system when it is freed
_SETTLED = 300  # ms, by which the welcome screen is painted


def tune_interpreter() -> None:
    sys.setswitchinterval(_SWITCH_INTERVAL)
    gc.set_threshold(*gc.get_threshold()[:2], _BETWEEN_FULL_COLLECTIONS)
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_ARENA_MAX, 1)
        mallopt(_M_MMAP_THRESHOLD, _OWN_MAPPING)


def run_window(paths: Sequence[Path]) -> int:
    application = QApplication(sys.argv[:1])
    application.setApplicationName("ASM Desktop")
    application.setDesktopFileName("asm-desktop")
    tune_interpreter()
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # every decision is already on disk
    window = MainWindow()
    sys.excepthook = ErrorReporter(window, window.preferences.folder / "errors.log")
    window.show()
    if paths:
        QTimer.singleShot(0, lambda: window.projects.open_paths(paths))
    else:
        QTimer.singleShot(_SETTLED, preload)
    return application.exec()
