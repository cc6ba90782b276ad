"""Where a diagram's parts go. Graphviz sees generated names and measured sizes, never words.

Graphviz is not thread-safe: only the UI thread comes here.
"""

from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QFont, QFontMetricsF, QPainterPath

from asm_desktop.ui.graphs.diagram import Diagram, DiagramEdge, DiagramNode
from asm_desktop.ui.look.theme import em, font

_DPI = 72
_LONGEST_WORD = 26


class EdgeGeometry(NamedTuple):
    path: QPainterPath
    tip: QPointF
    label: QRectF


class Geometry(NamedTuple):
    size: QSizeF
    nodes: list[QRectF]
    edges: list[EdgeGeometry]

    def scale_in(self, room: QSizeF) -> float:
        return min(room.width() / self.size.width(), room.height() / self.size.height())


def word_font(node: DiagramNode) -> QFont:
    return font(1.0 if node.tone else 0.92, bold=bool(node.tone))


def small_font() -> QFont:
    return font(0.8)


def shown_word(node: DiagramNode) -> str:
    word = " ".join(node.word.split())
    return word if len(word) <= _LONGEST_WORD else word[: _LONGEST_WORD - 1] + "…"


def shown_label(edge: DiagramEdge) -> str:
    return f"≠ {edge.label}" if edge.differs else edge.label


def lay_out(diagram: Diagram, sideways: bool) -> Geometry:
    return _lay_out(diagram, sideways, em(100))


@lru_cache(maxsize=64)
def _lay_out(diagram: Diagram, sideways: bool, _font_key: int) -> Geometry:
    """The last argument makes the cache forget when the text size changes."""
    # Its wheel has a private libxcb. Loaded before the QApplication exists, that crashes Qt on X11.
    import pygraphviz

    graph = pygraphviz.AGraph(
        directed=True,
        strict=False,
        rankdir="LR" if sideways else "TB",
        nodesep=(8 if sideways else 14) / _DPI,
        ranksep=12 / _DPI,
    )
    graph.node_attr.update(label="", shape="box", fixedsize=True)
    graph.edge_attr.update(arrowhead="none")
    small = QFontMetricsF(small_font())

    def add(name: str, size: QSizeF) -> None:
        graph.add_node(name, width=size.width() / _DPI, height=size.height() / _DPI)

    order = {node.key: node.order for node in diagram.nodes}
    for node in sorted(diagram.nodes, key=lambda each: each.order):
        add(f"n{node.key}", _node_size(node, small))
    # A label is a node of its own halfway along its edge, so nothing can run through it.
    for at, edge in sorted(enumerate(diagram.edges), key=lambda pair: order[pair[1].dependent]):
        add(f"e{at}", QSizeF(small.horizontalAdvance(shown_label(edge)) + 8, small.height() - 1))
        weight = 4 if edge.strong else 1
        graph.add_edge(f"n{edge.governor}", f"e{at}", weight=weight)
        graph.add_edge(f"e{at}", f"n{edge.dependent}", weight=weight)
    size, boxes, curves = _read_plain(graph.draw(format="plain", prog="dot").decode())
    graph.close()
    edges = []
    for at, edge in enumerate(diagram.edges):
        halves = curves[f"n{edge.governor}", f"e{at}"], curves[f"e{at}", f"n{edge.dependent}"]
        edges.append(EdgeGeometry(_joined(halves), halves[1][-1], boxes[f"e{at}"]))
    return Geometry(size, [boxes[f"n{node.key}"] for node in diagram.nodes], edges)


def _read_plain(
    drawing: str,
) -> tuple[QSizeF, dict[str, QRectF], dict[tuple[str, str], list[QPointF]]]:
    """Graphviz's plain format: inches, upwards. Asking for each attribute takes twice as long."""
    lines = [line.split() for line in drawing.splitlines()]
    width, height = (_DPI * float(each) for each in lines[0][2:])

    def point(x: str, y: str) -> QPointF:
        return QPointF(_DPI * float(x), height - _DPI * float(y))

    boxes, curves = {}, {}
    for line in lines:
        match line:
            case ["node", name, x, y, wide, high, *_]:
                boxes[name] = QRectF(0, 0, _DPI * float(wide), _DPI * float(high))
                boxes[name].moveCenter(point(x, y))
            case ["edge", tail, head, count, *rest]:
                curves[tail, head] = list(map(point, rest[: 2 * int(count) : 2], rest[1::2]))
    return QSizeF(max(width, 1), max(height, 1)), boxes, curves


def _node_size(node: DiagramNode, small: QFontMetricsF) -> QSizeF:
    large = QFontMetricsF(word_font(node))
    width = max(large.horizontalAdvance(shown_word(node)), small.horizontalAdvance(node.caption))
    return QSizeF(width + 18, large.height() + (small.height() + 1 if node.caption else 5))


def _joined(halves: tuple[list[QPointF], list[QPointF]]) -> QPainterPath:
    path = QPainterPath()
    for points in halves:
        path.moveTo(points[0])
        for at in range(1, len(points) - 2, 3):
            path.cubicTo(points[at], points[at + 1], points[at + 2])
    return path
