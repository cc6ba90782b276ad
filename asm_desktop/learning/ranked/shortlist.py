"""The arcs that have any chance, described beside their rivals for the forest."""

from collections import defaultdict
from collections.abc import Sequence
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
    leaving, arriving = defaultdict(list), defaultdict(list)
    word_scores: defaultdict[int, float] = defaultdict(lambda: _ABSENT)
    for arc, score, trigger_score in zip(arcs, scores, trigger_scores, strict=True):
        seen = arc, score, sentence.branch(arc.trigger, arc.node)
        leaving[arc.trigger].append(seen)
        arriving[arc.node].append(seen)
        word_scores[arc.trigger] = max(word_scores[arc.trigger], trigger_score)

    def best(scores: list[float]) -> float:
        return max(scores, default=_ABSENT)

    rows = []
    for arc, score, trigger_score in zip(arcs, scores, trigger_scores, strict=True):
        give_way()
        event_type = schema.types[arc.type]
        route = sentence.direct(arc.trigger, arc.node)
        branch = sentence.branch(arc.trigger, arc.node)
        inner = [node for _, node in route[:-1]]
        siblings = [each for each in leaving[arc.trigger] if each[0] is not arc]
        own = [each for each in siblings if each[0].type == arc.type]
        peers = [each for each in own if each[0].role == arc.role]
        claims = [each for each in arriving[arc.node] if each[0].trigger != arc.trigger]
        next_words = [each for side in (-1, 1) for each in leaving.get(arc.trigger + side, ())]
        rows.append(
            (
                arc.distance,
                len(route),
                sentence.hops(arc.trigger, arc.node) - len(route),
                arc.node - arc.trigger,
                len(sentence.words),
                arc.takes_event,
                arc.role == THEME,
                not arc.role,
                *traits(event_type),
                sentence.tags[arc.trigger] == "VB",
                sentence.tags[arc.trigger] == "NN",
                sum(bool(sentence.graph.nodes[node].entities) for node in inner),
                trigger_score - word_scores[arc.trigger],
                word_scores[arc.node],
                best([word_scores[node] for node in inner]),
                best([s for a, s, _ in leaving.get(arc.node, ()) if a.node != arc.trigger]),
                best([s for a, s, _ in arriving.get(arc.trigger, ()) if a.takes_event]),
                best([s for a, s, _ in own if a.role != arc.role and a.node != arc.node]),
                best([s for a, s, _ in own if a.node in inner]),
                best([s for a, s, _ in claims if a.trigger in inner]),
                best([s for a, s, _ in peers if sentence.hops(arc.node, a.node) == 1]),
                best([s for _, s, b in peers if b == branch]),
                score - best([s for _, s, b in peers if b != branch]),
                score - best([s for a, s, _ in peers if a.takes_event != arc.takes_event]),
                score - best([s for _, s, _ in peers]),
                score - best([s for a, s, _ in own if a.node == arc.node]),
                score - best([s for a, s, _ in siblings if a.node == arc.node]),
                score - best([s for a, s, _ in siblings if a.type != arc.type]),
                score - best([s for a, s, _ in claims if a.role == arc.role]),
                score - best([s for a, s, _ in claims if a.type == arc.type]),
                best([s for a, s, _ in claims if a.role != arc.role]),
                score - best([s for a, s, _ in next_words if a.node == arc.node]),
            )
        )
    return floats(rows)
