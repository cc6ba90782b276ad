"""Small controls in the house style. Whatever text they are given stays plain text."""

import html
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFrame,
    QHeaderView,
    QLabel,
    QLayout,
    QLineEdit,
    QPushButton,
    QSizePolicy,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionComboBox,
    QToolButton,
    QTreeWidget,
    QWidget,
)

from asm_desktop.ui.look.theme import icon

W = TypeVar("W", bound=QWidget)
STRETCH = None
Part = QWidget | QLayout | int | None  # a number is a fixed gap
Margins = int | tuple[int, int, int, int]


def plain_tip(text: str) -> str:
    """Qt guesses whether a tooltip is markup, so make it markup that spells out the text."""
    return f"<p style='white-space:pre-wrap'>{html.escape(text)}</p>" if text else ""


def literal(text: str) -> str:
    """For buttons, tabs and menus, where an ampersand would mark a mnemonic."""
    return text.replace("&", "&&")


def named(name: str, widget: W) -> W:
    """Give a control the name that a screen reader says."""
    widget.setAccessibleName(name)
    return widget


def restyle(widget: QWidget, kind: str) -> None:
    widget.setProperty("kind", kind)
    widget.style().unpolish(widget)
    widget.style().polish(widget)


def label(text: str = "", kind: str = "", wrap: bool = False) -> QLabel:
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setProperty("kind", kind)
    return made


class Line(QLabel):
    """A label of one line that shortens itself to fit; its tooltip holds the whole."""

    def __init__(self, text: str = "", kind: str = "") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setProperty("kind", kind)
        self.setText(text)

    def setText(self, text: str) -> None:
        super().setText(" ".join(text.split()))
        self.setToolTip(plain_tip(text))

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def sizeHint(self) -> QSize:
        return super().sizeHint() + QSize(2, 0)

    def paintEvent(self, event: QPaintEvent) -> None:
        shown = self.fontMetrics().elidedText(
            self.text(), Qt.TextElideMode.ElideRight, self.width()
        )
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment(), shown)


def button(text: str, pressed: Callable[[], object], kind: str = "") -> QPushButton:
    made = named(text, QPushButton(literal(text), autoDefault=False))
    made.setProperty("kind", kind)
    made.setCursor(Qt.CursorShape.PointingHandCursor)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.clicked.connect(lambda: pressed())
    return made


def icon_button(icon_name: str, name: str, pressed: Callable[[], object]) -> QToolButton:
    made = named(name, QToolButton())
    made.setToolTip(plain_tip(name))
    made.setIcon(icon(icon_name))
    made.clicked.connect(lambda: pressed())
    return made


def field(name: str, text: str = "", hint: str = "") -> QLineEdit:
    return named(name, QLineEdit(text, placeholderText=hint))


class Choice(QComboBox):
    """A drop-down list of (what it says, what it means)."""

    def __init__(
        self, name: str, options: Iterable[tuple[str, object]] = (), kind: str = ""
    ) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setProperty("kind", kind)
        self.setItemDelegate(QStyledItemDelegate(self))
        self.setMaxVisibleItems(16)
        if not kind:
            self.setMinimumContentsLength(8)
            self.setSizeAdjustPolicy(self.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.offer(options)

    def offer(self, options: Iterable[tuple[str, object]]) -> None:
        chosen = self.currentData()
        self.clear()
        for text, value in options:
            self.addItem(text, value)
        self.choose(chosen)

    def choose(self, value: object) -> None:
        values = [self.itemData(at) for at in range(self.count())]
        self.setCurrentIndex(values.index(value) if value in values else 0)

    def paintEvent(self, event: QPaintEvent) -> None:
        """Qt would cut a long choice off in mid-letter."""
        option, control = QStyleOptionComboBox(), QStyle.ComplexControl.CC_ComboBox
        self.initStyleOption(option)
        words = QStyle.SubControl.SC_ComboBoxEditField
        room = self.style().subControlRect(control, option, words, self).width()
        option.currentText = self.fontMetrics().elidedText(
            option.currentText, Qt.TextElideMode.ElideRight, room
        )
        with QPainter(self) as painter:
            self.style().drawComplexControl(control, option, painter, self)
            self.style().drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option, painter, self)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling a page must change no choice on it

    def showPopup(self) -> None:
        self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + 24)
        super().showPopup()


def table(name: str, headings: Sequence[str], stretch: int = 0) -> QTreeWidget:
    made = named(name, QTreeWidget())
    made.setRootIsDecorated(False)
    made.setUniformRowHeights(True)
    made.setHeaderLabels(list(headings))
    made.header().setStretchLastSection(False)
    made.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
    made.header().setSectionResizeMode(stretch, QHeaderView.ResizeMode.Stretch)
    made.header().setResizeContentsPrecision(50)
    return made


def shared(box: QBoxLayout, *shares: int) -> QBoxLayout:
    """Deal the spare room out among its parts in these proportions."""
    for at, share in enumerate(shares):
        box.setStretch(at, share)
    return box


def row(*parts: Part, gap: int = 8, margins: Margins = 0) -> QBoxLayout:
    return _box(QBoxLayout.Direction.LeftToRight, parts, gap, margins)


def column(*parts: Part, gap: int = 8, margins: Margins = 0) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, parts, gap, margins)


def panel(layout: QLayout, ground: str = "") -> QFrame:
    made = QFrame()
    made.setProperty("ground", ground)
    made.setLayout(layout)
    return made


def rule() -> QFrame:
    return panel(row(), "rule")


def greedy(widget: QWidget) -> QWidget:
    """Let it take whatever width is left."""
    widget.setSizePolicy(QSizePolicy.Policy.Expanding, widget.sizePolicy().verticalPolicy())
    return widget


def empty(layout: QLayout) -> None:
    while (item := layout.takeAt(0)) is not None:
        if (widget := item.widget()) is not None:
            widget.hide()
            widget.deleteLater()


def _box(
    direction: QBoxLayout.Direction, parts: Iterable[Part], gap: int, margins: Margins
) -> QBoxLayout:
    box = QBoxLayout(direction)
    box.setSpacing(gap)
    box.setContentsMargins(*(margins if isinstance(margins, tuple) else (margins,) * 4))
    for part in parts:
        if part is STRETCH:
            box.addStretch(1)
        elif isinstance(part, int):
            box.addSpacing(part)
        elif isinstance(part, QLayout):
            box.addLayout(part)
        else:
            box.addWidget(part)
    return box
