"""The queue, with its search, filters, order and the one confidence slider."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QRegularExpressionValidator
from PySide6.QtWidgets import QGridLayout, QLineEdit, QSlider, QWidget

from asm_desktop.annotations.schema import spoken
from asm_desktop.review.items import Status
from asm_desktop.review.queue import Query
from asm_desktop.ui.desk import Desk
from asm_desktop.ui.look.controls import (
    STRETCH,
    Choice,
    button,
    column,
    field,
    icon_button,
    label,
    panel,
    row,
)
from asm_desktop.ui.look.lists import PaintedList
from asm_desktop.ui.look.theme import icon
from asm_desktop.ui.reviewing.rows import ITEM_EMS, STATUSES, describe_item, paint_item
from asm_desktop.ui.tasks.runner import raise_unless_cancelled

_ORDERS = (
    ("Reading order", "reading"),
    ("Most confident", "confident"),
    ("Most informative", "informative"),
)
_TYPING_PAUSE = 120  # ms
_SUREST = 95  # per cent
_STEP = 5


class QueuePanel(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk, self._place = desk, desk.place
        self.list = PaintedList("Queue", ITEM_EMS, paint_item, describe_item)
        self.list.chosen.connect(self._place.go)
        self.search = field("Search the queue", hint="Search")
        self.search.addAction(icon("magnifying-glass"), QLineEdit.ActionPosition.LeadingPosition)
        self.entity = field("Filter by entity", hint="Entity")
        self.pattern = field("Filter by pattern", hint="Pattern number")
        self.pattern.setValidator(QRegularExpressionValidator("[0-9]{0,9}", self))
        self.scope = Choice(
            "Queue covers", [("This document", False), ("All documents", True)], "quiet"
        )
        self.order = Choice("Queue order", _ORDERS, "quiet")
        self.type = Choice("Filter by type")
        statuses = [(name, status.value) for status, (*_, name) in STATUSES.items()]
        self.status = Choice(
            "Filter by status", [("Any status", ""), *statuses, ("Flagged", "flagged")]
        )
        self._count = label(kind="small")
        self._clear = button(
            "Clear filters",
            lambda: self._place.filter(
                Query(order=self._place.filters.order), self._place.everywhere
            ),
            "link",
        )
        self._filters = self._filter_box()
        self._funnel = icon_button(
            "funnel", "Filters", lambda: self._filters.setVisible(self._funnel.isChecked())
        )
        self._funnel.setCheckable(True)
        self.slider = CutSlider(desk)
        top = row(label("Queue", "section"), STRETCH, self._count, margins=(8, 6, 8, 0))
        self.setLayout(
            column(
                top,
                row(self.search, self._funnel, gap=4),
                self._filters,
                row(self.scope, STRETCH, self.order, gap=0),
                self.list,
                self.slider,
                gap=5,
            )
        )
        self._typing = QTimer(self, singleShot=True, interval=_TYPING_PAUSE)
        self._typing.timeout.connect(self._apply)
        for entry in (self.search, self.entity, self.pattern):
            entry.textEdited.connect(lambda: self._typing.start())
            entry.returnPressed.connect(self._finish_choosing)
        for choice in (self.scope, self.type, self.status):
            choice.activated.connect(self._finish_choosing)
        self.order.activated.connect(self._reorder)
        self._place.listed.connect(self._reload)
        self._place.moved.connect(lambda: self.list.mark(self._place.row))
        desk.setup_changed.connect(self._offer_types)
        desk.bind({"search": self.search.setFocus}, desk.is_reviewing)
        self._offer_types()

    def _filter_box(self) -> QWidget:
        grid = QGridLayout()
        grid.setSpacing(4)
        grid.setContentsMargins(0, 0, 0, 0)
        for at, widget in enumerate(
            (self.type, self.status, self.entity, self.pattern, self._clear)
        ):
            grid.addWidget(widget, at // 2, at % 2)
            grid.setColumnStretch(at % 2, 1)
        box = panel(grid)
        box.hide()
        return box

    def _offer_types(self) -> None:
        types = self._desk.session.setup.schema.types
        self.type.offer([("Any type", ""), *((spoken(name), name) for name in types)])
        self.type.choose(self._place.filters.type)

    def _reorder(self) -> None:
        if self.order.currentData() != "reading":
            self.scope.choose(True)
        self._finish_choosing()

    def _finish_choosing(self) -> None:
        self._apply()
        self.list.setFocus()

    def _apply(self) -> None:
        self._typing.stop()
        status = self.status.currentData()
        filters = replace(
            self._place.filters,
            text=self.search.text(),
            entity=self.entity.text(),
            pattern=int(self.pattern.text()) if self.pattern.text() else None,
            type=self.type.currentData(),
            statuses=Query().statuses if status in ("", "flagged") else (Status(status),),
            flagged=status == "flagged",
            order=self.order.currentData(),
        )
        self._place.filter(filters, self.scope.currentData())

    def _reload(self) -> None:
        place, filters = self._place, self._place.filters
        if not self._typing.isActive():
            pattern = "" if filters.pattern is None else str(filters.pattern)
            for entry, text in (
                (self.search, filters.text),
                (self.entity, filters.entity),
                (self.pattern, pattern),
            ):
                if entry.text() != text:
                    entry.setText(text)
        self.scope.choose(place.everywhere)
        self.order.choose(filters.order)
        self.type.choose(filters.type)
        one_status = next(iter(filters.statuses)).value if len(filters.statuses) == 1 else ""
        self.status.choose("flagged" if filters.flagged else one_status)
        filtered = replace(filters, order="reading") != Query()
        funnel = icon("funnel-fill", "accent") if filtered else icon("funnel")
        if funnel.cacheKey() != self._funnel.icon().cacheKey():
            self._funnel.setIcon(funnel)
        self._count.setText(f"{len(place.items):,}{' filtered' if filtered else ''}")
        self.list.placeholder = "No event passes these filters." if filtered else ""
        self.list.show_rows(place.items)
        self.list.mark(place.row, reveal=False)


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
