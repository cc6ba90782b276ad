"""Many parsed sentences, indexed so that a change of patterns revisits only those it can affect."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from msgspec.structs import replace

from asm_desktop.annotations.document import Document, Entity, Span
from asm_desktop.annotations.linking import event_trees
from asm_desktop.annotations.trees import EventTree
from asm_desktop.extraction.diagnosis.bars import Bars, bars_of
from asm_desktop.extraction.diagnosis.likeness import Likeness
from asm_desktop.extraction.extractor import Extractor
from asm_desktop.matching.matcher import Encoded
from asm_desktop.matching.trace import Trace
from asm_desktop.patterns.criteria import Key
from asm_desktop.patterns.pattern import Pattern
from asm_desktop.patterns.pattern_set import PatternSet
from asm_desktop.syntax.graph import SentenceGraph, sentence_graph, sentence_graphs
from asm_desktop.syntax.parse import Parse, Sentence

Events = Sequence[tuple[EventTree, float]]  # each with its confidence


@dataclass(eq=False)
class Paper:
    document: Document  # as patterns see it
    parse: Parse
    gold: Document  # with the events known to be right; `complete_types` says if they are all
    rejected: tuple[EventTree, ...] = ()

    @cached_property
    def events(self) -> dict[str, EventTree]:
        return event_trees(self.gold)

    @cached_property
    def likeness(self) -> Likeness:
        return Likeness(self.gold)

    def verdict(self, event: EventTree) -> bool | None:
        """Right, wrong or not known."""
        if any(self.likeness.fits(event, each) for each in self.events.values()):
            return True
        rejected = any(self.likeness.fits(event, each) for each in self.rejected)
        return False if rejected or event.type in (self.gold.complete_types or ()) else None


class Outcome(NamedTuple):
    events: Events
    bars: Bars
    cut_short: bool


@dataclass(eq=False, slots=True)
class Surveyed:
    """A sentence. Graphs are large, so it keeps only what they are built from."""

    paper: Paper
    number: int
    entities: tuple[Entity, ...]
    encoded: Encoded | None = None
    outcome: Outcome | None = None

    @property
    def tokens(self) -> Sentence:
        return self.paper.parse.sentences[self.number]

    @property
    def span(self) -> Span:
        return Span(self.tokens[0].start, self.tokens[-1].end)

    def graph(self, repaired: Sentence | None = None) -> SentenceGraph:
        return sentence_graph(self.paper.document.text, repaired or self.tokens, self.entities)


class Survey:
    """It works each sentence out when first asked, and belongs to one thread at a time."""

    def __init__(self, pattern_set: PatternSet) -> None:
        self.extractor = Extractor(pattern_set)
        self.papers: dict[str, list[Surveyed]] = {}
        self.revision = 0  # it moves on with every change of patterns or papers
        self._by_trigger: defaultdict[Key, dict[str, list[int]]] = defaultdict(dict)

    def use(self, pattern_set: PatternSet) -> None:
        old, self.extractor = self.extractor.pattern_set, Extractor(pattern_set)
        self.revision += 1
        if replace(old, patterns=()) != replace(pattern_set, patterns=()):
            self._by_trigger.clear()
            for sentences in [own for own in self.papers.values() if own]:
                self.put(sentences[0].paper)
            return
        ids = old.by_id.keys() | pattern_set.by_id.keys()
        pairs = ((old.by_id.get(id), pattern_set.by_id.get(id)) for id in ids)
        changed = [each for pair in pairs if pair[0] != pair[1] for each in pair if each]
        for sentence in self.with_triggers(changed):
            sentence.encoded = sentence.outcome = None

    def put(self, paper: Paper) -> None:
        """Add a document, or put it in place of the one with its id."""
        id, matcher = paper.document.id, self.extractor.matcher
        self.revision += 1
        if id in self.papers:
            for places in self._by_trigger.values():
                places.pop(id, None)
        self.papers[id] = []
        for number, graph in enumerate(sentence_graphs(paper.document, paper.parse)):
            self.papers[id].append(Surveyed(paper, number, graph.entities, matcher.encode(graph)))
            for key in matcher.trigger_keys(graph):
                self._by_trigger[key].setdefault(id, []).append(number)

    def sentences(self) -> Iterator[Surveyed]:
        return (sentence for own in self.papers.values() for sentence in own)

    def with_triggers(self, patterns: Iterable[Pattern]) -> list[Surveyed]:
        """The sentences that hold a trigger of these patterns."""
        return self.with_keys(self.keys(patterns))

    def encoded(self, sentence: Surveyed) -> Encoded:
        sentence.encoded = sentence.encoded or self.extractor.matcher.encode(sentence.graph())
        return sentence.encoded

    def outcome(self, sentence: Surveyed) -> Outcome:
        if sentence.outcome is None:
            trace = Trace()
            findings = self.extractor.find(sentence.graph(), trace=trace)
            events = [(each.event, each.confidence) for each in findings.suggestions]
            sentence.outcome = Outcome(events, bars_of(trace), findings.cut_short)
        return sentence.outcome

    def keys(self, patterns: Iterable[Pattern]) -> set[Key]:
        key_of = self.extractor.matcher.rules.trigger_key
        return {key_of(variant) for pattern in patterns for variant in pattern.variants}

    def with_keys(self, keys: Iterable[Key]) -> list[Surveyed]:
        places = (each for key in sorted(keys) for each in self._by_trigger.get(key, {}).items())
        return list(dict.fromkeys(self.papers[id][at] for id, numbers in places for at in numbers))
