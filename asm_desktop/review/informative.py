"""Which documents would teach most for the least work.

They are ranked whole, because only a complete document tells the model what is not an event.
"""

from collections import Counter
from collections.abc import Collection, Mapping
from itertools import chain

from asm_desktop.matching.match import Findings
from asm_desktop.review.sheets import Listing
from asm_desktop.syntax.graph import SentenceGraph
from asm_desktop.syntax.words import coarse_tag, stem

_SURE = 0.5
_OVERHEAD = 5  # what turning to a document costs, counted in entities


def open_words(graph: SentenceGraph, findings: Findings) -> str:
    """The stems of the words that govern an entity, yet trigger no confident suggestion."""
    nodes = graph.nodes
    known = [each.event.trigger for each in findings.suggestions if each.confidence >= _SURE]
    known += [entity.span for node in nodes for entity in node.entities]
    governors = (nodes[edge.governor] for edge in graph.edges if nodes[edge.dependent].entities)
    stems = {
        stem(node.lemma)
        for node in governors
        if coarse_tag(node.tag) in ("NN", "VB", "JJ") and not any(map(node.span.overlaps, known))
    }
    return " ".join(sorted(stems))


def by_informativeness(listings: Mapping[str, Listing], worked_on: Collection[str]) -> list[str]:
    """A word is worth the other documents that it is open in, halved for each one worked on."""
    words = {id: each.open_words.split() for id, each in listings.items() if not each.complete}
    spread = Counter(chain.from_iterable(words.values()))
    seen = Counter(word for id in worked_on for word in listings[id].open_words.split())
    worth = {word: (count - 1) * 0.5 ** seen[word] for word, count in spread.items()}

    def score(id: str) -> float:
        if id not in words:
            return -1.0
        # Its own decisions don't count against a document, which so stays on top until finished.
        gain = sum(map(worth.__getitem__, words[id])) * (2 if id in worked_on else 1)
        return gain / (sum(listings[id].entity_types.values()) + _OVERHEAD)

    return sorted(listings, key=score, reverse=True)
