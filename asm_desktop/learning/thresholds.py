"""Optimisers that tune how far a match may stray: for each pattern, or for each type."""

import numpy as np
from msgspec.structs import astuple, replace

from asm_desktop.common.progress import Report, Step
from asm_desktop.learning.corpus import held_out_quarter
from asm_desktop.learning.genetic import PopulationJudge, evolve
from asm_desktop.learning.table import OFF, MatchTable, Numbers, thresholds_of, with_thresholds
from asm_desktop.learning.truth import WRONG
from asm_desktop.matching.kernel import TOLERANCE, Floats
from asm_desktop.patterns.pattern_set import PatternSet, Weights

WIDEST_SIMPLE = 12
WIDEST_NESTED = 6
_WEIGHT_RANGE = 10


def widest_thresholds(pattern_set: PatternSet) -> Floats:
    """What the table must be matched at before these optimisers run."""
    ranges = [WIDEST_NESTED if each.is_nested else WIDEST_SIMPLE for each in pattern_set.patterns]
    own = thresholds_of(pattern_set)
    return np.where(own == OFF, OFF, np.maximum(own, ranges))


def tune_simple_patterns(
    pattern_set: PatternSet, table: MatchTable, report: Report, seed: int = 0
) -> PatternSet:
    """Algorithm 1 for patterns without sub-events, each judged alone.

    From 0, a threshold moves only to one that finds more right events at no lower
    precision, and whose precision is no lower on held-out articles either.
    """
    report(Step("Tuning simple patterns"))
    held_out = np.array(held_out_quarter(table.examples, seed), bool)
    verdicts = table.verdicts[table.rows["reading"]]
    levels = _levels(table.distances(pattern_set.style.weights))
    # By pattern, training or held out, right or wrong, and threshold.
    counts = np.zeros((len(pattern_set.patterns), 2, 2, WIDEST_SIMPLE + 1))
    cells = table.rows["pattern"], held_out[table.rows["sentence"]], verdicts == WRONG, levels
    known = (verdicts >= WRONG) & (levels <= WIDEST_SIMPLE)
    np.add.at(counts, tuple(cell[known].astype(np.int64) for cell in cells), 1)
    counts = counts.cumsum(axis=3)
    right = counts[:, :, 0]
    precision = (right + 1e-9) / (counts.sum(axis=2) + 1e-9)

    thresholds = thresholds_of(pattern_set)
    for at, pattern in enumerate(pattern_set.patterns):
        if not pattern.is_nested:
            best = 0
            for value in range(1, WIDEST_SIMPLE + 1):
                more = right[at, 0, value] > right[at, 0, best]
                if more and (precision[at, :, value] >= precision[at, :, best]).all():
                    best = value
            thresholds[at] = best
    return with_thresholds(pattern_set, thresholds)


def tune_nested_patterns(
    pattern_set: PatternSet, table: MatchTable, report: Report, seed: int = 0
) -> PatternSet:
    """Algorithm 1 for patterns with sub-events, which can only be judged together."""
    thresholds = thresholds_of(pattern_set)
    nested = np.array([each.is_nested and not each.retired for each in pattern_set.patterns], bool)
    table = table.within(pattern_set, np.where(nested, WIDEST_NESTED, thresholds))
    levels = _levels(table.distances(pattern_set.style.weights))
    patterns = table.rows["pattern"]
    # Without a match beyond distance 0, the text has nothing to say about a threshold.
    tuned = np.unique(patterns[nested[patterns] & (levels > 0)])
    if not len(tuned):
        return pattern_set
    values = np.arange(WIDEST_NESTED + 1)
    classes = np.searchsorted(tuned, patterns) * len(values) + levels
    judge = PopulationJudge(table, np.where(np.isin(patterns, tuned), classes, 0), report)

    def fitness(population: Numbers) -> Floats:
        allowed = values[None, :, None] <= population.T[:, None, :]
        return judge.scores(allowed.reshape(-1, len(population)))

    start = np.minimum(thresholds[tuned], WIDEST_NESTED).astype(np.int64)
    highest = np.full(len(tuned), WIDEST_NESTED)
    thresholds[tuned] = evolve(start, highest, fitness, seed, "Tuning nested patterns", report)
    return with_thresholds(pattern_set, thresholds)


def tune_types(
    pattern_set: PatternSet, table: MatchTable, report: Report, seed: int = 0
) -> PatternSet:
    """Evolve the four weights and a threshold for each event type.

    Only the weights' ratios matter, so they only rise; then the table still holds every match.
    """
    types = pattern_set.schema.event_types
    style = pattern_set.style
    numbers = {each.name: at for at, each in enumerate(types)}
    type_of = np.array([numbers[each.type] for each in pattern_set.patterns], np.int64)
    nesting = [any(role.takes_events for role in each.roles) for each in types]
    own = np.array([int(style.threshold_of(each)) for each in types], np.int64)
    widest = np.maximum(own, np.where(nesting, WIDEST_NESTED, WIDEST_SIMPLE))
    retired = thresholds_of(pattern_set) == OFF
    table = table.within(pattern_set, np.where(retired, OFF, widest[type_of]))
    described = np.column_stack([type_of[table.rows["pattern"]], table.rows["parts"]])
    classes, row_classes = np.unique(described.round(6), axis=0, return_inverse=True)
    judge = PopulationJudge(table, row_classes, report)
    lowest = np.array(astuple(style.weights))

    def fitness(population: Numbers) -> Floats:
        distances = classes[:, 1:] @ (lowest + population[:, :4]).T
        limits = population[:, 4:].T[classes[:, 0].astype(np.int64)]
        return judge.scores(distances.round(4) <= limits + TOLERANCE)

    start = np.concatenate([np.zeros(4, np.int64), own])
    highest = np.concatenate([np.full(4, _WEIGHT_RANGE), widest])
    best = evolve(start, highest, fitness, seed, "Tuning weights and types", report)
    tuned = (replace(each, threshold=float(t)) for each, t in zip(types, best[4:], strict=True))
    return replace(
        with_thresholds(pattern_set, best[4:][type_of].tolist()),
        schema=replace(pattern_set.schema, event_types=tuple(tuned)),
        style=replace(style, weights=Weights(*(lowest + best[:4]).tolist())),
    )


def _levels(distances: Floats) -> Numbers:
    """The least whole threshold that allows each distance."""
    return np.ceil(distances - TOLERANCE).astype(np.int64)
