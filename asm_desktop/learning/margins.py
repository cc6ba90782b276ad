"""What removing each pattern would change, kept up to date as patterns go."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from asm_desktop.learning.outcomes import SentenceOutcomes, bits

RIGHT_LOST, WRONG_LOST, RIGHT_GAINED, WRONG_GAINED = range(4)
# What holds a reading up, where it is not one pattern alone.
_NOTHING, _SEVERAL = -1, -2


class _Share(NamedTuple):
    """One sentence's part in the totals."""

    right: int
    wrong: int
    changes: list[tuple[int, int]]  # a pattern, and a column of `effects`


# By a sentence's place among the outcomes, and what holds each of its readings up.
Weighed = dict[tuple[int, ...], _Share]


class Margins:
    """`effects[pattern]` counts the events lost, and those gained: twins that it had overruled."""

    def __init__(
        self,
        outcomes: Sequence[SentenceOutcomes],
        pattern_count: int,
        weighed: Weighed | None = None,
    ) -> None:
        """Runs over the same outcomes pass through many of the same states, and share `weighed`."""
        self.effects = np.zeros((pattern_count, 4), np.int64)
        self.removed: set[int] = set()
        self.right = self.wrong = 0
        self._outcomes = outcomes
        self._weighed = {} if weighed is None else weighed
        self._props: list[list[int]] = []
        self._shares = [_Share(0, 0, [])] * len(outcomes)
        self._supports: defaultdict[int, list[tuple[int, int, set[int]]]] = defaultdict(list)
        for at, sentence in enumerate(outcomes):
            readings = [set(own) for own in sentence.supporters]
            self._props.append([_prop(own) for own in readings])
            for reading, supporters in enumerate(readings):
                for pattern in supporters:
                    self._supports[pattern].append((at, reading, supporters))
            self._update(at)

    def remove(self, patterns: Iterable[int]) -> None:
        touched = set()
        for pattern in patterns:
            self.removed.add(pattern)
            for at, reading, supporters in self._supports.pop(pattern, ()):
                supporters.remove(pattern)
                if len(supporters) < 2:
                    self._props[at][reading] = _prop(supporters)
                    touched.add(at)
        for at in touched:
            self._update(at)

    def _update(self, at: int) -> None:
        state = at, *self._props[at]
        if (share := self._weighed.get(state)) is None:
            share = self._weighed[state] = _weigh(self._outcomes[at], self._props[at])
        old, self._shares[at] = self._shares[at], share
        self.right += share.right - old.right
        self.wrong += share.wrong - old.wrong
        for change in old.changes:
            self.effects[change] -= 1
        for change in share.changes:
            self.effects[change] += 1


def _prop(supporters: set[int]) -> int:
    return _SEVERAL if len(supporters) > 1 else next(iter(supporters), _NOTHING)


def _weigh(sentence: SentenceOutcomes, props: Sequence[int]) -> _Share:
    """World 0 is the present; each other lacks one pattern that alone supports a reading."""
    sole = list(set(props) - {_NOTHING, _SEVERAL})
    every = (2 << len(sole)) - 1
    holds = {pattern: every ^ (2 << world) for world, pattern in enumerate(sole)}
    holds |= {_NOTHING: 0, _SEVERAL: every}
    tally = sentence.tally([holds[prop] for prop in props], every)
    changes = [
        (sole[world - 1], lost if worlds & 1 else gained)
        for events, lost, gained in (
            (tally.right, RIGHT_LOST, RIGHT_GAINED),
            (tally.wrong, WRONG_LOST, WRONG_GAINED),
        )
        for worlds in events
        for world in bits(every ^ worlds if worlds & 1 else worlds)
    ]
    right, wrong = (sum(worlds & 1 for worlds in events) for events in tally)
    return _Share(right, wrong, changes)
