"""Fit a model's parts in turn. Each learns from scores by parts that never saw the row's fold."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from asm_desktop.annotations.schema import Schema
from asm_desktop.common.progress import Report, Step, tracked
from asm_desktop.learning.ranked.arcs import (
    Described,
    Judged,
    describe_arcs,
    describe_triggers,
    triggers_of,
)
from asm_desktop.learning.ranked.boosting import Growth, fit_forest
from asm_desktop.learning.ranked.flags import describe_flags
from asm_desktop.learning.ranked.frames import SITE, Frame, build_frames, describe_frames
from asm_desktop.learning.ranked.lessons import Lesson
from asm_desktop.learning.ranked.linear import Schedule, Table, Targets, fit_linear, joined
from asm_desktop.learning.ranked.model import Model
from asm_desktop.learning.ranked.nesting import (
    build_wholes,
    set_confidences,
    without_echoes,
)
from asm_desktop.learning.ranked.numbers import Floats, chances, floats
from asm_desktop.learning.ranked.sentence import THEME
from asm_desktop.learning.ranked.shortlist import shortlist
from asm_desktop.learning.ranked.sites import (
    annotated_span,
    describe_sites,
    possible_sites,
    possible_spans,
)
from asm_desktop.learning.ranked.tallies import fit_tallies

SCHEDULES = {
    "triggers": Schedule(20, 0.018, 4),
    "arcs": Schedule(21, 0.025, 3),
    "frames": Schedule(18, 0.012, 3),
    "flags": Schedule(18, 0.08, 8),
    "sites": Schedule(18, 0.06, 6),
    "spans": Schedule(16, 0.1, 10),
}
GROWTHS = {"arcs": Growth(240, 31), "frames": Growth(150, 20)}
_LEAST_EVENTS_FOR_A_CUT = 300

Labels = Sequence[Sequence[float]]  # for each lesson, its rows'


class Fitting:
    """Trains on top of a model, which it leaves as it was."""

    def __init__(
        self, base: Model, lessons: Sequence[Lesson], schema: Schema, seed: int, report: Report
    ) -> None:
        self.model = replace(
            base, linears={**base.linears}, tallies={**base.tallies}, forests={**base.forests}
        )
        self._base, self._lessons, self._schema = base, lessons, schema
        self._seed, self._report = seed % 2**31, report

    def run(self) -> Model:
        self._fit_details()
        self._fit_arcs()
        self._fit_frames()
        return self.model

    def _fit_arcs(self) -> None:
        lessons, schema = self._lessons, self._schema
        described = [
            (
                describe_triggers(each.sentence, triggers_of(each.arcs), schema),
                describe_arcs(each.sentence, each.arcs, schema),
            )
            for each in tracked(lessons, "Describing candidates", self._report)
        ]
        guesses = [[arc.chance_by_pattern for arc in each.arcs] for each in lessons]
        triggers = self._judged(
            "triggers",
            [each for each, _ in described],
            [list(map(each.labels.of_trigger, triggers_of(each.arcs))) for each in lessons],
            list(map(_trigger_guesses, lessons)),
        )
        labels = [list(map(each.labels.of_arc, each.arcs)) for each in lessons]
        arcs = self._judged("arcs", [each for _, each in described], labels, guesses)
        shortlists = [
            shortlist(each.sentence, each.arcs, arcs[at], triggers[at], schema)
            for at, each in enumerate(tracked(lessons, "Comparing arguments", self._report))
        ]
        labels = [[own[at] for at in s.places] for own, s in zip(labels, shortlists, strict=True)]
        scored = self._boosted("arcs", np.concatenate([each.rows for each in shortlists]), labels)
        for lesson, own, scores in zip(lessons, shortlists, scored, strict=True):
            lesson.likely = own.arcs
            for arc, chance in zip(own.arcs, scores.tolist(), strict=True):
                arc.chance = chance

    def _fit_frames(self) -> None:
        frames, sheets, labels = [], [], []
        for each in tracked(self._lessons, "Grouping arguments", self._report):
            own, _ = build_frames(each.sentence, each.likely, self._schema, self.model.lone_sites)
            frames.append(own)
            sheets.append(describe_frames(each.sentence, own, each.likely, self._schema))
            labels.append(list(map(each.labels.of_frame, own)))
        self._choose_cut(1, frames, [[frame.guess for frame in own] for own in frames])
        table = joined([sheet.table for sheet in sheets])
        rows = np.concatenate([sheet.rows for sheet in sheets])
        guessed = chances(rows[:, 0] + self._base.linears["frames"].scores(table).sum(axis=1))
        terms = self._linear("frames", table, rows[:, 0], self._targets(labels, guessed))
        scored = self._boosted("frames", np.column_stack([rows, terms.sum(axis=1)]), labels)
        self._choose_cut(2, frames, [own.tolist() for own in scored])

    def _choose_cut(self, done: int, frames: Sequence[Sequence[Frame]], scores: Labels) -> None:
        findable = sum(lesson.labels.findable for lesson in self._lessons)
        if not findable:
            return
        verdicts = []
        for at, lesson in enumerate(tracked(self._lessons, "Nesting events", self._report)):
            for frame, chance in zip(frames[at], scores[at], strict=True):
                frame.chance = chance
            wholes, _ = build_wholes(lesson.sentence, frames[at])
            set_confidences(wholes, (whole.guess for whole in wholes))
            verdicts += lesson.labels.verdicts(without_echoes(wholes))
        cut, f1 = _best_cut(verdicts, findable)
        self._report(Step("F on held-out sentences", done, 2, f1))
        if findable >= _LEAST_EVENTS_FOR_A_CUT:
            self.model.cut = cut

    def _fit_details(self) -> None:
        """Modifications and sites are learned from the annotated events alone."""
        events = [event for lesson in self._lessons for event in lesson.labels.events]
        seen = {flag for event in events for flag in event.modifications}
        self.model.flags = tuple(sorted({*self.model.flags, *seen}))
        lone = {e.type for e in events if {SITE, THEME} & {f.role for f in e.fillers} == {SITE}}
        self.model.lone_sites = tuple(sorted({*self.model.lone_sites, *lone}))
        rows: defaultdict[str, list[tuple[Table, list[bool], int]]] = defaultdict(list)
        for lesson in tracked(self._lessons, "Describing sites and modifications", self._report):
            sentence, twins = lesson.sentence, defaultdict(list)
            for event in lesson.labels.events:
                if arcs := lesson.labels.annotated_arcs(event):
                    table = describe_flags(sentence, [arcs], self.model.flags)
                    labels = [flag in event.modifications for flag in self.model.flags]
                    rows["flags"].append((table, labels, lesson.fold))
                    twins[event.type, event.trigger, *(a.member for a in arcs)].append(event)
            for own in twins.values():
                arcs = lesson.labels.annotated_arcs(own[0])
                sites = possible_sites(sentence, arcs, self._schema, self.model.lone_sites)
                spans = [annotated_span(sentence, site, own) for site in sites]
                labels = [span is not None for span in spans]
                rows["sites"].append((describe_sites(sentence, sites), labels, lesson.fold))
                for node, span in {
                    s.node: p for s, p in zip(sites, spans, strict=True) if p
                }.items():
                    options, table = possible_spans(sentence, node)
                    rows["spans"].append((table, [span == each for each in options], lesson.fold))
        for part, found in rows.items():
            tables, marks, folds = zip(*found, strict=True)
            values = floats(list(chain.from_iterable(marks)))
            if values.any() or self._base.linears[part].is_trained:
                own_folds = np.repeat(folds, [len(each) for each in marks])
                targets = Targets(values, np.ones_like(values), own_folds)
                self._linear(part, joined(tables), np.zeros_like(values), targets)

    def _judged(
        self, part: str, described: Sequence[Described], labels: Labels, guesses: Labels
    ) -> list[Judged]:
        table = joined([each.table for each in described])
        if self._base.is_trained:
            guessed = chances(self._base.linears[part].scores(table).sum(axis=1))
        else:
            guessed = _flat(guesses)
        targets = self._targets(labels, guessed)
        terms = self._linear(part, table, np.zeros_like(guessed), targets)
        keys = np.concatenate([each.keys for each in described])
        self.model.tallies[part], tallies = fit_tallies(
            self._base.tallies[part], keys, _flat(labels), targets.folds
        )
        return list(map(Judged, _split(terms, labels), _split(tallies, labels)))

    def _linear(self, part: str, table: Table, offsets: Floats, targets: Targets) -> Floats:
        step = Step(f"Weighing the cues for {part}")
        self.model.linears[part], terms = fit_linear(
            self._base.linears[part],
            table,
            offsets,
            targets,
            SCHEDULES[part],
            self._seed,
            lambda: self._report(step),
        )
        return terms

    def _boosted(self, part: str, rows: Floats, labels: Labels) -> list[Floats]:
        base, step = self._base.forests[part], Step(f"Growing trees for {part}")
        targets = self._targets(labels, chances(base.scores(rows)))
        self.model.forests[part], scores = fit_forest(
            base, rows, targets, GROWTHS[part], self._seed, lambda: self._report(step)
        )
        return _split(chances(scores), labels)

    def _targets(self, labels: Labels, guessed: Floats) -> Targets:
        """An undecided row of a partly decided sentence keeps its earlier chance as its target.

        Left out, the few decided rows would pull everything that resembles them along.
        """
        values, sizes = _flat(labels), [len(own) for own in labels]
        partial = np.repeat([not each.example.complete_types for each in self._lessons], sizes)
        unknown = np.isnan(values)
        return Targets(
            floats(np.where(unknown, guessed, values)),
            floats(np.where(unknown, partial, 1)),
            np.repeat([each.fold for each in self._lessons], sizes),
        )


def _best_cut(verdicts: Sequence[tuple[float, bool]], findable: int) -> tuple[float, float]:
    """The cut with the best F, its neighbours counted too to steady it, and that F."""
    confidences, right = np.array(verdicts).reshape(-1, 2).T
    cuts = np.arange(10, 66) / 100
    shown = confidences[:, None] >= cuts
    f1 = 200 * (right @ shown) / (shown.sum(axis=0) + findable)
    at = int(np.convolve(f1, np.ones(9), "same").argmax())
    return float(cuts[at]), float(f1[at])


def _trigger_guesses(lesson: Lesson) -> list[float]:
    guesses = dict.fromkeys(triggers_of(lesson.arcs), 0.0)
    for arc in lesson.arcs:
        guesses[arc.type, arc.trigger] = max(guesses[arc.type, arc.trigger], arc.chance_by_pattern)
    return list(guesses.values())


def _flat(labels: Labels) -> Floats:
    return np.fromiter(chain.from_iterable(labels), np.float32)


def _split(values: Floats, labels: Labels) -> list[Floats]:
    return np.split(values, np.cumsum([len(own) for own in labels])[:-1])
