"""Choose one thing from a list: type to narrow it, arrows to move, Enter to take."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QTreeWidgetItem, QWidget

from asm_desktop.ui.look.controls import column, field, table
from asm_desktop.ui.look.dialogs import Sheet
from asm_desktop.ui.look.theme import colour, em

_LIST_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)
_MOST_SHOWN = 200  # typing reaches the rest


class Option(NamedTuple):
    text: str
    detail: str
    take: Callable[[], object]
    preview: Callable[[], object] | None = None  # while it is the one highlighted


class Picker(QWidget):
    taking = Signal()

    def __init__(self, name: str) -> None:
        super().__init__()
        self.search = field(name, hint="Type to narrow the list")
        self.list = table(f"{name}: choices", ["", ""])
        self.list.setHeaderHidden(True)
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.shown: list[Option] = []
        self._options: Sequence[Option] = ()
        self.setLayout(column(self.search, self.list, gap=6))
        self.setFocusProxy(self.search)
        self.search.installEventFilter(self)
        self.search.textEdited.connect(self._narrow)
        self.list.itemClicked.connect(self._take)
        self.list.currentItemChanged.connect(self._preview)

    def offer(self, options: Sequence[Option]) -> None:
        self._options = options
        self.search.clear()
        self._narrow()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent):
            return False
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if event.type() == QEvent.Type.ShortcutOverride and (is_enter or event.key() in _LIST_KEYS):
            event.accept()
            return True
        if event.type() == QEvent.Type.KeyPress and event.key() in _LIST_KEYS:
            QApplication.sendEvent(self.list, event)
            return True
        if event.type() == QEvent.Type.KeyPress and is_enter:
            self._take()
            return True
        return False

    @property
    def _highlighted(self) -> Option | None:
        at = self.list.currentIndex().row()
        return self.shown[at] if 0 <= at < len(self.shown) else None

    def _narrow(self) -> None:
        typed = self.search.text().casefold().strip()
        fitting = [
            each
            for each in self._options
            if all(word in f"{each.text} {each.detail}".casefold() for word in typed.split())
        ]
        self.shown = []
        self.list.clear()
        self.shown = sorted(fitting, key=lambda each: not each.text.casefold().startswith(typed))[
            :_MOST_SHOWN
        ]
        for option in self.shown:
            line = QTreeWidgetItem(self.list, [option.text, option.detail])
            line.setForeground(1, colour("muted"))
            line.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.list.setCurrentIndex(self.list.model().index(0, 0))

    def _preview(self) -> None:
        if (option := self._highlighted) and option.preview:
            option.preview()

    def _take(self) -> None:
        if option := self._highlighted:
            self.taking.emit()
            option.take()


def pick(
    parent: QWidget, title: str, options: Sequence[Option], intro: str = "", width: int = 44
) -> Sheet:
    sheet = Sheet(parent, title, intro, width=width)
    picker = Picker(title)
    picker.setMinimumHeight(em(22))
    picker.offer(options)
    picker.taking.connect(sheet.accept)
    sheet.add(picker)
    sheet.open()
    return sheet
