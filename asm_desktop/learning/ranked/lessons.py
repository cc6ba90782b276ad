"""Training sentences, each matched against patterns that were induced from other folds."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from asm_desktop.common.progress import Report, Step
from asm_desktop.learning.corpus import Example, fold_numbers
from asm_desktop.learning.ranked.arcs import Arc, proposed_arcs
from asm_desktop.learning.ranked.borrowing import borrowed_patterns
from asm_desktop.learning.ranked.labels import WRONG, Labels
from asm_desktop.learning.ranked.linear import FOLDS
from asm_desktop.learning.ranked.sentence import Sentence
from asm_desktop.matching.matcher import Matcher
from asm_desktop.patterns.pattern import Pattern
from asm_desktop.patterns.pattern_set import PatternSet


@dataclass(eq=False)
class Lesson:
    example: Example
    fold: int
    sentence: Sentence
    labels: Labels
    arcs: list[Arc]  # those proposed, then the annotated ones that no pattern proposed
    likely: list[Arc] = field(default_factory=list)


def lessons_of(
    pattern_set: PatternSet, examples: Sequence[Example], seed: int, report: Report, *, borrow: bool
) -> list[Lesson]:
    """With `borrow`, each fold also gets the patterns that the others' would have lent."""
    schema = pattern_set.schema
    examples = [each for each in examples if each.complete_types or each.events or each.rejected]
    folds = _folds(examples, seed)
    private = _private_patterns(pattern_set, examples, folds)
    everything = Matcher(pattern_set)
    lessons = []
    done = 0
    for fold in range(FOLDS):
        hidden = {pattern.id for pattern in private[fold]}
        visible = [pattern for pattern in pattern_set.patterns if pattern.id not in hidden]
        lent = borrowed_patterns(visible, len(pattern_set.patterns) + 1) if borrow else []
        matcher = everything.changed(private[fold], lent)
        for example in (e for e, own in zip(examples, folds, strict=True) if own == fold):
            report(Step("Matching held-out sentences", done, len(examples)))
            done += 1
            sentence, labels = Sentence(example.graph), Labels(example, schema)
            arcs = proposed_arcs(
                sentence, matcher.matches(example.graph, nearest_only=True), schema
            )
            known = {(arc.type, arc.trigger, arc.member): arc for arc in arcs}
            for arc in (arc for event in labels.events for arc in labels.annotated_arcs(event)):
                known.setdefault((arc.type, arc.trigger, arc.member), arc)
            telling = any(arc.type in example.complete_types for arc in arcs)
            if telling or labels.events or example.rejected:
                lessons.append(Lesson(example, fold, sentence, labels, list(known.values())))
    return lessons


def wrong_matches(lessons: Sequence[Lesson]) -> Counter[int]:
    """How often each pattern, by its id, matched exactly and was wrong."""
    return Counter(
        arc.pattern.id
        for lesson in lessons
        for arc in lesson.arcs
        if arc.pattern and not arc.distance and lesson.labels.of_arc(arc) == WRONG
    )


def _folds(examples: Sequence[Example], seed: int) -> list[int]:
    if len({example.article for example in examples}) >= FOLDS:
        return fold_numbers(examples, FOLDS, seed)
    return [at * FOLDS // len(examples) for at in range(len(examples))]


def _private_patterns(
    pattern_set: PatternSet, examples: Sequence[Example], folds: Sequence[int]
) -> defaultdict[int | None, list[Pattern]]:
    """For each fold, the patterns that come from it alone."""
    fold_at = {
        (example.document, event.trigger.start): fold
        for example, fold in zip(examples, folds, strict=True)
        for event in example.events.values()
    }
    private = defaultdict(list)
    for pattern in pattern_set.active:
        own = {fold_at.get((source.document, source.offset)) for source in pattern.sources}
        if len(own) == 1:
            private[own.pop()].append(pattern)
    return private
