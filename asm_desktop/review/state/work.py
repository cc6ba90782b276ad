"""One document with the live rows of the log applied to it."""

from collections.abc import Callable, Iterable, Sequence

from msgspec.structs import replace

from asm_desktop.annotations.document import Document
from asm_desktop.annotations.linking import event_trees
from asm_desktop.annotations.trees import EventTree
from asm_desktop.extraction.preparing import as_matched
from asm_desktop.project import changes
from asm_desktop.project.changes import Fault, Stance
from asm_desktop.project.log import Row
from asm_desktop.project.store import Source
from asm_desktop.review.items import Item, Status
from asm_desktop.review.state.disputes import View, resolved
from asm_desktop.review.state.judged import Judged, status_of
from asm_desktop.review.state.mentions import Found, Mentions
from asm_desktop.review.state.rewriting import entities_in, inner_events, rewritten, without_details
from asm_desktop.review.state.settings import Settings

# Events with the same content can both exist. The later ones' keys end in ~2, ~3 and so on.
TWIN = "~"


class Work:
    def __init__(self, source: Source, found: Iterable[Found] = ()) -> None:
        self.imported = document = source.document
        self.text = document.text
        self.mentions = Mentions(document, found)
        self.own: dict[str, Judged] = {}  # by key, without what colleagues think
        self.marks: dict[str, dict[str, str]] = {"skip": {}, "flag": {}, "note": {}}
        self.completed = () if source.as_suggestions else document.complete_types or ()
        self.completed_at = 0  # the last row of the log in which somebody completed it
        self._completed_here = False
        self.colleagues: dict[str, View] = {}
        self.settlements: dict[str, tuple[str, Judged]] = {}  # each with its time
        self.listed: dict[str, tuple[Judged, Item]] = {}  # spares wording each event again
        self._resolved: dict[str, Judged] | None = None
        status = Status.UNDECIDED if source.as_suggestions else Status.ACCEPTED
        for id, event in event_trees(document).items():
            self.own[self.free_key(event)] = Judged(event, status, id)

    @property
    def events(self) -> dict[str, Judged]:
        """Every event that somebody has imported, added or decided, by key."""
        if not self.colleagues and not self.settlements:
            return self.own
        if self._resolved is None:
            self._resolved = resolved(self.view, self.colleagues, self.settlements)
        return self._resolved

    @property
    def view(self) -> View:
        """Our side. What we both imported and only a colleague has reviewed is no claim of ours."""
        revised = (key for each in self.colleagues.values() if each.revises for key in each.events)
        unseen = (key for key in revised if key not in self.own or not self.own[key].number)
        return View(
            self.own, self.completed, unseen=frozenset(() if self._completed_here else unseen)
        )

    @property
    def complete_types(self) -> tuple[str, ...]:
        theirs = (name for view in self.colleagues.values() for name in view.complete_types)
        return tuple(dict.fromkeys((*self.completed, *theirs)))

    def current(self, event: EventTree) -> EventTree:
        """The event with its entities and its accepted sub-events as they are now."""
        return rewritten(event, self.mentions.current, lambda each: self._accepted(each) or each)

    def engine_document(self, settings: Settings) -> Document:
        """The text and entities as patterns see them."""
        entities = tuple(self.mentions.by_id.values())
        mapping = {entity.type: settings.counterpart(entity.type) for entity in entities}
        return as_matched(Document(self.imported.id, self.text, entities), mapping)

    def apply(self, row: Row) -> None:
        self._resolved = None
        match change := row.change:
            case changes.Verdict():
                self._decide(change, row)
            case changes.Correction():
                self._correct(change, row)
            case changes.EntityEdit():
                self.mentions.edit(change)
                self._rewrite(lambda event: event)
                self._drop_orphans(row)
            case changes.Equivalence():
                self.mentions.equate(change)
            case changes.Mark(_, key, name, value):
                self.marks[name][key] = value
            case changes.Completion(_, types):
                self.completed, self.completed_at = types, row.number
                self._completed_here = True
            case changes.Proposal(_, events):
                for event in events:
                    event = rewritten(event, self.mentions.counterpart)
                    self.own.setdefault(event.key, Judged(event, Status.UNDECIDED))
            case changes.Opinion():
                self._hear(change, row)
            case changes.SchemaEdit():
                self._retype(change)

    def _decide(self, verdict: changes.Verdict, row: Row) -> None:
        event = self.current(verdict.event)
        key = event.key + "".join(verdict.key.partition(TWIN)[1:])
        if verdict.accepted:
            self._accept_parts(event, row, verdict.settles)
            self._set(key, event, True, row, settles=verdict.settles)
            return
        was_accepted = key in self.own and self.own[key].accepted
        self._set(key, event, False, row, verdict.fault, verdict.settles)
        if was_accepted and not self._accepted(event) and not verdict.settles:
            for other, judged in list(self.own.items()):
                if judged.accepted and any(e.key == event.key for e in inner_events(judged.event)):
                    self._set(other, judged.event, False, row, "sub-event")

    def _correct(self, correction: changes.Correction, row: Row) -> None:
        before, after = self.current(correction.before), self.current(correction.after)
        key = before.key + "".join(correction.key.partition(TWIN)[1:])
        if key in self.own:
            before = self.own[key].event
        self._accept_parts(after, row, correction.settles)
        self.own[key] = replace(
            self.own.get(key) or Judged(before, Status.ACCEPTED),
            event=before,
            status=Status.ACCEPTED,
            number=row.number,
        )
        self._rewrite(lambda event: after if event == before else event, only=key)
        if correction.settles or after.key in self.settlements:
            self._set(after.key, after, True, row, settles=True)
        if before.key != after.key and before.key not in self.own:
            same = without_details(before).key == without_details(after).key
            self._set(before.key, before, False, row, "detail" if same else "event")
            self.own[before.key] = replace(self.own[before.key], remark="It was corrected.")
            if correction.settles:
                self._set(before.key, before, False, row, settles=True)

    def _accept_parts(self, event: EventTree, row: Row, settles: bool) -> None:
        for entity in entities_in(event):
            self.mentions.confirm(entity)
        for inner in inner_events(event):
            if settles or inner.key in self.settlements or not self._accepted(inner):
                self._set(inner.key, inner, True, row, settles=settles)

    def _set(
        self,
        key: str,
        event: EventTree,
        accepted: bool,
        row: Row,
        fault: Fault = "event",
        settles: bool = False,
    ) -> None:
        origin = self.own[key].origin if key in self.own else ""
        judged = Judged(event, status_of(accepted), origin, row.number, fault)
        if settles or key in self.settlements:
            self.settlements[key] = row.time, judged
        else:
            self.own[key] = judged

    def _accepted(self, event: EventTree) -> EventTree | None:
        """The accepted event with this content; of twins, the one that is just like it."""
        key, number, twins = event.key, 1, []
        while key in self.own:
            if self.own[key].accepted:
                twins.append(self.own[key].event)
            number += 1
            key = f"{event.key}{TWIN}{number}"
        return event if event in twins else next(iter(twins), None)

    def free_key(self, event: EventTree) -> str:
        key, number = event.key, 1
        while key in self.own:
            number += 1
            key = f"{event.key}{TWIN}{number}"
        return key

    def _rewrite(self, change: Callable[[EventTree], EventTree], only: str = "") -> None:
        """Change events wherever they occur, and carry verdicts and marks along.

        Among the events themselves, as opposed to their sub-events, it may concern `only` one.
        """

        def changed(judged: Judged, whole: bool = True) -> Judged:
            event = rewritten(judged.event, self.mentions.current, change)
            return replace(judged, event=change(event) if whole else event)

        earlier, self.own = self.own, {}
        moved = {}
        for key, judged in sorted(earlier.items(), key=lambda each: TWIN in each[0]):
            judged = changed(judged, only in ("", key))
            new = moved[key] = self.free_key(judged.event) if TWIN in key else judged.event.key
            rivals = [judged, self.own[new]] if new in self.own else [judged]
            winner = max(rivals, key=lambda each: (each.accepted, each.number))
            self.own[new] = replace(winner, origin=rivals[-1].origin or judged.origin)
        for name, marks in self.marks.items():
            self.marks[name] = {moved.get(key, key): value for key, value in marks.items()}
        for curator, view in self.colleagues.items():
            theirs = (changed(judged, not only) for judged in view.events.values())
            self.colleagues[curator] = view._replace(events={j.event.key: j for j in theirs})
        settled = [(time, changed(judged, not only)) for time, judged in self.settlements.values()]
        self.settlements = {judged.event.key: (time, judged) for time, judged in settled}

    def _drop_orphans(self, row: Row) -> None:
        """Reject what stands on a deleted entity."""
        for key, judged in list(self.events.items()):
            gone = any(each.id in self.mentions.deleted for each in entities_in(judged.event))
            if gone and not judged.rejected:
                theirs = any(key in view.events for view in self.colleagues.values())
                self._set(key, judged.event, False, row, "entity", settles=theirs)
        self._resolved = None

    def _hear(self, opinion: changes.Opinion, row: Row) -> None:
        def heard(stance: Stance) -> Judged:
            event = rewritten(stance.event, self.mentions.counterpart)
            status = status_of(stance.accepted)
            return Judged(event, status, "", row.number, stance.fault)

        events = {}
        for stance in opinion.stances:
            judged = heard(stance)
            key = judged.event.key
            if not stance.settled:
                events[key] = judged
            elif key not in self.settlements or self.settlements[key][0] < stance.settled:
                self.settlements[key] = stance.settled, judged
        self.colleagues[opinion.curator] = View(events, opinion.complete_types, opinion.revises)
        if opinion.complete_types:
            self.completed_at = row.number

    def _retype(self, edit: changes.SchemaEdit) -> None:
        names = dict(edit.event_types)
        self.mentions.retype(dict(edit.entity_types))
        self._rewrite(lambda event: replace(event, type=names.get(event.type, event.type)))

        def stays(judged: Judged) -> bool:
            lost = (each.id in self.mentions.deleted for each in entities_in(judged.event))
            return all(each.type for each in judged.event.walk()) and not any(lost)

        def renamed(types: Sequence[str]) -> tuple[str, ...]:
            return tuple(dict.fromkeys(filter(None, (names.get(name, name) for name in types))))

        self.own = {key: judged for key, judged in self.own.items() if stays(judged)}
        self.settlements = {key: each for key, each in self.settlements.items() if stays(each[1])}
        self.completed = renamed(self.completed)
        for curator, view in self.colleagues.items():
            events = {key: judged for key, judged in view.events.items() if stays(judged)}
            self.colleagues[curator] = View(events, renamed(view.complete_types), view.revises)


def replayed_work(
    source: Source, found: Iterable[Found], rows: Sequence[Row], settings: Settings
) -> Work:
    work = Work(source, found)
    edits = [row for row in settings.schema_rows if row.number > source.log_size]
    for row in sorted((*rows, *edits), key=lambda each: each.number):
        work.apply(row)
    return work
