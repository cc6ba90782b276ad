import pytest
from msgspec.structs import replace

from asm_desktop.annotations.document import Argument, Note, Relation, Span
from asm_desktop.annotations.linking import event_trees, with_events
from asm_desktop.annotations.trees import EventTree, Filler
from asm_desktop.common.errors import UserError
from asm_desktop.review.items import Status
from asm_desktop.review.notices import StandingOn
from asm_desktop.review.queue import Query
from tests.review.desk import (
    BINDING,
    EXPRESSION,
    INDUCTION,
    binds,
    expression_of,
    induces,
    starting_patterns,
)


def test_correcting_a_sub_event_carries_the_verdicts_and_marks_on_it(either_desk):
    desk = either_desk.add(a=induces("IL-4", "CD23"))
    outer = max(desk.items("a", INDUCTION), key=lambda item: len(item.arguments))
    desk.session.decisions.accept([outer])
    desk.session.decisions.flag(outer)
    corrected = replace(desk.event("a"), type="Transcription")
    outcome = desk.settle(desk.session.events.correct(desk.item("a"), corrected))
    assert (outcome.item.type, outcome.item.status) == ("Transcription", Status.ACCEPTED)
    outer = desk.item("a", INDUCTION, Status.ACCEPTED)
    assert outer.flagged
    assert desk.session.views.event(outer).sub_events == [corrected]
    assert desk.status("a") is Status.REJECTED
    desk.undo()
    assert desk.status("a") is Status.ACCEPTED
    assert not desk.items("a", "Transcription", Status.ACCEPTED)


def test_a_correction_teaches_the_corrected_event(desk):
    desk.add(a=expression_of("CD4"), b=expression_of("CD8"))
    corrected = replace(desk.event("a"), type="Transcription")
    desk.settle(desk.session.events.correct(desk.item("a"), corrected))
    assert desk.status("b", "Transcription") is Status.UNDECIDED


def test_negation_and_sites_are_corrected_without_blame_and_exported(desk):
    desk.add(a=induces("IL-4", "CD23"), b=induces("IL-2", "CD25"))
    before = desk.items("b")
    desk.settle(desk.session.events.modify(desk.item("a"), "Negation"))
    assert desk.event("a", INDUCTION).sub_events[0].modifications == ("Negation",)
    site = desk.session.entities.add("a", desk.span("a", "of"), "Entity").entity
    event = desk.event("a", INDUCTION)
    with_site = replace(event, fillers=(*event.fillers, Filler("CSite", site)))
    desk.settle(desk.session.events.correct(desk.item("a", INDUCTION), with_site))
    assert desk.items("b") == before
    inner, outer = event_trees(desk.export()[1]["a"]).values()
    assert inner.modifications == ("Negation",)
    assert [each.role for each in outer.fillers] == ["Theme", "CSite", "Cause"]


def test_two_events_may_differ_only_in_their_modifications(desk):
    desk.add(a=expression_of("CD4")).accept("a")
    event = desk.event("a")
    with pytest.raises(UserError, match="already there"):
        desk.session.events.add("a", event)
    twin = desk.session.events.add("a", replace(event, modifications=("Speculation",))).item
    assert sorted(t.modifications for t in event_trees(desk.export()[1]["a"]).values()) == [
        (),
        ("Speculation",),
    ]
    desk.settle(desk.session.decisions.reject([twin]))
    assert list(event_trees(desk.export()[1]["a"]).values()) == [event]


def test_an_argument_may_lie_in_another_sentence(desk):
    desk.add(a=[binds("A", "B"), expression_of("CD4")])
    draft = EventTree(BINDING, desk.span("a", "binds"))
    offered = desk.session.choices.arguments("a", draft, "Theme")
    assert [(each.label, each.in_sentence) for each in offered] == [
        ("A", True),
        ("B", True),
        ("CD4", False),
    ]
    event = replace(draft, fillers=(offered[0].filler, offered[2].filler))
    item = desk.settle(desk.session.events.add("a", event)).item
    assert "another sentence" in desk.session.views.explanation_job(item).run().text
    assert list(event_trees(desk.export()[1]["a"]).values()) == [event]


def test_choices_are_valid_and_the_likeliest_comes_first(desk):
    desk.add(a=induces("IL-4", "CD23"))
    choices, trigger = desk.session.choices, desk.span("a", "induces")
    assert choices.event_types("a", trigger)[0] == INDUCTION
    draft, inner = EventTree(INDUCTION, trigger), Filler("Theme", event=desk.event("a"))
    assert choices.arguments("a", draft, "Theme")[0].filler == inner
    assert choices.roles(draft, inner) == ["Theme", "Cause"]
    assert choices.roles(replace(draft, fillers=(inner,)), inner) == ["Cause"]
    assert choices.roles(EventTree(EXPRESSION, trigger), inner) == []
    assert choices.entity_types("a", desk.span("a", "CD23"))[0] == "Protein"


def test_runner_up_readings_are_offered_whatever_the_cut(new_desk):
    desk = new_desk(starting_patterns(ranked=True)).add(a=induces("IL-4", "CD23"))
    best, *others = sorted(desk.items("a", INDUCTION), key=lambda item: -item.confidence)
    desk.session.queue.set_cut(1.0)
    assert desk.session.choices.runners_up(best) == others != []


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"fillers": ()}, "needs its Theme"),
        ({"type": "Dancing"}, "not an event type"),
        ({"trigger": Span(10, 11)}, "Select some text"),
        ({"modifications": ("Irony",)}, "not a modification"),
    ],
)
def test_an_edit_that_breaks_the_schema_is_refused(desk, change, message):
    desk.add(a=expression_of("CD4"))
    with pytest.raises(UserError, match=message):
        desk.session.events.correct(desk.item("a"), replace(desk.event("a"), **change))
    assert not desk.session.history.rows()


def test_an_event_cannot_become_its_own_argument(desk):
    desk.add(a=induces("IL-4", "CD23"))
    outer = desk.event("a", INDUCTION)
    with pytest.raises(UserError, match="itself"):
        desk.session.events.correct(desk.item("a"), outer)


def test_an_imported_event_that_breaks_the_schema_is_flagged_and_keeps_its_id_when_mended(desk):
    document = desk.parser.document("a", induces("IL-4", "CD23"))
    cause, theme = (
        Filler(r, e) for r, e in zip(("Cause", "Theme"), document.entities, strict=True)
    )
    inner = EventTree(EXPRESSION, Span(13, 23), (theme, cause))
    document = with_events(
        document, [EventTree(INDUCTION, Span(5, 12), (Filler("Theme", event=inner),))]
    )
    desk.load(replace(document, notes=(Note("#1", "E1", "Check this"),)))
    [item] = desk.session.queue.items(Query(flagged=True))
    assert "takes no Cause" in desk.session.views.explanation_job(item).run().text
    desk.settle(desk.session.events.correct(item, replace(inner, fillers=(theme,))))
    assert not desk.session.queue.items(Query(flagged=True))
    back = desk.export("brat")[1]["a"]
    assert [(e.id, e.trigger, len(e.arguments)) for e in back.events] == [
        (e.id, e.trigger, 1) for e in document.events
    ]
    assert [(note.target, note.text) for note in back.notes] == [("E1", "Check this")]


def test_moving_an_entity_carries_its_verdicts_along(desk):
    desk.add(a=induces("IL-4", "CD23α𝛼")).accept("a", INDUCTION)
    entity = desk.entity("a", "CD23α𝛼")
    desk.settle(desk.session.entities.change("a", entity.id, desk.span("a", "CD23"), None, "G:1"))
    assert [(i.status, i.entities) for i in desk.session.queue.items()] == [
        (Status.ACCEPTED, "CD23"),
        (Status.ACCEPTED, "CD23\tIL-4"),
    ]
    back = desk.export("brat")[1]["a"]
    assert [(e.id, e.span.of(back.text)) for e in back.entities] == [("T1", "IL-4"), ("T2", "CD23")]
    assert [(each.target, each.identifier) for each in back.references] == [("T2", "G:1")]


def test_adding_an_entity_offers_its_identical_mentions_and_extracts_again(desk):
    bare = "expression/NN/root/0 of/IN/prep/1 {}/NN/pobj/2"
    desk.add(a=[binds("A", "B"), *map(bare.format, ("Zap", "Zap70", "Zap"))], b=bare.format("Zap"))
    span = desk.span("a", "Zap")
    assert len(desk.session.entities.identical_mentions("a", span)) == 1
    everywhere = desk.session.entities.identical_mentions_job("a", span).run()
    outcome = desk.settle(desk.session.entities.add("a", span, "Protein", "G:7535", everywhere))
    assert outcome.line == "Added Protein “Zap” and 2 identical mentions."
    assert [(item.document, item.entities) for item in desk.items()] == [(d, "Zap") for d in "aab"]
    assert desk.session.entities.identifier("b", desk.entity("b", "Zap").id) == "G:7535"
    desk.undo()
    assert not desk.items()


def test_deleting_an_entity_asks_first_and_blames_no_pattern(desk):
    desk.add(a=induces("IL-4", "CD23"), b=expression_of("CD4")).accept("a", INDUCTION)
    before, entity = desk.item("b"), desk.entity("a", "CD23")
    with pytest.raises(StandingOn, match="2 accepted events"):
        desk.session.entities.delete("a", entity.id)
    desk.settle(desk.session.entities.delete("a", entity.id, cascade=True))
    back = desk.export()[1]["a"]
    assert ([each.id for each in back.entities], back.events) == (["T1"], ())
    assert desk.item("b") == before


def test_equivalents_and_notes_are_exported(desk):
    desk.add(a=[binds("A", "B"), expression_of("CD4")]).accept("a")
    desk.session.entities.change("a", "T1", same_as="T2")
    desk.session.entities.change("a", "T3", same_as="T2")
    desk.session.entities.change("a", "T1", same_as="")
    desk.session.decisions.note(desk.item("a"), " Only in T cells ")
    back = desk.export("brat")[1]["a"]
    assert [set(group) for group in back.equivalences] == [{"T2", "T3"}]
    assert [(note.target, note.text) for note in back.notes] == [("E1", "Only in T cells")]


def test_deleting_an_entity_asks_before_it_takes_an_imported_relation(desk):
    link = Relation("R1", "Interaction", (Argument("Arg1", "T1"), Argument("Arg2", "T2")))
    desk.load(replace(desk.parser.document("a", binds("A", "B")), relations=(link,)))
    with pytest.raises(StandingOn, match="1 imported relation would go"):
        desk.session.entities.delete("a", "T1")
    desk.session.entities.delete("a", "T1", cascade=True)
    assert desk.session.entities.delete("a", "T2").line == "Deleted “B”."


def test_accepting_says_when_it_brings_a_deleted_entity_back(desk):
    desk.add(a=expression_of("CD4")).accept("a")
    desk.settle(desk.session.entities.delete("a", "T1", cascade=True))
    assert desk.accept("a").line == "Accepted. That brings back 1 deleted entity."


def test_taking_back_a_step_says_when_a_later_one_overrules_it(desk):
    first = desk.add(a=expression_of("CD4")).accept("a")
    second = desk.reject("a")
    assert "later step" in desk.session.history.take_back(first.entry).line
    assert "later step" not in desk.session.history.take_back(second.entry).line


def test_a_note_is_in_the_table(desk):
    desk.add(a=expression_of("CD4")).accept("a")
    desk.session.decisions.note(desk.item("a"), "=see figure 2")
    desk.session.files.export_job(out := desk.path.with_suffix(".tsv"), "tsv").run()
    heading, row = (line.split("\t") for line in out.read_text("utf-8-sig").splitlines())
    assert row[heading.index("note")] == "'=see figure 2"
