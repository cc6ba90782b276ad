"""Patterns with all that is needed to use them and to teach them more."""

from collections.abc import Iterable
from functools import cached_property
from typing import Annotated, Literal

from msgspec import Meta, Struct, field
from msgspec.structs import replace

from asm_desktop.annotations.schema import EventType, Schema
from asm_desktop.common.pickling import pickled_whole
from asm_desktop.patterns.criteria import CRITERIA, LEMMAS, Criterion
from asm_desktop.patterns.pattern import Pattern

Weight = Annotated[float, Meta(ge=0)]


class Weights(Struct, frozen=True):
    structure: Weight = 10.0
    label: Weight = 10.0
    direction: Weight = 10.0
    skipping: Weight = 10.0


class Style(Struct, frozen=True):
    """How a set's patterns are induced and matched."""

    criterion: str = LEMMAS
    weights: Weights = field(default_factory=Weights)
    # Whose context words are optional; "nesting" means the types that can take sub-events.
    skipping: Literal["none", "nesting", "all"] = "none"
    shapes: Literal["unions", "paths", "both"] = "both"  # over all arguments, or one at a time
    all_paths: bool = False
    whole_triggers: bool = True  # False keeps only the head of a trigger of several words
    threshold: float | None = None  # for every new pattern, in place of its type's
    similar: Literal["none", "triggers", "all"] = "none"  # where a word's neighbours match it

    def __post_init__(self) -> None:
        if self.criterion not in CRITERIA:
            raise ValueError(f"unknown matching criterion {self.criterion!r}")

    @property
    def rules(self) -> Criterion:
        return CRITERIA[self.criterion]

    @property
    def is_ranked(self) -> bool:
        """Patterns of one argument each need the ranker to group them, with or without a model."""
        return self.shapes == "paths"

    def threshold_of(self, event_type: EventType) -> float:
        if self.rules.exact:
            return 0.0
        if self.threshold is not None:
            return self.threshold
        if event_type.threshold is not None:
            return event_type.threshold
        # Table 2 of the 2015 paper, for the GENIA type with this shape of arguments.
        if any(role.takes_events for role in event_type.roles):
            return 3.0
        return 7.0 if any(role.repeats for role in event_type.roles) else 8.0


@pickled_whole
class PatternSet(Struct, frozen=True, dict=True):
    name: str
    schema: Schema
    style: Style = field(default_factory=Style)
    method: str = ""
    parser: str = ""  # the identity of the parser that its graphs came from
    credit: str = ""  # what it was learned from, and under which licence
    neighbours: dict[str, tuple[str, ...]] = field(default_factory=dict)  # "lemma/TAG": lemmas
    model: dict[str, str] = field(default_factory=dict)  # a ranking model's parts, as plain text
    patterns: tuple[Pattern, ...] = ()

    @cached_property
    def by_id(self) -> dict[int, Pattern]:
        return {pattern.id: pattern for pattern in self.patterns}

    @property
    def active(self) -> list[Pattern]:
        return [pattern for pattern in self.patterns if not pattern.retired]

    def with_patterns(self, changed: Iterable[Pattern]) -> "PatternSet":
        """Put each pattern in place of the one with its id, or add it."""
        patterns = self.by_id | {pattern.id: pattern for pattern in changed}
        return replace(self, patterns=tuple(patterns.values()))
