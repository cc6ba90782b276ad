"""Why an event is found or not, with all that the window and the command show about it."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from msgspec.structs import replace

from asm_desktop.annotations.trees import EventTree
from asm_desktop.extraction.diagnosis.causes import Cause, Diagnosis
from asm_desktop.extraction.diagnosis.fixes import Fix, fixes_for_miss, fixes_for_mistake
from asm_desktop.extraction.diagnosis.misses import Inquiry
from asm_desktop.extraction.diagnosis.mistakes import why_wrong
from asm_desktop.extraction.diagnosis.survey import Paper
from asm_desktop.matching.match import Match, Reason
from asm_desktop.matching.matcher import Matcher
from asm_desktop.patterns.criteria import Criterion
from asm_desktop.patterns.notation import WIDEST
from asm_desktop.patterns.pattern import Pattern
from asm_desktop.patterns.pattern_set import PatternSet
from asm_desktop.review.explanation import MatchStory, story_of
from asm_desktop.review.feedback.engine import Engine
from asm_desktop.syntax.graph import SentenceGraph, sentence_graphs
from asm_desktop.syntax.parse import Sentence


class Listed(NamedTuple):
    event: EventTree
    confidence: float | None  # None when it isn't found at all
    shown: bool  # it is found at or above the cut
    right: bool | None

    @property
    def state(self) -> str:
        if self.shown:
            return "false positive" if self.right is False else "found"
        return "missed" if self.right else "under the cut" if self.confidence else "not found"

    @property
    def is_rightly_absent(self) -> bool:
        return self.right is False and not self.shown


class Answer(NamedTuple):
    listed: Listed
    diagnosis: Diagnosis | None  # None when it is found, and not known to be wrong
    matches: tuple[Match, ...]  # those that it rests on first; or else the near misses
    reasons: tuple[Reason, ...] = ()
    fixes: tuple[Fix, ...] = ()

    @property
    def subject(self) -> EventTree:
        """The event that `matches` are about: a missing sub-event, or the event itself."""
        missing = self.diagnosis and not self.listed.shown
        return self.diagnosis.root.event if self.diagnosis and missing else self.listed.event


def listed(inquiry: Inquiry, paper: Paper, event: EventTree) -> Listed:
    found = inquiry.best(event)
    return Listed(
        event, found.confidence if found else None, inquiry.shows(event), paper.verdict(event)
    )


def listing(inquiry: Inquiry, paper: Paper) -> list[Listed]:
    """A sentence's suggestions and its missed events in reading order, then the doubtful ones."""
    here = (each for each in paper.events.values() if inquiry.graph.nodes_in(each.trigger))
    missed = [listed(inquiry, paper, event) for event in here if not inquiry.shows(event)]
    found = [
        Listed(
            each.event, each.confidence, each.confidence >= inquiry.cut, paper.verdict(each.event)
        )
        for each in inquiry.findings.suggestions
    ]
    plain = sorted((*missed, *(e for e in found if e.shown)), key=lambda each: each.event.trigger)
    # One that differs from a shown event only in a site or a word of its trigger is no other event.
    doubtful = (each for each in found if not (each.right or inquiry.shows(each.event)))
    return plain + sorted(doubtful, key=lambda each: -(each.confidence or 0))


def row_of(event: EventTree, rows: Sequence[Listed], paper: Paper) -> int | None:
    """Where it is listed, if need be with another site or a longer trigger."""
    same = (at for at, each in enumerate(rows) if each.event.key == event.key)
    alike = (at for at, each in enumerate(rows) if paper.likeness.fits(each.event, event))
    return next(chain(same, alike), None)


def answer(inquiry: Inquiry, paper: Paper, sentence: Sentence, event: EventTree) -> Answer:
    own, found = listed(inquiry, paper, event), inquiry.best(event)
    if found is None or not own.shown:
        missed = inquiry.why_not(event)
        fixes = fixes_for_miss(inquiry, missed, paper.document.id, sentence)
        return Answer(own, missed, missed.root.near, fixes=tuple(fixes))
    others = inquiry.reach.extractor.supporters(inquiry.graph, found.event)
    used = {(each.pattern.id, each.mapping) for each in found.matches}
    matches = (*found.matches, *(m for m in others if (m.pattern.id, m.mapping) not in used))
    if own.right is not False:
        return Answer(own, None, matches, found.reasons)
    wrong = Diagnosis(Cause.REJECTED, "It was rejected in this project.", event)
    if event.type in (paper.gold.complete_types or ()):
        wrong = why_wrong(event, list(paper.events.values()), paper.likeness)
    return Answer(own, wrong, matches, found.reasons, tuple(fixes_for_mistake(inquiry, event)))


def tried(pattern: Pattern, pattern_set: PatternSet, paper: Paper) -> str:
    """In one line, how near the pattern comes to a typed sentence."""
    matcher = Matcher(
        replace(pattern_set, patterns=(replace(pattern, threshold=WIDEST, retired=""),))
    )
    found = [
        (matches[row], graph)
        for graph in sentence_graphs(paper.document, paper.parse)
        for matches in [matcher.matches(graph, event_nodes=range(len(graph.nodes)))]
        for row in range(len(matches))
    ]
    if not found:
        return "No match: the sentence lacks its trigger, a word or an entity that it needs."
    match, graph = min(found, key=lambda each: each[0].distance.total)
    words = (f"{s.role} “{graph.nodes[match.mapping[s.node] or 0].word}”" for s in pattern.slots)
    verdict = "Matches" if match.distance.total <= pattern.threshold else "Too far"
    return (
        f"{verdict}, at distance {match.distance.total:.1f}: {', '.join(words) or 'no arguments'}"
    )


def story(match: Match, graph: SentenceGraph, engine: Engine) -> MatchStory:
    told = story_of(match, graph, engine)
    similar = _similar_words(match, graph, engine.matcher.rules)
    return told._replace(differences=(*similar, *told.differences))


def _similar_words(match: Match, graph: SentenceGraph, rules: Criterion) -> Iterator[str]:
    """Where a word matched only as the pattern's word's neighbour."""
    keys = rules.pattern_keys(match.pattern)
    for own, key, at in zip(match.pattern.nodes, keys, match.mapping, strict=True):
        if at is not None and key[0] in ("trigger", "word"):
            node = graph.nodes[at]
            if key not in (*rules.trigger_keys(node), *rules.other_keys(node)):
                yield f"“{node.word}” counts as a word similar to “{own.word}”"
