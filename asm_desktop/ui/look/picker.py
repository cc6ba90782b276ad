"""Choose one thing from a list: type to narrow it, arrows to move, Enter to take."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QApplication, QHeaderView, QTreeWidgetItem, QWidget

from asm_desktop.ui.look.controls import column, field, plain_tip, table
from asm_desktop.ui.look.dialogs import Sheet
from asm_desktop.ui.look.theme import colour, em

_LIST_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)
_MOST_SHOWN = 200  # typing reaches the rest
_MOST_FOR_DETAILS = 0.45  # of the width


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
        self.list.setTextElideMode(Qt.TextElideMode.ElideMiddle)  # long events differ at the end
        self.list.header().setSectionResizeMode(1, QHeaderView.ResizeMode.Fixed)
        self.list.ensurePolished()  # or rows that are measured before it shows lack their padding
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
        self.shown = sorted(fitting, key=lambda each: _remoteness(each, typed))[:_MOST_SHOWN]
        for option in self.shown:
            line = QTreeWidgetItem(self.list, [option.text, option.detail])
            line.setToolTip(0, plain_tip(f"{option.text}\n{option.detail}".strip()))
            line.setForeground(1, colour("muted"))
            line.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.list.setCurrentIndex(self.list.model().index(0, 0))
        self._share_width()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._share_width()

    def _share_width(self) -> None:
        """The details give way to the names, and go altogether where they would be unreadable."""
        widths = (self.list.fontMetrics().horizontalAdvance(each.detail) for each in self.shown)
        wanted = max(widths, default=0) + em(1.6)
        self.list.setColumnWidth(1, wanted)
        self.list.setColumnHidden(1, wanted > self.width() * _MOST_FOR_DETAILS)

    def _preview(self) -> None:
        if (option := self._highlighted) and option.preview:
            option.preview()

    def _take(self) -> None:
        if option := self._highlighted:
            self.taking.emit()
            option.take()


def _remoteness(option: Option, typed: str) -> tuple[bool, bool, bool]:
    """Typing “IL-10” means “Theme: IL-10” rather than an event that mentions it."""
    text = option.text.casefold()
    names = text, text.split(": ", 1)[-1]
    return typed not in names, not any(name.startswith(typed) for name in names), typed not in text


def pick(
    parent: QWidget, title: str, options: Sequence[Option], intro: str = "", width: int = 44
) -> Sheet:
    sheet = Sheet(parent, title, intro, width=width)
    picker = Picker(title)
    previews = any(each.preview for each in options)
    picker.setMinimumHeight(em(16 if previews else 22))
    picker.offer(options)
    picker.taking.connect(sheet.accept)
    sheet.add(picker)
    if previews:  # they are drawn in the text, which must stay in view
        sheet.adjustSize()
        frame = parent.window().geometry()
        sheet.move(frame.center().x() - sheet.width() // 2, frame.bottom() - sheet.height() - em(3))
    sheet.open()
    return sheet
