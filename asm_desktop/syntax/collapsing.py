"""Basic dependencies with their prepositions collapsed into edges."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from asm_desktop.syntax.labels import SUBJECTS, common_label
from asm_desktop.syntax.parse import ROOT, Sentence

NO_EDGE = {"punct", "cc", "preconj", "case", "fixed"}
_PREPOSITION_OBJECTS = {"pobj", "pcomp"}


class Edge(NamedTuple):
    governor: int
    label: str
    dependent: int


class Tree:
    """A sentence's basic dependencies under our common labels."""

    def __init__(self, sentence: Sentence) -> None:
        self.words = [token.lemma.lower() for token in sentence]
        self.tags = [token.tag for token in sentence]
        self.labels = [common_label(token.label, token.lemma.lower()) for token in sentence]
        self.heads = [token.head for token in sentence]
        # Some parsers chain each conjunct to the one before; hang them all on the first.
        for node, head in enumerate(self.heads):
            if self.labels[node] == "conj" and 0 <= head < node and self.labels[head] == "conj":
                self.heads[node] = self.heads[head]
        self._children: defaultdict[int, list[int]] = defaultdict(list)
        for node, head in enumerate(self.heads):
            self._children[head].append(node)

    def children(self, node: int, *labels: str) -> list[int]:
        return [child for child in self._children[node] if self.labels[child] in labels]

    def is_verb(self, node: int) -> bool:
        return self.tags[node].startswith("VB")

    def with_prepositions_collapsed(self) -> Iterator[Edge]:
        for node, head in enumerate(self.heads):
            label = self.labels[node]
            if head == ROOT or label in NO_EDGE or self._is_preposition(node):
                continue
            if self._is_preposition(head):
                governor, words = self._attachment(head)
                if label in _PREPOSITION_OBJECTS:
                    label = self._preposition_label(governor, words, clause=label == "pcomp")
                yield Edge(governor, label, node)
            elif label not in ("conj", "poss") and (markers := self._markers(node)):
                words = [self.words[marker] for marker in markers]
                yield Edge(head, self._preposition_label(head, words, self.is_verb(node)), node)
            elif not (label == "mark" and node in self._markers(head)):
                yield Edge(head, label, node)

    def _is_preposition(self, node: int) -> bool:
        """Whether a Stanford-style preposition heads an object, so that it can become an edge."""
        return self.heads[node] != ROOT and bool(self.children(node, *_PREPOSITION_OBJECTS))

    def _attachment(self, preposition: int) -> tuple[int, list[str]]:
        """The word that a preposition modifies, and its own words: "because of" has two."""
        words = [self.words[preposition]]
        node = preposition
        for _ in self.heads:  # bounded, as somebody else's parse may hold a cycle
            if not self._is_preposition(self.heads[node]):
                break
            if self.labels[node] == "pcomp":
                words.insert(0, self.words[self.heads[node]])
            node = self.heads[node]
        return self.heads[node], words

    def _markers(self, node: int) -> list[int]:
        """A preposition in Universal Dependencies, where it hangs on its object."""
        markers = self.children(node, "case")
        if self.tags[node] == "VBG" and not self.children(node, "aux", *SUBJECTS):
            markers += [mark for mark in self.children(node, "mark") if self.tags[mark] == "IN"]
        return [
            word
            for marker in markers
            if marker < node
            for word in (marker, *self.children(marker, "fixed"))
        ]

    def _preposition_label(self, governor: int, words: list[str], clause: bool) -> str:
        if words == ["by"] and not clause and self.tags[governor] == "VBN":
            return "agent"
        return "_".join(["prepc" if clause else "prep", *words])
