"""What a change would do across a survey."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from asm_desktop.common.progress import Report, Step, silent, tracked
from asm_desktop.extraction.diagnosis.effects import Effect
from asm_desktop.extraction.diagnosis.evaluation import Examiner
from asm_desktop.extraction.diagnosis.fixes import Fix
from asm_desktop.extraction.diagnosis.lines import Line, line_of
from asm_desktop.extraction.diagnosis.survey import Events, Survey, Surveyed
from asm_desktop.scoring.counts import Row
from asm_desktop.syntax.graph import SentenceGraph


class Preview(NamedTuple):
    gained: list[Line]
    lost: list[Line]
    before: Row  # over the complete documents
    after: Row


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
