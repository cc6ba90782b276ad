"""Judge candidate events and readings against a sentence's annotation, as the metric would."""

from collections.abc import Iterable, Sequence

from asm_desktop.annotations.schema import Schema
from asm_desktop.annotations.trees import EventTree
from asm_desktop.learning.corpus import Example
from asm_desktop.matching.candidates import Candidate, Member, polarised
from asm_desktop.matching.match import Reading
from asm_desktop.patterns.induction import filler_node, matched_fillers

# A verdict is one of these, or the number of the true event that was found.
WRONG, UNKNOWN = -1, -2

_Signature = tuple[str, int, frozenset[Member]]


class Truth:
    """A trigger may be off by a word, and a sub-event is judged by its required roles alone."""

    def __init__(self, example: Example, schema: Schema) -> None:
        self._example = example
        self._schema = schema
        self._events = [event for event in example.events.values() if event.type in schema.types]
        self._as_sub_event: dict[_Signature, int] = {}
        self._verdicts: dict[_Signature, int] = {}
        numbers = {
            self._enter(self._verdicts, event, self._members(event), number)
            for number, event in enumerate(self._events)
        }
        self.true_events = len(numbers)

    def of_candidates(self, candidates: Sequence[Candidate]) -> list[int]:
        verdicts: list[int] = []
        as_sub_event: list[int] = []
        for event in candidates:
            members = frozenset(
                (role, as_sub_event[t] if isinstance(t, int) else self._first_equivalent(t))
                for role, t in event.members
            )
            core = self._core(event.type, members)
            as_sub_event.append(self._as_sub_event.get((event.type, event.trigger, core), WRONG))
            known = event.type in self._example.complete_types and all(
                verdicts[each] != UNKNOWN for each in event.sub_events
            )
            signature = event.type, event.trigger, members
            verdicts.append(self._verdicts.get(signature, WRONG if known else UNKNOWN))
        return verdicts

    def of_readings(self, readings: Sequence[Reading]) -> list[int]:
        """A reading is right if it is part of a true event, and has all of each role it names."""
        graph = self._example.graph
        claims: dict[tuple[str, int], list[tuple[int, set[tuple[str, int | None]]]]] = {}
        for number, event in enumerate(self._events):
            fillers = matched_fillers(event, self._schema.types[event.type])
            places = {(f.role, self._first_node(filler_node(graph, f))) for f in fillers}
            for node in self._trigger_nodes(event):
                claims.setdefault((event.type, node), []).append((number, places))
        verdicts = []
        for reading in readings:
            name = polarised(graph, reading, self._schema)
            verdict = WRONG if name in self._example.complete_types else UNKNOWN
            for number, places in claims.get((name, reading.trigger), ()):
                own = {(place.role, self._first_node(place.node)) for place in reading.places}
                roles = {role for role, _ in own}
                if own == {place for place in places if place[0] in roles}:
                    verdict = number
            verdicts.append(verdict)
        return verdicts

    def _members(self, event: EventTree) -> frozenset[Member]:
        members: set[Member] = set()
        for filler in matched_fillers(event, self._schema.types[event.type]):
            inner = filler.event
            if inner is None or inner.type not in self._schema.types:
                members.add((filler.role, self._first_equivalent(filler.target_key)))
            else:
                core = self._core(inner.type, self._members(inner))
                fresh = len(self._as_sub_event)
                members.add((filler.role, self._enter(self._as_sub_event, inner, core, fresh)))
        return frozenset(members)

    def _enter(
        self, table: dict[_Signature, int], event: EventTree, members: frozenset[Member], value: int
    ) -> int:
        """File `value` under each word that may be the trigger; a twin keeps its earlier value."""
        signatures = [(event.type, node, members) for node in self._trigger_nodes(event)]
        if signatures:
            value = table.get(signatures[0], value)
        table.update(dict.fromkeys(signatures, value))
        return value

    def _core(self, event_type: str, members: Iterable[Member]) -> frozenset[Member]:
        required = [role.name for role in self._schema.types[event_type].roles if role.required]
        return frozenset(member for member in members if member[0] in required)

    def _trigger_nodes(self, event: EventTree) -> list[int]:
        words = self._example.graph.nodes_in(event.trigger)
        return [*words, min(words) - 1, max(words) + 1] if words else []

    def _first_equivalent(self, entity: str) -> str:
        return self._example.equivalents.get(entity, entity)

    def _first_node(self, node: int | None) -> int | None:
        graph = self._example.graph
        if node is None or not graph.nodes[node].entities:
            return node
        return graph.entity_nodes.get(
            self._first_equivalent(graph.nodes[node].entities[0].id), node
        )
