"""Logistic regression over hashed cues.

A row is a few *terms*. A term is a bag of cues crossed with a salt, such as the event type, so the
rows of a sentence share their bags.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from asm_desktop.common.right_of_way import give_way
from asm_desktop.learning.ranked.numbers import Floats, Hashes, Ints, compiled, floats, hashes

FOLDS = 8
STEP = 1 / 256  # weights are whole multiples of this, so that they store compactly
_DAMPING = 0.1
_DROPOUT = 0.25

Bag = tuple[int, int]


class Table(NamedTuple):
    cues: Hashes
    terms: Hashes  # for each row and term: its bag's start and end in `cues`, and its salt


class Rows:
    """Builds a `Table`."""

    def __init__(self, width: int) -> None:
        self._width = width
        self._cues: list[int] = []
        self._terms: list[int] = []

    def bag(self, cues: Sequence[str]) -> Bag:
        give_way()
        start = len(self._cues)
        self._cues += hashes(cues)
        return start, len(self._cues)

    def add(self, *terms: tuple[Bag, int]) -> None:
        for (start, end), salt in terms:
            self._terms += (start, end, salt)

    def table(self) -> Table:
        terms = np.array(self._terms, np.uint32).reshape(-1, self._width, 3)
        return Table(np.array(self._cues, np.uint32), terms)


def joined(tables: Sequence[Table]) -> Table:
    terms = np.concatenate([table.terms for table in tables])
    starts = np.cumsum([0, *(len(table.cues) for table in tables[:-1])], dtype=np.uint32)
    terms[:, :, :2] += np.repeat(starts, [len(table.terms) for table in tables])[:, None, None]
    return Table(np.concatenate([table.cues for table in tables]), terms)


class Schedule(NamedTuple):
    bits: int  # the model has 2 ** bits weights
    rate: float
    epochs: int


class Targets(NamedTuple):
    values: Floats
    weights: Floats
    folds: Ints


@dataclass(frozen=True)
class Linear:
    weights: Floats

    @property
    def is_trained(self) -> bool:
        return len(self.weights) > 1

    def scores(self, table: Table) -> Floats:
        """Each term's share of each row's log-odds."""
        return _scores(*table, self.weights.reshape(-1, 1), np.zeros(len(table.terms), np.int64))


BLANK = Linear(np.zeros(1, np.float32))


def fit_linear(
    base: Linear,
    table: Table,
    offsets: Floats,
    targets: Targets,
    schedule: Schedule,
    seed: int,
    tick: Callable[[], None],
) -> tuple[Linear, Floats]:
    """`base` improved, and each row's term scores from a model that never saw its fold.

    The folds' models are trained side by side with AdaGrad, and the result is their mean.
    """
    values, weights, folds = targets
    before = base.scores(table)
    start = floats(offsets + before.sum(axis=1))
    size = len(base.weights) if base.is_trained else 1 << schedule.bits
    state = np.zeros((size, 2 * FOLDS), np.float32)  # weights, then summed squared gradients
    random = np.random.default_rng(seed)
    for _ in range(schedule.epochs):
        order = random.permutation(np.flatnonzero(weights))
        for rows in np.array_split(order, 1 + len(order) // 50_000):
            tick()
            noise = int(random.integers(1 << 30))
            _descend(*table, start, values, weights, folds, rows, state, noise, schedule.rate)
    mean = np.einsum("ij->i", state[:, :FOLDS]) / FOLDS
    fitted = Linear(floats(np.round((base.weights + mean) / STEP) * STEP))
    return fitted, before + _scores(*table, state, folds)


@compiled
def _place(cue: int, salt: int, size: int) -> int:
    mixed = np.int64(cue) * -7046029254386353131 + np.int64(salt) * -4417276706812531889
    return int((mixed >> 38) & (size - 1))


@compiled
def _scores(cues: Hashes, terms: Hashes, weights: Floats, columns: Ints) -> Floats:
    scores = np.zeros(terms.shape[:2], np.float32)
    for row in range(len(terms)):
        for term in range(terms.shape[1]):
            total = 0.0
            for at in range(terms[row, term, 0], terms[row, term, 1]):
                total += weights[_place(cues[at], terms[row, term, 2], len(weights)), columns[row]]
            scores[row, term] = total
    return scores


@compiled
def _descend(
    cues: Hashes,
    terms: Hashes,
    offsets: Floats,
    values: Floats,
    weights: Floats,
    folds: Ints,
    rows: Ints,
    state: Floats,
    noise: int,
    rate: float,
) -> None:
    places = np.empty(4096, np.int64)
    sums, errors = np.empty(FOLDS, np.float32), np.empty(FOLDS, np.float32)
    pace, floor, dropped = np.float32(rate), np.float32(_DAMPING), int(_DROPOUT * 1024)
    for row in rows:
        count = 0
        for term in range(terms.shape[1]):
            for at in range(terms[row, term, 0], terms[row, term, 1]):
                places[count] = _place(cues[at], terms[row, term, 2], len(state))
                kept = _place(cues[at], noise + row, 1024) >= dropped
                count += kept and count < len(places) - 1
        sums[:] = 0
        for at in range(count):
            for fold in range(FOLDS):
                sums[fold] += state[places[at], fold]
        largest = 0.0
        for fold in range(FOLDS):
            score = min(max(offsets[row] + sums[fold] / (1 - _DROPOUT), -30.0), 30.0)
            error = weights[row] * (1 / (1 + np.exp(-score)) - values[row])
            errors[fold] = error if fold != folds[row] and abs(error) > 0.002 else 0
            largest = max(largest, abs(errors[fold]))
        for at in range(count if largest else 0):
            own = state[places[at]]
            for fold in range(FOLDS):
                squares = own[FOLDS + fold] + errors[fold] * errors[fold]
                own[FOLDS + fold] = squares
                own[fold] -= pace * errors[fold] / np.sqrt(squares + floor)
