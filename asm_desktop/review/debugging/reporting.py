"""The window's explanations as plain records, for documents that are in no project."""

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec.structs import asdict, replace

from asm_desktop.annotations.document import Document
from asm_desktop.annotations.linking import without_events
from asm_desktop.common.errors import UserError
from asm_desktop.common.progress import Report
from asm_desktop.extraction.census import census_of
from asm_desktop.extraction.diagnosis.misses import Inquiry
from asm_desktop.extraction.diagnosis.reach import Reach
from asm_desktop.extraction.diagnosis.survey import Paper
from asm_desktop.extraction.entities.tagging import with_found_entities
from asm_desktop.extraction.entities.type_mapping import propose_mapping
from asm_desktop.extraction.extractor import Extractor
from asm_desktop.extraction.preparing import as_matched, unmapped_warning
from asm_desktop.matching.match import Match
from asm_desktop.patterns.notation import outline, write_pattern
from asm_desktop.patterns.pattern_set import PatternSet
from asm_desktop.review.debugging.answers import Answer, answer, listing, story
from asm_desktop.review.feedback.engine import Engine
from asm_desktop.review.feedback.teacher import Lessons
from asm_desktop.syntax.graph import SentenceGraph, sentence_graphs
from asm_desktop.syntax.parser import Parser

Record = dict[str, Any]
_MOST_PATTERNS = 3  # or one for each argument


class Reporter:
    def __init__(self, pattern_set: PatternSet, cut: float | None, errors: bool, word: str) -> None:
        extractor = Extractor(pattern_set)
        self._engine = Engine(pattern_set, Lessons(), extractor, extractor.matcher)
        self._reach, self._cut = Reach(extractor), extractor.default_cut if cut is None else cut
        self._errors, self._word = errors, word.casefold()

    def records(
        self, documents: Sequence[Document], parser: Parser, report: Report
    ) -> Iterator[Record]:
        schema = self._engine.base.schema
        _, types, annotated = census_of(documents)
        if warning := unmapped_warning(types, propose_mapping(types, schema), schema):
            raise UserError(warning)
        documents = [
            d if d.corpus in annotated else with_found_entities(d, schema) for d in documents
        ]
        mapping = propose_mapping({e.type for d in documents for e in d.given_entities}, schema)
        parsed = parser.parse([as_matched(each, mapping) for each in documents], report)
        for gold, (document, parse) in zip(documents, parsed, strict=True):
            seen = {entity.id: entity for entity in document.entities}
            gold = replace(gold, entities=tuple(seen.get(each.id, each) for each in gold.entities))
            yield from self._of(
                Paper(document, parse, without_events(gold) if gold.predicted_by else gold)
            )

    def _of(self, paper: Paper) -> Iterator[Record]:
        text, graphs = paper.document.text, sentence_graphs(paper.document, paper.parse)
        for graph, tokens in zip(graphs, paper.parse.sentences, strict=True):
            inquiry = Inquiry(self._reach, graph, paper.likeness, self._cut)
            for each in listing(inquiry, paper):
                is_error = each.right is not None and each.right != each.shown
                wanted = is_error if self._errors else self._word or each.shown or each.right
                if wanted and self._word in each.event.trigger.of(text).casefold():
                    yield self._record(paper, graph, answer(inquiry, paper, tokens, each.event))

    def _record(self, paper: Paper, graph: SentenceGraph, told: Answer) -> Record:
        event, diagnosis, base = told.listed.event, told.diagnosis, self._engine.base
        matches = told.matches[: max(_MOST_PATTERNS, len(event.fillers))]
        return {
            "document": paper.document.id,
            "sentence": " ".join(graph.span.of(paper.document.text).split()),
            "event": paper.likeness.name(event),
            "type": event.type,
            "trigger": [event.trigger.start, event.trigger.end],
            "sub_events": [paper.likeness.name(each) for each in event.sub_events],
            "state": told.listed.state,
            "confidence": told.listed.confidence and round(told.listed.confidence, 4),
            "cause": diagnosis and diagnosis.cause.value,
            "explanation": diagnosis and diagnosis.text,
            "patterns": [self._match(each, graph) for each in matches],
            "more_patterns": [each.pattern.id for each in told.matches[len(matches) :]],
            "reasons": [asdict(each) for each in told.reasons],
            "fixes": [
                {
                    "kind": f.kind,
                    "title": f.title,
                    "patterns": [write_pattern(p, base) for p in f.patterns],
                }
                for f in told.fixes
            ],
        }

    def _match(self, match: Match, graph: SentenceGraph) -> Record:
        told = story(match, graph, self._engine)
        words = [None if at is None else graph.nodes[at].word for at in match.mapping]
        return {
            "id": match.pattern.id,
            "notation": outline(match.pattern, self._engine.base),
            "summary": told.text,
            "threshold": match.pattern.threshold,
            "distance": {"total": match.distance.total} | asdict(match.distance),
            "words": words,
            "pairs": [
                {
                    "words": [words[node] for node in pair.nodes],
                    "pattern_path": [edge.label for edge in pair.pattern_path],
                    "sentence_path": [edge.label for edge in pair.sentence_path],
                    "differences": [pair.structure, pair.label, pair.direction],
                }
                for pair in told.pairs
            ],
        }
