"""Try a learning recipe: how it scores on held-out articles beside the present pattern set."""

from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

from asm_desktop.annotations.document import Document
from asm_desktop.annotations.linking import with_events, without_events
from asm_desktop.annotations.schema import Schema
from asm_desktop.common.errors import UserError
from asm_desktop.common.progress import Report, Step, silent, tracked
from asm_desktop.extraction.extractor import Extractor
from asm_desktop.learning.corpus import article_of, examples_of, held_out_quarter
from asm_desktop.learning.methods import learn
from asm_desktop.learning.recipe import Recipe
from asm_desktop.patterns.difference import Difference, difference
from asm_desktop.patterns.merging import with_fixed
from asm_desktop.patterns.pattern_set import PatternSet
from asm_desktop.scoring.counts import Scores
from asm_desktop.scoring.score import score_documents
from asm_desktop.syntax.graph import sentence_graphs
from asm_desktop.syntax.parse import Parse
from asm_desktop.syntax.parser import Parser

Annotated = Sequence[tuple[Document, Parse]]


class Trial(NamedTuple):
    before: Scores  # the present set, on the held-out documents
    after: Scores  # the recipe, learned without those documents
    pattern_set: PatternSet  # the recipe, learned from all documents
    difference: Difference
    held_out: int  # documents
    notes: tuple[str, ...]


def run_trial(
    current: PatternSet,
    annotated: Annotated,
    schema: Schema,
    recipe: Recipe,
    report: Report = silent,
    parser: Parser | None = None,
) -> Trial:
    training, held_out = _split(annotated, recipe.seed, report)
    notes: dict[str, None] = {}
    ids = {document.id for document, _ in held_out}
    if any(source.document in ids for pattern in current.active for source in pattern.sources):
        notes["The present patterns learned from held-out documents, which flatters them."] = None

    def noting(step: Step) -> None:
        if step.notice:
            notes[step.stage] = None
        else:
            report(step)

    tried = learn(
        training, schema, recipe, lambda step: None if step.notice else report(step), parser
    )
    tried = with_fixed(tried, current)
    before, after = (evaluate(each, held_out, report) for each in (current, tried))
    learned = learn(
        annotated,
        schema,
        recipe,
        lambda s: noting(s if s.notice else s._replace(stage=f"{s.stage} (all documents)")),
        parser,
    )
    learned = with_fixed(learned, current)
    return Trial(before, after, learned, difference(current, learned), len(held_out), tuple(notes))


def evaluate(pattern_set: PatternSet, annotated: Annotated, report: Report = silent) -> Scores:
    """The tasks' metric, over the event types that each document is complete for."""
    extractor = Extractor(pattern_set)
    answers = []
    for document, parse in tracked(annotated, "Scoring", report):
        events = (
            suggestion.event
            for found in extractor.suggest(sentence_graphs(document, parse))
            for suggestion in found.suggestions
            if suggestion.confidence >= extractor.default_cut
            and all(e.type in (document.complete_types or ()) for e in suggestion.event.walk())
        )
        answers.append(with_events(without_events(document), events))
    return score_documents([document for document, _ in annotated], answers)


def _split(annotated: Annotated, seed: int, report: Report) -> tuple[Annotated, Annotated]:
    documents = tracked(annotated, "Holding out a quarter", report)
    examples = [example for each in documents for example in examples_of(*each)]
    articles = {example.article for example in compress(examples, held_out_quarter(examples, seed))}
    training = [each for each in annotated if article_of(each[0]) not in articles]
    held_out = [each for each in annotated if article_of(each[0]) in articles]
    if not all(any(document.events for document, _ in part) for part in (training, held_out)):
        raise UserError(
            "There are too few annotated articles to learn from some and score on others. "
            "Complete or import a few more."
        )
    return training, held_out
