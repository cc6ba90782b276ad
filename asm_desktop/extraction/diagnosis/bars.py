"""What a pattern would have to do to change a sentence's events.

The engine looks only at each reading's nearest pattern. So a pattern matters where it was that, or
would become that, unless the model rules the reading out whatever the pattern.
"""

import math
from array import array
from collections.abc import Iterator
from typing import NamedTuple

from asm_desktop.matching.kernel import TOLERANCE
from asm_desktop.matching.matcher import Matches
from asm_desktop.matching.trace import Trace
from asm_desktop.patterns.pattern import Pattern

_HOPELESS = -1.0


class Bars(NamedTuple):
    readings: "array[int]"  # as `claims` numbers them
    distances: "array[float]"
    holders: frozenset[int]  # the patterns that hold a reading which matters

    def of(self, reading: int) -> float:
        """How near a match must be to take this reading over."""
        if reading not in self.readings:
            return math.inf
        return self.distances[self.readings.index(reading)] + TOLERANCE


class Claim(NamedTuple):
    reading: int
    pattern: Pattern
    distance: float
    words: list[int]


def claims(matches: Matches) -> Iterator[Claim]:
    slot_type = matches.rules.slot_type
    rows = zip(matches.rows.tolist(), matches.distances.tolist(), strict=True)
    for (tried, _, *words), distance in rows:
        pattern = matches.tried[tried]
        places = [(s.role, words[s.node], not s.entity, slot_type(s)) for s in pattern.slots]
        yield Claim(hash((pattern.type, words[0], *places)), pattern, distance, words)


def bars_of(trace: Trace) -> Bars:
    bars: dict[int, float] = {}
    holders, links = set(), trace.links
    for reading, pattern, bar, words in claims(trace.matches) if trace.matches else ():
        ends = (
            (pattern.type, words[0], s.role, words[s.node], not s.entity) for s in pattern.slots
        )
        chances = [links.get(end) for end in ends] if links is not None and bar else []
        if chances and not any(chances):
            # A link that is too long to be weighed still is, when a pattern has it exactly.
            bar = 0.0 if None in chances else _HOPELESS
        else:
            holders.add(pattern.id)
        bars[reading] = max(bar, bars.get(reading, bar))
    return Bars(array("q", bars), array("d", bars.values()), frozenset(holders))
