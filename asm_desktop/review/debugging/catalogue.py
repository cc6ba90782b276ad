"""The pattern browser's list: which patterns, and in what order."""

import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from asm_desktop.patterns.pattern import EDITED, RULE, TAUGHT, TRIGGER, Pattern

ORIGINS = {
    "corpus": "From a corpus",
    TAUGHT: "From decisions",
    "similar": "From similar words",
    EDITED: "Reshaped by hand",
    RULE: "Rule",
}
STATES: dict[str, Callable[[Pattern], bool]] = {
    "In use": lambda each: not each.retired,
    "Out of use": lambda each: bool(each.retired),
    "Pinned": lambda each: each.pinned,
    "With a note": lambda each: bool(each.note),
}
ORDERS: dict[str, Callable[[Pattern], Any]] = {
    "Support": lambda each: each.right,
    "Precision": lambda each: (_FIGURES["precision"](each), each.right),
    "Threshold": lambda each: each.threshold,
    "Trigger": lambda each: each.nodes[TRIGGER].lemma,
    "Type": lambda each: each.type,
    "Origin": lambda each: each.origin,
    "Number": lambda each: each.id,
}
_FIGURES: dict[str, Callable[[Pattern], float]] = {
    "support": lambda each: each.right,
    "precision": lambda each: 100 * each.right / max(1, each.right + each.wrong),
    "threshold": lambda each: each.threshold,
}


class Wish(NamedTuple):
    search: str = ""  # words of the trigger or the note, a number, or limits: support>5
    type: str = ""
    origin: str = ""
    state: str = ""
    order: str = "Support"
    descending: bool = True


def catalogue(patterns: Sequence[Pattern], wish: Wish) -> list[Pattern]:
    tests = [_test(term) for term in wish.search.casefold().split()]
    tests += [lambda each: each.type == wish.type] * bool(wish.type)
    tests += [lambda each: each.origin == wish.origin] * bool(wish.origin)
    for test in (*tests, *([STATES[wish.state]] if wish.state else [])):
        patterns = list(filter(test, patterns))
    return sorted(patterns, key=ORDERS[wish.order], reverse=wish.descending)


def record_of(pattern: Pattern) -> str:
    if pattern.is_untried:
        return "no record"
    return f"{pattern.right:,} of {pattern.right + pattern.wrong:,} right"


def _test(term: str) -> Callable[[Pattern], bool]:
    if term.isdecimal():
        return lambda each: str(each.id) == term
    if limit := re.fullmatch(rf"({'|'.join(_FIGURES)})([<=>]=?)(\d+\.?\d*)?%?", term):
        figure, signs, value = _FIGURES[limit[1]], limit[2], float(limit[3] or 0)
        return lambda each: "=><"[(figure(each) > value) - (figure(each) < value)] in signs

    def mentions(pattern: Pattern) -> bool:
        head = pattern.nodes[TRIGGER]
        words = " ".join((head.lemma, head.word, pattern.note, *head.alternatives))
        return term in words.casefold()

    return mentions
