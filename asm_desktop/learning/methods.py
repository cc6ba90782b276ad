"""Learn a pattern set by a recipe: induce, match once, and run the optimisers over the matches."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path

from msgspec.structs import replace

from asm_desktop.annotations.document import Document
from asm_desktop.annotations.schema import Schema
from asm_desktop.common.errors import UserError
from asm_desktop.common.progress import Report, Step, silent, tracked
from asm_desktop.learning import similarity, thresholds
from asm_desktop.learning.corpus import Example, distinct, examples_of
from asm_desktop.learning.extra_parses import background_graphs, other_parses
from asm_desktop.learning.inducing import induce_all
from asm_desktop.learning.outcomes import records, sentence_outcomes
from asm_desktop.learning.overlap import without_overlap
from asm_desktop.learning.pruning import prune_by_precision
from asm_desktop.learning.ranked.training import learn_ranked
from asm_desktop.learning.recipe import Recipe
from asm_desktop.learning.risk import prune_by_risk
from asm_desktop.learning.table import MatchTable, match_table, with_thresholds
from asm_desktop.patterns.pattern_set import PatternSet, Style
from asm_desktop.syntax.graph import SentenceGraph
from asm_desktop.syntax.parse import Parse
from asm_desktop.syntax.parser import Parser

Optimiser = Callable[[PatternSet, MatchTable, Report], PatternSet]


def learn(
    annotated: Sequence[tuple[Document, Parse]],
    schema: Schema,
    recipe: Recipe,
    report: Report = silent,
    parser: Parser | None = None,
) -> PatternSet:
    """A pattern set from annotated documents and their parses. The same seed gives the same set.

    `parser` is the one that made the parses, for any background text that has none.
    """
    examples = distinct(examples_from(annotated, recipe, report), schema)
    if not any(event.type in schema.types for each in examples for event in each.events.values()):
        raise UserError(
            "there is nothing to learn from: the documents hold no events of these types"
        )
    learned = learn_examples(examples, schema, recipe, report, parser)
    return replace(learned, name="learned", method=recipe.name, parser=annotated[0][1].parser)


def examples_from(
    annotated: Sequence[tuple[Document, Parse]], recipe: Recipe, report: Report
) -> Iterator[Example]:
    documents = [document for document, _ in annotated]
    others = [other_parses(choice, documents, report) for choice in recipe.other_parses]
    for at, (document, parse) in enumerate(tracked(annotated, "Building graphs", report)):
        yield from examples_of(document, parse, [parses[at] for parses in others])


def learn_examples(
    examples: Sequence[Example],
    schema: Schema,
    recipe: Recipe,
    report: Report,
    parser: Parser | None = None,
) -> PatternSet:
    if recipe.ranked:
        return learn_ranked(examples, schema, recipe.seed, report)
    style = Style(
        recipe.criterion,
        skipping=recipe.skipping,
        shapes="unions" if recipe.is_exact else "both",
        all_paths=recipe.all_paths,
    )
    patterns = PatternSet("", schema, style, patterns=induce_all(examples, schema, style, report))
    if recipe.is_exact:
        patterns = without_overlap(patterns)
    if recipe.similarity != "none":
        patterns = _with_similar_words(patterns, examples, recipe, parser or Parser(), report)
    if style.rules.trigger_form == "any" and recipe.optimiser == "none":
        return patterns  # they match almost everywhere, so counting their records takes too long
    widest = patterns
    if recipe.tune_types or recipe.pattern_thresholds:
        widest = with_thresholds(patterns, thresholds.widest_thresholds(patterns))
    table = match_table(widest, examples, report)
    for optimiser in _optimisers(recipe):
        patterns = optimiser(patterns, table, report)
    return patterns


def _optimisers(recipe: Recipe) -> Iterator[Optimiser]:
    if recipe.tune_types:
        yield partial(thresholds.tune_types, seed=recipe.seed)
    if recipe.pattern_thresholds:
        yield partial(thresholds.tune_simple_patterns, seed=recipe.seed)
        yield partial(thresholds.tune_nested_patterns, seed=recipe.seed)
    if recipe.optimiser == "precision":
        yield prune_by_precision
    elif recipe.optimiser == "risk":
        yield partial(prune_by_risk, seed=recipe.seed, penalty=recipe.penalty)
    yield _with_records


def _with_records(pattern_set: PatternSet, table: MatchTable, report: Report) -> PatternSet:
    """Note how each pattern fares, and drop the generated ones that were never right."""
    outcomes = sentence_outcomes(table.within(pattern_set), report)
    right, wrong = records(outcomes)
    cut_short = table.cut_short | {each.sentence for each in outcomes if each.cut_short}
    if cut_short:
        report(
            Step(f"Training sentences too dense to search in full: {len(cut_short)}", notice=True)
        )
    recorded = (
        replace(pattern, right=max(right[at], pattern.right), wrong=wrong[at])
        for at, pattern in enumerate(pattern_set.patterns)
    )
    return replace(pattern_set, patterns=tuple(pattern for pattern in recorded if pattern.right))


def _with_similar_words(
    pattern_set: PatternSet,
    examples: Sequence[Example],
    recipe: Recipe,
    parser: Parser,
    report: Report,
) -> PatternSet:
    graphs: Iterable[SentenceGraph] = chain(
        (example.graph for example in examples),
        *(background_graphs(Path(path), parser, report) for path in recipe.background),
    )
    apart = similarity.antonym_test(pattern_set) if recipe.antonyms_apart else lambda a, b: False
    neighbours = similarity.nearest_words(graphs, recipe.neighbours, apart, report)
    if recipe.similarity == "generate":
        return similarity.with_generated_patterns(pattern_set, neighbours)
    return replace(
        pattern_set,
        style=replace(pattern_set.style, similar=recipe.similarity),
        neighbours=similarity.useful(neighbours, pattern_set),
    )
