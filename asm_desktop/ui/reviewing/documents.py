"""The project's documents, each with how far its review has come."""

import re
from os.path import commonprefix

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QFontMetrics, QPainter
from PySide6.QtWidgets import QWidget

from asm_desktop.review.queue import DocumentRow
from asm_desktop.ui.desk import Desk
from asm_desktop.ui.look.controls import STRETCH, Line, column, label, row
from asm_desktop.ui.look.drawing import pen
from asm_desktop.ui.look.lists import RIGHT, PaintedList, draw_words
from asm_desktop.ui.look.theme import colour, draw_icon, em, font

_QUARTER_TURN = 90 * 16  # Qt's angles are in sixteenths of a degree


class DocumentList(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self._shown = ""
        self._stem = ""  # how all the names begin; it is left off when they are too long
        self._longest = ""
        self._rows: dict[str, int] = {}
        self.list = PaintedList("Documents", 2.3, self._paint, _describe)
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.list.chosen.connect(lambda each: desk.place.open_document(each.id))
        self._count = Line(kind="small")
        heading = row(label("Documents", "section"), STRETCH, self._count, margins=(8, 6, 8, 0))
        self.setLayout(column(heading, self.list, gap=6))
        desk.changed.connect(self._reload)
        desk.place.moved.connect(self._follow)
        self._reload()

    def _reload(self) -> None:
        rows = self._desk.session.queue.documents()
        if len(rows) != len(self._rows):
            self._rows = {each.id: at for at, each in enumerate(rows)}
            start = commonprefix(list(self._rows))  # noqa: RUF071 (names, not paths)
            self._longest = max(self._rows, key=len, default="")
            self._stem = re.sub(r"[^-_. ]*$", "", start) if len(rows) > 1 else ""
        self.list.show_rows(rows)
        complete = sum(each.complete for each in rows)
        self._count.setText(f"{complete:,} of {len(rows):,}" if complete else f"{len(rows):,}")
        self._count.setToolTip(f"{complete:,} of {len(rows):,} are complete")
        self._follow()

    def _follow(self) -> None:
        at = self._rows.get(document := self._desk.place.document)
        self.list.mark(at, reveal=document != self._shown)
        self._shown = "" if at is None else document

    def _paint(self, painter: QPainter, box: QRect, each: DocumentRow) -> None:
        side = em(1.15)
        badge = QRect(box.left(), box.center().y() - side // 2 + 1, side, side)
        if each.complete:
            draw_icon(painter, badge, "check-circle-fill", "good")
        else:
            ring = QRectF(badge).adjusted(2, 2, -2, -2)
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.setPen(pen(colour("outline"), 1.6, dashed=not each.ready))
            painter.drawEllipse(ring)
            painter.setPen(pen(colour("accent"), 2))
            if each.decided:
                painter.drawArc(
                    ring, _QUARTER_TURN, -4 * _QUARTER_TURN * each.decided // each.total
                )
        count = f"{each.decided}/{each.total}" if each.ready or each.total else ""
        taken = draw_words(painter, box, count, "muted", font(0.85), RIGHT)
        name = box.adjusted(side + 7, 0, -taken - 6, 0)
        tone = "ink" if each.ready else "faint"
        fits = QFontMetrics(font(0.95)).horizontalAdvance(self._longest) <= box.width() - em(4.8)
        words = each.id if fits else each.id.removeprefix(self._stem)
        ways = Qt.TextElideMode  # numbers differ at their ends, and titles at their starts
        elide = ways.ElideMiddle if words[-1:].isdigit() else ways.ElideRight
        draw_words(painter, name, words, tone, font(0.95), elide=elide)


def _describe(each: DocumentRow) -> str:
    state = f"{each.decided} of {each.total} decided" if each.ready else "waiting to be parsed"
    return f"{each.id}: {state}{', complete' if each.complete else ''}"
