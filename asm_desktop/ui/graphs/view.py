"""A diagram that fits its room until it is zoomed, and tells which node the pointer is on."""

from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QResizeEvent, QTransform, QWheelEvent
from PySide6.QtWidgets import QFrame, QGraphicsScene, QGraphicsView

from asm_desktop.annotations.document import Span
from asm_desktop.ui.graphs.diagram import Diagram, DiagramNode
from asm_desktop.ui.graphs.geometry import lay_out
from asm_desktop.ui.graphs.items import EdgeItem, NodeItem

_READABLE = 0.76  # a fitted diagram never shrinks below this; it scrolls instead
_MARGIN = 6
_LARGEST_FIT = 1.12
_ZOOMS = (0.15, 4.0)


class GraphView(QGraphicsView):
    hovered = Signal(object)  # the DiagramNode under the pointer, or None
    clicked = Signal(object)  # a DiagramNode

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setScene(QGraphicsScene(self))
        self.scene().setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setProperty("ground", "clear")
        self.setRenderHint(QPainter.RenderHint.Antialiasing)
        # The scene would have each new diagram painted twice.
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.NoViewportUpdate)
        self.setDragMode(QGraphicsView.DragMode.ScrollHandDrag)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMouseTracking(True)
        self.diagram = Diagram()
        self.node_items: list[NodeItem] = []
        self._zoomed = False
        self._under_pointer: DiagramNode | None = None

    @property
    def room(self) -> QSizeF:
        return QSizeF(self.size()) - QSizeF(2 * _MARGIN + 2, 2 * _MARGIN + 2)

    def show_diagram(self, diagram: Diagram, sideways: bool = False) -> None:
        self.diagram, self.node_items = diagram, []
        self.scene().clear()
        size = QSizeF(1, 1)
        if diagram.nodes:
            size, boxes, curves = lay_out(diagram, sideways)
            self.node_items = [NodeItem(*pair) for pair in zip(diagram.nodes, boxes, strict=True)]
            edges = [EdgeItem(*pair) for pair in zip(diagram.edges, curves, strict=True)]
            for item in (*edges, *self.node_items):
                self.scene().addItem(item)
        self.setSceneRect(QRectF(QPointF(), size).adjusted(-4, -4, 4, 4))
        self.setAccessibleDescription(_in_words(diagram))
        self.fit()
        self.viewport().update()

    def show_fitted(self, diagram: Diagram) -> None:
        """Top-down, unless it would have to shrink and sideways fits better."""
        down, across = (lay_out(diagram, each).scale_in(self.room) for each in (False, True))
        self.show_diagram(diagram, down < min(1, across))

    def light(self, span: Span | None) -> None:
        for item in self.node_items:
            item.lit = bool(span and item.node.span and item.node.span.overlaps(span))
        self.viewport().update()

    def fit(self) -> None:
        self._zoomed = False
        size = self.sceneRect().size() - QSizeF(8, 8)
        if size.isEmpty():
            return
        scale = min(self.room.width() / size.width(), self.room.height() / size.height())
        scale = min(max(scale, _READABLE), _LARGEST_FIT)
        self.setTransform(QTransform.fromScale(scale, scale))
        matched = QRectF()
        for item in self.node_items:
            matched = matched.united(item.box) if item.node.tone else matched
        self.centerOn(matched.center())
        if trigger := next((each for each in self.node_items if each.node.tone == "trigger"), None):
            self.ensureVisible(trigger.box, _MARGIN, _MARGIN)

    def zoom(self, factor: float) -> None:
        self._zoomed = True
        scale = min(max(self.transform().m11() * factor, _ZOOMS[0]), _ZOOMS[1])
        self.setTransform(QTransform.fromScale(scale, scale))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if not self._zoomed:
            self.fit()

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        super().scrollContentsBy(dx, dy)
        self.viewport().update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.setTransformationAnchor(QGraphicsView.ViewportAnchor.AnchorUnderMouse)
        self.zoom(1.0015 ** event.angleDelta().y())
        self.setTransformationAnchor(QGraphicsView.ViewportAnchor.AnchorViewCenter)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        self._hover(self._node_at(event.position().toPoint()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        if node := self._node_at(event.position().toPoint()):
            self.clicked.emit(node)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.fit()

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(None)

    def _node_at(self, point: QPoint) -> DiagramNode | None:
        place = self.mapToScene(point)
        return next((item.node for item in self.node_items if item.box.contains(place)), None)

    def _hover(self, node: DiagramNode | None) -> None:
        if node != self._under_pointer:
            self._under_pointer = node
            self.hovered.emit(node)


def _in_words(diagram: Diagram) -> str:
    words = {node.key: node.word for node in diagram.nodes}
    return "; ".join(
        f"{words[edge.governor]}, {edge.label}, {words[edge.dependent]}"
        for edge in diagram.edges
        if edge.strong
    )
