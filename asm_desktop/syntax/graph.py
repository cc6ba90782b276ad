"""The sentence graph that patterns are induced from and matched against."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import networkx as nx

from asm_desktop.annotations.document import Document, Entity, Span
from asm_desktop.common.right_of_way import give_way
from asm_desktop.syntax.collapsing import Edge
from asm_desktop.syntax.parse import ROOT, Parse, Sentence
from asm_desktop.syntax.propagation import propagated_edges
from asm_desktop.syntax.words import plain_lemma


class Node(NamedTuple):
    word: str
    lemma: str
    tag: str
    span: Span
    depth: int  # in the basic tree; the shallowest word of a phrase is its head
    entities: tuple[Entity, ...] = ()  # the given entities that it heads, innermost first


@dataclass(frozen=True, eq=False)
class SentenceGraph:
    """A node for every token. Punctuation and collapsed prepositions have no edges."""

    nodes: tuple[Node, ...]
    edges: tuple[Edge, ...]

    @property
    def span(self) -> Span:
        return Span(self.nodes[0].span.start, self.nodes[-1].span.end)

    @cached_property
    def linked(self) -> frozenset[int]:
        """The nodes that have an edge."""
        return frozenset(node for edge in self.edges for node in (edge.governor, edge.dependent))

    @cached_property
    def entity_nodes(self) -> dict[str, int]:
        """The node of each given entity, by its id."""
        return {each.id: at for at, node in enumerate(self.nodes) for each in node.entities}

    @property
    def entities(self) -> tuple[Entity, ...]:
        return tuple(entity for node in self.nodes for entity in node.entities)

    def nodes_in(self, span: Span) -> list[int]:
        """The nodes that a span touches, its head first. Empty outside this sentence."""
        return _by_rank(self.nodes, self.linked, span)

    def undirected(self) -> "nx.MultiGraph[int]":
        """The graph in networkx, each edge keyed by its `Edge`."""
        graph: nx.MultiGraph[int] = nx.MultiGraph()
        graph.add_nodes_from(range(len(self.nodes)))
        for edge in self.edges:
            graph.add_edge(edge.governor, edge.dependent, key=edge)
        return graph


def sentence_graph(text: str, sentence: Sentence, entities: Sequence[Entity]) -> SentenceGraph:
    return sentence_graphs(Document("", text, tuple(entities)), Parse("", (sentence,)))[0]


def sentence_graphs(document: Document, parse: Parse) -> list[SentenceGraph]:
    starts = [sentence[0].start for sentence in parse.sentences]
    entities: list[list[Entity]] = [[] for _ in starts]
    if starts:
        for entity in sorted(document.given_entities, key=lambda e: e.span.end - e.span.start):
            entities[max(0, bisect_right(starts, entity.span.end - 1) - 1)].append(entity)
    return [
        _graph(document.text, sentence, own)
        for sentence, own in zip(parse.sentences, entities, strict=True)
    ]


def _graph(text: str, sentence: Sentence, entities: Sequence[Entity]) -> SentenceGraph:
    give_way()
    nodes = []
    for at, token in enumerate(sentence):
        word = text[token.start : token.end]
        lemma = plain_lemma(word, token.lemma, token.tag)
        nodes.append(Node(word, lemma, token.tag, token.span, _depth(sentence, at)))
    ends = {entity.span.end for entity in entities}
    edges = propagated_edges(
        sentence, {at for at, token in enumerate(sentence) if token.end in ends}
    )
    linked = SentenceGraph((), edges).linked
    for entity in entities:
        for head in _by_rank(nodes, linked, (entity.fragments or (entity.span,))[-1])[:1]:
            nodes[head] = nodes[head]._replace(entities=(*nodes[head].entities, entity))
    return SentenceGraph(tuple(nodes), edges)


def _by_rank(nodes: Sequence[Node], linked: frozenset[int], span: Span) -> list[int]:
    touched = [at for at, node in enumerate(nodes) if node.span.overlaps(span)]
    return sorted(touched, key=lambda at: (at not in linked, nodes[at].depth, -at))


def _depth(sentence: Sentence, node: int) -> int:
    depth = 0
    # The bound keeps a cycle in somebody else's parse from hanging us.
    while sentence[node].head != ROOT and depth < len(sentence):
        node = sentence[node].head
        depth += 1
    return depth
