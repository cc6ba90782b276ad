"""A parsed document, sentence by sentence, as the engine sees it."""

from collections import defaultdict
from functools import cached_property

from msgspec.structs import replace

from asm_desktop.annotations.document import Entity, Span
from asm_desktop.matching.match import Settled
from asm_desktop.review.sheets import sentence_at
from asm_desktop.review.state.judged import Judged
from asm_desktop.review.state.settings import Settings
from asm_desktop.review.state.work import Work
from asm_desktop.syntax.graph import SentenceGraph, sentence_graph
from asm_desktop.syntax.parse import Parse


class Sentences:
    """Graphs are built one at a time, since a decision concerns few of a document's sentences."""

    def __init__(self, work: Work, parse: Parse, settings: Settings) -> None:
        self.work = work
        self.settings = settings
        self.document = work.engine_document(settings)
        self.spans = tuple(Span(each[0].start, each[-1].end) for each in parse.sentences)
        self._parse = parse
        self._starts = [span.start for span in self.spans]
        self._graphs: dict[int, SentenceGraph] = {}

    def at(self, offset: int) -> int:
        return sentence_at(self._starts, offset)

    def graph(self, at: int) -> SentenceGraph:
        if at not in self._graphs:
            tokens = self._parse.sentences[at]
            self._graphs[at] = sentence_graph(self.document.text, tokens, self._entities[at])
        return self._graphs[at]

    @cached_property
    def judged(self) -> dict[int, dict[str, Judged]]:
        """The accepted and rejected events of the sentences that have any, with mapped types."""
        judged: defaultdict[int, dict[str, Judged]] = defaultdict(dict)
        for key, each in self.work.events.items() if self.spans else ():
            if each.accepted or each.rejected:
                event = self.settings.mapped_event(each.event)
                judged[self.at(event.trigger.start)][key] = replace(each, event=event)
        return dict(judged)

    def settled(self, at: int) -> Settled:
        judged = [each for _, each in sorted(self.judged.get(at, {}).items())]
        accepted = tuple(each.event for each in judged if each.accepted)
        rejected = {each.event.key for each in judged if each.rejected}
        return Settled(accepted, frozenset(rejected - {event.key for event in accepted}))

    @cached_property
    def _entities(self) -> defaultdict[int, list[Entity]]:
        entities = defaultdict(list)
        for entity in self.document.entities:
            entities[self.at(entity.span.end - 1)].append(entity)
        return entities
