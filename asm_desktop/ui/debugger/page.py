"""The Debug page: four tabs, of which the first and the third are about one sentence."""

from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QTabWidget, QWidget

from asm_desktop.patterns.pattern import Pattern
from asm_desktop.review.notices import Changed
from asm_desktop.ui.actions.commands import KeyButton
from asm_desktop.ui.debugger.browser import PatternsTab
from asm_desktop.ui.debugger.focus import Focus
from asm_desktop.ui.debugger.parse import ParseTab
from asm_desktop.ui.debugger.scores import ScoresTab
from asm_desktop.ui.debugger.why import WhyTab
from asm_desktop.ui.desk import Desk
from asm_desktop.ui.latest import Latest
from asm_desktop.ui.look.controls import (
    button,
    column,
    field,
    icon_button,
    label,
    literal,
    named,
    panel,
    row,
)
from asm_desktop.ui.look.dialogs import Sheet
from asm_desktop.ui.look.picker import Option, pick


class DebugPage(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk, self._debugger = desk, desk.session.debugger
        self._followed: object = None  # where the review page was when this one last looked
        self._ahead, self._parsing = Latest(desk, quiet=True), Latest(desk)
        self.focus = focus = Focus(desk, self)
        self.why, self.patterns = WhyTab(desk, focus), PatternsTab(desk, focus)
        self.parse, self.scores = ParseTab(desk, focus), ScoresTab(desk, focus)
        self._named = {
            "Why": self.why,
            "Patterns": self.patterns,
            "Parse": self.parse,
            "Scores": self.scores,
        }
        self.tabs = named("Debugging tools", QTabWidget())
        for title, each in self._named.items():
            self.tabs.addTab(each, title)
        self._document, self._place = (
            button("Document", self._choose_document, "link"),
            label(kind="muted"),
        )
        steps = (
            icon_button(name, desk.commands.actions[id].text(), partial(desk.commands.run, id))
            for name, id in (("caret-left", "previous_sentence"), ("caret-right", "next_sentence"))
        )
        self._sentence = panel(row(self._document, self._place, *steps, 12, gap=2))
        self._save = button("Save graph…", partial(desk.commands.run, "save_graph"), "link")
        trial = KeyButton.of(desk.commands, "try_sentence", "Try a sentence", "link")
        self.tabs.setCornerWidget(
            panel(row(self._sentence, trial, self._save, gap=2, margins=(0, 0, 0, 8)))
        )
        self.setLayout(column(self.tabs, margins=(8, 0, 10, 0)))
        self.setFocusProxy(self.why)
        self.tabs.currentChanged.connect(self._turned)
        focus.moved.connect(self._show_place)
        focus.tab_wanted.connect(self._turn)
        focus.pattern_wanted.connect(self._open_pattern)
        desk.changed.connect(self._changed)
        desk.commands.actions["save_graph"].enabledChanged.connect(self._save.setEnabled)
        desk.bind(
            {f"debug_{t.lower()}": partial(self._turn, t) for t in self._named}, self.isVisible
        )
        desk.bind({"try_sentence": self._ask_for_sentence}, self.isVisible)
        desk.bind(
            {"next_sentence": partial(focus.step, 1), "previous_sentence": partial(focus.step, -1)},
            self._sentence.isVisible,
        )

    def showEvent(self, event: QShowEvent) -> None:
        place = self._desk.place
        here = place.item.id if place.item else place.document
        if here != self._followed and place.document:
            asked = self._desk.session.views.event(place.item) if place.item else None
            self.focus.visit(place.document, asked)
            self._turn("Why")
        else:
            self.focus.follow(Changed(frozenset(), setup=True))
        self._followed = here
        self._work_ahead()

    def _changed(self, change: Changed) -> None:
        if self.isVisible():
            self.focus.follow(change)
            self._work_ahead()

    def _work_ahead(self, is_due: bool = True) -> None:
        is_idle = self._debugger.is_ready and self._desk.session.background.progress() is None
        if is_due and is_idle and self.isVisible() and not self._desk.session.background.paused:
            self._ahead.ask(self._debugger.ahead_job, self._work_ahead)

    def _turn(self, title: str) -> None:
        self.tabs.setCurrentWidget(self._named[title])

    def _turned(self) -> None:
        current = self.tabs.currentWidget()
        self._sentence.setVisible(current in (self.why, self.parse))
        self.setFocusProxy(current)
        self.setFocus()
        self._desk.commands.refresh()

    def _open_pattern(self, pattern: Pattern) -> None:
        self.focus.tab_wanted.emit("Patterns")
        self.patterns.open(pattern)

    def _show_place(self) -> None:
        focus = self.focus
        self._document.setText(
            literal(focus.document[-40:]) or ("Your sentence" if focus.paper else "")
        )
        self._place.setText(
            f"sentence {focus.number + 1} of {len(focus.spans)}" if focus.paper else ""
        )

    def _choose_document(self) -> None:
        rows = self._desk.session.queue.documents()
        options = [
            Option(r.id, "complete" * r.complete, partial(self.focus.visit, r.id)) for r in rows
        ]
        pick(self._desk.window, "Go to a document", options)

    def _ask_for_sentence(self) -> None:
        def parse() -> None:
            text = entry.text()
            self._parsing.ask(lambda: self._debugger.typed_job(text), self.focus.show)
            self._turn("Why")

        intro = (
            "Put entities in brackets, as in [IL-4] or [tumor:Cancer], or leave them to be found."
        )
        sheet, entry = Sheet(self._desk.window, "Try a sentence", intro, 52), field("Sentence")
        sheet.add(entry)
        sheet.add_answer("Find its events", parse)
        sheet.open()
