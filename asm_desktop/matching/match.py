"""What matching finds."""

from typing import NamedTuple

from msgspec import Struct

from asm_desktop.annotations.trees import EventTree
from asm_desktop.patterns.pattern import Pattern


class Distance(Struct, frozen=True, array_like=True):
    """The weighted parts of a subgraph distance."""

    structure: float = 0.0
    label: float = 0.0
    direction: float = 0.0
    skipping: float = 0.0

    @property
    def total(self) -> float:
        return round(self.structure + self.label + self.direction + self.skipping, 6)


class Match(Struct, frozen=True):
    pattern: Pattern
    mapping: tuple[int | None, ...]  # the sentence node of each pattern node; None if skipped
    distance: Distance


class Place(NamedTuple):
    """A slot, put on a sentence's node."""

    role: str
    node: int
    takes_event: bool
    type: str  # the entity or event type that it insists on, if any


class Reading(NamedTuple):
    """What matches claim: a type on a trigger node, with arguments on other nodes."""

    type: str
    trigger: int
    places: tuple[Place, ...]


class Reason(Struct, frozen=True, array_like=True):
    """Something that moved a score, in plain words; a positive weight raised it."""

    text: str
    weight: float

    @property
    def line(self) -> str:
        return f"{'↑' if self.weight > 0 else '↓'}  {self.text}"


class Suggestion(Struct, frozen=True):
    event: EventTree
    confidence: float
    matches: tuple[Match, ...]  # the nearest patterns, which between them cover its arguments
    reasons: tuple[Reason, ...] = ()


class Settled(NamedTuple):
    """What a person has decided about a sentence."""

    accepted: tuple[EventTree, ...] = ()  # these can be sub-events of new suggestions
    rejected: frozenset[str] = frozenset()  # keys; nothing is built on these or hidden by them


UNSETTLED = Settled()


class Findings(NamedTuple):
    """One sentence's suggestions, with sub-events before the events that stand on them."""

    suggestions: tuple[Suggestion, ...] = ()
    cut_short: bool = False  # a cap ended the search, so events may be missing
