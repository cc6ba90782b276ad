"""Editing a pattern in its graph: click a node or a link, and choose what to do with it."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import Signal
from PySide6.QtGui import QCursor, QMouseEvent
from PySide6.QtWidgets import QMenu

from asm_desktop.patterns.pattern import TRIGGER, Pattern, labels_of
from asm_desktop.syntax.collapsing import Edge
from asm_desktop.ui.graphs.items import EdgeItem
from asm_desktop.ui.graphs.match_diagrams import pattern_diagram
from asm_desktop.ui.graphs.view import GraphView
from asm_desktop.ui.look.dialogs import ask_text
from asm_desktop.ui.look.theme import em

_SEVERAL = "Put | between alternatives."


class PatternGraph(GraphView):
    reshaped = Signal(object)  # a Pattern

    def __init__(self) -> None:
        super().__init__("The pattern; click a node or a link to change it")
        self.setMinimumHeight(em(9))
        self.menu = QMenu(self)
        self._pattern: Pattern | None = None
        self.clicked.connect(lambda node: self._offer_node(node.key))

    def show_pattern(self, pattern: Pattern) -> None:
        self._pattern = pattern
        self.show_fitted(pattern_diagram(pattern))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        place = self.mapToScene(event.position().toPoint())
        links = (item for item in self.scene().items(place) if isinstance(item, EdgeItem))
        if link := next((each for each in links if each.label.contains(place)), None):
            self._offer_edge(self.diagram.edges.index(link.edge))
        else:
            super().mousePressEvent(event)

    def _offer_node(self, at: int) -> None:
        self._pop_up(dict(self._node_options(at)))

    def _offer_edge(self, at: int) -> None:
        assert self._pattern is not None
        pattern, edge = self._pattern, self._pattern.edges[at]

        def put(new: Edge) -> None:
            self.reshaped.emit(
                replace(pattern, edges=(*pattern.edges[:at], new, *pattern.edges[at + 1 :]))
            )

        def relabel(text: str) -> None:
            put(edge._replace(label="|".join(_choices(text) or labels_of(edge))))

        ask = partial(ask_text, self.window(), "The link's label", _SEVERAL, edge.label, relabel)
        turn = partial(put, Edge(edge.dependent, edge.label, edge.governor))
        self._pop_up({"Change the label, or allow others…": ask, "Reverse the direction": turn})

    def _pop_up(self, options: Mapping[str, Callable[[], object]]) -> None:
        self.menu.clear()
        for title, take in options.items():
            self.menu.addAction(title, take)
        if not options:
            self.menu.addAction("Change an argument in the text at the left").setEnabled(False)
        self.menu.popup(QCursor.pos())

    def _node_options(self, at: int) -> Iterator[tuple[str, Callable[[], object]]]:
        assert self._pattern is not None
        pattern, node = self._pattern, self._pattern.nodes[at]

        def put(**fields: object) -> None:
            nodes = (*pattern.nodes[:at], replace(node, **fields), *pattern.nodes[at + 1 :])
            self.reshaped.emit(replace(pattern, nodes=nodes))

        def reword(text: str) -> None:
            first, *others = _choices(text.lower()) or [node.lemma]
            put(word=first, lemma=first, alternatives=tuple(others))

        if at == TRIGGER or (at not in pattern.essential and not node.entity):
            words = "|".join((node.lemma, *node.alternatives))
            ask = partial(ask_text, self.window(), "The node's word", _SEVERAL, words, reword)
            yield "Change the word, or allow others…", ask
        if at in pattern.context:
            title = "Make it required" if node.optional else "Make it optional"
            yield title, partial(put, optional=not node.optional)


def _choices(text: str) -> list[str]:
    return text.replace("|", " ").split()
