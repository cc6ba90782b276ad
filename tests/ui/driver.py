"""A curator at the window: real key presses, sent to whatever has the focus."""

from PySide6.QtCore import QEvent
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QLabel

from asm_desktop.ui.main_window import MainWindow

PATIENCE = 300_000  # ms; a first run compiles the matcher and loads the parser


class Curator:
    def __init__(self, wait_until):
        self._wait_until = wait_until
        self.window = MainWindow()
        self.window.resize(1366, 740)
        self.window.show()
        self._activate()

    @property
    def desk(self):
        return self.window.workspace.desk

    @property
    def session(self):
        return self.desk.session

    @property
    def item(self):
        return self.desk.place.item

    @property
    def page(self):
        return self.window.workspace.pages[self.desk.page]

    @property
    def status(self):
        return self.window.workspace.status.line.text()

    @property
    def dialog(self):
        shown = [each for each in self.window.findChildren(QDialog) if each.isVisible()]
        return shown[-1] if shown else None

    def words(self, widget=None):
        """All that the labels of the dialog, or else of the window, say."""
        labels = (widget or self.dialog or self.window).findChildren(QLabel)
        return "\n".join(each.text() for each in labels if each.isVisible())

    def open(self, *paths):
        self.window.projects.open_paths(paths)
        self.settle()
        return self

    def press(self, *keys):
        for key in keys:
            QTest.keySequence(self._activate(), QKeySequence(key))
            QApplication.processEvents()

    def type(self, text):
        QTest.keyClicks(self._activate(), text)

    def click(self, text):
        """The one visible button, in the dialog or else the window, whose words start so."""
        buttons = (self.dialog or self.window).findChildren(QAbstractButton)
        (found,) = [each for each in buttons if each.isVisible() and each.text().startswith(text)]
        found.click()
        QApplication.processEvents()

    def command(self, words):
        self.press("Ctrl+K")
        self.type(words)
        self.press("Return")

    def go_to(self, trigger, arguments="", type=""):
        self.desk.place.go(self.find(trigger, arguments, type)[0])
        self.settle()
        return self.item

    def find(self, trigger, arguments="", type=""):
        return [
            each
            for each in self.session.queue.items()
            if each.trigger == trigger and arguments in each.arguments and type in each.type
        ]

    def settle(self):
        """Wait until no work is running or due."""

        def is_busy():
            QApplication.processEvents()
            workspace = self.window.workspace
            return self.window.runner.tasks or (workspace and workspace.desk.runner.tasks)

        def is_idle():
            # A task that has just finished sets off a chain of timers, which may start others.
            return not any(is_busy() for _ in range(4))

        self._wait_until(is_idle, timeout=PATIENCE)

    def leave(self):
        if self.window is not None:
            self.window.close_project()
            self.window.close()
            self.window.deleteLater()
            self.window = None
            for _ in range(2):
                QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
                QApplication.processEvents()

    def _activate(self):
        """The widget that takes keys. With no window manager, nobody else hands over the focus."""
        top = self.dialog or self.window
        if not top.isActiveWindow():
            top.activateWindow()
            QTest.qWaitForWindowActive(top)
        return top.focusWidget() or top
