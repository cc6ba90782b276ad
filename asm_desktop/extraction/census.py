"""A first pass over a batch's documents, which settles how their entities are treated."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from asm_desktop.annotations.document import Document
from asm_desktop.annotations.schema import Schema
from asm_desktop.common.errors import UserError
from asm_desktop.extraction.entities.type_mapping import propose_mapping


class Census(NamedTuple):
    documents: int
    entity_types: frozenset[str]
    annotated_corpora: tuple[str, ...]

    def mapping(self, schema: Schema, overrides: Mapping[str, str]) -> dict[str, str]:
        for theirs, ours in overrides.items():
            if ours not in ("", *schema.entity_types):
                known = ", ".join(schema.entity_types)
                raise UserError(f"{theirs} can't count as {ours}; the pattern set knows {known}")
        return {**propose_mapping(sorted(self.entity_types), schema), **overrides}

    def translations(self, mapping: Mapping[str, str]) -> Iterator[str]:
        for name in sorted(self.entity_types):
            if mapping.get(name) != name:
                yield f"Entities of type {name} count as {mapping.get(name) or 'ordinary words'}."


def census_of(documents: Iterable[Document]) -> Census:
    count, types, corpora = 0, set(), set()
    for document in documents:
        count += 1
        for entity in document.given_entities:
            types.add(entity.type)
            corpora.add(document.corpus)
    return Census(count, frozenset(types), tuple(sorted(corpora)))
