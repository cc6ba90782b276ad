"""Translate a document's entity types into a pattern set's."""

from collections.abc import Collection, Mapping

from msgspec.structs import replace

from asm_desktop.annotations.document import Document
from asm_desktop.annotations.schema import Schema, spoken


def as_matched(document: Document, mapping: Mapping[str, str]) -> Document:
    """The document to parse and match: entities under their mapped types, and the same ids.

    An entity that maps to nothing is left out, so that patterns see its words.
    """
    mapped = (entity for entity in document.given_entities if mapping.get(entity.type))
    entities = tuple(replace(entity, type=mapping[entity.type]) for entity in mapped)
    return Document(document.id, document.text, entities)


def unmapped_warning(types: Collection[str], mapping: Mapping[str, str], schema: Schema) -> str:
    """What to tell the user when none of the documents' entity types maps; otherwise empty."""
    if not types or any(mapping.get(name) for name in types):
        return ""
    theirs, ours = (", ".join(map(spoken, sorted(each))) for each in (types, schema.entity_types))
    return f"None of the documents' entity types ({theirs}) maps onto the pattern set's ({ours})"
