"""A real window for benchmarks, with its event loop running between the moves."""

import os
import sys

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication

from asm_desktop.ui.application import tune_interpreter
from tests.ui.driver import Curator


def idle(seconds):
    loop = QEventLoop()
    timer = QTimer(singleShot=True, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(loop.quit)
    timer.start(round(1000 * seconds))
    loop.exec()


def wait_until(condition, timeout=None):
    while not condition():
        idle(0.005)


def new_curator(home):
    """A curator at the welcome screen, and the list that the window's errors go to."""
    os.environ["ASM_HOME"] = str(home)
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    failures = []
    sys.excepthook = lambda *failure: failures.append(sys.__excepthook__(*failure))
    if QApplication.instance() is None:
        QApplication([])
    tune_interpreter()
    return Curator(wait_until), failures
