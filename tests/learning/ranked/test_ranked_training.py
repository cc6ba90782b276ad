import subprocess
import sys

import pytest
from msgspec.structs import replace

from asm_desktop.common.progress import Cancelled, silent
from asm_desktop.extraction.extractor import LOWEST_CUT, Extractor
from asm_desktop.learning.inducing import induce_all
from asm_desktop.learning.ranked.training import learn_ranked, ranked_style, refreshed
from asm_desktop.patterns.files import save_patterns
from asm_desktop.patterns.pattern import RULE
from asm_desktop.patterns.pattern_set import PatternSet
from tests.learning.ranked import language
from tests.learning.ranked.language import FORMS, SCHEMA, corpus, example, learned, of_phrase
from tests.reference import ROOT

NAMES = ("Abc", "Def", "Ghi")


def predictions(pattern_set, text):
    extractor = Extractor(pattern_set)
    [found] = extractor.suggest([text.graph])
    return {s.event for s in found.suggestions if s.confidence >= extractor.default_cut}


def confidence(pattern_set, text, event):
    [found] = Extractor(pattern_set).suggest([text.graph])
    return next((s.confidence for s in found.suggestions if s.event == event), 0.0)


def with_taught(pattern_set, examples):
    patterns = induce_all(examples, SCHEMA, pattern_set.style)
    return pattern_set.with_patterns(
        replace(each, id=1000 + each.id, origin="decision") for each in patterns
    )


@pytest.mark.parametrize("form", FORMS)
def test_each_kind_of_event_is_learned_whole(form):
    text, events = form(*NAMES)
    assert predictions(learned(), text) == set(events)


def test_suggestions_carry_matches_and_reasons_with_sub_events_first():
    text, (inner, outer) = language.driving(*NAMES)
    [found] = Extractor(learned()).suggest([text.graph])
    by_event = {each.event: each for each in found.suggestions}
    assert list(by_event).index(inner) < list(by_event).index(outer)
    assert LOWEST_CUT <= by_event[outer].confidence <= by_event[inner].confidence
    matches = by_event[outer].matches
    assert sorted(match.pattern.slots[0].role for match in matches) == ["Cause", "Theme"]
    assert {match.distance.total for match in matches} == {0}
    assert any("“drives”" in reason.text for reason in by_event[outer].reasons)


def test_the_same_seed_gives_the_same_set_and_progress_has_an_objective():
    steps = []
    assert learn_ranked(corpus(240), SCHEMA, 0, steps.append) == learned()
    assert [step.objective for step in steps if step.objective is not None][-1] > 90


def test_learning_can_be_cancelled_while_trees_grow():
    def report(step):
        if step.stage.startswith("Growing"):
            raise Cancelled

    with pytest.raises(Cancelled):
        learn_ranked(corpus(240), SCHEMA, 0, report)


def test_a_model_reads_the_same_in_another_process_without_training_libraries(tmp_path):
    save_patterns(learned(), tmp_path / "set.json")
    script = (
        "import sys\n"
        "from asm_desktop.extraction.extractor import Extractor\n"
        "from asm_desktop.patterns.files import load_patterns\n"
        "from tests.learning.ranked.language import making\n"
        "[found] = Extractor(load_patterns(sys.argv[1])).suggest([making(*'ABC')[0].graph])\n"
        "print(found.suggestions[0].confidence, {'sklearn', 'lightgbm'} & set(sys.modules))\n"
    )
    command = [sys.executable, "-c", script, tmp_path / "set.json"]
    output = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stdout
    text, [event] = language.making(*"ABC")
    assert output.split() == [str(confidence(learned(), text, event)), "set()"]


def test_nothing_to_learn_from_gives_an_empty_set():
    empty = learn_ranked([], SCHEMA, 0, silent)
    assert (empty.patterns, empty.model) == ((), {})
    assert predictions(empty, language.making(*NAMES)[0]) == set()


@pytest.mark.parametrize("form", [language.making, language.driving, language.joining])
def test_a_handful_of_events_ranks_by_the_patterns_records(form):
    few = learn_ranked(corpus(16), SCHEMA, 0, silent)
    text, events = form(*NAMES)
    assert few.model == {}
    assert predictions(few, text) == set(events)


def test_a_corpus_without_a_wrong_candidate_in_one_document_still_trains():
    one_article = [example(*language.making(f"P{n}", "", "", "one")) for n in range(120)]
    text, events = language.making(*NAMES)
    assert predictions(learn_ranked(one_article, SCHEMA, 0, silent), text) == set(events)


@pytest.mark.parametrize(("complete", "believed"), [(True, False), (False, True)])
def test_only_complete_sentences_count_against_an_event(complete, believed):
    silent_ones = [
        example(of_phrase("production", f"Q{n}", f"q{n}"), complete=complete) for n in range(200)
    ]
    pattern_set = learn_ranked(corpus(240) + silent_ones, SCHEMA, 0, silent)
    text, [event] = language.making(*NAMES)
    assert (confidence(pattern_set, text, event) > 0.5) == believed


def test_a_word_borrows_a_usual_role_that_it_was_never_seen_in():
    text = of_phrase("boost", "Abc")
    seen_once = example(text, [text.event("Driving", "boost", Theme="Abc")])
    patterns = learn_ranked([*corpus(80), seen_once], SCHEMA, 0, silent).patterns
    own = {(p.slots[0].role, p.origin) for p in patterns if p.nodes[0].lemma == "boost"}
    assert own == {("Theme", "corpus"), ("Theme", "similar"), ("Cause", "similar")}


def hiding(a, b, c, id="s"):
    text = of_phrase("concealment", a, id)
    return text, [text.event("Hiding", "concealment", Theme=a)]


def test_a_refresh_learns_a_new_type_and_forgets_nothing():
    decided = corpus(30, (hiding,))
    taught = with_taught(learned(), decided)
    model = refreshed(taught, decided, 0, silent)
    assert model == refreshed(taught, decided, 0, silent) != taught.model
    for form in (hiding, *FORMS):
        text, events = form(*NAMES)
        assert predictions(replace(taught, model=model), text) == set(events)


def test_a_refresh_learns_from_rejections_alone():
    forms = [language.making(f"Q{n}", "", "", f"q{n}") for n in range(40)]
    decided = [example(text, rejected=events, complete=False) for text, events in forms]
    after = replace(learned(), model=refreshed(learned(), decided, 0, silent))
    text, [event] = language.making(*NAMES)
    assert confidence(after, text, event) < 0.5 < confidence(learned(), text, event)


def test_a_refresh_without_decisions_keeps_the_model():
    assert refreshed(learned(), [], 0, silent) == learned().model


def test_a_refresh_of_an_empty_set_trains_from_scratch():
    decided = corpus(240)
    taught = with_taught(PatternSet("new", SCHEMA, ranked_style(), "ranked"), decided)
    trained = replace(taught, model=refreshed(taught, decided, 0, silent))
    for form in FORMS:
        text, events = form(*NAMES)
        assert predictions(trained, text) == set(events)


@pytest.mark.parametrize("complete", [True, False])
@pytest.mark.parametrize("form", [language.no_event, language.dying, hiding])
def test_a_refresh_on_one_sentence_changes_little(form, complete):
    decided = [example(*form(*NAMES), complete=complete)]
    after = replace(learned(), model=refreshed(learned(), decided, 0, silent))
    text, events = language.driving(*NAMES)
    assert predictions(after, text) == set(events)


def test_a_type_whose_site_is_required_is_still_found():
    theme, site = SCHEMA.types["Marking"].roles
    strict = replace(SCHEMA.types["Marking"], roles=(theme, replace(site, required=True)))
    text, events = language.marking(*NAMES)
    pattern_set = replace(learned(), schema=replace(SCHEMA, event_types=(strict,)))
    assert predictions(pattern_set, text) == set(events)


@pytest.mark.parametrize(
    ("second", "sites"),
    [
        ("and/CC/cc/5 serine/NN/conj/5 10/CD/nummod/8", 2),
        ("at/IN/prep/1 serine/NN/pobj/7 10/CD/nummod/8", 1),
    ],
)
def test_only_listed_sites_give_an_event_each(second, sites):
    text = language.parsed(
        "marking/NN/root/0 of/IN/prep/1 [Abc]/NN/pobj/2 at/IN/prep/1 serine/NN/pobj/4 "
        f"9/CD/nummod/5 {second}",
        "s",
    )
    assert [len(event.fillers) for event in predictions(learned(), text)] == [2] * sites


def test_a_refresh_learns_nothing_from_rules():
    patterns, examples = learned(), corpus(40)
    rule = replace(patterns.patterns[0], id=9999, origin=RULE, right=1, wrong=0)
    with_rule = refreshed(patterns.with_patterns([rule]), examples, 0, silent)
    assert with_rule == refreshed(patterns, examples, 0, silent)
