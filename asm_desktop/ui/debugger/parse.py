"""A sentence's whole parse, and repairs to its links, tags, words and boundaries."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from asm_desktop.syntax import repairing
from asm_desktop.syntax.labels import BASIC_LABELS, common_label
from asm_desktop.syntax.parse import ROOT, Sentence
from asm_desktop.ui.debugger.focus import Focus
from asm_desktop.ui.debugger.rows import Entry, entry_list
from asm_desktop.ui.debugger.saving import save_graphs
from asm_desktop.ui.desk import Desk
from asm_desktop.ui.graphs.diagram import Diagram, DiagramEdge, DiagramNode
from asm_desktop.ui.graphs.view import GraphView
from asm_desktop.ui.look.controls import (
    STRETCH,
    Choice,
    button,
    column,
    field,
    label,
    panel,
    row,
    shared,
)
from asm_desktop.ui.look.dialogs import form
from asm_desktop.ui.look.picker import Option, pick
from asm_desktop.ui.look.sections import scrolling
from asm_desktop.ui.look.theme import em

_TAGS = "NN NNS NNP JJ JJR JJS VB VBZ VBP VBD VBN VBG MD RB RP IN TO CC DT PRP WDT CD HYPH SYM"


class ParseTab(QWidget):
    def __init__(self, desk: Desk, focus: Focus) -> None:
        super().__init__()
        self._desk, self._focus = desk, focus
        self._sentence: Sentence = ()
        self._text, self._at = "", 0
        self.words = entry_list("Words", self._entry)
        self.graph, self._whole = GraphView("The whole parse"), label(wrap=True)
        self.head, self.link, self.tag = Choice("Depends on"), Choice("Link"), Choice("Tag")
        self.lemma = field("Lemma")
        self.found, self._word = label(wrap=True), label(kind="trigger")
        fields = form(
            ("Depends on", self.head), ("Link", self.link), ("Tag", self.tag), ("Lemma", self.lemma)
        )
        self._starter = button("Start a new sentence here", self._split_sentence)
        boundaries = column(
            button("Split the word…", self._offer_splits),
            button("Join it to the next word", self._join_words),
            self._starter,
            button("Join the next sentence", self._join_sentences),
            gap=5,
        )
        found = scrolling("Events found", column(self.found, STRETCH))
        self._tools = panel(
            column(
                self._word,
                fields,
                4,
                boundaries,
                8,
                label("Events with this parse", "section"),
                found,
                margins=(6, 0, 0, 0),
            )
        )
        self._tools.setFixedWidth(em(22))
        self.words.setFixedWidth(em(16))
        middle = panel(
            shared(column(self._whole, self.graph, margins=(14, 10, 6, 6)), 0, 1), "card"
        )
        self.setLayout(shared(row(self.words, middle, self._tools), 0, 1, 0))
        self.setFocusProxy(self.words)
        self.words.chosen.connect(self.choose)
        self.graph.clicked.connect(lambda node: self.choose(node.key))
        self.head.activated.connect(self._attach)
        self.link.activated.connect(self._attach)
        self.tag.activated.connect(self._retag)
        self.lemma.returnPressed.connect(self._retag)
        focus.moved.connect(self._show)
        focus.inspected.connect(self._show_events)
        desk.bind(
            {
                "save_graph": partial(save_graphs, desk, [self.graph]),
                "zoom_in": partial(self.graph.zoom, 1.25),
                "zoom_out": partial(self.graph.zoom, 0.8),
                "zoom_fit": self.graph.fit,
            },
            lambda: self.isVisible() and self._sentence,
        )

    def showEvent(self, event: QShowEvent) -> None:
        self._show()

    def choose(self, at: int) -> None:
        self._at, token, numbers = at, self._sentence[at], range(len(self._sentence))
        self.words.mark(at)
        self._starter.setEnabled(at > 0)
        self._word.setText(self._spelling(at)[:30])
        heads = ((f"{self._spelling(each)} ({each + 1})", each) for each in numbers if each != at)
        self.head.offer([("nothing: it is the root", ROOT), *heads])
        labels = {token.label: BASIC_LABELS.get(common_label(token.label, ""), "")} | BASIC_LABELS
        self.link.offer((f"{each} · {labels[each]}".strip(" ·"), each) for each in sorted(labels))
        self.tag.offer((each, each) for each in dict.fromkeys((*_TAGS.split(), token.tag)))
        for choice, value in (
            (self.head, token.head),
            (self.link, token.label),
            (self.tag, token.tag),
        ):
            choice.choose(value)
        self.lemma.setText(token.lemma)
        self.graph.show_fitted(self._diagram())

    def _show(self) -> None:
        paper, event, was = self._focus.paper, self._focus.asked, self._sentence
        if not self.isVisible():
            return
        self._sentence = paper.parse.sentences[self._focus.number] if paper else ()
        self._text = paper.document.text if paper else ""
        self._tools.setEnabled(paper is not None)
        self.words.show_rows(range(len(self._sentence)))
        self.words.viewport().update()
        self._whole.setText(self._focus.spans[self._focus.number].of(self._text) if paper else "")
        if not self._sentence:
            self.graph.show_diagram(Diagram())
            return
        if not was or was[0].start != self._sentence[0].start:
            start = event.trigger.start if event else 0
            self._at = next((at for at, token in enumerate(self._sentence) if token.end > start), 0)
        self.choose(min(self._at, len(self._sentence) - 1))

    def _show_events(self) -> None:
        paper, inspection = self._focus.paper, self._focus.inspection
        assert paper and inspection
        told = [each for each in inspection.events if each.shown or each.right]
        lines = (f"{each.state.capitalize()}: {paper.likeness.name(each.event)}" for each in told)
        self.found.setText("\n\n".join(lines) or "None.")

    def _diagram(self) -> Diagram:
        sentence, chosen = self._sentence, self._at
        heads = {token.head for token in sentence}
        tones = {sentence[chosen].head: "context", chosen: "trigger"}
        shown = [
            at for at, t in enumerate(sentence) if t.label != "punct" or at in (*heads, chosen)
        ]
        nodes = (
            DiagramNode(at, self._spelling(at), at, sentence[at].tag, tones.get(at, "entity"))
            for at in shown
        )
        edges = (DiagramEdge(sentence[at].head, at, sentence[at].label) for at in shown)
        return Diagram(tuple(nodes), tuple(each for each in edges if each.governor != ROOT))

    def _entry(self, at: int) -> Entry:
        token = self._sentence[at]
        link = (
            "the root" if token.head == ROOT else f"{token.label} of “{self._spelling(token.head)}”"
        )
        return Entry(self._spelling(at), "", f"{token.tag} · {at + 1}", link)

    def _spelling(self, at: int) -> str:
        return self._sentence[at].span.of(self._text)

    def _attach(self) -> None:
        label = "dep" if self.link.currentData() == "root" else self.link.currentData()
        repaired = repairing.attached(self._sentence, self._at, self.head.currentData(), label)
        self._keep("Changed the link of", repaired)

    def _retag(self) -> None:
        lemma = self.lemma.text().strip() or self._spelling(self._at)
        self._keep(
            "Retagged", repairing.retagged(self._sentence, self._at, self.tag.currentData(), lemma)
        )

    def _offer_splits(self) -> None:
        token, text = self._sentence[self._at], self._text

        def split(at: int) -> Callable[[], None]:
            return lambda: self._keep(
                "Split", repairing.split_token(self._sentence, self._at, at, text)
            )

        places = range(token.start + 1, token.end)
        options = [
            Option(f"{text[token.start : at]}  |  {text[at : token.end]}", "", split(at))
            for at in places
        ]
        pick(self._desk.window, "Split the word where?", options)

    def _join_words(self) -> None:
        self._keep(
            "Joined the next word to", repairing.joined_tokens(self._sentence, self._at, self._text)
        )

    def _split_sentence(self) -> None:
        self._keep("Started a sentence at", *repairing.split_sentence(self._sentence, self._at))

    def _join_sentences(self) -> None:
        assert self._focus.paper
        following: Sequence[Sentence] = self._focus.paper.parse.sentences[self._focus.number + 1 :]
        if not following:
            self._desk.said.emit("This is the document's last sentence.")
            return
        self._keep(
            "Joined the next sentence to that of",
            repairing.joined_sentences(self._sentence, following[0]),
        )

    def _keep(self, what: str, *sentences: Sentence) -> None:
        focus, paper = self._focus, self._focus.paper
        if paper is None or sentences == (self._sentence,):
            return
        if focus.document:
            line = f"{what} “{self._spelling(self._at)}” in the parse."
            self._desk.done(self._desk.session.debugger.repair(focus.document, sentences, line))
        focus.show(
            replace(paper, parse=repairing.repaired(paper.parse, sentences)),
            focus.asked,
            focus.offset,
        )
