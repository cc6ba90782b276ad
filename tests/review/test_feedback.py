import shutil

import pytest

from asm_desktop.annotations.trees import EventTree, Filler
from asm_desktop.common.progress import silent
from asm_desktop.extraction.extractor import Extractor
from asm_desktop.learning.ranked.model import Model
from asm_desktop.review.feedback import refreshing
from asm_desktop.review.items import Status
from asm_desktop.review.jobs import in_place
from asm_desktop.review.session import Session
from tests.review.desk import (
    EXPRESSION,
    INDUCTION,
    expression_in,
    expression_of,
    induces,
    secretes,
    starting_patterns,
)


def add_secretion(desk, document, name):
    theme = Filler("Theme", desk.entity(document, name))
    event = EventTree("Localization", desk.span(document, "secrete"), (theme,))
    return desk.settle(desk.session.events.add(document, event))


def test_an_accepted_approximate_match_adds_its_own_pattern(either_desk):
    desk = either_desk.add(a=expression_in("CD4"), b=expression_in("CD8"))
    assert desk.item("b").distances > (0,)
    desk.accept("a")
    [taught] = desk.news[-1].patterns
    assert desk.news[-1].line.startswith(f"Accepted. Pattern {taught} learned")
    assert (desk.item("b").patterns, desk.item("b").distances) == ((taught,), (0,))
    assert "Taught by 1 event" in desk.session.views.explanation_job(desk.item("b")).run().text


def test_an_accepted_exact_match_adds_none(either_desk):
    desk = either_desk.add(a=expression_of("CD4"))
    desk.accept("a")
    assert desk.news[-1].line == "Accepted."


def test_an_added_event_fires_across_the_project_and_undo_takes_that_back(either_desk):
    desk = either_desk.add(a=secretes("IL-2"), b=[expression_of("CD4"), secretes("IL-6")])
    add_secretion(desk, "a", "IL-2")
    assert [(item.document, item.arguments) for item in desk.news[-1].came] == [
        ("b", "Theme: IL-6")
    ]
    assert desk.news[-1].line.endswith("learned; 1 suggestion added.")
    desk.undo()
    assert not desk.items(type="Localization")


def test_rejecting_an_approximate_match_tightens_its_pattern(either_desk):
    desk = either_desk.add(a=expression_in("CD4"), b=expression_in("CD8"), c=expression_of("CD3"))
    desk.session.queue.set_cut(0.0)
    [pattern], [distance] = desk.item("a").patterns, desk.item("a").distances
    desk.reject("a")
    told = desk.news[-1]
    assert told.line.startswith(f"Rejected. Pattern {pattern} tightened from ")
    assert told.line.endswith("; 1 suggestion withdrawn.")
    assert [item.document for item in told.went] == ["b"]
    assert desk.session.setup.pattern_set.by_id[pattern].threshold < distance
    desk.reopen()
    assert desk.status("b") is Status.WITHDRAWN
    assert f"Pattern {pattern} was tightened" in desk.item("b").reason
    assert desk.status("c") is Status.UNDECIDED


def test_a_withdrawn_suggestion_can_still_be_explained_and_accepted(either_desk):
    desk = either_desk.add(a=expression_in("CD4"), b=expression_in("CD8"))
    desk.reject("a")
    assert desk.session.views.explanation_job(desk.item("b")).run().matches
    desk.accept("b")
    assert (desk.status("a"), desk.status("b")) == (Status.REJECTED, Status.ACCEPTED)


@pytest.mark.parametrize(("right", "needed"), [(1, 2), (14, 4)])
@pytest.mark.parametrize("ranked", [False, True])
def test_a_better_record_takes_more_rejections_to_retire(new_desk, ranked, right, needed):
    desk = new_desk(starting_patterns(ranked, right))
    desk.add(**{f"d{n}": expression_of(f"CD{n}") for n in range(6)})
    for n in range(needed):
        assert desk.status("d5") is Status.UNDECIDED
        confidence = desk.item("d5").confidence
        desk.reject(f"d{n}")
        assert n == needed - 1 or desk.item("d5").confidence < confidence
    assert "retired" in desk.news[-1].line
    assert "retired" in desk.item("d5").reason


def test_accepted_matches_outweigh_a_slip(either_desk):
    desk = either_desk.add(**{f"d{n}": expression_of(f"CD{n}") for n in range(5)})
    confidence = desk.item("d4").confidence
    desk.accept("d0"), desk.accept("d1"), desk.reject("d2"), desk.reject("d3")
    assert (desk.status("d4"), desk.item("d4").confidence) == (Status.UNDECIDED, confidence)


@pytest.mark.parametrize("fault", ["entity", "parse"])
def test_a_wrong_entity_or_a_bad_parse_blames_no_pattern(desk, fault):
    desk.add(a=expression_in("CD4"), b=expression_in("CD8"))
    before = desk.item("b")
    desk.reject("a", fault=fault)
    assert desk.item("b") == before


def test_only_sentences_that_a_changed_pattern_matches_are_matched_again(desk, monkeypatch):
    desk.add(
        a=expression_in("CD4"), b=[secretes("IL-2"), expression_of("CD3"), expression_in("CD8")]
    )
    matched = []
    suggest = Extractor.suggest

    def watched(self, graphs, settled=None):
        matched.extend(graph.nodes[-1].word for graph in graphs)
        return suggest(self, graphs, settled)

    monkeypatch.setattr(Extractor, "suggest", watched)
    desk.reject("a")
    assert sorted(matched) == ["CD4", "CD8"]


def test_suggestions_catch_up_after_a_crash(desk, tmp_path):
    desk.add(a=expression_in("CD4"), b=expression_in("CD8"))
    desk.session.decisions.reject([desk.item("a")])
    for suffix in ("", "-wal"):
        shutil.copy(f"{desk.path}{suffix}", tmp_path / f"crashed.asmproject{suffix}")
    with Session.open(tmp_path / "crashed.asmproject") as survivor:
        survivor.background.settle()
        assert [item.status for item in survivor.queue.items()] == [Status.REJECTED]


def test_an_orderly_close_leaves_nothing_to_match_again(desk):
    desk.add(a=expression_in("CD4"), b=expression_in("CD8")).reject("a")
    desk.reopen()
    assert desk.session.background.progress() is None


def test_a_decision_made_while_a_job_runs_is_not_lost(desk):
    desk.add(a=expression_in("CD4"), b=expression_in("CD8"), c=expression_of("CD3"))
    desk.session.decisions.reject([desk.item("a")])
    [job] = desk.session.background.jobs()
    result = job.work(silent, in_place)
    desk.session.history.undo()
    job.finish(result)
    assert desk.status("a") is Status.UNDECIDED
    desk.settle()
    assert {item.status for item in desk.items()} == {Status.UNDECIDED}


def test_documents_become_reviewable_one_by_one(desk):
    documents = [desk.parser.document(f"d{n}", expression_of(f"CD{n}")) for n in range(9)]
    desk.session.files.import_documents_job(documents).run()
    while not desk.items():
        for job in desk.session.background.jobs():
            job.run()
    assert [row.ready for row in desk.session.queue.documents()] == [True] + [False] * 8
    desk.session.background.pause()
    desk.accept("d0")
    assert desk.session.background.progress().stage == "Parsing"
    desk.session.background.resume()
    desk.settle()
    assert all(row.ready for row in desk.session.queue.documents())


def test_the_model_is_trained_on_the_rows_up_to_a_fixed_step(new_desk, monkeypatch):
    trained = []

    def refreshed(pattern_set, examples, seed, report):
        trained.append(sorted(example.document for example in examples))
        return {}

    monkeypatch.setattr(refreshing, "STEP", 2)
    monkeypatch.setattr("asm_desktop.learning.ranked.training.refreshed", refreshed)
    desk = new_desk(starting_patterns(ranked=True))
    desk.add(**{id: expression_of(id.upper()) for id in "abc"})
    first = desk.accept("a")
    desk.accept("b"), desk.accept("c")
    assert trained == [["a", "b"]]
    desk.reopen()
    desk.settle(desk.session.history.take_back(first.entry))
    assert trained == [["a", "b"], ["b", "c"]]


def test_an_explanation_names_the_distance_its_cause_and_the_record(desk):
    desk.add(a=expression_in("CD4"))
    [story] = desk.session.views.explanation_job(desk.item("a")).run().matches
    assert story.distance == "Distance 10.0 of 12 allowed (kinds of link 10.0)"
    assert story.differences == ("“expression” to “CD4” is “in” where the pattern has “of”",)
    assert story.record == "Learned from 1 event; right 1 time in 1."


def test_decided_events_are_explained_too(either_desk):
    desk = either_desk.add(a=induces("IL-4", "CD23"), b=expression_in("CD4"))
    desk.settle(desk.session.decisions.accept(desk.items("a", INDUCTION)[:1]))
    desk.reject("b")
    for item in desk.items(status=Status.ACCEPTED) + desk.items(status=Status.REJECTED):
        explanation = desk.session.views.explanation_job(item).run()
        assert {story.match.pattern.type for story in explanation.matches} == {item.type}
    assert "In this project, right 1 time in 2." in explanation.text
    assert item.type == EXPRESSION


def test_a_search_cut_short_is_told(desk, monkeypatch):
    monkeypatch.setattr("asm_desktop.matching.candidates.MAX_CANDIDATES", 1)
    desk.add(a=induces("IL-4", "CD23"))
    assert "1 sentence was too dense to search in full, the first in a." in desk.session.warnings()
    assert "too dense" in desk.session.views.explanation_job(desk.items("a")[0]).run().text


def test_a_tightening_lasts_until_the_model_has_learned_from_its_rejection(new_desk, monkeypatch):
    monkeypatch.setattr(refreshing, "STEP", 2)
    monkeypatch.setattr("asm_desktop.learning.ranked.training.refreshed", lambda *_: {"a": "model"})
    monkeypatch.setattr("asm_desktop.extraction.extractor.model_of", lambda _: Model())
    desk = new_desk(starting_patterns(ranked=True))
    desk.add(a=expression_in("CD4"), b=expression_in("CD8"), c=expression_of("CD3")).reject("a")
    assert desk.status("b") is Status.WITHDRAWN
    desk.accept("c")
    assert (desk.status("a"), desk.status("b")) == (Status.REJECTED, Status.UNDECIDED)
    desk.undo()
    assert desk.status("b") is Status.WITHDRAWN


def test_a_taught_pattern_answers_to_the_documents_already_complete(either_desk):
    desk = either_desk.add(a=secretes("IL-2"), b=secretes("IL-6"), c=[secretes(n) for n in "XYZ"])
    desk.session.decisions.complete("c")
    add_secretion(desk, "a", "IL-2")
    assert not desk.items("b", status=Status.UNDECIDED)
    assert "learned and retired" in desk.news[-1].line
