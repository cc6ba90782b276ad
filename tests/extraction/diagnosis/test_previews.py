import random
from functools import cache

import pytest
from msgspec.structs import replace

from asm_desktop.annotations.linking import without_events
from asm_desktop.common.locations import RESOURCES
from asm_desktop.extraction.diagnosis.concordance import concordance_of
from asm_desktop.extraction.diagnosis.evaluation import Examiner
from asm_desktop.extraction.diagnosis.fixes import Fix
from asm_desktop.extraction.diagnosis.previews import preview
from asm_desktop.extraction.diagnosis.survey import Paper, Survey
from asm_desktop.extraction.extractor import Extractor
from asm_desktop.extraction.pipeline import predicted
from asm_desktop.extraction.trial import evaluate
from asm_desktop.formats.reading import read_documents
from asm_desktop.learning.methods import learn
from asm_desktop.learning.recipe import METHODS
from asm_desktop.patterns.files import load_patterns
from asm_desktop.patterns.pattern import RULE, SWITCHED_OFF
from asm_desktop.syntax.graph import sentence_graphs
from asm_desktop.syntax.parser import Parser


@cache
def annotated():
    """Three of the example's abstracts, with the starter set's surer events as gold."""
    extractor = Extractor(load_patterns())
    documents = read_documents(sorted(RESOURCES.glob("example/Invented-0[1-3]*"))).documents
    types = tuple(extractor.pattern_set.schema.types)
    return [
        (
            replace(
                predicted(d, extractor.suggest(sentence_graphs(d, p)), 0.7), complete_types=types
            ),
            p,
        )
        for d, p in Parser().parse(documents)
    ]


@pytest.fixture(params=["plain", "ranked"])
def examiner(request):
    patterns = load_patterns()
    if request.param == "plain":
        patterns = learn(annotated()[:2], patterns.schema, METHODS["asm"])
    survey = Survey(patterns)
    for gold, parse in annotated():
        survey.put(Paper(without_events(gold), parse, gold))
    return Examiner(survey)


def scan(survey, pattern_set):
    extractor = Extractor(pattern_set)
    return {
        (sentence.paper.document.id, each.event.key)
        for sentence in survey.sentences()
        for each in extractor.find(sentence.graph()).suggestions
        if each.confidence >= extractor.default_cut
    }


def test_a_preview_equals_a_full_scan_and_so_do_its_scores(examiner):
    survey, chooser, changes = examiner.survey, random.Random(0), 0
    patterns, cut = survey.extractor.pattern_set, survey.extractor.default_cut
    before = scan(survey, patterns)
    used = sorted(set().union(*(survey.outcome(each).bars.holders for each in survey.sentences())))
    edits = [
        {"retired": SWITCHED_OFF},
        {"threshold": 0.0},
        {"threshold": 25.0},
        {"origin": RULE, "id": 99_999},
        {"type": "Regulation", "right": 1, "wrong": 0},
    ]
    for fields in [*edits, None] * 2:
        own = patterns.by_id[chooser.choice(used)]
        wider = tuple(edge._replace(label=f"{edge.label}|prep_in") for edge in own.edges)
        edited = replace(own, **fields or {"edges": wider})
        shown = preview(examiner, Fix("edit", "", (edited,)), cut)
        after = scan(survey, patterns.with_patterns([edited]))
        gained, lost = ({(e.document, e.event.key) for e in lines} for lines in shown[:2])
        assert (gained, lost) == (after - before, before - after)
        if gained or lost:
            changes += 1
            assert (
                shown.after.as_dict()
                == evaluate(patterns.with_patterns([edited]), annotated()).total.as_dict()
            )
    assert changes


def test_the_survey_follows_a_change_of_patterns(examiner):
    survey = examiner.survey
    patterns, cut = survey.extractor.pattern_set, survey.extractor.default_cut
    before = examiner.total(cut)
    fewer = replace(
        patterns, patterns=tuple(p for p in patterns.patterns if p.type != "Gene_expression")
    )
    survey.use(fewer)
    evaluation = examiner.evaluate(cut)
    assert evaluation.scores == evaluate(fewer, annotated())
    assert evaluation.curve[cut].matched_gold < before.matched_gold
    missed = [each for each in evaluation.errors if each.line.event.type == "Gene_expression"]
    assert {each.diagnosis.cause.name for each in missed} == {"TRIGGER"}


def test_a_concordance_judges_each_match(examiner):
    patterns = examiner.survey.extractor.pattern_set.patterns
    pattern = max((p for p in patterns if p.type == "Gene_expression"), key=lambda p: p.right)
    hits = concordance_of(examiner.survey, pattern, 20.0).hits
    assert True in {hit.line.right for hit in hits if not hit.distance}
    assert False in {hit.line.right for hit in hits if hit.distance > 10}
