"""The review page: documents at the left, the queue at the right, the current event between."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QSplitter, QStackedWidget, QWidget

from asm_desktop.annotations.trees import EventTree
from asm_desktop.review.notices import Changed
from asm_desktop.ui.desk import Desk
from asm_desktop.ui.editing.annotating import Annotating
from asm_desktop.ui.editing.editor import EventEditor
from asm_desktop.ui.look.controls import button, column, label, panel, row, shared
from asm_desktop.ui.look.empty import EmptyState
from asm_desktop.ui.look.steady import Steady
from asm_desktop.ui.look.theme import em
from asm_desktop.ui.reviewing.card import EventCard
from asm_desktop.ui.reviewing.concordance import show_pattern_matches, show_queue
from asm_desktop.ui.reviewing.deciding import bind_decisions
from asm_desktop.ui.reviewing.documents import DocumentList
from asm_desktop.ui.reviewing.nothing import explain_absence
from asm_desktop.ui.reviewing.prompts import Prompts
from asm_desktop.ui.reviewing.queue import QueuePanel
from asm_desktop.ui.reviewing.reader import Reader
from asm_desktop.ui.reviewing.why import WhyPanel

_WARNING_INTERVAL = 2000  # ms; working them out visits every document


class ReviewPage(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self.documents = DocumentList(desk)
        self.reader = Reader(desk)
        self.card = EventCard(desk)
        self.why = WhyPanel(desk)
        self.queue = QueuePanel(desk)
        self.nothing = EmptyState()
        self.editor = EventEditor(desk, self.reader.text)
        Annotating(desk, self.reader.text, self.editor)
        Prompts(desk, self.reader.text)
        self.warning = label(wrap=True)
        set_up = button("Set-up", lambda: desk.show_page("setup"), "link")
        self._banner = panel(row(self.warning, set_up, margins=(12, 5, 6, 5)), "notice")
        self._event = panel(shared(column(Steady(self.card), Steady(self.why)), 0, 1))
        self._upper = Steady(self.reader)
        self._lower = QStackedWidget()
        for each in (self.nothing, self._event, self.editor):
            self._lower.addWidget(each)
        middle = _split(Qt.Orientation.Vertical, {self._upper: 20, self._lower: 33})
        centre = panel(shared(column(self._banner, middle, gap=6), 0, 1))
        sides = _split(
            Qt.Orientation.Horizontal,
            {Steady(self.documents): 13, centre: 61, Steady(self.queue): 22},
        )
        sides.setStretchFactor(1, 12)
        self.setLayout(row(sides, margins=(0, 4, 6, 0)))
        self.setFocusProxy(self.queue.list)
        self.reader.text.hovered.connect(self.why.graphs.light)
        self.why.graphs.hovered.connect(self.reader.text.light)
        self.card.siblings.released.connect(self.setFocus)
        self.editor.drafted.connect(self._show_draft)
        self.editor.ended.connect(self._back)
        self._warn_soon = QTimer(self, singleShot=True, interval=_WARNING_INTERVAL)
        self._warn_soon.timeout.connect(self._warn)
        desk.place.moved.connect(self._show)
        desk.changed.connect(self._changed)
        desk.runner.changed.connect(self._explain_absence)
        bind_decisions(desk)
        desk.bind({"back": self._back}, desk.is_reviewing)
        desk.bind({"bulk": lambda: show_queue(desk)}, desk.is_on_event)
        desk.bind(
            {
                "concordance": lambda: show_pattern_matches(
                    desk, [s.match.pattern for s in self.why.stories]
                )
            },
            lambda: desk.is_on_event() and self.why.is_current and self.why.stories,
        )
        self._banner.hide()
        self._warn_soon.start()
        self._show()

    def _changed(self, change: Changed) -> None:
        if self._desk.place.document in change.documents or (
            change.setup and self._desk.place.document
        ):
            self.reader.show_document(changed=True)
            if self._desk.editing:
                self.reader.show_event(self.editor.draft)
        if change.setup:
            self._warn()
        elif not self._warn_soon.isActive():
            self._warn_soon.start()

    def _warn(self) -> None:
        warnings = self._desk.session.warnings()
        self.warning.setText("\n".join(warnings))
        self._banner.setVisible(bool(warnings))

    def _show(self) -> None:
        place, views = self._desk.place, self._desk.session.views
        self._upper.setVisible(bool(place.document))
        if self._desk.editing:
            return
        text = self.reader.show_document(changed=False).document.text if place.document else ""
        event = views.event(place.item) if place.item else None
        self._lower.setCurrentWidget(self._event if event else self.nothing)
        if place.item and event:
            self.card.show_event(place.item, event, text)
            self.why.explain(place.item, text)
        self.reader.show_event(event)
        self._explain_absence()
        self._desk.commands.refresh()

    def _explain_absence(self) -> None:
        if self._desk.place.item is None:
            explain_absence(self._desk, self.nothing)

    def _show_draft(self, event: EventTree) -> None:
        self._hold_still(True)
        self._lower.setCurrentWidget(self.editor)
        self.reader.show_event(event)

    def _hold_still(self, editing: bool) -> None:
        self.setFocusProxy(self.editor if editing else self.queue.list)
        for side in (self.documents, self.queue):
            side.setEnabled(not editing)

    def _back(self) -> None:
        self.reader.text.deselect()
        self.card.siblings.leave()
        self._hold_still(False)
        self.setFocus()
        self._show()


def _split(orientation: Qt.Orientation, ems: dict[QWidget, int]) -> QSplitter:
    splitter = QSplitter(orientation, handleWidth=8, childrenCollapsible=False)
    for at, widget in enumerate(ems):
        splitter.addWidget(widget)
        splitter.setStretchFactor(at, 1)
    splitter.setSizes([em(size) for size in ems.values()])
    return splitter
