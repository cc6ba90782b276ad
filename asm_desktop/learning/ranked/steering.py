"""How a curator's decisions move the ranking at once, before the model has learned from them."""

from collections.abc import Iterable, Sequence

from asm_desktop.annotations.schema import Schema
from asm_desktop.annotations.trees import EventTree
from asm_desktop.learning.ranked.arcs import Arc
from asm_desktop.learning.ranked.frames import Frame
from asm_desktop.learning.ranked.model import Model, fingerprint
from asm_desktop.learning.ranked.nesting import Whole
from asm_desktop.learning.ranked.numbers import log_odds
from asm_desktop.learning.ranked.sentence import Sentence
from asm_desktop.patterns.induction import matched_fillers
from asm_desktop.patterns.pattern import TAUGHT, Pattern

TAUGHT_CHANCE = 0.9
_OUTRANKED = 0.15  # what is left of an event's chance once a rival is accepted
_SUREST_RUNNER_UP = 0.75
_NEW_RECORD = (1, 0)


def mark_taught(arcs: Iterable[Arc], model: Model) -> None:
    for arc in arcs:
        pattern = arc.pattern
        if pattern and pattern.origin == TAUGHT and not arc.distance:
            is_new = model.tallies["patterns"].get(fingerprint(pattern)) is None
            arc.taught = is_new and pattern.right > pattern.wrong


def record_shift(arc: Arc, model: Model) -> float:
    if arc.pattern is None or not model.is_trained:
        return 0.0
    return record_change(arc.pattern, model) / (1 + arc.distance / 5)


def record_change(pattern: Pattern, model: Model) -> float:
    """The log-odds by which decisions have changed its record since training."""
    trained = model.tallies["patterns"].get(fingerprint(pattern))
    if trained is None and pattern.origin != TAUGHT:
        return 0.0
    right, wrong = trained or _NEW_RECORD
    return log_odds(pattern.precision) - log_odds((right + 1) / (right + wrong + 2))


def lift_taught(wholes: Sequence[Whole], cut: float) -> dict[Whole, float]:
    """Put each taught match's likeliest event above the cut. Returns the log-odds of each rise."""
    claims = {whole: own for whole in wholes if (own := _taught_claims(whole))}
    lifts = {}
    for whole, own in claims.items():
        assert whole.frame is not None
        arcs = whole.frame.arcs
        likelier = (
            theirs
            for other, theirs in claims.items()
            if other.guess > whole.guess and all(i.confidence >= cut for i in other.inner)
        )
        if all(arc.taught or arc.chance >= cut for arc in arcs) and own.difference(*likelier):
            record = min(arc.pattern.precision for arc in arcs if arc.taught and arc.pattern)
            floor = min([cut + (1 - cut) * record / 2, *(i.confidence for i in whole.inner)])
            if floor > whole.confidence and floor >= cut:
                lifts[whole] = log_odds(floor) - log_odds(whole.confidence)
                whole.confidence = floor
    return lifts


def _taught_claims(whole: Whole) -> set[tuple[Arc, Whole | None]]:
    arcs = whole.frame.arcs if whole.frame else ()
    inner = {each.trigger: each for each in whole.inner}
    return {(arc, inner.get(arc.node) if arc.takes_event else None) for arc in arcs if arc.taught}


def accepted_wholes(sentence: Sentence, events: Iterable[EventTree], schema: Schema) -> list[Whole]:
    wholes: dict[EventTree, Whole] = {}
    for event in (each for accepted in events for each in accepted.walk()):
        words = sentence.graph.nodes_in(event.trigger)
        if words and event.type in schema.types and event not in wholes:
            members = tuple(
                (
                    filler.role,
                    wholes[filler.event]
                    if filler.event in wholes
                    else sentence.aliases.get(filler.target_key, filler.target_key),
                )
                for filler in matched_fillers(event, schema.types[event.type])
            )
            wholes[event] = Whole(event.type, words[0], members, 1.0, accepted=event)
    return list(wholes.values())


def standing_beside(whole: Whole, accepted: Sequence[Whole]) -> float:
    """What is left of its chance, given the events accepted on its trigger."""
    for other in accepted:
        if other.trigger == whole.trigger and _are_rivals(whole, other):
            return _OUTRANKED
    return 1.0


def _are_rivals(one: Whole, other: Whole) -> bool:
    """Two readings of the same statement, of which one at most is likely to be right."""
    if one.type != other.type:
        return one.content == other.content
    return one.content < other.content or other.content < one.content


def promote_runners_up(frames: Sequence[Frame], rejected: Iterable[Whole]) -> None:
    """Share each rejected event's chance among the other readings of its trigger's arguments."""
    for whole in rejected:
        assert whole.frame is not None
        nodes = {arc.node for arc in whole.frame.arcs}
        for frame in frames:
            own = {arc.node for arc in frame.arcs}
            rival = own <= nodes or nodes <= own or not whole.members or not frame.arguments
            if frame.trigger == whole.trigger and frame is not whole.frame and rival:
                raised = frame.chance / (1 - min(whole.guess, 0.8))
                frame.chance = max(frame.chance, min(raised, _SUREST_RUNNER_UP))
