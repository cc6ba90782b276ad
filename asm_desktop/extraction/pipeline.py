"""Documents in, documents with predicted events out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from msgspec.structs import replace

from asm_desktop.annotations.document import Document
from asm_desktop.annotations.linking import (
    with_events,
    without_events,
)
from asm_desktop.extraction.entities.names import Name, NameList
from asm_desktop.extraction.entities.tagging import with_found_entities
from asm_desktop.extraction.entities.type_mapping import propose_mapping
from asm_desktop.extraction.extractor import Extractor
from asm_desktop.extraction.preparing import as_matched
from asm_desktop.matching.match import Findings
from asm_desktop.patterns.pattern_set import PatternSet
from asm_desktop.syntax.graph import sentence_graphs
from asm_desktop.syntax.parser import Parser


@dataclass(frozen=True)
class Settings:
    cut: float | None = None  # the least confidence; None takes the pattern set's own
    mapping: Mapping[str, str] = field(default_factory=dict)  # overrides the proposed one
    names: tuple[Name, ...] = ()
    find_entities: bool = False  # also in documents that come with some
    confidences: bool = True  # write each event's as an attribute
    # Corpora whose entities were annotated, so that a document without any has none.
    annotated_corpora: tuple[str, ...] = ()


class Extracted(NamedTuple):
    document: Document
    dense_sentences: tuple[int, ...]  # the offsets of those in which a cap ended the search


class Pipeline:
    """It belongs to one thread, as its parser does."""

    def __init__(self, pattern_set: PatternSet, parser: Parser, settings: Settings) -> None:
        self._extractor = Extractor(pattern_set)
        self._schema = pattern_set.schema
        self._parser = parser
        self._settings = settings
        self._names = NameList(settings.names)
        self._cut = self._extractor.default_cut if settings.cut is None else settings.cut
        self._needs_entities = all(pattern.slots for pattern in pattern_set.active)

    def extract(self, documents: Sequence[Document]) -> list[Extracted]:
        """Each document with predicted events in place of any that it had."""
        originals = [self._with_entities(document) for document in documents]
        to_match = map(self._as_matched, originals)
        parsed = self._parser.parse(to_match, entities_only=self._needs_entities)
        results = []
        for original, (document, parse) in zip(originals, parsed, strict=True):
            graphs = sentence_graphs(document, parse)
            findings = [self._extractor.find(graph, least=self._cut) for graph in graphs]
            result = predicted(original, findings, self._cut, self._settings.confidences)
            result = replace(result, predicted_by=self._extractor.pattern_set.name or "unnamed")
            dense = (
                g.span.start for g, found in zip(graphs, findings, strict=True) if found.cut_short
            )
            results.append(Extracted(result, tuple(dense)))
        return results

    def _with_entities(self, document: Document) -> Document:
        settings = self._settings
        document = without_events(document)
        is_plain = not document.entities and document.corpus not in settings.annotated_corpora
        if is_plain or settings.find_entities or settings.names:
            return with_found_entities(document, self._schema, self._names)
        return document

    def _as_matched(self, document: Document) -> Document:
        proposed = propose_mapping({entity.type for entity in document.entities}, self._schema)
        return as_matched(document, {**proposed, **self._settings.mapping})


def predicted(
    document: Document, findings: Sequence[Findings], cut: float, confidences: bool = False
) -> Document:
    kept = [each for found in findings for each in found.suggestions if each.confidence >= cut]
    stated = {each.event.key: each.confidence for each in kept if confidences}
    return with_events(without_events(document), (each.event for each in kept), stated)


def parser_mismatch(pattern_set: PatternSet, parser: str) -> str:
    """A warning when the patterns come from another parser's graphs; otherwise empty."""
    if pattern_set.parser in ("", parser):
        return ""
    return (
        f"The pattern set {pattern_set.name} was learned with the parser {pattern_set.parser}, "
        f"not {parser}, so it may find fewer events"
    )
