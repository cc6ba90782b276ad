"""Shapes that the text, the graphs and the lists all paint."""

import math
from collections.abc import Sequence

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QPolygonF

_BEND = 6  # pixels, the radius of an arc's corners


def pen(colour: QColor, width: float = 1.0, dashed: bool = False) -> QPen:
    made = QPen(colour, width)
    made.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    if dashed:
        made.setDashPattern([2.5, 2.5])
    return made


def draw_box(
    painter: QPainter, box: QRectF, fill: QColor | None, outline: QPen | None, radius: float = 4
) -> None:
    painter.setBrush(Qt.BrushStyle.NoBrush if fill is None else fill)
    painter.setPen(QPen(Qt.PenStyle.NoPen) if outline is None else outline)
    painter.drawRoundedRect(box, radius, radius)


def draw_arrowhead(painter: QPainter, tail: QPointF, tip: QPointF, colour: QColor) -> None:
    angle = math.atan2(tip.y() - tail.y(), tip.x() - tail.x())
    barbs = [tip - QPointF(math.cos(a), math.sin(a)) * 7 for a in (angle - 0.48, angle + 0.48)]
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour)
    painter.drawPolygon(QPolygonF([tip, *barbs]))


def rounded_path(corners: Sequence[QPointF]) -> QPainterPath:
    path = QPainterPath(corners[0])
    for before, corner, after in zip(corners, corners[1:], corners[2:], strict=False):
        path.lineTo(_towards(corner, before, _BEND))
        path.quadTo(corner, _towards(corner, after, _BEND))
    path.lineTo(_towards(corners[-1], corners[-2], 3))
    return path


def _towards(start: QPointF, end: QPointF, distance: float) -> QPointF:
    line = QLineF(start, end)
    return line.pointAt(min(0.5, distance / line.length())) if line.length() else start
