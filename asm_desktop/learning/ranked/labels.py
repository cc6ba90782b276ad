"""Whether a candidate is right, wrong or unknown, by what an example says."""

from collections.abc import Hashable, Iterable
from math import nan

from asm_desktop.annotations.schema import Schema
from asm_desktop.annotations.trees import EventTree
from asm_desktop.learning.corpus import Example
from asm_desktop.learning.ranked.arcs import Arc, Member, Trigger
from asm_desktop.learning.ranked.frames import Frame
from asm_desktop.learning.ranked.nesting import Whole
from asm_desktop.learning.ranked.sentence import THEME
from asm_desktop.patterns.induction import filler_node, matched_fillers

RIGHT, WRONG, UNKNOWN = 1.0, 0.0, nan


class Labels:
    def __init__(self, example: Example, schema: Schema) -> None:
        self._example, self._schema = example, schema
        self.events = self._placed(example.events.values())
        rejected = self._placed(example.rejected)
        # Any word of a trigger stands for its head, and so does the next word for whole events,
        # as in the shared tasks' metric.
        words = {event: example.graph.nodes_in(event.trigger) for event in self.events}
        self._heads = {node: own[0] for own in words.values() for node in own}
        self._heads |= {head: head for head in self.events.values()}
        self._beside = {
            (event.type, node): own[0]
            for event, own in words.items()
            for node in (min(own) - 1, max(own) + 1)
            if node not in self._heads
        }
        self._frames = {self._frame(event, head) for event, head in self.events.items()}
        self._wrong_frames = {self._frame(event, head) for event, head in rejected.items()}
        self._triggers = {frame[:2] for frame in self._frames}
        self._arcs = {arc for frame in self._frames for arc in _arcs_of(*frame)}
        # A rejection blames an arc only when no other could be at fault.
        doubted = [_arcs_of(*frame) - self._arcs for frame in self._wrong_frames]
        self._wrong_arcs = {arc for own in doubted if len(own) == 1 for arc in own}
        self._wholes = {self._tree(event) for event in self.events}

    @property
    def findable(self) -> int:
        """How many events a perfect method would give for the complete types."""
        complete = self._example.complete_types
        return len({self._tree(event) for event in self.events if event.type in complete})

    def annotated_arcs(self, event: EventTree) -> list[Arc]:
        head = self.events[event]
        fillers = matched_fillers(event, self._schema.types[event.type])
        nodes = [(filler, filler_node(self._example.graph, filler)) for filler in fillers]
        if not fillers:
            return [Arc(event.type, head, "", head, None)]
        return [Arc(event.type, head, f.role, at, f.entity) for f, at in nodes if at is not None]

    def of_trigger(self, trigger: Trigger) -> float:
        name, node = trigger
        return self._label(name, (name, self._head(node)) in self._triggers, False)

    def of_arc(self, arc: Arc) -> float:
        key = arc.type, self._head(arc.trigger), self._member(arc.member)
        return self._label(arc.type, key in self._arcs, key in self._wrong_arcs)

    def of_frame(self, frame: Frame) -> float:
        members = frozenset(self._member(arc.member) for arc in frame.arguments)
        key = frame.type, self._head(frame.trigger), members
        right = key in self._frames and len(members) == len(frame.arguments)
        return self._label(frame.type, right, key in self._wrong_frames)

    def verdicts(self, wholes: Iterable[Whole]) -> list[tuple[float, bool]]:
        """Each distinct event of a complete type: its confidence, and whether it is right."""
        ranked = sorted(wholes, key=lambda each: each.confidence)
        judged = (each for each in ranked if each.type in self._example.complete_types)
        distinct = {self._whole(each): each.confidence for each in judged}
        return [(confidence, key in self._wholes) for key, confidence in distinct.items()]

    def _label(self, name: str, right: bool, rejected: bool) -> float:
        if right:
            return RIGHT
        return WRONG if rejected or name in self._example.complete_types else UNKNOWN

    def _placed(self, events: Iterable[EventTree]) -> dict[EventTree, int]:
        known = (event for event in events if event.type in self._schema.types)
        return {e: head for e in known for head in self._example.graph.nodes_in(e.trigger)[:1]}

    def _head(self, node: int) -> int:
        return self._heads.get(node, node)

    def _name(self, id: str) -> str:
        return self._example.equivalents.get(id, id)

    def _member(self, member: Member) -> Member:
        role, target = member
        return role, self._name(target) if isinstance(target, str) else self._head(target)

    def _frame(self, event: EventTree, head: int) -> tuple[str, int, frozenset[Member]]:
        members: set[Member] = set()
        for filler in matched_fillers(event, self._schema.types[event.type]):
            node = filler_node(self._example.graph, filler)
            target = filler.entity.id if filler.entity else -1 if node is None else node
            members.add(self._member((filler.role, target)))
        return event.type, self._head(head), frozenset(members)

    def _tree(self, event: EventTree, nested: bool = False) -> Hashable:
        head = self._example.graph.nodes_in(event.trigger)[:1]
        if not head or event.type not in self._schema.types:
            return event.key
        members = (
            (f.role, self._tree(f.event, True) if f.event else self._name(f.target_key))
            for f in matched_fillers(event, self._schema.types[event.type])
            if f.role == THEME or not nested
        )
        return event.type, self._head(head[0]), frozenset(members)

    def _whole(self, whole: Whole, nested: bool = False) -> Hashable:
        head = self._beside.get((whole.type, whole.trigger), self._head(whole.trigger))
        members = (
            (role, self._whole(target, True) if isinstance(target, Whole) else self._name(target))
            for role, target in whole.members
            if role == THEME or not nested
        )
        return whole.type, head, frozenset(members)


def _arcs_of(name: str, head: int, members: frozenset[Member]) -> set[tuple[str, int, Member]]:
    return {(name, head, member) for member in members or [("", head)]}
