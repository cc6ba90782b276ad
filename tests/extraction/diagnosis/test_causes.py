import pytest
from msgspec.structs import replace

from asm_desktop.annotations.document import Entity, Span
from asm_desktop.annotations.trees import Filler
from asm_desktop.extraction.diagnosis.causes import Cause
from asm_desktop.extraction.diagnosis.fixes import fixes_for_miss, fixes_for_mistake
from asm_desktop.extraction.diagnosis.likeness import Likeness
from asm_desktop.extraction.diagnosis.misses import Inquiry
from asm_desktop.extraction.diagnosis.mistakes import why_wrong
from asm_desktop.extraction.diagnosis.reach import Reach
from asm_desktop.extraction.extractor import Extractor
from asm_desktop.extraction.pipeline import predicted
from asm_desktop.patterns.pattern import RULE
from asm_desktop.scoring.score import judge
from asm_desktop.syntax.graph import sentence_graphs
from asm_desktop.syntax.parse import Parse
from tests.review import desk
from tests.review.desk import EXPRESSION, INDUCTION, starting_patterns
from tests.written import written


@pytest.fixture(params=[False, True], ids=["plain", "ranked"])
def patterns(request):
    return starting_patterns(ranked=request.param)


def inquire(patterns, sentence, cut=None):
    extractor = Extractor(patterns)
    cut = extractor.default_cut if cut is None else cut
    return Inquiry(Reach(extractor), sentence.graph, Likeness(sentence.document), cut)


def explained(patterns, sentence, event, cut=None):
    """The diagnosis and the kinds of fix, each of which must satisfy the official scorer."""
    inquiry, [tokens] = inquire(patterns, sentence, cut), sentence.parse.sentences
    diagnosis = inquiry.why_not(event)
    fixes = fixes_for_miss(inquiry, diagnosis, "written", tokens)
    for fix in fixes:
        graphs = sentence_graphs(sentence.document, Parse("", (fix.sentence or tokens,)))
        findings = Extractor(patterns.with_patterns(fix.patterns)).suggest(graphs)
        gold, _ = sentence.annotated(event)
        answer = predicted(gold, findings, inquiry.cut if fix.cut is None else fix.cut)
        assert not judge(gold, answer, "ge11").missed
    return diagnosis, [fix.kind for fix in fixes]


def changed(patterns, **fields):
    own = (replace(each, **fields) for each in patterns.patterns if each.type == EXPRESSION)
    return patterns.with_patterns(own)


def test_an_unknown_trigger(patterns):
    sentence = written(desk.secretes("A"))
    diagnosis, kinds = explained(
        patterns, sentence, sentence.event("Localization", "secrete", Theme="A")
    )
    assert (diagnosis.cause, kinds) == (Cause.TRIGGER, ["rule"])
    assert diagnosis.text == "No Localization pattern has “secrete” as its trigger."


def test_a_near_miss_gives_its_distance_and_can_be_loosened():
    sentence = written(desk.expression_in("A"))
    event = sentence.event(EXPRESSION, "expression", Theme="A")
    diagnosis, kinds = explained(changed(starting_patterns(), threshold=3.0), sentence, event)
    assert (diagnosis.cause, kinds) == (Cause.DISTANCE, ["loosen", "rule"])
    assert "is at distance 10.0 and allows 3" in diagnosis.text
    assert diagnosis.near[0].mapping == (0, 2)


def test_a_retired_pattern_is_named_with_its_reason_and_the_event_above_blames_it(patterns):
    sentence = written(desk.induces("A", "B"))
    inner = sentence.event(EXPRESSION, "expression", Theme="B")
    event = sentence.event(INDUCTION, "induces", Theme=inner, Cause="A")
    diagnosis, kinds = explained(changed(patterns, retired="It was weak"), sentence, event)
    assert (diagnosis.cause, diagnosis.root.cause) == (Cause.SUB_EVENT, Cause.RETIRED)
    assert "It was weak" in diagnosis.text
    assert kinds == ["restore", "rule"]


def test_under_the_cut(patterns):
    sentence = written(desk.expression_of("A"))
    event = sentence.event(EXPRESSION, "expression", Theme="A")
    diagnosis, kinds = explained(patterns, sentence, event, cut=0.95)
    assert (diagnosis.cause, kinds) == (Cause.CUT, ["cut"])


def test_the_clean_up_names_the_fuller_event_and_a_rule_overrides_it():
    sentence = written(desk.induces("A", "B"))
    inner = sentence.event(EXPRESSION, "expression", Theme="B")
    event = sentence.event(INDUCTION, "induces", Theme=inner)
    diagnosis, kinds = explained(starting_patterns(), sentence, event)
    assert (diagnosis.cause, kinds) == (Cause.CLEAN_UP, ["rule"])
    assert "Cause “A”" in diagnosis.text


def test_a_preposition_becomes_a_trigger_by_a_repair(patterns):
    sentence = written(f"{desk.expression_of('A')} after/IN/prep/1 stress/NN/pobj/4")
    inner = sentence.event(EXPRESSION, "expression", Theme="A")
    diagnosis, kinds = explained(
        patterns, sentence, sentence.event(INDUCTION, "after", Theme=inner)
    )
    assert (diagnosis.cause, kinds) == (Cause.PARSE, ["repair"])


@pytest.mark.parametrize(
    ("role", "span", "cause"),
    [
        ("Theme", Span(90, 95), Cause.OTHER_SENTENCE),
        ("Theme", Span(11, 13), Cause.ENTITY),
        ("Cause", None, Cause.SCHEMA),
    ],
)
def test_what_no_pattern_could_make_up_for(patterns, role, span, cause):
    sentence = written(desk.expression_of("A"))
    entity = Entity("T9", "Protein", span) if span else sentence.document.entities[0]
    event = replace(sentence.event(EXPRESSION, "expression"), fillers=(Filler(role, entity),))
    diagnosis, kinds = explained(patterns, sentence, event)
    assert (diagnosis.cause, kinds) == (cause, [])


def test_each_kind_of_false_positive():
    sentence = written(desk.induces("A", "B"))
    inner = sentence.event(EXPRESSION, "expression", Theme="B")

    def induction(**roles):
        return sentence.event(INDUCTION, "induces", **roles)

    def cause(event, *gold):
        return why_wrong(event, gold, Likeness(sentence.annotated(*gold)[0])).cause

    whole = induction(Theme=inner, Cause="A")
    assert cause(whole, inner) is Cause.NO_EVENT
    assert cause(whole, replace(whole, type="Regulation")) is Cause.WRONG_TYPE
    assert cause(whole, induction(Theme="B")) is Cause.WRONG_SUB_EVENT
    assert cause(induction(Theme=inner), whole, inner) is Cause.TOO_FEW
    assert cause(whole, induction(Theme=inner), inner) is Cause.TOO_MANY
    assert cause(induction(Theme="A"), whole, inner) is Cause.WRONG_ROLE
    assert cause(induction(Theme="B"), induction(Theme="A")) is Cause.WRONG_ARGUMENT


def test_a_false_positive_is_offered_the_fix_that_removes_it():
    for notation, kind in (desk.expression_in, "tighten"), (desk.expression_of, "switch off"):
        sentence = written(notation("A"))
        event = sentence.event(EXPRESSION, "expression", Theme="A")
        [fix] = fixes_for_mistake(inquire(starting_patterns(), sentence), event)
        assert fix.kind == kind


def test_a_rule_also_lifts_an_event_that_was_already_over_the_cut():
    patterns, sentence = starting_patterns(ranked=True), written(desk.expression_in("A"))
    doubted = changed(patterns, right=3, wrong=1, threshold=30.0)
    own = next(each for each in doubted.patterns if each.type == EXPRESSION)
    rule = replace(own, id=99, origin=RULE, right=100, wrong=0)
    for each in (sentence, written(desk.expression_of("A"))):
        [before], [after] = (
            inquire(own_set, each).findings.suggestions
            for own_set in (doubted, doubted.with_patterns([rule]))
        )
        assert (after.event, after.confidence > max(0.95, before.confidence)) == (
            before.event,
            True,
        )
