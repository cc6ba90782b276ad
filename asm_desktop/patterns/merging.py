"""Bring patterns from one set into another. Sets number their own, so they meet by shape."""

from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from asm_desktop.common.progress import Report
from asm_desktop.patterns.difference import Difference, difference
from asm_desktop.patterns.files import load_patterns
from asm_desktop.patterns.isomorphism import shape
from asm_desktop.patterns.pattern import RULE, Pattern
from asm_desktop.patterns.pattern_set import PatternSet

FIRST_TAUGHT = 1_000_000  # from here on, a pattern's number comes from its content


class Comparison(NamedTuple):
    name: str  # of the other set
    difference: Difference  # from ours to the other
    new: tuple[Pattern, ...] | None  # what merging adds; None when the sets match differently


def compared(ours: PatternSet, choice: str | Path, report: Report) -> Comparison:
    other = load_patterns(choice)
    # Shapes are compared under our criterion, and written out in our notation.
    found = difference(ours, replace(other, style=ours.style))
    new = tuple(each for each in adopted(ours, found.added) if each.id not in ours.by_id)
    return Comparison(other.name, found, new if other.style.rules == ours.style.rules else None)


def fresh_numbers(pattern_set: PatternSet) -> Iterator[int]:
    known = pattern_set.by_id
    last = max((id for id in known if id < FIRST_TAUGHT), default=0)
    return (id for id in count(last + 1) if id not in known)


def adopted(pattern_set: PatternSet, patterns: Iterable[Pattern]) -> list[Pattern]:
    """Those of the set's types, each numbered as the set's own of that shape or else afresh."""
    rules, fresh = pattern_set.style.rules, fresh_numbers(pattern_set)

    def kind(pattern: Pattern) -> object:
        return shape(pattern, rules), pattern.origin == RULE  # a rule replaces no ordinary pattern

    ids = {kind(each): each.id for each in pattern_set.patterns}
    return [
        replace(each, id=ids.pop(kind(each), None) or next(fresh))
        for each in patterns
        if each.type in pattern_set.schema.types
    ]


def with_fixed(learned: PatternSet, earlier: PatternSet) -> PatternSet:
    """A newly learned set, in which what a person pinned or switched off stays as they left it."""
    fixed = adopted(learned, (each for each in earlier.patterns if each.is_fixed))
    if earlier.style.is_ranked and not learned.style.is_ranked:
        # Without a model to weigh them, the loose matches of such a pattern would all stand.
        limits = (learned.style.threshold_of(learned.schema.types[each.type]) for each in fixed)
        fixed = [
            replace(p, threshold=min(p.threshold, t)) for p, t in zip(fixed, limits, strict=True)
        ]
    return learned.with_patterns(fixed)
