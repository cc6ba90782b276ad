"""What the schema allows at each step of an edit, the likeliest first."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from asm_desktop.annotations.document import Span
from asm_desktop.annotations.schema import Role
from asm_desktop.annotations.trees import EventTree, Filler
from asm_desktop.review.background import Background
from asm_desktop.review.items import SUGGESTED, Item, Status, wording
from asm_desktop.review.ledger import Ledger
from asm_desktop.review.queue import Query, Queue
from asm_desktop.syntax.words import stem

_SUGGESTED = frozenset(SUGGESTED)


class Argument(NamedTuple):
    filler: Filler
    label: str
    in_sentence: bool  # the trigger's own


class Choices:
    def __init__(self, ledger: Ledger, queue: Queue, background: Background) -> None:
        self._ledger, self._queue, self._background = ledger, queue, background

    def event_types(self, document: str, trigger: Span) -> list[str]:
        """By what is suggested on these words, then by what they have triggered before."""
        opened, engine = self._ledger.opened(document), self._background.engine
        suggested: Counter[str] = Counter()
        for item in self._queue.items(Query(document, _SUGGESTED, below_cut=True)):
            if trigger.overlaps(Span(item.offset, item.offset + len(item.trigger))):
                suggested[item.type] = max(suggested[item.type], round(100 * item.confidence))
        words = {stem(word) for word in trigger.of(opened.work.text).lower().split()}
        if sentences := opened.sentences:
            graph = sentences.graph(sentences.at(trigger.start))
            words |= {stem(graph.nodes[at].lemma) for at in graph.nodes_in(trigger)[:1]}
        counts = engine.trigger_counts if engine else {}
        with_word = sum((counts.get(word, Counter()) for word in words), Counter[str]())
        overall = counts.get("", Counter())
        types = self._ledger.settings.schema.types
        return sorted(types, key=lambda t: (-suggested[t], -with_word[t], -overall[t]))

    def roles(self, event: EventTree, filler: Filler | None = None) -> list[str]:
        """The roles that the event still has room for, and that can take this argument."""
        event_type = self._ledger.settings.schema.types.get(event.type)
        filled = Counter(each.role for each in event.fillers)
        free = (
            r for r in (event_type.roles if event_type else ()) if r.repeats or not filled[r.name]
        )
        fitting = (role for role in free if filler is None or self._fits(role, filler))
        ranked = sorted(fitting, key=lambda role: not (role.required and not filled[role.name]))
        return [role.name for role in ranked]

    def arguments(self, document: str, event: EventTree, role: str) -> list[Argument]:
        """All that can take the role: what is suggested for it first, then the nearest."""
        opened = self._ledger.opened(document)
        event_type = self._ledger.settings.schema.types.get(event.type)
        allowed = event_type and event_type.role(role)
        if not allowed:
            return []
        items = self._queue.items(Query(document, frozenset(Status), below_cut=True))
        chances: dict[str, float] = {}
        for item in (each for each in items if each.offset == event.trigger.start):
            for filler in self._ledger.event(item).fillers if item.status in _SUGGESTED else ():
                if filler.role == role:
                    key = filler.target_key
                    chances[key] = max(chances.get(key, 0.0), item.confidence)
        taken = {each.target_key for each in event.fillers if each.role == role}
        sentences, text = opened.sentences, opened.work.text

        def is_near(filler: Filler) -> bool:
            starts = filler.span.start, event.trigger.start
            return not sentences or len({sentences.at(start) for start in starts}) == 1

        def rank(each: Argument) -> tuple[bool, float, int]:
            gap = abs(each.filler.span.start - event.trigger.start)
            return not each.in_sentence, -chances.get(each.filler.target_key, 0.0), gap

        found = (
            Argument(f, wording(f.event, text) if f.event else f.span.of(text), is_near(f))
            for f in self._fillers(document, event, role)
            if f.target_key not in taken and self._fits(allowed, f)
        )
        return sorted(found, key=rank)

    def entity_types(self, document: str, span: Span) -> list[str]:
        """By what the same words are elsewhere in the document, then by what is common there."""
        work, schema = self._ledger.opened(document).work, self._ledger.settings.schema
        words, entities = span.of(work.text).casefold(), work.mentions.by_id.values()
        same = Counter(e.type for e in entities if e.span.of(work.text).casefold() == words)
        common = Counter(entity.type for entity in entities)
        types = dict.fromkeys((*schema.entity_types, *schema.found_entity_types, *common))
        return sorted(types, key=lambda name: (-same[name], -common[name]))

    def runners_up(self, item: Item) -> list[Item]:
        """The engine's other readings of the same trigger, whatever the cut."""
        others = self._queue.items(
            Query(item.document, _SUGGESTED, order="confident", below_cut=True)
        )
        own = self._ledger.event(item).key
        return [
            each
            for each in others
            if each.offset == item.offset
            and all(inner.key != own for inner in self._ledger.event(each).walk())
        ]

    def doubtful(self, document: str) -> list[Item]:
        """What the queue leaves out, sentence by sentence and the likeliest first."""
        listed = {each.key for each in self._queue.items(Query(document))}
        others = self._queue.items(Query(document, _SUGGESTED, order="confident", below_cut=True))
        return sorted((e for e in others if e.key not in listed), key=lambda each: each.sentence)

    def _fillers(self, document: str, event: EventTree, role: str) -> Iterator[Filler]:
        for entity in self._ledger.opened(document).work.mentions.by_id.values():
            yield Filler(role, entity)
        usable = frozenset({Status.ACCEPTED, Status.UNDECIDED})
        for item in self._queue.items(Query(document, usable)):
            inner = self._ledger.event(item)
            if all(
                (each.type, each.trigger) != (event.type, event.trigger) for each in inner.walk()
            ):
                yield Filler(role, event=inner)

    def _fits(self, role: Role, filler: Filler) -> bool:
        if filler.entity is None:
            return role.takes_events
        return self._ledger.settings.mapped(filler.entity).type in role.entity_types
