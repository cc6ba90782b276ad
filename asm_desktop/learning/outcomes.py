"""How the events from a table's matches fare, in many worlds at once (see `matching.selection`)."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from asm_desktop.common.progress import Report, tracked
from asm_desktop.learning.table import MatchTable
from asm_desktop.learning.truth import WRONG
from asm_desktop.matching.candidates import build_candidates
from asm_desktop.matching.selection import Selection


class Tally(NamedTuple):
    """For each true event that can be found, and each wrong one, the worlds in which it stands."""

    right: list[int]
    wrong: list[int]


class SentenceOutcomes:
    def __init__(self, table: MatchTable, rows: slice) -> None:
        own = table.rows[rows]
        self.sentence = int(own["sentence"][0])
        numbers, firsts = np.unique(own["reading"], return_index=True)
        patterns: list[int] = own["pattern"].tolist()
        self.readings: list[int] = numbers.tolist()
        self.supporters = [patterns[a:b] for a, b in pairwise([*firsts.tolist(), len(patterns)])]
        candidates = build_candidates(
            table.examples[self.sentence].graph,
            [table.readings[number] for number in self.readings],
            table.schema,
        )
        self.cut_short = candidates.cut_short
        self._selection = Selection(candidates, table.schema)
        self._derivations = [event.derivations for event in candidates.events]
        self._verdicts = table.truths[self.sentence].of_candidates(candidates.events)

    def __bool__(self) -> bool:
        return bool(self._verdicts)

    def tally(self, in_force: Sequence[int], every: int) -> Tally:
        right: defaultdict[int, int] = defaultdict(int)
        wrong = []
        standing = self._selection.standing(in_force, every)
        for verdict, worlds in zip(self._verdicts, standing, strict=True):
            if not worlds:
                continue
            if verdict >= 0:
                right[verdict] |= worlds
            elif verdict == WRONG:
                wrong.append(worlds)
        return Tally(list(right.values()), wrong)

    def fired(self) -> tuple[set[int], set[int]]:
        """The readings that take part in a right event, and those in wrong ones alone."""
        right: set[int] = set()
        wrong: set[int] = set()
        standing = self._selection.standing([1] * len(self.readings), 1)
        for verdict, stands, ways in zip(self._verdicts, standing, self._derivations, strict=True):
            if stands and verdict >= WRONG:
                (wrong if verdict == WRONG else right).update(*ways)
        return right, wrong - right


def sentence_outcomes(table: MatchTable, report: Report) -> list[SentenceOutcomes]:
    _, firsts = np.unique(table.rows["sentence"], return_index=True)
    spans = [slice(*ends) for ends in pairwise([*firsts.tolist(), len(table.rows)])]
    outcomes = (SentenceOutcomes(table, rows) for rows in tracked(spans, "Building events", report))
    return [each for each in outcomes if each]


def records(outcomes: Iterable[SentenceOutcomes]) -> tuple[Counter[int], Counter[int]]:
    """How often each pattern takes part in a right event, and in a wrong one."""
    right: Counter[int] = Counter()
    wrong: Counter[int] = Counter()
    for sentence in outcomes:
        for counts, readings in zip((right, wrong), sentence.fired(), strict=True):
            for reading in readings:
                counts.update(sentence.supporters[reading])
    return right, wrong


def bits(worlds: int) -> Iterator[int]:
    while worlds:
        lowest = worlds & -worlds
        yield lowest.bit_length() - 1
        worlds ^= lowest


def f_score(right: float, wrong: float, true_events: int) -> float:
    return 200 * right / max(1, right + wrong + true_events)
