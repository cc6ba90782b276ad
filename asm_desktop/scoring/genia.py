"""The GENIA 2011 and 2013 metric: core arguments, approximate spans, approximate recursion.

Rules that look arbitrary are the organisers'. Published scores depend on them.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import TypeAlias

from asm_desktop.annotations.document import (
    Argument,
    Document,
    Entity,
    Event,
    Span,
    first_equivalents,
)
from asm_desktop.annotations.linking import split_role
from asm_desktop.scoring.counts import Judgement, Row
from asm_desktop.scoring.spans import Extender, given_counterparts

# A given entity is its gold id; any other entity is itself.
_Value: TypeAlias = "str | Entity | _Core"


@dataclass(eq=False, slots=True)
class _Core:
    """An event's scored content, shared by its duplicates."""

    type: str
    trigger: Span
    arguments: tuple[tuple[str, _Value], ...]

    @property
    def themes(self) -> list[_Value]:
        return [value for role, value in self.arguments if role == "Theme"]


def judge_genia(gold: Document, answer: Document, types: Collection[str]) -> Judgement:
    if not gold.text or not gold.given_entities:
        return Judgement()
    first = first_equivalents(gold.equivalences)
    gold_ids = {entity.id: entity.id for entity in gold.given_entities}
    answer_ids = {id: entity.id for id, entity in given_counterparts(gold, answer).items()}
    wanted = _cores(gold, gold_ids, first, lambda event: event.arguments)
    offered = _cores(answer, answer_ids, first, _surviving_arguments)
    matcher = _Matcher(gold)
    wanted_by_type, offered_by_type = _by_type(wanted.values()), _by_type(offered.values())
    matched: set[_Core] = set()
    rows = {}
    for name in types:
        golds, answers = wanted_by_type[name], offered_by_type[name]
        pairs = [(one, other) for other in golds for one in answers if matcher.full(one, other)]
        right, found = {pair[0] for pair in pairs}, {pair[1] for pair in pairs}
        surplus = max(len(right) - len(found), 0)
        rows[name] = Row(len(golds), len(found), len(answers) - surplus, len(right) - surplus)
        matched |= right | found

    def ids(cores: Mapping[str, _Core], verdict: bool) -> frozenset[str]:
        scored = (id for id, core in cores.items() if core.type in types)
        return frozenset(id for id in scored if (cores[id] in matched) == verdict)

    return Judgement(
        ids(offered, True), ids(offered, False), ids(wanted, True), ids(wanted, False), rows
    )


def _by_type(cores: Iterable[_Core]) -> defaultdict[str, set[_Core]]:
    grouped = defaultdict(set)
    for core in cores:
        grouped[core.type].add(core)
    return grouped


def _surviving_arguments(event: Event) -> Iterable[Argument]:
    """An answer's Binding has five Theme slots, and loses whatever finds none."""
    if event.type != "Binding":
        return event.arguments
    themes = []
    for argument in event.arguments:
        name, number = split_role(argument.role)
        if name == "Theme":
            themes.append((int(number or 0), argument))
    slots: dict[int, Argument] = {}
    for rank, argument in sorted(themes, key=lambda each: each[0]):
        slots.setdefault(rank if 2 <= rank <= 5 else 1, argument)
    return slots.values()


def _cores(
    document: Document,
    given: Mapping[str, str],
    first_equivalent: Mapping[str, str],
    arguments_of: Callable[[Event], Iterable[Argument]],
) -> dict[str, _Core]:
    entities = {entity.id: entity for entity in document.entities}
    events = {event.id: event for event in document.events}
    distinct: dict[object, _Core] = {}

    def value(target: str) -> _Value:
        if target in given:
            return first_equivalent.get(given[target], given[target])
        return core(target) if target in events else entities[target]

    @cache
    def core(id: str) -> _Core:
        event = events[id]
        kept = [
            (split_role(each.role)[0], each.target)
            for each in arguments_of(event)
            if "Site" not in each.role and "Loc" not in each.role
            if each.target in entities or each.target in events
        ]
        # Released gold is in this order already; gold from elsewhere needs it as answers do.
        if event.type == "Binding":
            kept.sort(key=lambda each: _id_order(given.get(each[1], each[1])))
        kept.sort(key=lambda each: each[0] != "Theme")
        arguments = tuple((role, value(target)) for role, target in kept)
        content = _Core(event.type, event.trigger.span, arguments)
        return distinct.setdefault((event.type, event.trigger.id, arguments), content)

    return {id: core(id) for id in events}


def _id_order(id: str) -> tuple[int, str, str]:
    """By the id's number: T9 before T10."""
    digits = re.sub("[^0-9]", "", id).lstrip("0")
    return len(digits), digits, id


class _Matcher:
    def __init__(self, gold: Document) -> None:
        self._extended = cache(Extender(gold).genia)

    def full(self, answer: _Core, gold: _Core) -> bool:
        return (
            self._extended(gold.trigger).contains(answer.trigger)
            and len(answer.arguments) == len(gold.arguments)
            and all(
                one[0] == other[0] and self._value(one[1], other[1])
                for one, other in zip(answer.arguments, gold.arguments, strict=True)
            )
        )

    def _value(self, answer: _Value, gold: _Value) -> bool:
        if isinstance(answer, _Core) and isinstance(gold, _Core):
            return (
                answer.type == gold.type
                and self._extended(gold.trigger).contains(answer.trigger)
                and len(answer.themes) == len(gold.themes)
                and all(map(self._value, answer.themes, gold.themes))
            )
        if isinstance(answer, Entity) and isinstance(gold, Entity):
            return answer.type == gold.type and self._extended(gold.span).contains(answer.span)
        return answer == gold
