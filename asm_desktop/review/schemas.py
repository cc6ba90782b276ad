"""Change the schema. Renaming or removing a type carries its annotations and patterns along."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from msgspec.structs import replace

from asm_desktop.annotations.schema import EventType, Role, Schema, spoken
from asm_desktop.annotations.trees import EventTree
from asm_desktop.common.counting import counted
from asm_desktop.common.errors import UserError
from asm_desktop.common.progress import Report, tracked
from asm_desktop.project.changes import Mark, SchemaEdit
from asm_desktop.project.log import Row
from asm_desktop.review.background import Background
from asm_desktop.review.feedback.engine import retyped
from asm_desktop.review.jobs import Job, Offload
from asm_desktop.review.ledger import Ledger
from asm_desktop.review.notices import Outcome
from asm_desktop.review.queue import Queue
from asm_desktop.review.state.rewriting import rewritten
from asm_desktop.review.state.settings import Settings
from asm_desktop.review.state.work import Work

# Standoff separates its fields with blanks and colons, and reads a role's last digits as a number.
_TYPE_NAME, _ROLE_NAME = re.compile(r"[^\s:;]+"), re.compile(r"[^\s:;]*[^\s:;\d]")


class Preview(NamedTuple):
    """What an edit would do. Events are the accepted ones."""

    events_changed: int = 0
    events_removed: int = 0
    events_flagged: int = 0  # they would newly break the schema
    entities_changed: int = 0
    entities_removed: int = 0
    patterns_changed: int = 0
    patterns_removed: int = 0

    @property
    def text(self) -> str:
        nouns = {"events": "accepted event", "entities": "entity", "patterns": "pattern"}
        parts = []
        for field, count in self._asdict().items():
            plural, _, fate = field.partition("_")
            if count:
                noun = counted(count, nouns[plural], plural if plural == "entities" else "")
                parts.append(f"{noun} {'flagged as breaking it' if fate == 'flagged' else fate}")
        return f"{'; '.join(parts)}." if parts else "No annotation or pattern is affected."


def renaming(
    schema: Schema,
    event_types: Mapping[str, str] | None = None,
    entity_types: Mapping[str, str] | None = None,
) -> SchemaEdit:
    """An empty new name removes a type, and the name of another type merges it into that one."""
    events, entities = event_types or {}, entity_types or {}

    def names(old: Iterable[str]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(filter(None, (entities.get(name, name) for name in old))))

    def renamed(event_type: EventType) -> EventType:
        roles = (replace(role, entity_types=names(role.entity_types)) for role in event_type.roles)
        polarity = ((word, events.get(name, name)) for word, name in event_type.polarity)
        return replace(
            event_type,
            name=events.get(event_type.name, event_type.name),
            roles=tuple(role for role in roles if role.entity_types or role.takes_events),
            opposite=events.get(event_type.opposite, event_type.opposite),
            polarity=tuple(pair for pair in polarity if pair[1]),
        )

    staying = schema.types.keys() - events.keys()
    kept = (renamed(t) for t in schema.event_types if events.get(t.name) not in ("", *staying))
    edited = replace(
        schema,
        entity_types=names(schema.entity_types),
        found_entity_types=names(schema.found_entity_types),
        event_types=tuple({each.name: each for each in kept}.values()),
    )
    return SchemaEdit(edited, tuple(events.items()), tuple(entities.items()))


class Schemas:
    """An edit is `SchemaEdit(schema)`, which leaves the annotations alone, or from `renaming`."""

    def __init__(self, ledger: Ledger, queue: Queue, background: Background) -> None:
        self._ledger, self._queue, self._background = ledger, queue, background

    def preview_job(self, edit: SchemaEdit) -> Job[Preview]:
        _check(edit.schema)
        snapshot, ids, engine = self._ledger.snapshot(), [*self._queue.ids], self._background.engine
        row = Row(snapshot.log_size + 1, "", "", edit)
        after = snapshot.settings.after(row, self._ledger.versions)

        def work(report: Report, _: Offload) -> Preview:
            counts: Counter[str] = Counter()
            for id in tracked(ids, "Checking annotations", report):
                counts.update(_effects(snapshot.dossier(id).work(), row, snapshot.settings, after))
            for pattern in engine.pattern_set.active if engine else ():
                new = retyped(pattern, edit)
                counts["patterns_changed" if new else "patterns_removed"] += new != pattern
            return Preview(**counts)

        return Job("files", "Checking annotations", work, lambda preview: preview)

    def apply(self, edit: SchemaEdit) -> Outcome:
        _check(edit.schema)
        pairs = (*edit.event_types, *edit.entity_types)
        done = [f"{old} renamed to {new}" if new else f"{old} removed" for old, new in pairs]
        added = _names(edit.schema) - _names(self._ledger.settings.schema)
        done += [f"{name} added" for name in sorted(added - {new for _, new in pairs})]
        line = f"Schema changed: {spoken(', '.join(done))}." if done else "Schema changed."
        return self._ledger.record(line, [edit, *self._carried_marks(dict(edit.event_types))])

    def _carried_marks(self, names: Mapping[str, str]) -> Iterator[Mark]:
        """An event's key holds its type. Judged events take their marks along by themselves."""

        def renamed(event: EventTree) -> EventTree:
            return replace(event, type=names.get(event.type, event.type))

        for document, rows in self._ledger.log.rows.items() if names else ():
            marks = [row.change for row in rows if isinstance(row.change, Mark)]
            opened = self._ledger.opened(document) if marks else None
            for mark in marks:
                if opened and mark.key in opened.offered and mark.key not in opened.work.events:
                    event = renamed(rewritten(opened.offered[mark.key], event=renamed))
                    if event.key != mark.key:
                        yield replace(mark, key=event.key)


def _names(schema: Schema) -> set[str]:
    return {*schema.types, *schema.entity_types, *schema.found_entity_types, *schema.modifications}


def _effects(work: Work, row: Row, before: Settings, after: Settings) -> dict[str, int]:
    def accepted() -> list[EventTree]:
        return [judged.event for judged in work.events.values() if judged.accepted]

    events, entities = accepted(), set(work.mentions.by_id.values())
    broken = sum(bool(before.violations(event)) for event in events)
    work.apply(row)
    now, keys = accepted(), {event.key for event in events}
    return {
        "events_changed": sum(event.key not in keys for event in now),
        "events_removed": len(events) - len(now),
        "events_flagged": max(0, sum(bool(after.violations(event)) for event in now) - broken),
        "entities_changed": len(set(work.mentions.by_id.values()) - entities),
        "entities_removed": len(entities) - len(work.mentions.by_id),
    }


def _check(schema: Schema) -> None:
    entity_types = (*schema.entity_types, *schema.found_entity_types)
    event_types = [each.name for each in schema.event_types]
    for name in (*entity_types, *event_types, *schema.modifications):
        if not _TYPE_NAME.fullmatch(name):
            raise UserError(f"“{name}” can't name a type: write it without blanks or colons.")
    for name, count in (Counter(entity_types) | Counter(event_types)).items():
        if count > 1:
            raise UserError(f"There are two types named {name}.")
    for event_type in schema.event_types:
        if len({role.name for role in event_type.roles}) < len(event_type.roles):
            raise UserError(f"{event_type.name} has two roles of the same name.")
        for role in event_type.roles:
            _check_role(role, event_type.name, entity_types)


def _check_role(role: Role, owner: str, entity_types: Iterable[str]) -> None:
    if not _ROLE_NAME.fullmatch(role.name):
        raise UserError(f"“{role.name}” can't name a role: use no blanks, colons or final digits.")
    if not role.entity_types and not role.takes_events:
        raise UserError(f"The {role.name} of {owner} must take an entity type or events.")
    for name in sorted(set(role.entity_types).difference(entity_types)):
        raise UserError(f"The {role.name} of {owner} takes {name}, which is not an entity type.")
