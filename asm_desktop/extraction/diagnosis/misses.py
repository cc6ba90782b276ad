"""Why an event is not suggested: the first step of the engine at which it is lost."""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property

import networkx as nx
from msgspec.structs import replace

from asm_desktop.annotations.schema import spoken
from asm_desktop.annotations.trees import EventTree, Filler
from asm_desktop.extraction.diagnosis.causes import Cause, Diagnosis
from asm_desktop.extraction.diagnosis.likeness import Likeness, core
from asm_desktop.extraction.diagnosis.reach import Reach, is_allowed
from asm_desktop.extraction.extractor import LOWEST_CUT
from asm_desktop.matching.match import UNSETTLED, Findings, Match, Settled, Suggestion
from asm_desktop.matching.trace import Trace
from asm_desktop.patterns.induction import filler_node
from asm_desktop.patterns.pattern import RULE, Pattern
from asm_desktop.syntax.graph import SentenceGraph

_MOST_NEAR = 12
_Place = tuple[str, int | None]


class Inquiry:
    """One sentence, run through the engine once, and then open to any number of questions."""

    def __init__(
        self,
        reach: Reach,
        graph: SentenceGraph,
        likeness: Likeness,
        cut: float,
        settled: Settled = UNSETTLED,
    ) -> None:
        self.reach, self.graph, self.likeness = reach, graph, likeness
        self.cut, self.settled = cut, settled
        self.schema = reach.extractor.pattern_set.schema
        self._trace = Trace()
        self.findings = reach.extractor.find(graph, settled, self._trace)

    def after(self, patterns: Sequence[Pattern], graph: SentenceGraph) -> Findings:
        """What reaches the cut with these patterns in the set, on this or a repaired graph."""
        before = self.reach.extractor
        extractor = before.with_patterns(patterns)
        known = before.pattern_set.by_id
        if graph is self.graph and all(p.origin == RULE and p.id not in known for p in patterns):
            return extractor.with_ruled(self._trace.before_rules, graph, self.settled)
        return extractor.find(graph, self.settled, least=self.cut)

    def best(self, wanted: EventTree, inner: bool = False) -> Suggestion | None:
        """The surest suggestion that fits, whatever the cut. An accepted event is certain."""
        accepted = (Suggestion(each, 1.0, ()) for each in self.settled.accepted)
        known = (*self.findings.suggestions, *accepted)
        fitting = (each for each in known if self.likeness.fits(each.event, wanted, inner))
        return max(fitting, key=lambda each: each.confidence, default=None)

    def shows(self, wanted: EventTree, inner: bool = False) -> bool:
        found = self.best(wanted, inner)
        return found is not None and found.confidence >= self.cut

    def why_not(self, event: EventTree) -> Diagnosis:
        """For an event that `shows` too, it says how the suggestion differs."""
        for diagnosis in self._impossible(event):
            return diagnosis
        found = self.best(event)
        if found and found.confidence >= self.cut:
            text = f"{self.likeness.name(found.event)} is found, but not in every detail."
            return Diagnosis(Cause.DETAIL, text, event, found.matches)
        for sub_event in event.sub_events:
            if not self.shows(sub_event, inner=True):
                inner = self.why_not(sub_event)
                root = inner.root
                text = f"It needs {self.likeness.name(root.event)}. {root.text}"
                return Diagnosis(Cause.SUB_EVENT, text, event, inner=inner)
        if found:
            against = "".join(f" {each.text}." for each in found.reasons if each.weight < 0)
            form = ".1%" if self.cut - found.confidence < 0.01 else ".0%"
            text = f"It is found with {found.confidence:{form}} confidence; "
            text += f"the cut is {self.cut:{form}}."
            return Diagnosis(Cause.CUT, text + against, event, found.matches)
        return self._unmatched(self.grounded(event))

    def grounded(self, event: EventTree) -> EventTree:
        """The event on its sub-events as they are suggested, where they are."""
        fillers = (
            replace(each, event=found.event)
            if each.event
            and (found := self.best(each.event, True))
            and found.confidence >= self.cut
            else each
            for each in core(event)
        )
        return replace(event, fillers=tuple(fillers))

    def _impossible(self, event: EventTree) -> Iterator[Diagnosis]:
        """What no pattern could make up for."""
        graph, words = self.graph, self.likeness.words
        for each in event.walk():
            for filler in core(each):
                part = f"{words(filler)}, the {filler.role} of {words(each)},"
                if not graph.nodes_in(filler.span):
                    text = f"{part} is in another sentence, and a pattern spans only one."
                    yield Diagnosis(Cause.OTHER_SENTENCE, text, event)
                elif filler_node(graph, filler) is None:
                    text = f"{part} is not marked as an entity of a type that the patterns know."
                    yield Diagnosis(Cause.ENTITY, text, event)
        for violation in self.schema.violations(replace(event, fillers=tuple(core(event)))):
            yield Diagnosis(Cause.SCHEMA, f"{violation[0].upper()}{violation[1:]}.", event)
        if event.key in self.settled.rejected:
            yield Diagnosis(Cause.REJECTED, "It was rejected in this project.", event)

    def _unmatched(self, event: EventTree) -> Diagnosis:
        graph, words, name = self.graph, self.likeness.words, spoken(event.type)
        heads = graph.nodes_in(event.trigger)
        if not heads:
            return Diagnosis(Cause.PARSE, f"The parse has no token at {words(event)}.", event)
        for filler in event.fillers:
            if not nx.has_path(self._network, heads[0], filler_node(graph, filler) or 0):
                folded = f", as {words(event)} is folded into a link" * (
                    heads[0] not in graph.linked
                )
                text = f"No path of the parse joins {words(event)} to {words(filler)}{folded}."
                return Diagnosis(Cause.PARSE, text, event)
        near = self.reach.near(graph, event)
        types = sorted({spoken(each) for at in heads for each in self.reach.types(graph.nodes[at])})
        if not near and name not in types:
            others = f" It triggers only {', '.join(types)}." * bool(types)
            text = f"No {name} pattern has {words(event)} as its trigger.{others}"
            if not event.trigger.contains(whole := graph.nodes[heads[0]].span):
                word = f"“{whole.of(self.likeness.text)}”"
                text = f"In the parse it is part of {word}, which triggers no {name} pattern."
            return Diagnosis(Cause.TRIGGER, text + self._rival(event), event)
        allowed = [each for each in near if is_allowed(each)]
        wanted = {(each.role, filler_node(graph, each)): each for each in event.fillers}
        if self._trace.links is None and not self._built(event):
            # Matching alone joins two patterns at most, so the fullest one is what it lacks.
            fullest = [each for each in near if _places(each) == wanted.keys()]
            lacking = wanted.keys() - _covered(allowed)
            helping = [each for each in near if _places(each) & lacking]
            return self._out_of_reach(event, helping or fullest, [wanted[at] for at in lacking])
        for place, filler in wanted.items():
            if place not in _covered(allowed):
                return self._out_of_reach(event, [m for m in near if place in _places(m)], [filler])
        if not allowed:
            return self._out_of_reach(event, near, [])
        is_ranked = self._trace.links is not None
        diagnosis = self._outranked(event, heads) if is_ranked else self._dropped(event)
        return diagnosis._replace(near=tuple(_one_for_each_place(allowed)))

    def _out_of_reach(
        self, event: EventTree, near: Sequence[Match], lacking: Collection[Filler]
    ) -> Diagnosis:
        words = self.likeness.words
        parts = sorted(f"{words(each)} as the {each.role}" for each in lacking)
        aim = " and ".join(parts) or "just these arguments together"
        beyond = [each for each in near if not is_allowed(each)]
        beyond.sort(
            key=lambda m: (max(0, m.distance.total - m.pattern.threshold), -len(_places(m)))
        )
        if not beyond and self.findings.cut_short:
            return Diagnosis(Cause.DENSE, "The search was cut short before it got there.", event)
        if not beyond:
            text = (
                f"No {spoken(event.type)} pattern on {words(event)} can take {aim}, at any "
                "distance: each needs other roles, or a word that this sentence lacks."
            )
            return Diagnosis(Cause.WORDING, text + self._rival(event), event)
        pattern, distance = beyond[0].pattern, beyond[0].distance.total
        cause, text = Cause.RETIRED, f"Pattern {pattern.id} would find {aim}. {pattern.retired}."
        if distance > pattern.threshold or not pattern.retired:
            cause = Cause.DISTANCE
            text = (
                f"The nearest pattern for {aim}, {pattern.id}, is at distance {distance:.1f} "
                f"and allows {pattern.threshold:g}."
            ) + " It is also out of use." * bool(pattern.retired)
        return Diagnosis(cause, text, event, tuple(beyond[:_MOST_NEAR]))

    def _built(self, event: EventTree) -> int | None:
        """Its place among the candidates, counted from 1."""
        built = self._trace.candidates
        for at, candidate in enumerate(built.events) if built else ():
            if built and candidate.type == event.type and self.likeness.fits(built.tree(at), event):
                return at + 1
        return None

    def _dropped(self, event: EventTree) -> Diagnosis:
        built, number = self._trace.candidates, self._built(event)
        text = "It is matched, but only on a form of its sub-event that was dropped."
        if built and number:
            for other in map(built.tree, self._trace.overruled_by[number - 1][-1:]):
                text = f"It is matched, but yields to the fuller {self.likeness.name(other)}."
        return Diagnosis(Cause.CLEAN_UP, text, event)

    def _outranked(self, event: EventTree, heads: Sequence[int]) -> Diagnosis:
        links, words = self._trace.links or {}, self.likeness.words
        for filler in event.fillers:
            end = filler.role, filler_node(self.graph, filler) or 0, filler.event is not None
            chances = [links[key] for at in heads if (key := (event.type, at, *end)) in links]
            if max(chances, default=0) < max(self.cut, LOWEST_CUT):
                chance = max(chances, default=0)
                verdict = f"gives that {chance:.0%}" if chance >= 0.01 else "rules that out"
                text = (
                    f"A pattern matches {words(filler)} as the {filler.role} of {words(event)}, "
                    f"but the model {verdict if chances else 'weighs no link that long'}."
                )
                return Diagnosis(Cause.LINK, text + self._rival(event), event)
        text = f"Its arguments are all matched, but together they get under {LOWEST_CUT:.0%}."
        return Diagnosis(Cause.READING, text + self._rival(event), event)

    def _rival(self, event: EventTree) -> str:
        """What was found in its place: on its trigger, or else with its arguments."""
        shown = [each for each in self.findings.suggestions if each.confidence >= self.cut]
        rivals = [each for each in shown if each.event.trigger.overlaps(event.trigger)] or [
            each
            for each in shown
            if self.likeness.fits(replace(each.event, trigger=event.trigger), event)
        ]
        rival = max(rivals, key=lambda each: each.confidence, default=None)
        return f" Found instead: {self.likeness.name(rival.event)}." if rival else ""

    @cached_property
    def _network(self) -> "nx.MultiGraph[int]":
        return self.graph.undirected()


def _places(match: Match) -> set[_Place]:
    return {(slot.role, match.mapping[slot.node]) for slot in match.pattern.slots}


def _covered(matches: Sequence[Match]) -> set[_Place]:
    return set[_Place]().union(*map(_places, matches))


def _one_for_each_place(matches: Sequence[Match]) -> list[Match]:
    chosen = list(matches[:1])
    for match in matches:
        if not _places(match) <= _covered(chosen):
            chosen.append(match)
    return chosen
