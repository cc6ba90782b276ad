"""A list of plain values, each row painted by a function. It stays quick at any length."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import Any, Generic, TypeVar

from PySide6.QtCore import (
    QAbstractListModel,
    QEvent,
    QModelIndex,
    QPersistentModelIndex,
    QRect,
    QRectF,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QHeaderView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from asm_desktop.ui.look.controls import plain_tip
from asm_desktop.ui.look.drawing import draw_box
from asm_desktop.ui.look.theme import colour, em, font

T = TypeVar("T")
_Index = QModelIndex | QPersistentModelIndex
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_SINGLE_LINE = Qt.TextFlag.TextSingleLine.value


def draw_words(
    painter: QPainter,
    box: QRect,
    text: str,
    tone: str = "ink",
    lettering: QFont | None = None,
    align: Qt.AlignmentFlag = LEFT,
    elide: Qt.TextElideMode = Qt.TextElideMode.ElideRight,
) -> int:
    """One line, shortened to fit. Returns its width."""
    lettering = lettering or font()
    painter.setFont(lettering)
    painter.setPen(colour(tone))
    shown, width = _shortened(text, lettering, elide, box.width())
    painter.drawText(box, align.value | _SINGLE_LINE, shown)
    return width


@lru_cache(maxsize=2000)
def _shortened(text: str, lettering: QFont, elide: Qt.TextElideMode, room: int) -> tuple[str, int]:
    metrics = QFontMetrics(lettering)
    shown = metrics.elidedText(text, elide, room)
    return shown, metrics.horizontalAdvance(shown)


class _Rows(QAbstractListModel):
    def __init__(self, view: "PaintedList[Any]") -> None:
        super().__init__(view)
        self._view = view

    def rowCount(self, parent: _Index | None = None) -> int:
        return len(self._view.rows)

    def data(self, index: _Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        if role == Qt.ItemDataRole.AccessibleTextRole:
            return self._view.describe(self._view.rows[index.row()])
        if role == Qt.ItemDataRole.ToolTipRole:
            return plain_tip(self._view.describe(self._view.rows[index.row()]))
        return None


class _Painter(QStyledItemDelegate):
    def __init__(self, view: "PaintedList[Any]") -> None:
        super().__init__(view)
        self._view = view

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: _Index) -> None:
        box = option.rect.adjusted(0, 1, -1, -1)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if index.row() == self._view.current:
            draw_box(painter, QRectF(box), colour("chosen"), None, 7)
        self._view.paint_row(painter, box.adjusted(8, 0, -8, 0), self._view.rows[index.row()])
        painter.restore()


# A table of one column: a QListView would visit every row whenever the rows are replaced.
class PaintedList(QTableView, Generic[T]):
    chosen = Signal(object)  # the row that the user moved to or clicked
    opened = Signal(object)  # by Enter or a double click

    def __init__(
        self,
        name: str,
        row_ems: float,
        paint_row: Callable[[QPainter, QRect, T], None],
        describe: Callable[[T], str],
    ) -> None:
        super().__init__()
        self.rows: Sequence[T] = ()
        self.current: int | None = None
        self.placeholder = ""
        self.paint_row, self.describe, self._row_ems = paint_row, describe, row_ems
        self._model = _Rows(self)
        self._marking = False
        self.setAccessibleName(name)
        self.setProperty("ground", "clear")
        self.setModel(self._model)
        self.setItemDelegate(_Painter(self))
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.horizontalHeader().hide()
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(1)
        self.verticalHeader().setDefaultSectionSize(em(row_ems))
        self.activated.connect(lambda index: self.opened.emit(self.rows[index.row()]))

    def show_rows(self, rows: Sequence[T]) -> None:
        old, scrolled = self.rows, self.verticalScrollBar().value()
        if len(rows) == len(old) > 0:
            self.rows = rows
            last = self.rowAt(self.viewport().height()) % len(rows)
            self._repaint(
                at for at in range(max(0, self.rowAt(0)), last + 1) if rows[at] != old[at]
            )
        else:
            self._model.beginResetModel()
            self.rows = rows
            self._model.endResetModel()
            self.updateGeometries()
            self.verticalScrollBar().setValue(scrolled)
            self.viewport().update()

    def mark(self, at: int | None, reveal: bool = True) -> None:
        """Make a row the current one, without telling anybody."""
        self._repaint({self.current, at} if at != self.current else ())
        self.current, self._marking = at, True
        self.setAutoScroll(False)
        self.setCurrentIndex(QModelIndex() if at is None else self._model.index(at))
        self.setAutoScroll(True)
        self._marking = False
        if at is not None and reveal:
            self.scrollTo(self._model.index(min(at + 1, len(self.rows) - 1)))
            self.scrollTo(self._model.index(at))

    def _repaint(self, rows: Iterable[int | None]) -> None:
        for at in rows:
            if at is not None:
                self.viewport().update(self.visualRect(self._model.index(at)))

    def currentChanged(self, current: _Index, previous: _Index) -> None:
        super().currentChanged(current, previous)
        if current.isValid() and not self._marking:
            self.current = current.row()
            self.viewport().update()
            self.chosen.emit(self.rows[current.row()])

    def focusInEvent(self, event: QEvent) -> None:
        """Qt would make the first row current."""

    def sizeHint(self) -> QSize:
        return QSize(em(14), em(self._row_ems * 4))

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.StyleChange:
            self.verticalHeader().setDefaultSectionSize(em(self._row_ems))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.rows:
            with QPainter(self.viewport()) as painter:
                painter.setPen(colour("muted"))
                flags = Qt.AlignmentFlag.AlignHCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(
                    self.viewport().rect().adjusted(14, 28, -14, 0), flags, self.placeholder
                )
