"""Learn a ranked pattern set from a corpus, or refresh its model with a curator's decisions."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from asm_desktop.annotations.schema import Schema
from asm_desktop.common.progress import Report
from asm_desktop.learning.corpus import Example
from asm_desktop.learning.inducing import induce_all
from asm_desktop.learning.ranked.borrowing import borrowed_patterns
from asm_desktop.learning.ranked.fitting import Fitting
from asm_desktop.learning.ranked.lessons import Lesson, lessons_of, wrong_matches
from asm_desktop.learning.ranked.model import METHOD, Model, encode_model, fingerprint, model_of
from asm_desktop.learning.ranked.numbers import floats
from asm_desktop.learning.ranked.tallies import summed
from asm_desktop.patterns.criteria import LOOSE
from asm_desktop.patterns.pattern import RULE, TRIGGER, Pattern
from asm_desktop.patterns.pattern_set import PatternSet, Style
from asm_desktop.syntax.words import stem

LEAST_EVENTS = 100  # for a first model; below that, patterns' own records rank better
_THRESHOLD = 20.0
_LEAST_TRIGGER_SHARE = 0.008


def ranked_style() -> Style:
    return Style(LOOSE, skipping="all", shapes="paths", whole_triggers=False, threshold=_THRESHOLD)


def learn_ranked(
    examples: Sequence[Example], schema: Schema, seed: int, report: Report
) -> PatternSet:
    style = ranked_style()
    patterns = _with_rare_triggers_exact(induce_all(examples, schema, style, report), examples)
    pattern_set = PatternSet(METHOD, schema, style, METHOD, patterns=patterns)
    lessons = lessons_of(pattern_set, examples, seed, report, borrow=True)
    wrong = wrong_matches(lessons)
    counted = [replace(pattern, wrong=wrong[pattern.id]) for pattern in patterns]
    borrowed = borrowed_patterns(patterns, len(patterns) + 1)
    pattern_set = replace(pattern_set, patterns=(*counted, *borrowed))
    return replace(pattern_set, model=_trained(Model(), pattern_set, lessons, seed, report))


def refreshed(
    pattern_set: PatternSet, examples: Sequence[Example], seed: int, report: Report
) -> dict[str, str]:
    """The set's model with the examples learned on top of it.

    Pass the current patterns with the model that the project started from, not a refreshed one.
    """
    ordinary = tuple(each for each in pattern_set.patterns if each.origin != RULE)
    pattern_set = replace(pattern_set, patterns=ordinary)
    lessons = lessons_of(pattern_set, examples, seed, report, borrow=False)
    return _trained(model_of(pattern_set), pattern_set, lessons, seed, report)


def _trained(
    base: Model, pattern_set: PatternSet, lessons: Sequence[Lesson], seed: int, report: Report
) -> dict[str, str]:
    events = sum(len(lesson.labels.events) for lesson in lessons)
    if not lessons or (events < LEAST_EVENTS and not base.is_trained):
        return pattern_set.model
    model = Fitting(base, lessons, pattern_set.schema, seed, report).run()
    records = {fingerprint(each): (each.right, each.wrong) for each in pattern_set.patterns}
    keys = np.array(list(records), np.uint32)
    model.tallies["patterns"] = summed(keys, floats(list(records.values())).reshape(-1, 2))
    return encode_model(model)


def _with_rare_triggers_exact(
    patterns: Sequence[Pattern], examples: Sequence[Example]
) -> tuple[Pattern, ...]:
    """A common word that is hardly ever a trigger, such as "be", may only match exactly."""
    uses: Counter[tuple[frozenset[str], str]] = Counter(
        (each.complete_types, stem(node.lemma)) for each in examples for node in each.graph.nodes
    )
    coverages = {example.complete_types for example in examples}
    triggers = {
        (pattern.type, stem(pattern.nodes[TRIGGER].lemma), source.document, source.offset)
        for pattern in patterns
        for source in pattern.sources
    }
    hits = Counter(trigger[:2] for trigger in triggers)

    def is_rare(pattern: Pattern) -> bool:
        word = stem(pattern.nodes[TRIGGER].lemma)
        seen = sum(uses[types, word] for types in coverages if pattern.type in types)
        return hits[pattern.type, word] < _LEAST_TRIGGER_SHARE * seen

    return tuple(replace(each, threshold=0.0) if is_rare(each) else each for each in patterns)
