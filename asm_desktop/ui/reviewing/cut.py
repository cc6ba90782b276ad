"""The one confidence slider."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSlider, QWidget

from asm_desktop.ui.desk import Desk
from asm_desktop.ui.look.controls import (
    STRETCH,
    column,
    label,
    row,
)
from asm_desktop.ui.tasks.runner import raise_unless_cancelled

_SUREST = 95  # per cent
_STEP = 5


class CutSlider(QWidget):
    """From only the sure suggestions, at the left, to all of them."""

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self._moves = 0  # of the slider, that have yet to take effect
        self._slider = QSlider(Qt.Orientation.Horizontal)
        self._slider.setMaximum(_SUREST)
        self._slider.setSingleStep(_STEP)
        self._slider.setAccessibleName("How many suggestions to show")
        self._slider.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._slider.setTracking(False)
        self._caption = label(kind="section")
        ends = row(
            label("Only sure ones", "small"), STRETCH, label("Miss as little as possible", "small")
        )
        self.setLayout(column(self._caption, self._slider, ends, gap=0, margins=(8, 4, 8, 2)))
        self._slider.sliderMoved.connect(self._describe)
        self._slider.valueChanged.connect(self._cut)
        desk.setup_changed.connect(self._reload)
        nudges = {
            "more_suggestions": lambda: self._nudge(_STEP),
            "fewer_suggestions": lambda: self._nudge(-_STEP),
        }
        desk.bind(dict(nudges), desk.is_reviewing)
        self._reload()

    def _nudge(self, by: int) -> None:
        self._slider.setValue(self._slider.value() + by)

    def _cut(self, position: int) -> None:
        self._describe(position)
        job = partial(self._desk.session.queue.cut_job, (_SUREST - position) / 100)
        self._moves += 1
        self._desk.jobs.run_in_turn(job, self._moved, self._moved)

    def _moved(self, failure: Exception | None) -> None:
        self._moves -= 1
        self._reload()
        if failure:
            raise_unless_cancelled(failure)

    def _describe(self, position: int) -> None:
        cut = _SUREST - position
        self._caption.setText(f"Suggestions from {cut}% confidence" if cut else "Every suggestion")

    def _reload(self) -> None:
        if self._moves:
            return
        self._slider.blockSignals(True)
        self._slider.setValue(_SUREST - round(100 * self._desk.session.queue.cut))
        self._slider.blockSignals(False)
        self._describe(self._slider.value())
