"""The patterns behind an answer: each beside the sentence, with its distance taken apart."""

from PySide6.QtWidgets import QTabWidget, QWidget

from asm_desktop.extraction.diagnosis.reach import is_allowed
from asm_desktop.matching.comparison import PairComparison
from asm_desktop.matching.match import Match
from asm_desktop.patterns.notation import outline
from asm_desktop.review.debugging.answers import Answer
from asm_desktop.review.explanation import MatchStory
from asm_desktop.syntax.labels import spoken_label
from asm_desktop.ui.actions.commands import KeyButton
from asm_desktop.ui.debugger.focus import Focus
from asm_desktop.ui.debugger.rows import Entry, entry_list, line_list
from asm_desktop.ui.debugger.saving import save_graphs
from asm_desktop.ui.desk import Desk
from asm_desktop.ui.graphs.comparison import GraphComparison
from asm_desktop.ui.graphs.match_diagrams import Compared, Pairing
from asm_desktop.ui.latest import Latest
from asm_desktop.ui.look.controls import STRETCH, column, label, named, panel, shared
from asm_desktop.ui.look.sections import scrolling

NO_SOURCES = "The project holds none of the sentences that it was learned from."


class Evidence(QWidget):
    """Its `graphs` are for the owner to place."""

    def __init__(self, desk: Desk, focus: Focus) -> None:
        super().__init__()
        self._desk, self._focus, self._latest = desk, focus, Latest(desk, quiet=True)
        self._answer: Answer | None = None
        self._story: MatchStory | None = None
        self.graphs = graphs = GraphComparison(desk.commands)
        graphs.pattern_bar.addWidget(KeyButton.of(desk.commands, "open_pattern", "Open", "link"))
        self._title = label(kind="section")
        self.matches = entry_list("Patterns", self._match_entry)
        self.matches.placeholder = "No pattern comes near it."
        self.distance, self.reasons = label(kind="small", wrap=True), label(wrap=True)
        self.pairs = entry_list("Pairs of words", self._pair_entry)
        self.sources = line_list("Learned from", focus, NO_SOURCES)
        self._tabs = tabs = named("About this pattern", QTabWidget())
        tabs.addTab(panel(shared(column(self.distance, self.pairs, gap=4), 0, 1)), "Distance")
        tabs.addTab(scrolling("The model's reasons", column(self.reasons, STRETCH)), "Confidence")
        tabs.addTab(self.sources, "Learned from")
        self.setLayout(shared(column(self._title, self.matches, tabs, gap=6), 0, 4, 5))
        self.matches.chosen.connect(self._show_match)
        self.matches.opened.connect(self._open)
        self.pairs.chosen.connect(lambda pair: self._draw((pair,)))
        desk.bind(
            {
                "whole_parse": graphs.switch_extent,
                "save_graph": lambda: save_graphs(desk, [graphs.sentence, graphs.pattern]),
            },
            graphs.isVisible,
        )
        desk.bind({"open_pattern": self._open}, lambda: graphs.isVisible() and self._story)

    def show_answer(self, answer: Answer | None) -> None:
        self._answer, self._story = answer, None
        matches = answer.matches if answer else ()
        is_near_miss = not any(map(is_allowed, matches))
        self._title.setText("Near misses" if is_near_miss else "Supporting patterns")
        self._tabs.setVisible(bool(matches))
        self.matches.show_rows(matches)
        self.matches.mark(0 if matches else None)
        reasons = answer.reasons if answer else ()
        lines = (each.line for each in reasons)
        self.reasons.setText("\n\n".join(lines) or "No model has weighed this event.")
        if matches:
            self._show_match(matches[0])
        else:
            self._latest.drop()
            self._draw(())

    def _show_match(self, match: Match) -> None:
        if self._focus.inspection:
            debugger = self._desk.session.debugger
            self._story = story = debugger.story(match, self._focus.inspection.graph)
            self.distance.setText(story.text.partition(". ")[2])
            self.pairs.show_rows(sorted(story.pairs, key=lambda pair: not pair.differs))
            self.pairs.mark(None)
            self.graphs.pattern_title.setText(f"Pattern {match.pattern.id}")
            self._draw(story.pairs)
            self._latest.ask(lambda: debugger.sources_job(match.pattern), self.sources.show_rows)

    def _draw(self, pairs: tuple[PairComparison, ...]) -> None:
        paper, inspection, pairing = self._focus.paper, self._focus.inspection, None
        if paper and inspection and self._answer:
            compared = (Compared(self._story.match, pairs),) if self._story else ()
            pairing = Pairing(paper.document.text, inspection.graph, self._answer.subject, compared)
        self.graphs.show_pairing(pairing)

    def _open(self) -> None:
        patterns = self._desk.session.setup.pattern_set
        if self._story and patterns and (own := patterns.by_id.get(self._story.match.pattern.id)):
            self._focus.pattern_wanted.emit(own)

    def _match_entry(self, match: Match) -> Entry:
        pattern, distance = match.pattern, match.distance.total
        patterns = self._desk.session.setup.pattern_set
        assert patterns is not None
        figure = f"at {distance:.1f}, allows {pattern.threshold:g}" if distance else "exact"
        roles = ", ".join(slot.role for slot in pattern.slots)
        badge = ("check", "good") if is_allowed(match) else ("prohibit", "bad")
        title = f"Pattern {pattern.id}"
        figure = "out of use" if pattern.retired else figure
        return Entry(title, roles, figure, outline(pattern, patterns), badge)

    def _pair_entry(self, pair: PairComparison) -> Entry:
        if not (self._story and (pairing := self._focus.inspection)):
            return Entry("")
        words = (
            pairing.graph.nodes[self._story.match.mapping[node] or 0].word for node in pair.nodes
        )
        ours, theirs = (
            " → ".join(spoken_label(edge.label) for edge in path)
            for path in (pair.sentence_path, pair.pattern_path)
        )
        parts = {"length": pair.structure, "links": pair.label, "direction": pair.direction}
        figure = ", ".join(f"{name} {count}" for name, count in parts.items() if count) or "same"
        details = f"{ours}  ≠  {theirs}" if pair.differs else ours
        return Entry(
            " – ".join(words),
            "",
            figure,
            details,
            ("x", "bad") if pair.differs else ("equals", "good"),
        )
