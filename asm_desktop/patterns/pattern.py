"""A small dependency graph that stands for one way of saying an event."""

from itertools import product
from math import prod

from msgspec import Struct
from msgspec.structs import replace

from asm_desktop.syntax.collapsing import Edge

MAX_NODES = 24
MAX_LINKS = 1_000
TRIGGER = 0  # the trigger's head word is always a pattern's first node
MAX_VARIANTS = 200
RULE = "rule"  # the origin of a pattern whose matches stand, whatever a model or the clean-up says
EDITED = "edited"  # the origin of one whose graph a person has changed
TAUGHT = "decision"  # the origin of one that a curator's decision gave
SWITCHED_OFF = "It was switched off by hand"


class PatternNode(Struct, frozen=True, omit_defaults=True):
    word: str = ""
    lemma: str = ""
    tag: str = ""
    entity: str = ""  # an entity type, which stands in place of the word
    in_trigger: bool = False
    optional: bool = False  # a match may skip it, at a price
    alternatives: tuple[str, ...] = ()  # other words that will do


class Slot(Struct, frozen=True, omit_defaults=True):
    """Where an argument sits. It is on the trigger itself in a word such as "overexpression"."""

    role: str
    node: int
    entity: str = ""  # the type of entity that it takes; empty when it takes a sub-event
    event: str = ""  # the type of sub-event that it was learned with


class Source(Struct, frozen=True, array_like=True):
    """An annotated event that a pattern was induced from."""

    document: str
    event: str
    offset: int  # where its trigger starts


class Pattern(Struct, frozen=True, omit_defaults=True):
    id: int
    type: str
    nodes: tuple[PatternNode, ...]
    edges: tuple[Edge, ...]  # a label such as "prep_of|prep_in" allows either
    slots: tuple[Slot, ...]
    threshold: float
    origin: str = "corpus"  # or "similar", TAUGHT, EDITED, RULE
    sources: tuple[Source, ...] = ()
    right: int = 0  # how its matches fared on annotated text, its own sources included
    wrong: int = 0
    retired: str = ""  # why it is switched off; empty while it is in use
    pinned: bool = False
    note: str = ""

    def __post_init__(self) -> None:
        count = len(self.nodes)
        ends = [node for edge in self.edges for node in (edge.governor, edge.dependent)]
        if not 0 < count <= MAX_NODES:
            raise ValueError(f"a pattern needs from 1 to {MAX_NODES} nodes")
        if max(len(self.edges), len(self.slots)) > MAX_LINKS:
            raise ValueError(f"a pattern may have at most {MAX_LINKS} edges, and as many slots")
        if min(self.right, self.wrong) < 0:
            raise ValueError("a pattern's record can't be negative")
        if not all(0 <= node < count for node in (*ends, *(slot.node for slot in self.slots))):
            raise ValueError("an edge or a slot names a node that the pattern lacks")
        if not self.nodes[TRIGGER].in_trigger:
            raise ValueError("a pattern's first node must be its trigger")
        if self._variant_count > MAX_VARIANTS:
            raise ValueError(f"a pattern's alternatives may combine in at most {MAX_VARIANTS} ways")

    @property
    def is_fixed(self) -> bool:
        """A person has settled it, so no optimiser, learning run or verdict changes it."""
        return self.pinned or self.retired == SWITCHED_OFF

    @property
    def is_untried(self) -> bool:
        """A person wrote it. Like any new pattern, it starts as if it had been right once."""
        return self.origin in (RULE, EDITED) and (self.right, self.wrong) == (1, 0)

    @property
    def variants(self) -> "list[Pattern]":
        """The pattern under its own id, once for each choice among its alternatives."""
        if self._variant_count == 1:
            return [self]
        nodes = (
            [replace(node, alternatives=())]
            + [replace(node, word=word, lemma=word, alternatives=()) for word in node.alternatives]
            for node in self.nodes
        )
        edges = ([e._replace(label=label) for label in labels_of(e)] for e in self.edges)
        choices = product(product(*nodes), product(*edges))
        return [replace(self, nodes=words, edges=links) for words, links in choices]

    @property
    def _variant_count(self) -> int:
        words = [len(node.alternatives) + 1 for node in self.nodes if node.alternatives]
        return prod(words + [len(labels_of(edge)) for edge in self.edges if "|" in edge.label])

    @property
    def essential(self) -> list[int]:
        """The trigger's head and the arguments: the nodes that say which event is meant."""
        return list(dict.fromkeys([TRIGGER, *(slot.node for slot in self.slots)]))

    @property
    def context(self) -> list[int]:
        """The nodes that are neither trigger nor argument."""
        taken = {slot.node for slot in self.slots}
        return [at for at, node in enumerate(self.nodes) if not (node.in_trigger or at in taken)]

    @property
    def is_nested(self) -> bool:
        return any(not slot.entity for slot in self.slots)

    @property
    def precision(self) -> float:
        """Smoothed, so that a pattern with little evidence is neither trusted nor damned."""
        return (self.right + 1) / (self.right + self.wrong + 2)


def labels_of(edge: Edge) -> list[str]:
    labels = edge.label.split("|")
    return labels if all(labels) else [edge.label]  # a bar in the text can become a preposition
