"""Add, confirm, move, retype and delete entities. Verdicts on their events go along with them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from asm_desktop.annotations.document import Entity, Span
from asm_desktop.annotations.schema import spoken
from asm_desktop.common.counting import counted
from asm_desktop.common.errors import UserError
from asm_desktop.common.progress import Report, tracked
from asm_desktop.project.changes import Change, EntityEdit, Equivalence, Mark
from asm_desktop.review.editing import checked_span
from asm_desktop.review.items import Item
from asm_desktop.review.jobs import Job, Offload
from asm_desktop.review.ledger import Ledger
from asm_desktop.review.notices import Outcome, StandingOn
from asm_desktop.review.queue import Queue
from asm_desktop.review.state.rewriting import entities_in
from asm_desktop.review.state.work import Work

_CONTEXT = 40  # characters on each side


class Mention(NamedTuple):
    """A place where the same words stand."""

    document: str
    span: Span
    entity: Entity | None  # the one that is there now, or that overlaps it
    before: str
    after: str


class Entities:
    """`also` takes mentions from `identical_mentions`, and does the same there in the same row."""

    def __init__(self, ledger: Ledger, queue: Queue) -> None:
        self._ledger, self._queue = ledger, queue

    def add(
        self,
        document: str,
        span: Span,
        entity_type: str,
        identifier: str | None = None,
        also: Iterable[Mention] = (),
        note: str | None = None,
        same_as: str | None = None,
    ) -> Outcome:
        work = self._work(document)
        span = checked_span(span, work.text)
        there = work.mentions.at(entity_type, span)
        if there and there.id not in work.mentions.unconfirmed:
            raise UserError("That entity is already there.")
        edits = [self._edit(document, there, span, entity_type, identifier)]
        edits += [self._edit(m.document, m.entity, m.span, entity_type, identifier) for m in also]
        remarks = self._remarks(edits[0], note, same_as)
        return self._record(f"Added {spoken(entity_type)}", work, span, edits, remarks)

    def change(
        self,
        document: str,
        id: str,
        span: Span | None = None,
        entity_type: str | None = None,
        identifier: str | None = None,
        also: Iterable[Mention] = (),
        note: str | None = None,
        same_as: str | None = None,
    ) -> Outcome:
        """What is left as None stays as it is. An empty id, note or `same_as` removes it."""
        work, entity = self._work(document), self._entity(document, id)
        span, entity_type = checked_span(span or entity.span, work.text), entity_type or entity.type
        if (work.mentions.at(entity_type, span) or entity).id not in {
            id,
            *work.mentions.unconfirmed,
        }:
            raise UserError("Another entity of that type is already there.")
        edits = [self._edit(document, entity, span, entity_type, identifier)]
        edits += [self._edit(m.document, m.entity, m.span, entity_type, identifier) for m in also]
        return self._record("Corrected", work, span, edits, self._remarks(edits[0], note, same_as))

    def confirm(self, document: str, ids: Iterable[str]) -> Outcome:
        """Found entities go into an export once confirmed, as accepting an event on them does."""
        edits = [EntityEdit(document, id, self._entity(document, id)) for id in ids]
        if not edits:
            raise UserError("No entity is selected.")
        return self._ledger.record(f"Confirmed {counted(len(edits), 'entity', 'entities')}.", edits)

    def delete(
        self, document: str, id: str, also: Iterable[Mention] = (), cascade: bool = False
    ) -> Outcome:
        """Raises `StandingOn` if accepted events or relations would fall too, unless `cascade`."""
        work, entity = self._work(document), self._entity(document, id)
        edits = [EntityEdit(document, id)]
        edits += [EntityEdit(m.document, m.entity.id) for m in also if m.entity]
        falling = {item.id: item for edit in edits for item in self._standing_on(edit)}
        links = {(edit.document, id) for edit in edits for id in self._relations_on(edit)}
        if (falling or links) and not cascade:
            counts = (len(falling), "accepted event"), (len(links), "imported relation")
            lost = " and ".join(counted(*each) for each in counts if each[0])
            raise StandingOn(f"{lost} would go with it.", tuple(falling.values()))
        return self._record("Deleted", work, entity.span, edits)

    def identifier(self, document: str, id: str) -> str:
        work = self._work(document)
        imported = (each.identifier for each in work.imported.references if each.target == id)
        return work.mentions.identifiers.get(id, next(imported, ""))

    def identical_mentions(self, document: str, span: Span) -> list[Mention]:
        """The other places in the document where these words stand."""
        work = self._work(document)
        span = checked_span(span, work.text)
        return [each for each in _mentions(work, span.of(work.text)) if each.span != span]

    def identical_mentions_job(self, document: str, span: Span) -> Job[list[Mention]]:
        """The same throughout the project."""
        text = self._work(document).text
        span, snapshot, ids = checked_span(span, text), self._ledger.snapshot(), [*self._queue.ids]
        words = span.of(text)

        def work(report: Report, _: Offload) -> list[Mention]:
            searched = tracked(ids, "Looking for the same words", report)
            having = (id for id in searched if words in snapshot.project.source(id).document.text)
            found = (m for id in having for m in _mentions(snapshot.dossier(id).work(), words))
            return [each for each in found if (each.document, each.span) != (document, span)]

        return Job("files", "Looking for the same words", work, lambda mentions: mentions)

    def _work(self, document: str) -> Work:
        return self._ledger.opened(document).work

    def _entity(self, document: str, id: str) -> Entity:
        entity = self._work(document).mentions.by_id.get(id)
        if entity is None:
            raise UserError(f"{document}: that entity is no longer there")
        return entity

    def _edit(
        self, document: str, old: Entity | None, span: Span, name: str, identifier: str | None
    ) -> EntityEdit:
        schema = self._ledger.settings.schema
        if not name.strip():
            raise UserError("Choose a type for the entity.")
        id = old.id if old else self._work(document).mentions.free_id(name, span)
        fragments = old.fragments if old and old.span == span else ()
        given = old.given if old and old.type == name else name not in schema.found_entity_types
        entity = Entity(id, name, span, fragments, given)
        return EntityEdit(document, id, entity, identifier and identifier.strip())

    def _remarks(self, edit: EntityEdit, note: str | None, same_as: str | None) -> Iterator[Change]:
        document, id = edit.document, edit.id
        if note is not None:
            yield Mark(document, id, "note", note.strip())
        if same_as is not None:
            yield Equivalence(document, (id,), False)
        if same_as:
            other = self._entity(document, same_as)
            if same_as in self._work(document).mentions.unconfirmed:
                yield EntityEdit(document, same_as, other)
            yield Equivalence(document, (id, same_as), True)

    def _record(
        self,
        verb: str,
        work: Work,
        span: Span,
        edits: Sequence[EntityEdit],
        remarks: Iterable[Change] = (),
    ) -> Outcome:
        distinct = list({(each.document, each.id): each for each in reversed(edits)}.values())[::-1]
        rest = f" and {counted(len(distinct) - 1, 'identical mention')}" * (len(distinct) > 1)
        outcome = self._ledger.record(
            f"{verb} “{' '.join(span.of(work.text).split())}”{rest}.", [*distinct, *remarks]
        )
        return replace(outcome, entity=edits[0].entity)

    def _relations_on(self, edit: EntityEdit) -> Iterator[str]:
        work = self._work(edit.document)
        for relation in work.imported.relations:
            ends = {each.target for each in relation.arguments}
            if edit.id in ends and ends.isdisjoint(work.mentions.deleted):
                yield relation.id

    def _standing_on(self, edit: EntityEdit) -> Iterator[Item]:
        for key, judged in self._work(edit.document).events.items():
            on_it = judged.accepted and any(e.id == edit.id for e in entities_in(judged.event))
            if on_it and (item := self._queue.find(edit.document, key)):
                yield item


def _mentions(work: Work, words: str) -> Iterator[Mention]:
    """Whole words only, and not where they are part of a longer entity's name."""
    text, mentions = work.text, work.mentions
    for found in re.finditer(rf"(?<!\w){re.escape(words)}(?!\w)", text):
        span = Span(*found.span())
        near = [each for each in mentions.by_id.values() if each.span.overlaps(span)]
        firm = (each for each in near if each.id not in mentions.unconfirmed)
        there = max(near, key=lambda each: (each.span == span, each.given), default=None)
        if (there and there.span == span) or all(span.contains(each.span) for each in firm):
            before, after = text[max(0, span.start - _CONTEXT) : span.start], text[span.end :]
            yield Mention(work.imported.id, span, there, before, after[:_CONTEXT])
