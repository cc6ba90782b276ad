"""What a change would do across a survey, and where one pattern matches."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from asm_desktop.annotations.trees import EventTree, Filler, arranged
from asm_desktop.common.progress import Report, Step, silent, tracked
from asm_desktop.extraction.diagnosis.effects import Effect
from asm_desktop.extraction.diagnosis.evaluation import Examiner, Line, line_of
from asm_desktop.extraction.diagnosis.fixes import Fix
from asm_desktop.extraction.diagnosis.survey import Events, Survey, Surveyed
from asm_desktop.learning.corpus import Example
from asm_desktop.learning.truth import UNKNOWN, WRONG, Truth
from asm_desktop.matching.match import Match
from asm_desktop.patterns.pattern import TRIGGER, Pattern
from asm_desktop.scoring.counts import Row
from asm_desktop.syntax.graph import SentenceGraph

_MOST_SENTENCES = 2000  # in a concordance


class Preview(NamedTuple):
    gained: list[Line]
    lost: list[Line]
    before: Row  # over the complete documents
    after: Row


class Hit(NamedTuple):
    line: Line
    distance: float


class Concordance(NamedTuple):
    hits: list[Hit]  # nearest first
    unlisted: int  # further sentences with a match


def preview(examiner: Examiner, fix: Fix, cut: float, report: Report = silent) -> Preview:
    survey, new_cut = examiner.survey, cut if fix.cut is None else fix.cut
    gained: list[Line] = []
    lost: list[Line] = []
    by_paper: defaultdict[str, dict[Surveyed, Events]] = defaultdict(dict)
    for sentence, events in changed_events(survey, fix, new_cut, report):
        paper = sentence.paper
        old = {e.key: e for e, confidence in survey.outcome(sentence).events if confidence >= cut}
        new = {e.key: e for e, confidence in events if confidence >= new_cut}
        for lines, one, other in (gained, new, old), (lost, old, new):
            for event in (each for key, each in one.items() if key not in other):
                name = paper.likeness.name(event)
                lines.append(line_of(sentence, event, name, paper.verdict(event)))
                by_paper[paper.document.id][sentence] = events
    before = after = examiner.total(cut, report)
    for id in by_paper.keys() & examiner.complete.keys():
        was = examiner.row(id, cut)
        after += examiner.row(id, new_cut, by_paper[id])
        after += Row(-was.gold, -was.matched_gold, -was.answer, -was.matched_answer)
    return Preview(gained, lost, before, after)


def changed_events(
    survey: Survey, fix: Fix, cut: float, report: Report
) -> Iterator[tuple[Surveyed, Events]]:
    """The sentences that a fix may change, each with at least its events from the cut up."""
    after = survey.extractor.with_patterns(fix.patterns)
    due: dict[Surveyed, SentenceGraph | None] = {}
    for done, pattern in enumerate(fix.patterns):
        effect = Effect(survey, pattern, after)
        for at, sentence in enumerate(effect.sentences):
            if not at % 50:
                report(Step("Looking for matches", done, len(fix.patterns)))
            if sentence not in due and effect.reaches(sentence):
                due[sentence] = None
    for sentence in survey.papers.get(fix.document, ()):
        if fix.sentence and sentence.span.start == fix.sentence[0].start:
            due[sentence] = sentence.graph(fix.sentence)
    for sentence, graph in tracked(due.items(), "Finding events", report):
        found = after.find(graph or sentence.graph(), least=cut).suggestions
        yield sentence, [(each.event, each.confidence) for each in found]
    if fix.cut is not None:
        others = [each for each in survey.sentences() if each not in due]
        for sentence in tracked(others, "Finding events", report):
            yield sentence, survey.outcome(sentence).events


def concordance(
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
        same = {member: group[0] for group in paper.gold.equivalences for member in group}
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
