"""The arcs that have any chance, described beside their rivals for the forest."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from asm_desktop.annotations.schema import Schema
from asm_desktop.common.right_of_way import give_way
from asm_desktop.learning.ranked.arcs import (
    ARGUMENT_TERMS,
    LINK_TERMS,
    TRIGGER_TERMS,
    Arc,
    Judged,
    triggers_of,
)
from asm_desktop.learning.ranked.numbers import Floats, chances, floats
from asm_desktop.learning.ranked.sentence import THEME, Sentence, traits

ARC_COLUMNS = 62

_LEAST_CHANCE = 0.004
_ABSENT = -9.0


class Shortlist(NamedTuple):
    arcs: list[Arc]
    places: list[int]  # of those arcs, among all that were judged
    rows: Floats


def shortlist(
    sentence: Sentence, arcs: Sequence[Arc], judged: Judged, triggers: Judged, schema: Schema
) -> Shortlist:
    sums = judged.terms.sum(axis=1)
    hopeful = (chances(sums) >= _LEAST_CHANCE).tolist()
    places = [at for at, arc in enumerate(arcs) if arc.pattern and (hopeful[at] or arc.taught)]
    kept = [arcs[at] for at in places]
    if not kept:
        return Shortlist([], [], np.zeros((0, ARC_COLUMNS), np.float32))
    numbers = {trigger: at for at, trigger in enumerate(triggers_of(arcs))}
    own = [numbers[arc.type, arc.trigger] for arc in kept]
    trigger_scores = triggers.terms.sum(axis=1)[own]
    terms = judged.terms[places]
    tallies = np.concatenate([judged.tallies[places], triggers.tallies[own]], axis=1)
    seen = tallies.sum(axis=2)
    columns = [
        sums[places],
        trigger_scores,
        sums[places] + trigger_scores,
        *(terms[:, part].sum(axis=1) for part in (LINK_TERMS, ARGUMENT_TERMS, TRIGGER_TERMS)),
        (tallies[..., 0] + 0.05) / (seen + 0.5),
        seen,
        _settings(sentence, kept, sums[places].tolist(), trigger_scores.tolist(), schema),
    ]
    return Shortlist(kept, places, floats(np.column_stack(columns)))


def _settings(
    sentence: Sentence,
    arcs: Sequence[Arc],
    scores: Sequence[float],
    trigger_scores: Sequence[float],
    schema: Schema,
) -> Floats:
    leaving, arriving, joining = defaultdict(list), defaultdict(list), defaultdict(list)
    by_type, by_role = defaultdict(list), defaultdict(list)
    word_scores: defaultdict[int, float] = defaultdict(lambda: _ABSENT)
    for arc, trigger_score in zip(arcs, trigger_scores, strict=True):
        word_scores[arc.trigger] = max(word_scores[arc.trigger], trigger_score)
    # Each list has its best arc first, so that a search for a rival ends at the first one.
    for arc, score in sorted(zip(arcs, scores, strict=True), key=lambda each: -each[1]):
        seen = arc, score
        leaving[arc.trigger].append(seen)
        arriving[arc.node].append(seen)
        joining[arc.trigger, arc.node].append(seen)
        by_type[arc.trigger, arc.type].append(seen)
        by_role[arc.trigger, arc.type, arc.role].append(
            (*seen, sentence.branch(arc.trigger, arc.node))
        )

    def first(scores: Iterator[float]) -> float:
        return next(scores, _ABSENT)

    def best(scores: list[float]) -> float:
        return max(scores, default=_ABSENT)

    @cache
    def unlike(at: int, name: str, role: str, branch: str, nests: bool) -> tuple[float, ...]:
        return (
            first(s for _, s, b in by_role[at, name, role] if b != branch),
            first(s for a, s, _ in by_role[at, name, role] if a.takes_event != nests),
            first(s for a, s in leaving[at] if a.type != name),
        )

    rows = []
    for arc, score, trigger_score in zip(arcs, scores, trigger_scores, strict=True):
        give_way()
        at, node, event_type = arc.trigger, arc.node, schema.types[arc.type]
        route, branch = sentence.direct(at, node), sentence.branch(at, node)
        inner = [each for _, each in route[:-1]]
        near = {each for _, each in sentence.steps[node]} - {node}
        peers = [each for each in by_role[at, arc.type, arc.role] if each[0] is not arc]
        twins = [each for each in joining[at, node] if each[0] is not arc]
        claims = [each for each in arriving[node] if each[0].trigger != at]
        next_words = joining[at - 1, node] + joining[at + 1, node]
        on_the_way = [each for word in inner for each in joining[at, word]]
        other_branch, other_kind, other_type = unlike(
            at, arc.type, arc.role, branch, arc.takes_event
        )
        rows.append(
            (
                arc.distance,
                len(route),
                sentence.hops(at, node) - len(route),
                node - at,
                len(sentence.words),
                arc.takes_event,
                arc.role == THEME,
                not arc.role,
                *traits(event_type),
                sentence.tags[at] == "VB",
                sentence.tags[at] == "NN",
                sum(bool(sentence.graph.nodes[word].entities) for word in inner),
                trigger_score - word_scores[at],
                word_scores[node],
                best([word_scores[word] for word in inner]),
                first(s for a, s in leaving[node] if a.node != at),
                first(s for a, s in arriving[at] if a.takes_event),
                first(s for a, s in by_type[at, arc.type] if a.role != arc.role and a.node != node),
                best([s for a, s in on_the_way if a.type == arc.type]),
                best([s for word in inner for _, s in joining[word, node]]),
                first(s for a, s, _ in peers if a.node in near),
                first(s for _, s, b in peers if b == branch),
                score - other_branch,
                score - other_kind,
                score - first(s for _, s, _ in peers),
                score - first(s for a, s in twins if a.type == arc.type),
                score - first(s for _, s in twins),
                score - other_type,
                score - first(s for a, s in claims if a.role == arc.role),
                score - first(s for a, s in claims if a.type == arc.type),
                first(s for a, s in claims if a.role != arc.role),
                score - best([s for _, s in next_words]),
            )
        )
    return floats(rows)
