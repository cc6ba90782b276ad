"""The objective of the stage that is running, as it moves."""

from PySide6.QtCore import QEvent, QTimer
from PySide6.QtWidgets import QWidget

from asm_desktop.common.progress import Step
from asm_desktop.ui.look.controls import Line, column
from asm_desktop.ui.look.plots import dress_plot, still_plot
from asm_desktop.ui.look.theme import colour, em, tint

_REDRAW = 200  # ms


class ObjectivePlot(QWidget):
    """Each stage optimises a figure of its own, so each starts a new curve."""

    def __init__(self) -> None:
        super().__init__()
        self.values: list[float] = []
        self._stage = ""
        self._title = Line(kind="section")
        self._plot = still_plot("Plot of the objective")
        self._curve = self._plot.plot(antialias=True)
        self._soon = QTimer(self, singleShot=True, interval=_REDRAW)
        self._soon.timeout.connect(self._draw)
        self.setLayout(column(self._title, self._plot, gap=4))
        self._dress()

    def clear(self) -> None:
        self.values, self._stage = [], ""
        self._draw()

    def add(self, step: Step) -> None:
        if step.objective is None:
            return
        if step.stage != self._stage:
            self.values, self._stage = [], step.stage
        self.values.append(step.objective)
        if not self._soon.isActive():
            self._soon.start()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:
            self._dress()

    def _draw(self) -> None:
        latest = (
            f"{self._stage}: {self.values[-1]:,.4g}"
            if self.values
            else "A chart appears here when a stage has a score to improve"
        )
        self._title.setText(latest)
        self._plot.getPlotItem().setVisible(bool(self.values))
        self._curve.setData(range(1, len(self.values) + 1), self.values)
        self._curve.setSymbol("o" if len(self.values) < 30 else None)

    def _dress(self) -> None:
        self._plot.getAxis("left").setWidth(em(4.5))
        dress_plot(self._plot)
        self._curve.setPen(colour("accent"), width=2)
        self._curve.setSymbolPen(colour("accent"))
        self._curve.setSymbolBrush(tint("accent", 0.3))
        self._curve.setSymbolSize(6)
