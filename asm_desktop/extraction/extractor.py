"""Suggest events for sentences, by whichever method a pattern set was made for."""

from collections.abc import Hashable, Sequence
from copy import copy

from msgspec.structs import replace

from asm_desktop.annotations.trees import EventTree
from asm_desktop.learning.ranked.model import LOWEST_CUT, model_of
from asm_desktop.learning.ranked.ranker import rank_events
from asm_desktop.learning.ranked.steering import record_change
from asm_desktop.matching.events import find_events, supporters, with_rules
from asm_desktop.matching.match import UNSETTLED, Findings, Match, Settled
from asm_desktop.matching.matcher import Matcher
from asm_desktop.matching.trace import Trace
from asm_desktop.patterns.pattern import RULE, TAUGHT, Pattern
from asm_desktop.patterns.pattern_set import PatternSet
from asm_desktop.syntax.graph import SentenceGraph

__all__ = ["LOWEST_CUT", "Extractor"]


class Extractor:
    """It never changes, so threads may share it. A sentence's findings depend on no other."""

    def __init__(self, pattern_set: PatternSet) -> None:
        self.pattern_set = pattern_set
        self.matcher = Matcher(pattern_set)
        self._set_rules_apart()
        self._model = model_of(pattern_set) if pattern_set.style.is_ranked else None

    @property
    def default_cut(self) -> float:
        """The confidence from which a suggestion counts as a prediction."""
        return self._model.cut if self._model else 0.0

    def with_patterns(self, changed: Sequence[Pattern]) -> "Extractor":
        """An extractor with these patterns added or put in place of those with their ids."""
        known = self.pattern_set.by_id
        extractor = copy(self)
        extractor.pattern_set = self.pattern_set.with_patterns(changed)
        before = [known[pattern.id] for pattern in changed if pattern.id in known]
        extractor.matcher = self.matcher.changed(before, changed)
        if self._rules or any(pattern.origin == RULE for pattern in changed):
            extractor._set_rules_apart()
        else:
            extractor.proposer = extractor.matcher
        return extractor

    def suggest(
        self, graphs: Sequence[SentenceGraph], settled: Sequence[Settled] | None = None
    ) -> list[Findings]:
        """Each sentence's findings, without the events already accepted or rejected there."""
        return list(map(self.find, graphs, settled or [UNSETTLED] * len(graphs)))

    def find(
        self,
        graph: SentenceGraph,
        settled: Settled = UNSETTLED,
        trace: Trace | None = None,
        least: float = 0.0,
    ) -> Findings:
        """It may spare itself the suggestions with less confidence than `least`."""
        schema, model = self.pattern_set.schema, self._model
        if model:
            least = min(least, model.cut)  # rules build on whatever reaches the model's cut
            findings = rank_events(graph, self.proposer, schema, model, settled, trace, least)
        else:
            findings = find_events(graph, self.proposer, schema, settled, trace)
        if trace:
            trace.before_rules = findings
        return self.with_ruled(findings, graph, settled)

    def with_ruled(self, findings: Findings, graph: SentenceGraph, settled: Settled) -> Findings:
        """The last step of `find`, and the only one in which rules take part."""
        if self._rules is None:
            return findings
        schema = self.pattern_set.schema
        return with_rules(findings, graph, self._rules, schema, settled, self.default_cut)

    def bearing(self, pattern: Pattern) -> Hashable:
        """Patterns that agree in this give the same events when they match equally near."""
        if self._model and self._model.is_trained and pattern.origin != TAUGHT:
            return record_change(pattern, self._model)
        return pattern

    def supporters(self, graph: SentenceGraph, event: EventTree) -> list[Match]:
        return supporters(graph, self.matcher, self.pattern_set.schema, event)

    def _set_rules_apart(self) -> None:
        rules = tuple(each for each in self.pattern_set.patterns if each.origin == RULE)
        self._rules = Matcher(replace(self.pattern_set, patterns=rules)) if rules else None
        self.proposer = self.matcher.changed(rules, ()) if rules else self.matcher
