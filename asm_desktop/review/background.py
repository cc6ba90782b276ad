"""Hands out the slow work that is due, in short jobs, and takes in the results."""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from typing import Any

from asm_desktop.common.errors import UserError
from asm_desktop.common.progress import Report, Step, silent
from asm_desktop.project.changes import Entry
from asm_desktop.project.log import SETUP
from asm_desktop.review.backlog import Backlog, Due, postpone
from asm_desktop.review.feedback import parsing, refreshing
from asm_desktop.review.feedback.doubts import Doubt
from asm_desktop.review.feedback.drafting import Draft
from asm_desktop.review.feedback.engine import Engine, version_content
from asm_desktop.review.feedback.news import News
from asm_desktop.review.feedback.refreshing import Milestone
from asm_desktop.review.feedback.suggester import Suggester, Update
from asm_desktop.review.jobs import Job, Lane, Offload
from asm_desktop.review.ledger import Ledger
from asm_desktop.review.notices import Changed
from asm_desktop.review.queue import Queue
from asm_desktop.review.shelf import MOST_AT_ONCE
from asm_desktop.review.state.snapshot import Snapshot

_LANES: tuple[Lane, ...] = ("suggestions", "parsing", "model")
_LARGEST_BATCH = 32  # documents


class Background:
    def __init__(self, ledger: Ledger, queue: Queue) -> None:
        self._ledger, self._queue, self._project = ledger, queue, ledger.project
        self._backlog = Backlog(ledger, queue.ids)
        self.engine: Engine | None = None  # until the first job has loaded it
        self._suggester = Suggester()
        self._running: set[Lane] = set()
        self._paused: set[Lane] = set()
        self._wanted: Milestone | None = None
        self._touched: Due = {}  # documents whose verdicts the suggester has yet to see
        self._replaced: set[str] = set()  # imported since the last parsing job began
        self._loaded = -1  # the epoch that the suggester is in
        self._unfinished = self._broken = False
        self._news: News | None = None
        self._parse_batch = self._match_batch = 1
        size, doubts = self._project.setting("checkpoint", (0, {}), tuple[int, dict[int, Doubt]])
        queue.shelf.take_doubts(doubts)
        # After an orderly close, the stored suggestions are right for the log as it is now.
        self._opening: Snapshot | None = ledger.snapshot()
        if size != ledger.log.size:
            self._new_epoch(self._backlog.model)
        ledger.followers.append(self._follow)

    def jobs(self, lanes: Collection[Lane] = _LANES) -> list[Job[None]]:
        """What should start now. Ask again after every notice and every finished job."""
        makers: dict[Lane, Callable[[], Job[None] | None]] = {
            "suggestions": self._suggestion_job,
            "parsing": self._parsing_job,
            "model": self._model_job,
        }
        due = (makers[lane]() for lane in lanes if lane not in self._running)
        return [job for job in due if job]

    def settle(self, report: Report = silent) -> None:
        """Do here and now all that is due."""
        busy = True
        while busy:
            if step := self.progress():
                report(step)
            busy = bool([job.run() for lane in _LANES for job in self.jobs([lane])])

    def progress(self) -> Step | None:
        total, backlog = len(self._queue.ids), self._backlog
        if backlog.unparsed:
            return Step("Parsing", total - len(backlog.unparsed), total)
        if len(backlog.stale) > 1:  # one alone is a decision's own, and is over in a moment
            return Step("Finding events", total - len(backlog.stale), total)
        return Step("Refreshing the ranking model") if "model" in self._running else None

    @property
    def loaded_engine(self) -> Engine:
        if self.engine is None:
            raise UserError("The patterns are still being loaded; try again in a moment.")
        return self.engine

    @property
    def is_loaded(self) -> bool:
        """Whether `engine` knows the present set-up."""
        return self._loaded == self._backlog.epoch

    @property
    def has_learned(self) -> bool:
        """Whether the decisions so far have had their effect on the patterns and suggestions."""
        return self.is_loaded and not (self._touched or self._unfinished)

    @property
    def paused(self) -> bool:
        return bool(self._paused)

    def pause(self) -> None:
        """Start no more long work. Decisions still take effect."""
        self._paused = set(_LANES)

    def resume(self) -> None:
        self._paused.clear()
        self._broken = False

    def take_documents(self, documents: Collection[str]) -> None:
        """These were just imported."""
        self._backlog.parsed(dict.fromkeys(documents, ""))
        self._replaced.update(documents)
        self._parse_batch = 1

    def checkpoint(self) -> None:
        if self.has_learned and not self._backlog.has_unparsed_decisions:
            with suppress(UserError):  # without it, the next opening only has more to do
                self._project.set_setting(
                    "checkpoint", (self._ledger.log.size, self._queue.shelf.doubts)
                )

    def _follow(self, entry: Entry, subjects: set[str]) -> None:
        self._news, self._wanted = News(entry, self._queue.cut), None
        documents = sorted(subjects - {SETUP})
        self._touched |= dict.fromkeys(documents)
        self._backlog.review(documents)
        for document in documents[:MOST_AT_ONCE]:
            self._news.note(*self._queue.shelf.catch_up(document))
        if SETUP in subjects:
            unused = self._backlog.model
            self._new_epoch(Milestone())
            self._project.detach(unused.key)

    def _new_epoch(self, model: Milestone) -> None:
        self._opening = None
        self._backlog.new_epoch(model)

    def _job(
        self,
        lane: Lane,
        title: str,
        work: Callable[[Report, Offload], Any],
        finish: Callable[[Any], None],
        failed: Callable[[], None] = lambda: None,
    ) -> Job[None]:
        def finished(result: object) -> None:
            self._running.discard(lane)
            finish(result)

        def abandoned() -> None:
            self._running.discard(lane)
            self._paused.add(lane)
            failed()

        self._running.add(lane)
        return Job(lane, title, work, finished, abandoned)

    def _suggestion_job(self) -> Job[None] | None:
        backlog, suggester = self._backlog, self._suggester
        if self._broken:
            return None
        if not self.has_learned:
            return self._feedback_job()
        if not backlog.stale or "suggestions" in self._paused:
            return None
        snapshot, documents = (
            self._ledger.snapshot(),
            backlog.first(backlog.stale, self._match_batch),
        )
        self._match_batch = 1

        def finish(drafts: list[Draft]) -> None:
            self._match_batch = min(2 * len(drafts) or 1, _LARGEST_BATCH)
            self._ledger.notify(Changed(frozenset(self._take_drafts(drafts, None))))

        return self._job(
            "suggestions",
            "Finding events",
            lambda report, offload: suggester.extract(snapshot, documents, report, offload),
            finish,
            lambda: postpone(backlog.stale, documents),
        )

    def _feedback_job(self) -> Job[None]:
        epoch, model, suggester = self._backlog.epoch, self._backlog.model, self._suggester
        snapshot, self._opening = self._opening, None
        news, touched = None, []
        if snapshot is None:
            snapshot, news = self._ledger.snapshot(), self._news
            touched, self._touched = list(self._touched), {}
        self._unfinished = True

        def failed() -> None:
            self._suggester, self._broken = Suggester(), True
            self._new_epoch(self._backlog.model)

        return self._job(
            "suggestions",
            "Updating suggestions",
            lambda _, offload: suggester.learn(snapshot, epoch, model.key, touched, offload),
            lambda update: self._take_update(update, epoch, news),
            failed,
        )

    def _take_update(self, update: Update, epoch: int, news: News | None) -> None:
        self.engine, self._loaded, self._unfinished = update.engine, epoch, update.unfinished
        if update.earlier is None:  # it started afresh, so what changes is no decision's doing
            self._queue.take_default_cut(update.engine.extractor.default_cut)
            self._news, news = None if news is self._news else self._news, None
        elif news and news.earlier is None:
            news.earlier = update.earlier
        self._backlog.matched(dict.fromkeys(update.outdated, ""))
        changed = self._take_drafts(update.drafts, news)
        doubts = update.engine.lessons.doubts
        for document, before, after in self._queue.shelf.take_doubts(doubts, not self._touched):
            changed.append(document)
            if news:
                news.note(before, after)
        self._ledger.notify(Changed(frozenset(changed), setup=update.earlier is None))
        if news:
            self._ledger.notify(news.told(update.engine))

    def _take_drafts(self, drafts: Sequence[Draft], news: News | None) -> list[str]:
        for draft in drafts:
            self._ledger.take_sheet(draft.document, draft.sheet)
            before, after = self._queue.shelf.take_listing(
                draft.document, draft.listing, self._queue.cut
            )
            if news:
                news.note(before, after)
        self._backlog.matched({draft.document: draft.stamp for draft in drafts})
        return [draft.document for draft in drafts]

    def _parsing_job(self) -> Job[None] | None:
        backlog = self._backlog
        if not backlog.unparsed or "parsing" in self._paused:
            return None
        snapshot, documents = (
            self._ledger.snapshot(),
            backlog.first(backlog.unparsed, self._parse_batch),
        )
        self._parse_batch = 1
        self._replaced.clear()

        def finish(stamps: dict[str, str]) -> None:
            self._parse_batch = min(2 * len(stamps), _LARGEST_BATCH)
            backlog.parsed({id: "" if id in self._replaced else s for id, s in stamps.items()})
            self._ledger.forget(stamps)
            self._touched |= {id: None for id in stamps if self._ledger.log.rows.get(id)}
            self._ledger.notify(Changed(frozenset(stamps)))

        return self._job(
            "parsing",
            "Parsing",
            lambda report, offload: parsing.prepare_stored(snapshot, documents, report, offload),
            finish,
            lambda: postpone(backlog.unparsed, documents),
        )

    def _model_job(self) -> Job[None] | None:
        log, settings, backlog = self._ledger.log, self._ledger.settings, self._backlog
        if not settings.is_ranked or "model" in self._paused:
            return None
        wanted = self._wanted = self._wanted or refreshing.latest_milestone(log)
        if wanted == backlog.model or backlog.has_unparsed_decisions:
            return None
        snapshot = self._ledger.snapshot()

        def work(report: Report, offload: Offload) -> None:
            if wanted.key:
                dossiers = refreshing.dossiers_until(snapshot, wanted.number)
                content = version_content(self._project, settings.version)
                model = offload(refreshing.refresh, content, dossiers, report=report)
                self._project.attach(wanted.key, model)

        def finish(_: None) -> None:
            unused = wanted
            # An earlier step than the latest is still worth having; an undone one is not.
            if not wanted.key or refreshing.milestone_at(log, wanted.number) == wanted:
                unused = backlog.model
                self._new_epoch(wanted)
            self._project.detach(unused.key)

        return self._job("model", "Refreshing the ranking model", work, finish)
