"""Where one pattern matches across a survey."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from asm_desktop.annotations.document import first_equivalents
from asm_desktop.annotations.trees import EventTree, Filler, arranged
from asm_desktop.common.progress import Report, silent, tracked
from asm_desktop.extraction.diagnosis.lines import Line, line_of
from asm_desktop.extraction.diagnosis.survey import Survey
from asm_desktop.learning.corpus import Example
from asm_desktop.learning.truth import UNKNOWN, WRONG, Truth
from asm_desktop.matching.match import Match
from asm_desktop.patterns.pattern import TRIGGER, Pattern
from asm_desktop.syntax.graph import SentenceGraph

_MOST_SENTENCES = 2000  # in a concordance


class Hit(NamedTuple):
    line: Line
    distance: float


class Concordance(NamedTuple):
    hits: list[Hit]  # nearest first
    unlisted: int  # further sentences with a match


def concordance_of(
    survey: Survey, pattern: Pattern, up_to: float, report: Report = silent
) -> Concordance:
    """Its matches up to a distance, whatever other patterns do. Judged text goes first."""
    scan = survey.extractor.matcher.scanner(replace(pattern, threshold=up_to))
    sentences = sorted(survey.with_triggers([pattern]), key=lambda each: not each.paper.gold.events)
    scanned = (
        (each, scan(survey.encoded(each))) for each in tracked(sentences, "Matching", report)
    )
    matched = [(sentence, matches) for sentence, matches in scanned if len(matches)]
    hits = []
    for sentence, matches in tracked(matched[:_MOST_SENTENCES], "Judging", report):
        paper, graph, schema = sentence.paper, sentence.graph(), survey.extractor.pattern_set.schema
        same = first_equivalents(paper.gold.equivalences)
        here = {id: each for id, each in paper.events.items() if each.trigger.overlaps(graph.span)}
        types = frozenset(paper.gold.complete_types or ())
        truth = Truth(Example("", "", graph, here, types, equivalents=same), schema)
        for row, verdict in enumerate(truth.of_readings(matches.readings)):
            event = _claimed(matches[row], graph)
            right = None if verdict == UNKNOWN else verdict != WRONG
            if right is None and any(_is_same_claim(event, each) for each in paper.rejected):
                right = False
            line = line_of(sentence, event, paper.likeness.name(event), right)
            hits.append(Hit(line, matches[row].distance.total))
    return Concordance(sorted(hits, key=lambda hit: hit.distance), len(matched[_MOST_SENTENCES:]))


def _claimed(match: Match, graph: SentenceGraph) -> EventTree:
    """What a match says by itself. It knows of a sub-event only the word."""
    nodes = [graph.nodes[at or 0] for at in match.mapping]
    fillers = (
        Filler(slot.role, nodes[slot.node].entities[-1])
        if slot.entity and nodes[slot.node].entities
        else Filler(slot.role, event=EventTree("", nodes[slot.node].span))
        for slot in match.pattern.slots
    )
    return EventTree(match.pattern.type, nodes[TRIGGER].span, arranged(fillers))


def _is_same_claim(claim: EventTree, event: EventTree) -> bool:
    def places(tree: EventTree) -> Sequence[object]:
        return [tree.type, tree.trigger, *((each.role, each.span) for each in tree.fillers)]

    return places(claim) == places(event)
