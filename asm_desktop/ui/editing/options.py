"""The choices at each step of editing an event, the likeliest first."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from asm_desktop.annotations.document import Span
from asm_desktop.annotations.schema import spoken
from asm_desktop.annotations.trees import EventTree, Filler, arranged, found_entity
from asm_desktop.review.items import item_of
from asm_desktop.review.session import Session

_WORD = re.compile(r"[^\W\d_]{2,}")
_HYPHENATED = re.compile(r"(?<![\w-])[^\W\d_]{2,}(-[^\W\d_]{2,})+")
_SITE, _THEME = "Site", "Theme"


class Offer(NamedTuple):
    text: str
    detail: str
    event: EventTree  # the draft as it would be
    span: Span  # the words that it concerns


def with_filler(event: EventTree, filler: Filler) -> EventTree:
    """A site names its theme only while there are several, so a second theme names the first."""
    fillers, themes = event.fillers, _themes(event)
    if filler.role == _THEME and len(themes) == 1:
        host = themes[0].target_key
        fillers = tuple(replace(f, part_of=host) if f.role == _SITE else f for f in fillers)
    return replace(event, fillers=arranged((*fillers, filler)))


def without_filler(event: EventTree, filler: Filler) -> EventTree:
    """The sites that lie on it go too."""
    host = filler.target_key if filler.role == _THEME else None
    event = replace(
        event, fillers=tuple(f for f in event.fillers if f != filler and f.part_of != host)
    )
    if len(_themes(event)) < 2:
        event = replace(event, fillers=tuple(replace(f, part_of="") for f in event.fillers))
    return event


def _themes(event: EventTree) -> list[Filler]:
    return [each for each in event.fillers if each.role == _THEME]


def sentence_number(sentences: Sequence[Span], span: Span) -> int:
    """As the text view numbers them; 0 until the document is parsed."""
    return bisect_right(sentences, span.start, key=lambda each: each.start)


class Options:
    def __init__(self, session: Session, document: str) -> None:
        self._session, self._document = session, document
        self._view = session.views.document(document)
        self.text = self._view.document.text

    def types(self, event: EventTree) -> list[Offer]:
        known = self._session.setup.schema.types
        return [
            Offer(
                spoken(name),
                ", ".join(role.name for role in known[name].roles),
                replace(event, type=name),
                event.trigger,
            )
            for name in self._session.choices.event_types(self._document, event.trigger)
        ]

    def triggers(self, event: EventTree) -> list[Offer]:
        """The words of the event's sentence, then those that follow."""
        words = sorted(Span(*m.span()) for w in (_WORD, _HYPHENATED) for m in w.finditer(self.text))
        start = next((s.start for s in self._view.sentences if s.end > event.trigger.start), 0)
        words.sort(key=lambda word: word.start < start)
        return [
            self._offer(span.of(self.text), replace(event, trigger=span), span) for span in words
        ]

    def arguments(self, event: EventTree, selection: Span | None = None) -> list[Offer]:
        """Every free role with all that can fill it. Selected words can be a site."""
        choices, schema = self._session.choices, self._session.setup.schema
        home = sentence_number(self._view.sentences, event.trigger)
        ranked: list[tuple[tuple[bool, bool, int], Offer]] = []
        for at, role in enumerate(choices.roles(event)):
            fillers = [each.filler for each in choices.arguments(self._document, event, role)]
            if selection and all(each.span != selection for each in fillers):
                sites = (
                    Filler(role, found_entity(name, selection))
                    for name in schema.found_entity_types
                )
                fillers += [each for each in sites if role in choices.roles(event, each)]
            hosts = {each.target_key: each for each in _themes(event)}
            if role == _SITE and len(hosts) > 1:
                fillers = [replace(each, part_of=host) for each in fillers for host in hosts]
            for filler in fillers:
                far = sentence_number(self._view.sentences, filler.span) != home
                words = item_of("", self.text, "", replace(event, fillers=(filler,))).arguments
                if filler.part_of:
                    words += f" on {hosts[filler.part_of].span.of(self.text)}"
                offer = self._offer(words, with_filler(event, filler), filler.span)
                if not far:
                    offer = offer._replace(detail=spoken(filler.event.type) if filler.event else "")
                ranked.append(((filler.span != selection, far, at), offer))
        return [offer for _, offer in sorted(ranked, key=lambda pair: pair[0])]

    def nesting_roles(self, event: EventTree) -> list[str]:
        return self._session.choices.roles(event, Filler("", event=event))

    def lacks_a_role(self, event: EventTree) -> bool:
        known = self._session.setup.schema.types.get(event.type)
        return known is not None and not known.is_filled_by(each.role for each in event.fillers)

    def _offer(self, text: str, event: EventTree, span: Span) -> Offer:
        number = sentence_number(self._view.sentences, span)
        return Offer(" ".join(text.split()), f"sentence {number}" if number else "", event, span)
