"""The sentence graph beside the pattern graph, arranged alike and linked by hover."""

from collections.abc import Iterator
from typing import NamedTuple, cast

from PySide6.QtCore import QEvent, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from asm_desktop.annotations.document import Span
from asm_desktop.ui.actions.commands import Commands, KeyButton
from asm_desktop.ui.graphs.diagram import Diagram, DiagramNode
from asm_desktop.ui.graphs.geometry import lay_out
from asm_desktop.ui.graphs.match_diagrams import Pairing, matched_pattern_diagram, sentence_diagram
from asm_desktop.ui.graphs.view import GraphView
from asm_desktop.ui.look.controls import STRETCH, column, label, panel, row
from asm_desktop.ui.look.theme import em

_NEIGHBOURS = (3, 1, 0)  # tried in turn until the sentence is comfortable to read
_COMFORTABLE = 0.92


class _Fit(NamedTuple):
    scale: float = 0.0
    diagram: Diagram = Diagram()
    sideways: bool = False


class GraphComparison(QWidget):
    hovered = Signal(object)  # the Span of the words under the pointer, or None

    def __init__(self, commands: Commands) -> None:
        super().__init__()
        self.sentence = GraphView("Sentence graph")
        self.pattern = GraphView("Pattern graph")
        # Owners put their own controls at the end of these.
        self._extent = KeyButton.of(commands, "whole_parse", "Whole parse", "link")
        self.sentence_bar = row(label("This sentence", "section"), STRETCH, self._extent, gap=4)
        self.pattern_title = label("Pattern", "section")
        self.pattern_bar = row(self.pattern_title, STRETCH, gap=4)
        self._pairing: Pairing | None = None
        self._whole = False
        self._fit = _Fit()
        self._halves = halves = row(gap=8)
        for bar, view in ((self.sentence_bar, self.sentence), (self.pattern_bar, self.pattern)):
            bar.setContentsMargins(9, 2, 2, 0)
            bar.addStrut(em(1.8))
            halves.addWidget(panel(column(bar, view, gap=0, margins=3), "card"), 1)
            view.hovered.connect(self._hover)
        self.setLayout(halves)

    def preparation(self, pairing: Pairing | None) -> Iterator[object]:
        """The layouts that showing it will need, one a step. They are remembered."""
        if pairing and pairing != self._pairing:
            yield from self._fits(pairing)
            if pairing.matches:
                yield lay_out(matched_pattern_diagram(pairing), self._best_fit(pairing).sideways)

    def show_pairing(self, pairing: Pairing | None) -> None:
        if pairing != self._pairing:
            self._pairing = pairing
            self._draw()

    def switch_extent(self) -> None:
        self._whole = not self._whole
        self._extent.setText("Matched part" if self._whole else "Whole parse")
        self._draw()

    def light(self, span: Span | None) -> None:
        self.sentence.light(span)
        self.pattern.light(span)

    def zoom(self, factor: float) -> None:
        self.sentence.zoom(factor)
        self.pattern.zoom(factor)

    def fit(self) -> None:
        self.sentence.fit()
        self.pattern.fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._pairing and self._best_fit(self._pairing)[1:] != self._fit[1:]:
            self._draw()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:
            self._draw()

    def _draw(self) -> None:
        fit, pattern = _Fit(), Diagram()
        alone = self._pairing is not None and not self._pairing.matches
        cast(QWidget, self.pattern.parent()).setVisible(not alone)
        self._halves.setStretch(0, 2 if self._whole else 1)
        self._halves.activate()
        if self._pairing:
            fit = self._best_fit(self._pairing)
            pattern = matched_pattern_diagram(self._pairing)
        self._fit = fit
        self.sentence.show_diagram(fit.diagram, fit.sideways)
        self.pattern.show_diagram(pattern, fit.sideways)

    def _fits(self, pairing: Pairing) -> Iterator[_Fit]:
        """Less and less context, top-down and then sideways, until it is easy to read."""
        for neighbours in (None,) if self._whole else _NEIGHBOURS:
            diagram = sentence_diagram(pairing, neighbours)
            for sideways in (False, True) if diagram.nodes else ():
                scale = lay_out(diagram, sideways).scale_in(self.sentence.room)
                yield _Fit(scale, diagram, sideways)
                if scale >= _COMFORTABLE:
                    return

    def _best_fit(self, pairing: Pairing) -> _Fit:
        return max(self._fits(pairing), key=lambda fit: fit.scale, default=_Fit())

    def _hover(self, node: DiagramNode | None) -> None:
        span = node.span if node else None
        self.light(span)
        self.hovered.emit(span)
