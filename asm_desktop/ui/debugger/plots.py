"""A pattern's matches against their distance, and precision against recall."""

from collections import Counter
from collections.abc import Mapping, Sequence
from math import ceil

import pyqtgraph
from PySide6.QtCore import QEvent, Signal
from PySide6.QtWidgets import QWidget

from asm_desktop.extraction.diagnosis.concordance import Hit
from asm_desktop.patterns.notation import WIDEST
from asm_desktop.scoring.counts import Row
from asm_desktop.ui.look.controls import column, label
from asm_desktop.ui.look.plots import dress_plot, still_plot
from asm_desktop.ui.look.theme import colour, em, font

_TONES = {True: "good", False: "bad", None: "outline"}


class _Plot(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.caption, self._plot = label(kind="small", wrap=True), still_plot(name)
        self._plot.setMinimumSize(em(10), em(6))
        self.setLayout(column(label(name, "section"), self._plot, self.caption, gap=3))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:
            self.draw()

    def draw(self) -> None:
        self._plot.clear()
        dress_plot(self._plot)


class DistancePlot(_Plot):
    dragged = Signal(float)  # the threshold, once it is let go

    def __init__(self) -> None:
        super().__init__("Matches by distance")
        self._hits: Sequence[Hit] = ()
        self._up_to = 1.0
        self.line = pyqtgraph.InfiniteLine(movable=True, bounds=(0, WIDEST))
        self.line.addMarker("<|>", 0.94, 13)
        self.line.setZValue(1)
        self.line.sigPositionChanged.connect(self._count)
        self.line.sigPositionChangeFinished.connect(lambda: self.dragged.emit(self._threshold))

    def show_hits(self, hits: Sequence[Hit], up_to: float) -> None:
        self._hits, self._up_to = hits, up_to
        self.draw()

    def draw(self) -> None:
        super().draw()
        # A bar stands at the least whole threshold that lets its matches in.
        counts = Counter((ceil(hit.distance), hit.line.right) for hit in self._hits)
        places = range(ceil(self._up_to) + 1)
        floor = [0] * len(places)
        for verdict, tone in _TONES.items():
            heights = [counts[at, verdict] for at in places]
            bars = pyqtgraph.BarGraphItem(
                x=list(places),
                width=0.8,
                y0=floor,
                height=heights,
                brush=colour(tone),
                pen=pyqtgraph.mkPen(None),
            )
            self._plot.addItem(bars)
            floor = [below + height for below, height in zip(floor, heights, strict=True)]
        self.line.setPen(colour("accent"), width=2)
        self.line.setHoverPen(colour("ink"), width=3)
        self._plot.addItem(self.line)
        self._plot.setRange(
            xRange=(-0.6, ceil(self._up_to) + 0.6), yRange=(0, 1.15 * max(4, *floor)), padding=0.01
        )
        self._count()

    @property
    def _threshold(self) -> float:
        return round(2 * float(self.line.value())) / 2

    def _count(self) -> None:
        own = Counter(hit.line.right for hit in self._hits if hit.distance <= self.line.value())
        self.caption.setText(
            f"Within {self._threshold:g}: {own[True]:,} right (green), {own[False]:,} wrong (red), "
            f"{own[None]:,} unjudged. Drag the line."
        )


class CurvePlot(_Plot):
    def __init__(self) -> None:
        super().__init__("Precision (up) against recall, as the cut moves")
        self._curve: Mapping[float, Row] = {}
        self._cut = 0.0
        self.caption.hide()

    def show_curve(self, curve: Mapping[float, Row], cut: float) -> None:
        self._curve, self._cut = {at: row for at, row in curve.items() if row.answer}, cut
        self.draw()

    def draw(self) -> None:
        super().draw()
        points = [(row.recall, row.precision) for row in self._curve.values()]
        line = pyqtgraph.mkPen(colour("accent"), width=2)
        self._plot.plot([x for x, _ in points], [y for _, y in points], pen=line, antialias=True)
        if now := self._curve.get(self._cut):
            dot = {
                "symbolBrush": colour("accent"),
                "symbolPen": colour("surface"),
                "symbolSize": 11,
            }
            self._plot.plot([now.recall], [now.precision], antialias=True, **dot)
            note = pyqtgraph.TextItem(f"cut {self._cut:.0%}", colour("ink"), anchor=(1, 0))
            note.setFont(font(0.85))
            note.setPos(now.recall, now.precision)
            self._plot.addItem(note)
        self._plot.setRange(xRange=(0, 100), yRange=(0, 100), padding=0.04)
