"""Annotated, parsed text as learners see it."""

import random
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from asm_desktop.annotations.document import Document, first_equivalents
from asm_desktop.annotations.linking import event_trees
from asm_desktop.annotations.schema import Schema
from asm_desktop.annotations.trees import EventTree
from asm_desktop.patterns.pattern import Source
from asm_desktop.syntax.graph import SentenceGraph, sentence_graphs
from asm_desktop.syntax.parse import Parse

_ARTICLE = re.compile(r"(PMC|PMID)-?\d+")


@dataclass(frozen=True, eq=False)
class Example:
    """A sentence with the true events whose triggers lie in it."""

    document: str
    article: str  # the sections of one article share this, and so stay in one fold
    graph: SentenceGraph
    events: Mapping[str, EventTree]  # by id; sub-events are listed too
    complete_types: frozenset[str]  # an absent event of these types is wrong; of others, unknown
    rejected: tuple[EventTree, ...] = ()  # known to be wrong, whatever their types
    # For an entity with equivalents, the first id of its group.
    equivalents: Mapping[str, str] = field(default_factory=dict)
    other_graphs: tuple[SentenceGraph, ...] = ()  # the same text from other parsers

    def source(self, event_id: str) -> Source:
        return Source(self.document, event_id, self.events[event_id].trigger.start)


def article_of(document: Document) -> str:
    article = _ARTICLE.match(document.id)
    return article.group().replace("-", "") if article else document.id


def examples_of(
    document: Document,
    parse: Parse,
    other_parses: Sequence[Parse] = (),
    rejected: Sequence[EventTree] = (),
) -> list[Example]:
    trees = event_trees(document)
    equivalents = first_equivalents(document.equivalences)
    others = [graph for other in other_parses for graph in sentence_graphs(document, other)]
    examples = []
    for graph in sentence_graphs(document, parse):
        span = graph.span
        examples.append(
            Example(
                document.id,
                article_of(document),
                graph,
                {id: event for id, event in trees.items() if event.trigger.overlaps(span)},
                frozenset(document.complete_types or ()),
                tuple(event for event in rejected if event.trigger.overlaps(span)),
                equivalents,
                tuple(other for other in others if other.span.overlaps(span)),
            )
        )
    return examples


def distinct(examples: Iterable[Example], schema: Schema) -> list[Example]:
    """Each sentence once, whitespace aside: the copy that says most about the schema's types."""
    copies: defaultdict[str, list[Example]] = defaultdict(list)
    for example in examples:
        letters = "".join(node.word for node in example.graph.nodes)
        copies["".join(letters.split())].append(example)

    def knowledge(example: Example) -> tuple[int, int]:
        events = sum(event.type in schema.types for event in example.events.values())
        return len(example.complete_types & schema.types.keys()), events + len(example.rejected)

    return [max(own, key=knowledge) for own in copies.values()]


def fold_numbers(examples: Sequence[Example], folds: int, seed: int) -> list[int]:
    """Each example's fold. Articles stay whole, and folds come out about the same size."""
    sizes: defaultdict[str, int] = defaultdict(int)
    for example in examples:
        sizes[example.article] += 1
    articles = sorted(sizes)
    random.Random(seed).shuffle(articles)
    loads = [0] * folds
    fold_of = {}
    for article in sorted(articles, key=lambda each: -(sizes[each] // 25)):
        fold = fold_of[article] = loads.index(min(loads))
        loads[fold] += sizes[article]
    return [fold_of[example.article] for example in examples]


def held_out_quarter(examples: Sequence[Example], seed: int) -> list[bool]:
    """Whether each example is in it."""
    return [fold == 0 for fold in fold_numbers(examples, 4, seed)]
