"""The queue, with its search, filters and order."""

from msgspec.structs import replace
from PySide6.QtCore import QTimer
from PySide6.QtGui import QRegularExpressionValidator
from PySide6.QtWidgets import QGridLayout, QLineEdit, QWidget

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
from asm_desktop.ui.reviewing.cut import CutSlider
from asm_desktop.ui.reviewing.rows import ITEM_EMS, STATUSES, describe_item, paint_item

_ORDERS = (
    ("Reading order", "reading"),
    ("Most confident", "confident"),
    ("Most informative", "informative"),
)
_TYPING_PAUSE = 120  # ms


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
        self._clear = button("Clear filters", self._place.clear_filters, "link")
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
        filtered = place.is_filtered
        funnel = icon("funnel-fill", "accent") if filtered else icon("funnel")
        if funnel.cacheKey() != self._funnel.icon().cacheKey():
            self._funnel.setIcon(funnel)
        self._count.setText(f"{len(place.items):,}{' filtered' if filtered else ''}")
        self.list.placeholder = "No event passes these filters." if filtered else ""
        self.list.show_rows(place.items)
        self.list.mark(place.row, reveal=False)
