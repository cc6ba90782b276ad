"""Whole events: frames with a particular sub-event in each place that takes one."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import product
from math import prod

from asm_desktop.annotations.trees import EventTree
from asm_desktop.common.right_of_way import give_way
from asm_desktop.learning.ranked.arcs import Trigger
from asm_desktop.learning.ranked.frames import Frame
from asm_desktop.learning.ranked.sentence import THEME, Sentence

_LEAST_GUESS = 0.01
_MOST_EVENTS = 1500
_MOST_ROUNDS = 12


@dataclass(slots=True, eq=False)
class Whole:
    type: str
    trigger: int
    # Each role with an entity's id (an abbreviation counts as its full name) or a sub-event.
    members: tuple[tuple[str, "str | Whole"], ...]
    guess: float
    frame: Frame | None = None  # an accepted event has none,
    accepted: EventTree | None = None  # but has this
    confidence: float = 1.0
    share: float = 1.0  # the guess that it, or a variant with the same themes, is right
    inner: list["Whole"] = field(init=False)
    lineage: frozenset[Trigger] = field(init=False)
    core: Hashable = field(init=False)  # what its variants share: type, trigger and themes
    content: frozenset[Hashable] = field(init=False)

    def __post_init__(self) -> None:
        self.inner = [target for _, target in self.members if isinstance(target, Whole)]
        self.lineage = frozenset({(self.type, self.trigger)}).union(
            *(each.lineage for each in self.inner)
        )
        cores = [(role, t.core if isinstance(t, Whole) else t) for role, t in self.members]
        self.core = self.type, self.trigger, frozenset(c for role, c in cores if role == THEME)
        self.content = frozenset(cores)

    @property
    def identity(self) -> Hashable:
        return self.type, self.trigger, self.content


def build_wholes(
    sentence: Sentence,
    frames: Sequence[Frame],
    accepted: Sequence[Whole] = (),
    allowed: Callable[[Whole], bool] = lambda _: True,
) -> tuple[list[Whole], bool]:
    """New events, sub-events first, and whether a cap left some out."""
    presence = _presence(frames, accepted)
    wholes: dict[Hashable, Whole] = {}
    offered = list(accepted)
    fresh: set[Whole] | None = None
    pending = sorted(frames, key=lambda frame: -frame.chance)
    for _ in range(_MOST_ROUNDS):
        options = defaultdict(list)
        for whole in offered:
            options[whole.trigger].append(whole)
        for frame in pending:
            give_way()
            for whole in filter(allowed, _fillings(sentence, frame, options, presence, fresh)):
                earlier = wholes.get(whole.identity)
                if earlier is None or earlier.frame is frame or earlier.guess < whole.guess:
                    wholes.pop(whole.identity, None)
                    wholes[whole.identity] = whole
                if len(wholes) == _MOST_EVENTS:
                    return _supported(wholes.values()), True
        wholes = {whole.identity: whole for whole in _supported(wholes.values())}
        before, offered = set(offered), _likeliest_variants([*accepted, *wholes.values()])
        fresh = set(offered) - before
        pending = [frame for frame in pending if any(arc.takes_event for arc in frame.arcs)]
        if not (fresh and pending):
            return list(wholes.values()), False
    return list(wholes.values()), True


def _supported(wholes: Iterable[Whole]) -> list[Whole]:
    """Those whose sub-events are among them, or accepted."""
    kept: dict[Whole, None] = {}
    for whole in wholes:
        if all(inner in kept or inner.accepted for inner in whole.inner):
            kept[whole] = None
    return list(kept)


def _likeliest_variants(wholes: Sequence[Whole]) -> list[Whole]:
    """Only these are built on, or each variant would repeat all the events above it."""
    likeliest: dict[Hashable, Whole] = {}
    for whole in sorted(wholes, key=lambda each: -each.guess):
        first = likeliest.setdefault(whole.core, whole)
        first.share = min(1.0, whole.guess + (0 if first is whole else first.share))
    return list(likeliest.values())


def _presence(frames: Sequence[Frame], accepted: Sequence[Whole]) -> defaultdict[int, float]:
    """The chance that each word triggers any event."""
    presence: defaultdict[int, float] = defaultdict(float)
    for frame in frames:
        presence[frame.trigger] = min(1.0, presence[frame.trigger] + frame.chance)
    presence.update({whole.trigger: 1.0 for whole in accepted})
    return presence


def _fillings(
    sentence: Sentence,
    frame: Frame,
    options: defaultdict[int, list[Whole]],
    presence: defaultdict[int, float],
    fresh: set[Whole] | None,
) -> Iterable[Whole]:
    arcs, own = frame.arguments, (frame.type, frame.trigger)

    def given_word(whole: Whole) -> float:
        # The frame's chance already holds most of the doubt that the word is a trigger.
        return min(1.0, whole.share / presence[whole.trigger] ** 0.7)

    choices: list[Sequence[str | Whole]] = [
        [sentence.aliases.get(arc.entity.id, arc.entity.id)]
        if arc.entity
        else [
            whole
            for whole in options[arc.node]
            if own not in whole.lineage and frame.chance * given_word(whole) >= _LEAST_GUESS
        ]
        for arc in arcs
    ]
    for targets in product(*choices):
        inner = [target for target in targets if isinstance(target, Whole)]
        guess = frame.chance * prod(map(given_word, inner))
        if guess >= _LEAST_GUESS and (fresh is None or not fresh.isdisjoint(inner)):
            members = tuple(zip([arc.role for arc in arcs], targets, strict=True))
            yield Whole(frame.type, frame.trigger, members, guess, frame)


def without_echoes(wholes: Sequence[Whole], accepted: Sequence[Whole] = ()) -> list[Whole]:
    """Drop an event that a likelier one repeats on the next word, as in "mRNA expression".

    Those built on a dropped one go with it.
    """
    standing = {whole.identity for whole in accepted}
    kept = set()
    for whole in sorted(wholes, key=lambda each: -each.confidence):
        beside = ((whole.type, whole.trigger + step, whole.content) for step in (-1, 1))
        if standing.isdisjoint(beside):
            standing.add(whole.identity)
            kept.add(whole)
    return _supported(whole for whole in wholes if whole in kept)


def set_confidences(wholes: Sequence[Whole], chances: Iterable[float]) -> None:
    """No event is surer than its sub-events, so that every cut leaves whole events."""
    for whole, chance in zip(wholes, chances, strict=True):
        whole.confidence = min([chance, *(inner.confidence for inner in whole.inner)])
