"""Every event that a sentence's readings could give, built bottom-up.

Which of them stand depends on which readings are in force; `selection` works that out.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product

from asm_desktop.annotations.schema import Schema
from asm_desktop.annotations.trees import EventTree, Filler, arranged
from asm_desktop.matching.match import Place, Reading
from asm_desktop.syntax.graph import SentenceGraph

MAX_CANDIDATES = 3000
MAX_DEPTH = 8

# A role with an entity's id, or with a sub-event's place among the candidates.
Member = tuple[str, str | int]
# The readings that must all be in force to give an event.
Derivation = tuple[int, ...]


@dataclass(slots=True)
class Candidate:
    type: str
    trigger: int
    members: frozenset[Member]
    sub_events: tuple[int, ...]
    derivations: list[Derivation]
    lineage: frozenset[tuple[int, str]]  # each trigger and type in its tree, to rule out cycles
    accepted: EventTree | None = None


@dataclass
class Candidates:
    """Sub-events come before the events that stand on them."""

    graph: SentenceGraph
    events: list[Candidate] = field(default_factory=list)
    cut_short: bool = False
    _trees: dict[int, EventTree] = field(default_factory=dict)

    def tree(self, at: int) -> EventTree:
        if at not in self._trees:
            event = self.events[at]
            fillers = (self._filler(*member) for member in sorted(event.members, key=str))
            self._trees[at] = event.accepted or EventTree(
                event.type, self.graph.nodes[event.trigger].span, arranged(fillers)
            )
        return self._trees[at]

    def _filler(self, role: str, target: str | int) -> Filler:
        if isinstance(target, int):
            return Filler(role, event=self.tree(target))
        entities = self.graph.nodes[self.graph.entity_nodes[target]].entities
        return Filler(role, next(entity for entity in entities if entity.id == target))


def build_candidates(
    graph: SentenceGraph,
    readings: Sequence[Reading],
    schema: Schema,
    accepted: Sequence[EventTree] = (),
) -> Candidates:
    builder = _Builder(graph, schema)
    for event in accepted:
        builder.add_accepted(event)
    builder.expand(_whole_readings(graph, readings, schema))
    return builder.candidates


def polarised(graph: SentenceGraph, reading: Reading, schema: Schema) -> str:
    """A neutral type beside a word such as "negatively" takes that word's polarity."""
    for word, polar_type in schema.types[reading.type].polarity:
        near = [edge.dependent for edge in graph.edges if edge.governor == reading.trigger]
        beside = (graph.nodes[at].word.lower() for at in (max(0, reading.trigger - 1), *near))
        if polar_type in schema.types and word in beside:
            return polar_type
    return reading.type


def _whole_readings(
    graph: SentenceGraph, readings: Sequence[Reading], schema: Schema
) -> dict[Reading, list[Derivation]]:
    """Readings with all their required roles: alone, or crossed with one that adds a role."""
    by_trigger = defaultdict(list)
    for at, reading in enumerate(readings):
        if reading.type in schema.types:
            roles = frozenset(place.role for place in reading.places)
            key = polarised(graph, reading, schema), reading.trigger
            by_trigger[key].append((at, reading.places, roles))
    whole: defaultdict[Reading, list[Derivation]] = defaultdict(list)
    for (name, trigger), own in by_trigger.items():
        event_type = schema.types[name]
        required = {role.name for role in event_type.roles if role.required}
        extras = [(at, p[0]) for at, p, roles in own if len(p) == 1 and not roles & required]
        for at, places, roles in own:
            if not required <= roles:
                continue
            whole[Reading(name, trigger, tuple(sorted(places)))].append((at,))
            for other, extra in extras if places and len(whole) < MAX_CANDIDATES else ():
                if extra.role not in roles and all(extra.node != each.node for each in places):
                    crossed = Reading(name, trigger, tuple(sorted((*places, extra))))
                    whole[crossed].append((at, other))
    return whole


class _Builder:
    def __init__(self, graph: SentenceGraph, schema: Schema) -> None:
        self.candidates = Candidates(graph)
        self._schema = schema
        self._numbers: dict[tuple[str, int, frozenset[Member]], int] = {}
        self._at_node: defaultdict[int, list[int]] = defaultdict(list)

    def add_accepted(self, event: EventTree) -> int | None:
        graph = self.candidates.graph
        words = graph.nodes_in(event.trigger)
        members: set[Member] = set()
        for filler in event.fillers:
            inner = self.add_accepted(filler.event) if filler.event else None
            if inner is not None or filler.entity is None or filler.entity.given:
                members.add((filler.role, filler.target_key if inner is None else inner))
        if not words:
            return None
        at = self._add(event.type, words[0], frozenset(members), [()])
        self.candidates.events[at].accepted = event
        self.candidates.events[at].members &= {
            (role, target)
            for role, target in members
            if isinstance(target, int) or target in graph.entity_nodes
        }
        return at

    def expand(self, readings: dict[Reading, list[Derivation]]) -> None:
        """Fill the readings' places, a level of nesting at a time, until nothing new appears."""
        events = self.candidates.events
        self.candidates.cut_short = len(readings) >= MAX_CANDIDATES
        pending = list(readings.items())
        fresh = -1  # a new event needs a sub-event from this place on
        effort = 0
        for _ in range(MAX_DEPTH):
            level = len(events)
            for reading, derivations in pending:
                for members in product(*(self._options(reading, p, level) for p in reading.places)):
                    effort += 1
                    if len(events) >= MAX_CANDIDATES or effort > 30 * MAX_CANDIDATES:
                        self.candidates.cut_short = True
                        return
                    if fresh < 0 or any(isinstance(t, int) and t >= fresh for _, t in members):
                        self._add(reading.type, reading.trigger, frozenset(members), derivations)
            if len(events) == level:
                return
            fresh = level
            pending = [each for each in pending if any(p.takes_event for p in each[0].places)]
        self.candidates.cut_short = True

    def _options(self, reading: Reading, place: Place, level: int) -> Iterator[Member]:
        role = self._schema.types[reading.type].role(place.role)
        if role is None:
            return
        if not place.takes_event:
            for entity in self.candidates.graph.nodes[place.node].entities:
                if entity.type in role.entity_types and place.type in ("", entity.type):
                    yield place.role, entity.id
        elif role.takes_events:
            for at in self._at_node[place.node]:
                event = self.candidates.events[at]
                cyclic = (reading.trigger, reading.type) in event.lineage
                if at < level and place.type in ("", event.type) and not cyclic:
                    yield place.role, at

    def _add(
        self, name: str, trigger: int, members: frozenset[Member], derivations: list[Derivation]
    ) -> int:
        events = self.candidates.events
        at = self._numbers.setdefault((name, trigger, members), len(events))
        if at < len(events):
            events[at].derivations = events[at].derivations + derivations
            return at
        inner = tuple(sorted(target for _, target in members if isinstance(target, int)))
        lineage = frozenset({(trigger, name)}).union(*(events[each].lineage for each in inner))
        events.append(Candidate(name, trigger, members, inner, derivations, lineage))
        self._at_node[trigger].append(at)
        return at
