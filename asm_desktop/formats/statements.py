"""Events in words, for the table and the network."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict

from asm_desktop.annotations.document import Document, Entity
from asm_desktop.annotations.schema import spoken
from asm_desktop.annotations.trees import EventTree, Filler
from asm_desktop.formats.draft import wording

# Rough, as writing needs no parser: a missed break only quotes a little more.
_SENTENCE_END = re.compile(
    r"(?<!\bal)(?<!\bFig)(?<!\bvs)(?<!\be\.g)(?<!\bi\.e)[.!?][\"')\]]?\s+(?![a-z]+\b(?!-))|\n\s*\n"
)


class Statements:
    def __init__(self, document: Document) -> None:
        self._text = document.text
        starts = {end.end() for end in _SENTENCE_END.finditer(document.text)}
        starts |= {passage.span.start for passage in document.passages}
        # A title often has no full stop.
        starts |= {line.end() for line in re.finditer(r"\n(?=[A-Z])", document.text)}
        self._starts = sorted({0, len(document.text), *starts})
        self._identifiers = defaultdict(list)
        for reference in document.references:
            self._identifiers[reference.target].append(reference.identifier)

    def name(self, entity: Entity) -> str:
        return _one_line(wording(entity, self._text))

    def identifiers(self, entity: Entity) -> str:
        return ",".join(self._identifiers[entity.id])

    def filler(self, filler: Filler) -> str:
        if filler.event is not None:
            return self.event(filler.event)
        assert filler.entity is not None
        return self.name(filler.entity)

    def event(self, event: EventTree) -> str:
        flags = "".join(f"[{spoken(flag)}] " for flag in event.modifications)
        fillers = ", ".join(f"{each.role}: {self.filler(each)}" for each in event.fillers)
        return f"{flags}{spoken(event.type)}({fillers})"

    def trigger(self, event: EventTree) -> str:
        return _one_line(event.trigger.of(self._text))

    def sentence(self, event: EventTree) -> str:
        """The sentence, or sentences, that hold the whole event."""
        spans = [event.trigger, *(each.span for tree in event.walk() for each in tree.fillers)]
        first = bisect_right(self._starts, min(spans).start) - 1
        last = bisect_left(self._starts, min(max(each.end for each in spans), len(self._text)))
        return _one_line(self._text[self._starts[first] : self._starts[last]])


def affected_entities(filler: Filler) -> list[Entity]:
    """The entity itself or, for an event, those that it finally happens to."""
    if filler.event is None:
        return [filler.entity] if filler.entity else []
    themes = [each for each in filler.event.fillers if each.role in ("Theme", "Participant")]
    return [entity for theme in themes for entity in affected_entities(theme)]


def _one_line(text: str) -> str:
    return " ".join(re.sub("[\x00-\x1f\ufffe\uffff]", " ", text).split())
