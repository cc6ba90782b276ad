"""One sentence's events, and for each why it is found or why it is not."""

from functools import partial

from PySide6.QtWidgets import QStackedWidget, QWidget

from asm_desktop.annotations.document import Span
from asm_desktop.annotations.schema import spoken
from asm_desktop.common.counting import counted
from asm_desktop.extraction.diagnosis.causes import Cause
from asm_desktop.review.debugging.answers import Answer, Listed
from asm_desktop.review.items import item_of
from asm_desktop.ui.actions.commands import KeyButton
from asm_desktop.ui.debugger.asking import Asking
from asm_desktop.ui.debugger.evidence import Evidence
from asm_desktop.ui.debugger.focus import Focus
from asm_desktop.ui.debugger.previewing import PreviewSheet
from asm_desktop.ui.debugger.rows import MISSED, VERDICTS, Entry, entry_list
from asm_desktop.ui.desk import Desk
from asm_desktop.ui.look.controls import (
    STRETCH,
    Line,
    button,
    column,
    empty,
    label,
    panel,
    row,
    shared,
)
from asm_desktop.ui.look.empty import EmptyState
from asm_desktop.ui.look.sections import scrolling
from asm_desktop.ui.look.theme import em
from asm_desktop.ui.text.marks import Mark, event_arcs, event_parts
from asm_desktop.ui.text.selectable import SelectableText

_BADGES = {
    "false positive": VERDICTS[False],
    "missed": MISSED,
    "not found": ("question", "caution"),
    "under the cut": ("minus-circle", "faint"),
}


class WhyTab(QWidget):
    def __init__(self, desk: Desk, focus: Focus) -> None:
        super().__init__()
        self._desk, self._focus, self._asking = desk, focus, Asking(desk, focus)
        self.events = entry_list("Events of this sentence", self._entry)
        self.events.placeholder = "The patterns find nothing here."
        self.text = SelectableText()
        self.evidence = Evidence(desk, focus)
        self.heading, self.explanation = label(kind="heading"), label(wrap=True)
        self._subject, self._remedies = Line(kind="muted"), row(gap=6)
        words = scrolling("The reason", column(self.explanation, STRETCH))
        words.setFixedHeight(3 * self.explanation.fontMetrics().lineSpacing() + 2)
        more = KeyButton.of(desk.commands, "ask_argument", "Arguments", "link")
        top = row(self.heading, STRETCH, more)
        verdict = panel(
            column(
                top,
                self._subject,
                words,
                row(self._remedies, STRETCH),
                gap=3,
                margins=(14, 8, 8, 10),
            ),
            "card",
        )
        self._nothing = EmptyState()
        self._lower = QStackedWidget()
        self._lower.addWidget(self._nothing)
        self._lower.addWidget(panel(shared(column(verdict, self.evidence.graphs), 0, 1)))
        reader = panel(column(self.text, margins=3), "card")
        ask = KeyButton.of(desk.commands, "why_not", "Why not…", "primary")
        left = panel(column(label("Events in this sentence", "section"), self.events, ask, gap=6))
        left.setFixedWidth(em(21.5))
        self.evidence.setFixedWidth(em(24))
        self.setLayout(
            shared(row(left, shared(column(reader, self._lower), 2, 5), self.evidence), 0, 1, 0)
        )
        self.setFocusProxy(self.events)
        self.events.chosen.connect(lambda each: focus.show(focus.paper, each.event))
        self.text.clicked.connect(self._go_to)
        self.text.linked.connect(self._link)
        self.text.hovered.connect(self.evidence.graphs.light)
        self.evidence.graphs.hovered.connect(self.text.light)
        focus.moved.connect(self._show_text)
        focus.inspected.connect(self._show_answer)
        desk.bind({"why_not": self._ask, "select": self.text.place_caret}, self._is_answered)
        desk.bind({"ask_argument": self._add_argument}, lambda: self._is_answered() and focus.asked)

    def _is_answered(self) -> bool:
        return self.isVisible() and self._focus.inspection is not None

    def _ask(self) -> None:
        self._asking.begin(self._take_selection())

    def _add_argument(self) -> None:
        if self._focus.asked:
            self._asking.change_arguments(self._focus.asked, self._take_selection())

    def _take_selection(self) -> Span | None:
        selection = self.text.selection
        self.text.deselect()
        self.setFocus()
        return selection

    def _link(self, source: Span, target: Span) -> None:
        if (event := self._focus.asked) and event.trigger == source:
            self._asking.change_arguments(event, target)
        elif self._focus.inspection:
            self._asking.begin(source)

    def _go_to(self, offset: int) -> None:
        if self._focus.paper is None:
            return
        here = (each.event for each in self.events.rows)
        event = next((each for each in here if each.trigger.contains(Span(offset, offset))), None)
        if event or not self._focus.spans[self._focus.number].contains(Span(offset, offset)):
            self._focus.show(self._focus.paper, event, offset)

    def _entry(self, listed: Listed) -> Entry:
        item = item_of("", self.text.text, "", listed.event)
        figure = "" if listed.confidence is None else f"{listed.confidence:.0%}"
        state = "" if listed.state == "found" else listed.state.capitalize()
        details = " · ".join(filter(None, (state, item.arguments)))
        badge = _BADGES.get(listed.state, VERDICTS[listed.right])
        return Entry(
            spoken(item.type), item.trigger, figure, details, badge, listed.state == "under the cut"
        )

    def _show_text(self) -> None:
        focus, paper = self._focus, self._focus.paper
        if paper is None or paper.document.text != self.text.text:
            self.events.show_rows([])
            self.text.deselect()
        self.text.show_text(paper.document.text if paper else "", focus.spans)
        entities = paper.document.entities if paper else ()
        marks = [Mark(each.span, "entity", "wash", spoken(each.type)) for each in entities]
        self.text.show_marks(
            lambda shown: [each for each in marks if shown.start <= each.span.start < shown.end]
        )
        if paper is None:
            advice = (
                "It appears here once it is parsed. Meanwhile, you can try a sentence of your own."
            )
            self._say("No parsed document to debug", advice, "Try a sentence", "try_sentence")

    def _say(self, title: str, advice: str, remedy: str, action: str) -> None:
        self._nothing.say(
            "bug", title, advice, [(remedy, partial(self._desk.commands.run, action))]
        )
        self._lower.setCurrentIndex(0)
        self.evidence.show_answer(None)

    def _show_answer(self) -> None:
        focus, inspection = self._focus, self._focus.inspection
        assert inspection and focus.paper
        answer = inspection.answer
        self.events.show_rows(inspection.events)
        if answer is None:
            self.text.show_event((), ())
            box = self.text.page.boxes(focus.spans[focus.number])[0][1]
            self.text.reveal(box.top(), box.bottom() + em(2))
            advice = "Select a word that should be a trigger, and ask why it gives no event."
            self._say(f"No event in sentence {focus.number + 1}", advice, "Why not…", "why_not")
            return
        event = answer.listed.event
        self.events.mark(inspection.row)
        self.text.show_event(event_parts(event), event_arcs(event))
        self._lower.setCurrentIndex(1)
        state = answer.listed.state.capitalize() + ", and rightly" * answer.listed.is_rightly_absent
        self._subject.setText(f"{state}: {focus.paper.likeness.name(event)}")
        heading, explanation = answer.diagnosis[:2] if answer.diagnosis else self._why(answer)
        self.heading.setText(heading)
        self.explanation.setText(explanation)
        self._offer_remedies(answer)
        self.evidence.show_answer(answer)

    def _why(self, answer: Answer) -> tuple[str, str]:
        assert self._focus.paper
        patterns = len({match.pattern.id for match in answer.matches})
        below = " and ".join(map(self._focus.paper.likeness.name, answer.listed.event.sub_events))
        support = f"{counted(patterns, 'pattern supports', 'patterns support')} it."
        heading = f"Found with {answer.listed.confidence:.0%} confidence"
        reasons = "".join(f" {each.text}." for each in answer.reasons[: 2 - bool(below)])
        return heading, support + f" It stands on {below}." * bool(below) + reasons

    def _offer_remedies(self, answer: Answer) -> None:
        desk, focus = self._desk, self._focus
        empty(self._remedies)
        for at, fix in enumerate(answer.fixes):
            sheet = partial(PreviewSheet.open_for, desk, focus, fix)
            # Moving the cut for one event's sake changes hundreds of others.
            is_advised = not (at or fix.cut is not None or answer.listed.is_rightly_absent)
            self._remedies.addWidget(button(f"{fix.title}…", sheet, "primary" * is_advised))
        cause = answer.diagnosis.root.cause if answer.diagnosis else None
        if cause in (Cause.OTHER_SENTENCE, Cause.PARSE) and not answer.fixes:
            self._remedies.addWidget(
                button("Repair the parse", partial(focus.tab_wanted.emit, "Parse"))
            )
        elif cause is Cause.ENTITY and focus.document:
            self._remedies.addWidget(
                button("Mark it in Review", partial(desk.visit, focus.document))
            )
        elif cause is Cause.SCHEMA and focus.asked and focus.asked.fillers:
            self._remedies.addWidget(button("Open the schema", partial(desk.show_page, "setup")))
        for each in answer.listed.event.sub_events if not answer.diagnosis else ():
            words = each.trigger.of(self.text.text)
            self._remedies.addWidget(
                button(f"Why “{words}”?", partial(focus.show, focus.paper, each))
            )
