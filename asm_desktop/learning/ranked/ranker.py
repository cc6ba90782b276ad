"""A sentence's suggestions: matches give arcs, arcs give frames, and frames nest into events."""

from collections.abc import Callable, Sequence
from heapq import nlargest
from typing import TypeVar

import numpy as np

from asm_desktop.annotations.schema import Schema
from asm_desktop.annotations.trees import EventTree
from asm_desktop.learning.ranked import reasons, steering
from asm_desktop.learning.ranked.arcs import (
    Arc,
    Described,
    Judged,
    describe_arcs,
    describe_triggers,
    proposed_arcs,
    triggers_of,
)
from asm_desktop.learning.ranked.dressing import Dresser
from asm_desktop.learning.ranked.frames import Frame, build_frames, describe_frames
from asm_desktop.learning.ranked.model import LOWEST_CUT, Model
from asm_desktop.learning.ranked.nesting import (
    Whole,
    build_wholes,
    set_confidences,
    without_echoes,
)
from asm_desktop.learning.ranked.numbers import chance_of, chances, log_odds
from asm_desktop.learning.ranked.sentence import Sentence
from asm_desktop.learning.ranked.shortlist import shortlist
from asm_desktop.matching.events import event_nodes
from asm_desktop.matching.match import Findings, Reason, Settled, Suggestion
from asm_desktop.matching.matcher import Matcher
from asm_desktop.matching.trace import Trace
from asm_desktop.syntax.graph import SentenceGraph

T = TypeVar("T")
# In one sentence. Scoring frames costs their number times their arcs'.
_MOST_ARCS = 500
_MOST_FRAMES = 400


def rank_events(
    graph: SentenceGraph,
    matcher: Matcher,
    schema: Schema,
    model: Model,
    settled: Settled,
    trace: Trace | None = None,
    least: float = 0.0,
) -> Findings:
    matches = matcher.matches(graph, nearest_only=True, event_nodes=event_nodes(graph, settled))
    if not len(matches):
        return Findings(cut_short=matches.cut_short)
    sentence = Sentence(graph)
    ranking = _Ranking(sentence, schema, model, settled)
    arcs = proposed_arcs(sentence, matches, schema)
    if not trace and not settled.accepted and all(arc.takes_event for arc in arcs):
        return Findings(cut_short=matches.cut_short)  # there is nothing to build on
    wholes = ranking.wholes(arcs, max(least, LOWEST_CUT))
    if trace:
        by_chance = sorted(arcs, key=lambda arc: arc.chance)
        trace.matches = matches
        trace.links = {
            (a.type, a.trigger, a.role, a.node, a.takes_event): a.chance for a in by_chance
        }
    suggestions = tuple(
        Suggestion(
            tree,
            whole.confidence,
            tuple(matches[arc.row] for arc in whole.frame.arcs),
            ranking.reasons(whole),
        )
        for whole in wholes
        if whole.frame
        for tree in ranking.undecided(whole)
    )
    return Findings(suggestions, matches.cut_short or ranking.cut_short)


class _Ranking:
    def __init__(self, sentence: Sentence, schema: Schema, model: Model, settled: Settled) -> None:
        self._sentence, self._schema, self._model = sentence, schema, model
        self._has_rejections = bool(settled.rejected)
        self._accepted = steering.accepted_wholes(sentence, settled.accepted, schema)
        self._dresser = Dresser(model, schema, sentence, settled.rejected)
        self._grounds: dict[Arc, reasons.Grounds] = {}
        self._shifts: dict[Arc, float] = {}
        self._lifts: dict[Whole, float] = {}
        self.cut_short = False

    def wholes(self, arcs: list[Arc], least: float) -> list[Whole]:
        steering.mark_taught(arcs, self._model)
        wholes = self._nested(self._frames(self._likely(arcs)))
        set_confidences(wholes, map(self._steered, wholes))
        unrivalled = [w for w in wholes if steering.standing_beside(w, self._accepted) == 1]
        self._lifts = steering.lift_taught(unrivalled, self._model.cut)
        fresh = without_echoes(wholes, self._accepted)
        shown = [whole for whole in fresh if whole.confidence >= least]
        self._dresser.prepare(whole.frame for whole in shown if whole.frame)
        return shown

    def undecided(self, whole: Whole) -> list[EventTree]:
        trees = self._dresser.trees(whole)
        twins = {
            a.accepted.key for a in self._accepted if a.accepted and a.identity == whole.identity
        }
        if not twins:
            return trees
        # Its other sites are still open, unless the curator corrected it into something else.
        others = [tree for tree in trees if tree.key not in twins]
        return others if len(others) < len(trees) else []

    def reasons(self, whole: Whole) -> tuple[Reason, ...]:
        found = [
            *reasons.decision_reasons(
                self._shift(whole),
                steering.standing_beside(whole, self._accepted),
                self._lifts.get(whole, 0.0),
            ),
            *reasons.structure_reasons(self._sentence, whole),
        ]
        if self._model.is_trained:
            found += reasons.model_reasons(self._sentence, whole, self._grounds)
        else:
            found += reasons.pattern_reasons(self._sentence, whole)
        return reasons.strongest(found)

    def _likely(self, arcs: list[Arc]) -> list[Arc]:
        if self._model.is_trained and arcs:
            arcs = self._shortlisted(arcs)
        else:
            for arc in arcs:
                arc.chance = arc.chance_by_pattern
        for arc in arcs:
            if arc.taught:
                arc.chance = max(arc.chance, steering.TAUGHT_CHANCE)
        return arcs

    def _shortlisted(self, arcs: list[Arc]) -> list[Arc]:
        sentence, schema, triggers = self._sentence, self._schema, triggers_of(arcs)
        words = self._judged("triggers", describe_triggers(sentence, triggers, schema))
        links = self._judged("arcs", describe_arcs(sentence, arcs, schema))
        kept, places, rows = shortlist(sentence, arcs, links, words, schema)
        found = chances(self._model.forests["arcs"].scores(rows)).tolist()
        word_scores = words.terms.sum(axis=1).tolist()
        for arc, at, chance in zip(kept, places, found, strict=True):
            arc.chance = chance
            word = triggers.index((arc.type, arc.trigger))
            self._grounds[arc] = reasons.Grounds(
                links.terms[at], links.tallies[at], word_scores[word], words.tallies[word, 0]
            )
        return kept

    def _frames(self, arcs: list[Arc]) -> list[Frame]:
        arcs = self._best(arcs, _MOST_ARCS, lambda arc: arc.chance)
        frames, cut_short = build_frames(self._sentence, arcs, self._schema, self._model.lone_sites)
        self.cut_short |= cut_short
        frames = self._best(frames, _MOST_FRAMES, lambda frame: frame.guess)
        found = [frame.guess for frame in frames]
        if self._model.is_trained and frames:
            table, rows = describe_frames(self._sentence, frames, arcs, self._schema)
            cues = self._model.linears["frames"].scores(table).sum(axis=1)
            scores = self._model.forests["frames"].scores(np.column_stack([rows, cues]))
            found = chances(scores).tolist()
        for frame, chance in zip(frames, found, strict=True):
            taught = any(arc.taught for arc in frame.arcs)
            frame.chance = frame.guess if taught else chance
        return frames

    def _best(self, found: list[T], most: int, chance: Callable[[T], float]) -> list[T]:
        if len(found) <= most:
            return found
        self.cut_short = True
        return nlargest(most, found, key=chance)

    def _nested(self, frames: Sequence[Frame]) -> list[Whole]:
        if not self._has_rejections:
            wholes, cut_short = build_wholes(self._sentence, frames, self._accepted)
        else:
            self._dresser.prepare(frames)
            rejected: dict[object, Whole] = {}

            def allowed(whole: Whole) -> bool:
                if not self._dresser.trees(whole):
                    rejected[whole.identity] = whole
                return bool(self._dresser.trees(whole))

            build_wholes(self._sentence, frames, self._accepted, allowed)
            steering.promote_runners_up(frames, rejected.values())
            wholes, cut_short = build_wholes(self._sentence, frames, self._accepted, allowed)
        self.cut_short |= cut_short
        return wholes

    def _steered(self, whole: Whole) -> float:
        shifted = chance_of(log_odds(whole.guess) + self._shift(whole))
        return shifted * steering.standing_beside(whole, self._accepted)

    def _shift(self, whole: Whole) -> float:
        arcs = whole.frame.arcs if whole.frame else ()
        for arc in arcs:
            if arc not in self._shifts:
                self._shifts[arc] = steering.record_shift(arc, self._model)
        return sum(self._shifts[arc] for arc in arcs)

    def _judged(self, part: str, described: Described) -> Judged:
        terms = self._model.linears[part].scores(described.table)
        return Judged(terms, self._model.tallies[part].of(described.keys))
