"""Learning runs on the project's own annotations."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from msgspec.structs import replace

from asm_desktop.annotations.document import Document
from asm_desktop.annotations.schema_inference import infer_schema
from asm_desktop.common.errors import UserError
from asm_desktop.common.progress import Report, tracked
from asm_desktop.learning.recipe import Recipe
from asm_desktop.patterns.difference import Difference
from asm_desktop.patterns.pattern_set import PatternSet
from asm_desktop.project.store import Version
from asm_desktop.review.background import Background
from asm_desktop.review.jobs import Job, Offload
from asm_desktop.review.ledger import Ledger
from asm_desktop.review.notices import Outcome
from asm_desktop.review.queue import Queue
from asm_desktop.review.setup import Setup, stored_set
from asm_desktop.review.state.assembling import assembled
from asm_desktop.review.state.settings import Settings
from asm_desktop.review.state.snapshot import Dossier
from asm_desktop.scoring.counts import Scores
from asm_desktop.syntax.models import chosen_models
from asm_desktop.syntax.parser import Parser


class Material(NamedTuple):
    """The documents that can be learned from: those in which every event is annotated."""

    gold: tuple[str, ...]  # they were imported so
    completed: tuple[str, ...]  # a curator marked them complete


@dataclass(frozen=True)
class Run:
    """A finished run, which has changed nothing until it is applied."""

    before: Scores  # the present patterns, on held-out documents
    after: Scores  # the recipe, learned without those documents
    difference: Difference
    held_out: int
    notes: tuple[str, ...]
    version: Version
    content: bytes

    @property
    def is_worse(self) -> bool:
        return self.after.total.f1 < self.before.total.f1


class Learning:
    def __init__(self, ledger: Ledger, queue: Queue, background: Background, setup: Setup) -> None:
        self._ledger, self._queue, self._background, self._setup = ledger, queue, background, setup

    def material(self) -> Material:
        complete = [id for id in self._queue.ids if self._queue.document(id).complete]
        complete = [id for id in complete if id not in self._ledger.settings.held_out]
        gold = {id for id in complete if self._queue.listings[id].gold}
        return Material(
            *(tuple(id for id in complete if (id in gold) is want) for want in (True, False))
        )

    def trial_job(self, documents: Sequence[str], recipe: Recipe) -> Job[Run]:
        """Learn from these documents, and score it beside the present patterns."""
        snapshot, engine = self._ledger.snapshot(), self._background.loaded_engine
        if not documents:
            raise UserError("Import annotated documents, or mark some complete, to learn from.")

        def work(report: Report, offload: Offload) -> Run:
            dossiers = [snapshot.dossier(id) for id in tracked(documents, "Gathering", report)]
            arguments = engine.pattern_set, dossiers, recipe, snapshot.log_size
            return offload(_tried, *arguments, report=report)

        return Job("files", "Learning", work, lambda run: run)

    def apply_job(self, run: Run) -> Job[Outcome]:
        """One row of the log, so one undo brings the earlier patterns back."""
        line = f"Applied a learning run: {run.version.method}, {run.version.patterns:,} patterns."
        return self._setup.version_job(
            lambda *_: (run.version, run.content), line, run.version.log_size
        )


def _tried(
    current: PatternSet, dossiers: Sequence[Dossier], recipe: Recipe, log_size: int, report: Report
) -> Run:
    # The learners take seconds to load, which only the process that learns should pay.
    from asm_desktop.extraction.trial import run_trial

    settings = dossiers[0].settings
    documents = [assembled(dossier.work()) for dossier in dossiers]
    fits = _fits(documents, settings)
    seen = [replace(d, entities=tuple(map(settings.mapped, d.entities))) for d in documents]
    documents, schema = (seen, settings.schema) if fits else (documents, infer_schema(documents))
    parser = Parser(chosen_models(settings.parser))
    annotated = list(parser.parse(documents, report))
    trial = run_trial(current, annotated, schema, recipe, report, parser)
    notes = trial.notes
    if not fits:
        notes += ("The annotations don't fit the project's schema, so applying replaces it.",)
    version, content = stored_set(trial.pattern_set, [dossier.id for dossier in dossiers])
    version = replace(version, log_size=log_size)
    return Run(trial.before, trial.after, trial.difference, trial.held_out, notes, version, content)


def _fits(documents: Sequence[Document], settings: Settings) -> bool:
    return all(e.type in settings.schema.types for document in documents for e in document.events)
