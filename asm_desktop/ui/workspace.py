"""An open project: a rail of pages, the page itself and the status line."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QStackedWidget, QToolButton, QWidget

from asm_desktop.review.session import Session
from asm_desktop.ui.actions.commands import Commands, key_names
from asm_desktop.ui.debugger.page import DebugPage
from asm_desktop.ui.desk import Desk
from asm_desktop.ui.files.exporting import ExportSheet
from asm_desktop.ui.files.importing import Importing
from asm_desktop.ui.history import HistoryPage
from asm_desktop.ui.learning.page import LearnPage
from asm_desktop.ui.look.controls import STRETCH, column, named, plain_tip, row, shared
from asm_desktop.ui.look.steady import Steady
from asm_desktop.ui.look.theme import em, icon
from asm_desktop.ui.preferences import Preferences
from asm_desktop.ui.reviewing.page import ReviewPage
from asm_desktop.ui.setup.page import SetupPage
from asm_desktop.ui.status import StatusLine
from asm_desktop.ui.team.page import TeamPage


class PageEntry(NamedTuple):
    id: str  # its action in the table is this with `_page` added
    title: str
    icon: str
    make: Callable[[Desk], QWidget]  # called when the page is first shown


PAGES = [
    PageEntry("review", "Review", "check-square-offset", ReviewPage),
    PageEntry("history", "History", "clock-counter-clockwise", HistoryPage),
    PageEntry("learn", "Learn", "graduation-cap", LearnPage),
    PageEntry("team", "Team", "users", TeamPage),
    PageEntry("debug", "Debug", "bug", DebugPage),
    PageEntry("setup", "Set-up", "sliders-horizontal", SetupPage),
]


class Workspace(QWidget):
    def __init__(
        self, window: QWidget, session: Session, commands: Commands, preferences: Preferences
    ) -> None:
        super().__init__()
        self.desk = desk = Desk(self, window, session, commands, preferences)
        self.importing = Importing(desk)
        self.status = StatusLine(desk)
        self.pages: dict[str, QWidget] = {}
        self._stack = QStackedWidget()
        self._tabs = {
            page.id: self._rail_button(f"{page.id}_page", page.title, page.icon) for page in PAGES
        }
        tools = (
            self._rail_button("import", "Import", "file-plus"),
            self._rail_button("export", "Export", "export"),
            self._rail_button("palette", "Find", "command"),
        )
        rail = column(*self._tabs.values(), STRETCH, *tools, gap=4, margins=(6, 6, 4, 0))
        self.setLayout(shared(column(row(rail, self._stack, gap=2), Steady(self.status), gap=0), 1))
        for tab in self._tabs.values():
            tab.setCheckable(True)
        desk.bind({f"{page.id}_page": partial(desk.show_page, page.id) for page in PAGES})
        desk.bind({"back": partial(desk.show_page, "review")})
        desk.bind({"export": lambda: ExportSheet(desk).open()}, lambda: desk.place.document)
        desk.page_changed.connect(self._turn)

    def begin(self) -> None:
        self.desk.show_page("review")
        self.desk.place.restore()
        self.desk.catch_up()

    def _turn(self) -> None:
        entry = next(page for page in PAGES if page.id == self.desk.page)
        if entry.id not in self.pages:
            self.pages[entry.id] = entry.make(self.desk)
            self._stack.addWidget(self.pages[entry.id])
        self._stack.setCurrentWidget(self.pages[entry.id])
        self.pages[entry.id].setFocus()
        for page in PAGES:
            self._tabs[page.id].setChecked(page is entry)
            self._tabs[page.id].setIcon(icon(page.icon, "accent" if page is entry else "muted"))

    def _rail_button(self, action: str, title: str, icon_name: str) -> QToolButton:
        made = named(title, QToolButton())
        made.setText(title)
        made.setProperty("kind", "rail")
        made.setIcon(icon(icon_name))
        made.setIconSize(QSize(em(1.55), em(1.55)))
        made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        made.setToolTip(plain_tip(f"{title} ({key_names(action)[0]})"))
        made.setSizePolicy(made.sizePolicy().Policy.Preferred, made.sizePolicy().Policy.Fixed)
        made.clicked.connect(lambda: self.desk.commands.run(action))
        return made
