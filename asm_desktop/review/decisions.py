"""Verdicts and marks. Each call is one row of the log, however many events it decides."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Literal, NamedTuple

from asm_desktop.annotations.trees import EventTree
from asm_desktop.common.counting import counted
from asm_desktop.common.errors import UserError
from asm_desktop.common.progress import Report, silent, tracked
from asm_desktop.project.changes import Completion, Fault, Mark, Verdict
from asm_desktop.review.items import Item, Status
from asm_desktop.review.jobs import Job, Offload
from asm_desktop.review.ledger import Ledger, Opened, opened_in
from asm_desktop.review.notices import Outcome, StandingOn
from asm_desktop.review.queue import Query, Queue
from asm_desktop.review.state.rewriting import entities_in, inner_events
from asm_desktop.review.state.work import Work

_REJECTED_FOR = {"entity": " for a wrong entity", "parse": " for a bad parse"}


class _Ruling(NamedTuple):
    line: str
    verdicts: list[Verdict]
    falling: list[tuple[str, str]]


def is_disputed(work: Work, event: EventTree) -> bool:
    """Whether a verdict on it would end a disagreement."""
    keys = [each.key for each in event.walk()] if work.colleagues else []
    return any(key in work.events and work.events[key].status is Status.CONFLICT for key in keys)


class Decisions:
    def __init__(self, ledger: Ledger, queue: Queue) -> None:
        self._ledger, self._queue = ledger, queue

    def accept(self, items: Iterable[Item]) -> Outcome:
        """Their sub-events and their entities are accepted with them."""
        return self.decide(items, ())

    def reject(
        self, items: Iterable[Item], fault: Fault = "event", cascade: bool = False
    ) -> Outcome:
        """Raises `StandingOn` if accepted events would fall with them, unless told to `cascade`."""
        return self.decide((), items, fault, cascade)

    def decide(
        self,
        accepted: Iterable[Item],
        rejected: Iterable[Item],
        fault: Fault = "event",
        cascade: bool = False,
    ) -> Outcome:
        ruling = _ruling(self._ledger.opened, list(accepted), list(rejected), fault, silent)
        return self._record(ruling, cascade)

    def decide_job(
        self,
        accepted: Iterable[Item],
        rejected: Iterable[Item],
        fault: Fault = "event",
        cascade: bool = False,
    ) -> Job[Outcome]:
        """The same, for events in more documents than can be opened at once. `finish` may raise."""
        yes, no, snapshot = list(accepted), list(rejected), self._ledger.snapshot()

        def work(report: Report, _: Offload) -> _Ruling:
            return _ruling(partial(opened_in, snapshot), yes, no, fault, report)

        def finish(ruling: _Ruling) -> Outcome:
            if self._ledger.log.size != snapshot.log_size:
                raise UserError("Something else was decided meanwhile, so nothing was done.")
            return self._record(ruling, cascade)

        return Job("files", "Deciding", work, finish)

    def accepted_along(self, items: Sequence[Item], others: Sequence[Item]) -> list[Item]:
        """Those of the `others` that accepting the items would accept too, as their sub-events."""
        unaccepted = [each for each in others if each.status is not Status.ACCEPTED]
        near = {each.document for each in unaccepted}
        below = {
            (item.document, inner.key)
            for item in items
            if item.document in near
            for inner in inner_events(self._ledger.event(item))
        }
        return [each for each in unaccepted if each.id in below]

    def skip(self, item: Item) -> Outcome:
        """It stays undecided, and teaches nothing."""
        return self._mark(item, "skip", "yes", "Skipped.")

    def flag(self, item: Item, on: bool = True) -> Outcome:
        return self._mark(item, "flag", "yes" * on, "Flagged for later." if on else "Flag removed.")

    def note(self, item: Item, text: str) -> Outcome:
        text = text.strip()
        return self._mark(item, "note", text, "Note saved." if text else "Note removed.")

    def complete(self, document: str, on: bool = True) -> Outcome:
        """Every event of the schema's types is now accepted here, so any other one is wrong."""
        if not on:
            return self._ledger.record(f"{document} reopened.", [Completion(document, ())])
        work, types = self._ledger.opened(document).work, self._ledger.settings.schema.types
        if not types:
            raise UserError("The schema has no event type yet, so no document can be complete.")
        left = self._queue.items(Query(document, frozenset({Status.UNDECIDED})))
        count = counted(len(left), "undecided suggestion counts", "undecided suggestions count")
        rest = f" Its {count} as wrong." if left else ""
        covered = tuple(dict.fromkeys((*work.completed, *types)))
        return self._ledger.record(
            f"{document} is complete.{rest}", [Completion(document, covered)]
        )

    def _record(self, ruling: _Ruling, cascade: bool) -> Outcome:
        if ruling.falling and not cascade:
            events = counted(len(ruling.falling), "accepted event stands", "accepted events stand")
            items = filter(None, (self._queue.find(*id) for id in ruling.falling))
            raise StandingOn(f"{events} on what you are rejecting.", tuple(items))
        return self._ledger.record(ruling.line, ruling.verdicts)

    def _mark(
        self, item: Item, name: Literal["skip", "flag", "note"], value: str, line: str
    ) -> Outcome:
        return self._ledger.record(line, [Mark(item.document, item.key, name, value)])


def _ruling(
    open_: Callable[[str], Opened], yes: list[Item], no: list[Item], fault: Fault, report: Report
) -> _Ruling:
    if not yes and not no:
        raise UserError("No event is selected.")
    by_document = defaultdict(list)
    for item in (*yes, *no):
        by_document[item.document].append(item)
    wrong = {item.id for item in no}
    verdicts, falling, revived = [], [], set[tuple[str, str]]()
    for document, items in tracked(by_document.items(), "Deciding", report):
        opened, own = open_(document), []
        for item in items:
            event, right = opened.event(item), item.id not in wrong
            blame, settles = "event" if right else fault, is_disputed(opened.work, event)
            own.append(Verdict(document, item.key, event, right, blame, settles))
        falling += [(document, key) for key in _falling(opened.work, own)]
        verdicts += own
        used = {entity.id for each in own if each.accepted for entity in entities_in(each.event)}
        revived.update((document, id) for id in used & opened.work.mentions.deleted)
    # Rejections come last, so that an event accepted just now falls with its sub-event too.
    verdicts.sort(key=lambda verdict: not verdict.accepted)
    line = _line(len(yes), len(no) + len(falling), fault)
    if revived:
        line += f" That brings back {counted(len(revived), 'deleted entity', 'deleted entities')}."
    return _Ruling(line, verdicts, falling)


def _falling(work: Work, verdicts: Sequence[Verdict]) -> list[str]:
    """The accepted events that stand on those rejected, and aren't rejected themselves."""
    events = work.events
    wrong = {each.key for each in verdicts if not each.accepted}
    standing = {each.key: each.event for each in verdicts if each.accepted}
    if any(key in events and not events[key].rejected for key in wrong):
        standing |= {key: j.event for key, j in events.items() if j.accepted and key not in wrong}
    lost = {each.event.key for each in verdicts if not each.accepted}
    lost -= {event.key for event in standing.values()}  # a twin remains
    return [key for key, e in standing.items() if any(sub.key in lost for sub in inner_events(e))]


def _line(accepted: int, rejected: int, fault: Fault) -> str:
    cause = _REJECTED_FOR.get(fault, "")
    if accepted and rejected:
        return f"Accepted {accepted:,} and rejected {rejected:,}{cause}."
    count = f" {accepted + rejected:,} events" if accepted + rejected > 1 else ""
    return f"Accepted{count}." if accepted else f"Rejected{count}{cause}."
