import pytest
from msgspec.structs import replace

from asm_desktop.common.errors import UserError
from asm_desktop.review.items import Status
from asm_desktop.review.schemas import renaming
from asm_desktop.review.team import Agreement
from tests.review.desk import EXPRESSION, INDUCTION, expression_in, expression_of, induces

DOCUMENTS = {
    "a": expression_of("CD4"),
    "b": expression_in("CD8"),
    "c": induces("IL-4", "CD23"),
    "d": expression_in("CD3"),
}


@pytest.fixture
def ann(new_desk):
    return new_desk(curator="Ann").add(**DOCUMENTS)


@pytest.fixture
def bob(new_desk):
    desk = new_desk(curator="Bob")
    documents = [desk.parser.document(*each) for each in DOCUMENTS.items()]
    renumbered = (
        replace(d, entities=tuple(replace(e, id=f"{e.id}0") for e in d.entities)) for d in documents
    )
    return desk.load(*renumbered)


def hear(listener, speaker):
    speaker.reopen()  # so that the file is whole
    speaker.session.close()
    before = speaker.path.read_bytes()
    exchange = listener.session.team.import_job([speaker.path]).run()
    assert speaker.path.read_bytes() == before
    speaker.reopen()
    return listener.settle(exchange)


def test_what_one_curator_has_not_seen_is_no_disagreement(ann, bob):
    ann.accept("a"), bob.accept("a"), bob.accept("c", INDUCTION)
    assert hear(ann, bob).summary == "Imported the work of Bob on 2 documents."
    assert not ann.session.team.conflicts()
    assert [len(each.events) for each in ann.export()[1].values()] == [1, 0, 2, 0]
    assert ann.session.team.agreement_job("Bob").run() == [
        Agreement(EXPRESSION, 1),
        Agreement("", 1),
    ]


def test_exchanging_twice_changes_nothing(ann, bob):
    ann.accept("a"), ann.reject("b"), bob.accept("b")
    hear(ann, bob), hear(bob, ann)
    before = ann.items(), bob.items()
    assert (hear(ann, bob).curators, hear(bob, ann).curators) == ((), ())
    assert (ann.items(), bob.items()) == before


def test_an_unsettled_conflict_neither_teaches_nor_exports(ann, bob):
    ann.accept("b"), bob.reject("b")
    assert ann.session.background.engine.lessons.taught
    hear(ann, bob)
    assert [item.document for item in ann.session.team.conflicts()] == ["b"]
    assert not ann.session.background.engine.lessons.claims
    exported, back = ann.export(include_undecided=True)
    assert not back["b"].events
    assert "Left out 1 event that curators disagree about." in exported.notes


def test_settling_keeps_both_originals_and_reaches_the_colleague(ann, bob):
    ann.accept("b"), bob.reject("b")
    hear(ann, bob)
    ann.reject("b")
    assert [side[:2] for side in ann.session.team.sides(ann.item("b"))] == [
        ("Ann", Status.ACCEPTED),
        ("Bob", Status.REJECTED),
    ]
    assert ann.session.team.agreement_job("Bob").run()[-1] == Agreement("", only_ours=1)
    hear(bob, ann), hear(ann, bob)
    assert (ann.status("b"), bob.status("b")) == (Status.REJECTED,) * 2


def test_a_complete_document_and_a_modification_can_disagree(ann, bob):
    ann.accept("a"), ann.accept("c", INDUCTION)
    bob.session.decisions.complete("a")
    bob.session.events.modify(bob.item("c"), "Negation")
    hear(ann, bob)
    assert [item.document for item in ann.session.team.conflicts()] == ["a", "c", "c"]
    theirs = ann.session.team.sides(ann.item("c"))[1].event
    ann.settle(ann.session.events.correct(ann.item("c"), theirs))
    assert ann.status("c", INDUCTION) is Status.ACCEPTED
    back = ann.export()[1]["c"]
    assert (len(back.events), [each.type for each in back.attributes]) == (2, ["Negation"])


def test_a_decision_that_a_colleague_took_back_goes_with_the_next_exchange(ann, bob):
    bob.accept("a")
    hear(ann, bob)
    bob.undo()
    hear(ann, bob)
    assert ann.status("a") is Status.UNDECIDED


def test_an_export_is_a_colleagues_work_once_it_has_a_name(ann, bob):
    ann.reject("a"), bob.accept("a")
    bob.add(e=expression_of("CD9")).export()
    with pytest.raises(UserError, match="whose work"):
        ann.session.team.import_job([bob.out]).run()
    exchange = ann.session.team.import_job([bob.out], "Bob").run()
    assert "Passed over 1 document" in exchange.notes[0]
    assert ann.status("a") is Status.CONFLICT
    ann.undo()
    assert ann.status("a") is Status.REJECTED


def test_a_colleague_may_revise_what_both_imported_and_only_they_reviewed(ann, new_desk):
    ann.accept("a"), ann.session.decisions.complete("a")
    gold = ann.export()[1]["a"]
    cat, dan = (new_desk(curator=name).load(gold) for name in ("Cat", "Dan"))
    dan.session.events.correct(dan.item("a"), replace(dan.event("a"), type="Transcription"))
    hear(cat, dan)
    assert [event.type for event in cat.export()[1]["a"].events] == ["Transcription"]
    cat.settle(cat.session.decisions.complete("a"))
    assert len(cat.session.team.conflicts()) == 2


def test_unreviewed_events_in_an_export_are_nobodys_verdicts(ann, bob, new_desk):
    back = bob.export(include_undecided=True)[1]
    assert "with unreviewed events" in ann.session.team.import_job([bob.out], "Bob").run().notes[0]
    assert {item.status for item in new_desk().load(*back.values()).items()} == {Status.UNDECIDED}


@pytest.mark.parametrize("renamers", [("Ann",), ("Bob",), ("Ann", "Bob")])
def test_verdicts_align_though_either_side_has_renamed_a_type(ann, bob, renamers):
    ann.accept("a"), bob.accept("a"), ann.accept("b"), bob.reject("b")
    for desk in (each for each in (ann, bob) if each.session.curator in renamers):
        own = desk.session.curator
        edit = renaming(desk.session.setup.schema, {EXPRESSION: f"{own}ing"}, {"Protein": own})
        desk.settle(desk.session.schemas.apply(edit))
    assert not hear(ann, bob).notes
    assert [item.document for item in ann.session.team.conflicts()] == ["b"]
    back = ann.export()[1]["a"]
    assert (len(back.events), len(back.entities)) == (1, 1)
    assert not hear(ann, bob).curators
