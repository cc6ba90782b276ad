"""A colleague's decisions under our names for the types, where either side has renamed some."""

from collections.abc import Collection, Mapping, Sequence

from msgspec.structs import replace

from asm_desktop.annotations.document import Entity
from asm_desktop.annotations.trees import EventTree
from asm_desktop.project.changes import Opinion, SchemaEdit, Stance
from asm_desktop.review.state.mentions import place_id
from asm_desktop.review.state.rewriting import entities_in, rewritten
from asm_desktop.review.state.settings import Settings


def edits_of(settings: Settings) -> tuple[SchemaEdit, ...]:
    return tuple(row.change for row in settings.schema_rows if isinstance(row.change, SchemaEdit))


def in_our_names(opinion: Opinion, settings: Settings, theirs: Sequence[SchemaEdit]) -> Opinion:
    """What concerns a type that we removed is left out."""
    schema, sides = settings.schema, (edits_of(settings), theirs)
    of_events = [[dict(edit.event_types) for edit in side] for side in sides]
    of_entities = [[dict(edit.entity_types) for edit in side] for side in sides]
    entity_types = {*schema.entity_types, *schema.found_entity_types}

    def entity(each: Entity) -> Entity:
        name = _our_name(each.type, entity_types, *of_entities)
        return replace(each, type=name, id=place_id(name, each.span))

    def event(each: EventTree) -> EventTree:
        return replace(each, type=_our_name(each.type, schema.types, *of_events))

    def stays(stance: Stance) -> bool:
        events, entities = stance.event.walk(), entities_in(stance.event)
        return all(each.type for each in events) and all(each.type for each in entities)

    stances = (replace(s, event=event(rewritten(s.event, entity, event))) for s in opinion.stances)
    complete = (_our_name(name, schema.types, *of_events) for name in opinion.complete_types)
    return replace(
        opinion,
        stances=tuple(sorted(filter(stays, stances), key=lambda s: (s.event.key, s.settled))),
        complete_types=tuple(dict.fromkeys(filter(None, complete))),
    )


def _our_name(
    name: str,
    known: Collection[str],
    ours: Sequence[Mapping[str, str]],
    theirs: Sequence[Mapping[str, str]],
) -> str:
    """Back through their renamings, then forward through ours."""
    traced = name
    for renamed in reversed(theirs):
        earlier = [old for old, new in renamed.items() if new == traced]
        if traced not in known and len(earlier) == 1:
            traced = earlier[0]
    for renamed in ours:
        if traced not in known:
            traced = renamed.get(traced, traced)
    return traced if traced in known or not traced else name
