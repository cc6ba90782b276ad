"""The window: the welcome screen or one open project, under menus made from the action table."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QSize
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QDialog, QMainWindow, QStackedWidget

from asm_desktop.ui.actions.commands import Commands
from asm_desktop.ui.actions.help import show_about, show_palette, show_shortcuts
from asm_desktop.ui.files.projects import Projects
from asm_desktop.ui.look.appearance import Appearance
from asm_desktop.ui.look.dialogs import ask
from asm_desktop.ui.preferences import Preferences
from asm_desktop.ui.tasks.precedence import take_precedence
from asm_desktop.ui.tasks.runner import TaskRunner
from asm_desktop.ui.welcome import Welcome

if TYPE_CHECKING:
    from asm_desktop.review.session import Session
    from asm_desktop.ui.workspace import Workspace

_FIRST_SIZE = QSize(1480, 920)


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.preferences = Preferences()
        appearance = Appearance(self.preferences, self)
        self.commands = Commands(self)
        self.runner = TaskRunner(self)
        self.workspace: Workspace | None = None
        self.projects = Projects(self)
        self._welcome = Welcome(self.commands, self.runner, self.projects.open_project)
        self._screens = QStackedWidget()
        self._screens.addWidget(self._welcome)
        self.setCentralWidget(self._screens)
        self.setAcceptDrops(True)
        self.commands.bind(
            self,
            {
                "quit": self.close,
                "palette": partial(show_palette, self, self.commands),
                "shortcuts": partial(show_shortcuts, self),
                "about": partial(show_about, self),
                "font_larger": partial(appearance.change_font, 1),
                "font_smaller": partial(appearance.change_font, -1),
                "font_usual": partial(appearance.change_font, 0),
                "theme_system": partial(appearance.choose_theme, "system"),
                "theme_light": partial(appearance.choose_theme, "light"),
                "theme_dark": partial(appearance.choose_theme, "dark"),
            },
        )
        self.commands.bind(self, {"close": self._close_unless_busy}, lambda: self.workspace)
        if not self.restoreGeometry(self.preferences.geometry):
            self.resize(_FIRST_SIZE.boundedTo(self.screen().availableSize() - QSize(0, 30)))
        self.close_project()

    def show_project(self, session: "Session") -> "Workspace":
        from asm_desktop.ui.workspace import Workspace

        self.close_project()
        self.workspace = Workspace(self, session, self.commands, self.preferences)
        self._screens.addWidget(self.workspace)
        self._screens.setCurrentWidget(self.workspace)
        self.setWindowTitle(f"{session.path.stem} – ASM Desktop")
        self.preferences.remember_project(session.path)
        self.workspace.begin()
        return self.workspace

    def close_project(self) -> None:
        workspace, self.workspace = self.workspace, None
        if workspace:
            for dialog in self.findChildren(QDialog):
                dialog.reject()
            workspace.desk.close()
            self._screens.removeWidget(workspace)
            workspace.deleteLater()
        self.setWindowTitle("ASM Desktop")
        self._welcome.show_recent(self.preferences.recent_projects)
        self._welcome.setFocus()
        self.commands.refresh()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.UpdateRequest:
            take_precedence()
        return super().event(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        urls = event.mimeData().urls()
        self.projects.open_paths([Path(url.toLocalFile()) for url in urls if url.isLocalFile()])

    def _close_unless_busy(self) -> None:
        if self._may_close(self.close_project):
            self.close_project()

    def _may_close(self, close: Callable[[], object]) -> bool:
        """If not, the user is asked, and `close` is called once they agree."""
        ends = self.workspace.desk.loose_ends if self.workspace else {}
        message = " ".join(words for words, is_loose in ends.items() if is_loose())
        if not message:
            return True

        def agreed() -> None:
            self.close_project()
            close()

        ask(self, "Close anyway?", message, "Drop it and close", agreed, cautious=True)
        return False

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self._may_close(self.close):
            event.ignore()
            return
        self.preferences.geometry = self.saveGeometry()
        self.runner.close()
        self.close_project()
        self.preferences.stored.sync()
