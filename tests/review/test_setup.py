import pytest
from msgspec.structs import replace

from asm_desktop.annotations.document import Document
from asm_desktop.annotations.linking import with_events
from asm_desktop.annotations.schema import EventType, Role
from asm_desktop.annotations.trees import EventTree, Filler
from asm_desktop.common.errors import UserError
from asm_desktop.learning.recipe import METHODS
from asm_desktop.patterns.files import load_patterns
from asm_desktop.project.changes import SchemaEdit
from asm_desktop.review import learning
from asm_desktop.review.items import Status
from asm_desktop.review.schemas import renaming
from tests.review.desk import (
    EXPRESSION,
    INDUCTION,
    expression_of,
    induces,
    secretes,
    starting_patterns,
)
from tests.written import GENIA


def test_other_tools_types_are_mapped_visibly_and_exported_untouched(desk):
    desk.add(a=expression_of("CD4:Gene"), b=expression_of("CD8:Molecule")).accept("a")
    assert desk.session.setup.mapping() == [
        ("Gene", 1, "Protein", False),
        ("Molecule", 1, "", False),
    ]
    assert not desk.items("b")
    desk.settle(desk.session.setup.map_types({"Molecule": "Protein"}))
    desk.accept("b")
    assert not any(item.breaks_schema for item in desk.items())
    back = desk.export()[1]
    assert [(d.entities[0].type, len(d.events)) for d in back.values()] == [
        ("Gene", 1),
        ("Molecule", 1),
    ]


def test_it_says_so_when_no_type_maps(desk):
    desk.add(a=expression_of("CD4:Molecule"))
    [warning] = desk.session.warnings()
    assert warning.startswith("None of the documents' entity types (Molecule) maps")


def test_a_parser_mismatch_is_pointed_out(new_desk):
    desk = new_desk(replace(starting_patterns(), parser="stanza-genia"))
    assert "learned with the parser stanza-genia" in desk.session.warnings()[0]


def test_found_entities_are_suggestions_until_confirmed(desk, tmp_path):
    names = tmp_path / "names.txt"
    names.write_text("zork\tProtein\tG:1\nblip\nplugh\n")
    text = desk.parser.document("a", *map(expression_of, ("zork", "blip", "plugh"))).text
    desk.session.setup.use_names_job(names).run()
    desk.load(Document("a", text))
    assert len(desk.session.views.document("a").unconfirmed) == len(desk.items()) == 3
    desk.session.decisions.accept(desk.items()[:1])
    desk.settle(desk.session.entities.delete("a", desk.entity("a", "blip").id))
    assert [item.status for item in desk.items()] == ["accepted", "withdrawn", "undecided"]
    exported, back = desk.export("brat")
    assert exported.notes[0] == "Left out 1 found entity that nobody has confirmed."
    assert [(each.id, each.span.of(text)) for each in back["a"].entities] == [("T1", "zork")]
    assert back["a"].references[0].identifier == "G:1"
    desk.settle(desk.session.setup.drop_names())
    assert desk.item("a", status=Status.ACCEPTED).entities == "zork"


def test_found_entities_supplement_given_ones_and_never_override_them(desk, tmp_path):
    (tmp_path / "names.txt").write_text("zork\nblip\n")
    document = desk.parser.document("a", expression_of("zork:Chemical"), expression_of("blip"))
    desk.load(replace(document, entities=document.entities[:1]))
    assert not desk.items()
    desk.settle(desk.session.setup.use_names_job(tmp_path / "names.txt").run())
    assert [desk.entity("a", name).type for name in ("zork", "blip")] == ["Chemical", "Protein"]
    assert [item.entities for item in desk.items()] == ["blip"]


def test_renaming_a_type_previews_and_carries_annotations_and_patterns(desk):
    desk.add(a=induces("IL-4", "CD23"), b=expression_of("CD4")).accept("a", INDUCTION)
    edit = renaming(GENIA, {EXPRESSION: "Expression"})
    preview = desk.session.schemas.preview_job(edit).run()
    assert (preview.events_changed, preview.events_removed) == (2, 0)
    assert preview.patterns_changed > 0
    desk.settle(desk.session.schemas.apply(edit))
    assert (desk.status("a", "Expression"), desk.status("a", INDUCTION)) == (Status.ACCEPTED,) * 2
    assert desk.status("b", "Expression") is Status.UNDECIDED
    assert [event.type for event in desk.export()[1]["a"].events] == ["Expression", INDUCTION]
    desk.undo()
    assert desk.status("a") is Status.ACCEPTED


def test_removing_a_type_takes_what_stands_on_it(desk):
    desk.add(a=induces("IL-4", "CD23")).accept("a", INDUCTION)
    edit = renaming(GENIA, {EXPRESSION: ""})
    assert desk.session.schemas.preview_job(edit).run().text.startswith("2 accepted events removed")
    desk.settle(desk.session.schemas.apply(edit))
    assert not desk.session.queue.items()
    assert not desk.export()[1]["a"].events


def test_a_group_starts_a_new_type_from_nothing(either_desk):
    desk = either_desk.add(a=secretes("IL-2"), b=secretes("IL-6"))
    desk.session.decisions.complete("b")
    secretion = EventType("Secretion", (Role("Cargo", ("Protein",), required=True),))
    desk.session.schemas.apply(
        SchemaEdit(replace(GENIA, event_types=(*GENIA.event_types, secretion)))
    )
    event = EventTree(
        "Secretion", desk.span("a", "secrete"), (Filler("Cargo", desk.entity("a", "IL-2")),)
    )
    desk.settle(desk.session.events.add("a", event))
    # It was completed before the type existed, so it says nothing about it.
    assert desk.status("b", "Secretion") is Status.UNDECIDED


@pytest.mark.parametrize(
    "event_type",
    [
        EventType("Two words"),
        EventType(EXPRESSION),
        EventType("New", (Role("Theme2", ("Protein",)),)),
        EventType("New", (Role("Theme", ("Unicorn",)),)),
    ],
)
def test_a_schema_that_files_could_not_hold_is_refused(desk, event_type):
    with pytest.raises(UserError):
        desk.session.schemas.apply(
            SchemaEdit(replace(GENIA, event_types=(*GENIA.event_types, event_type)))
        )
    assert desk.session.setup.schema == GENIA


def test_a_learning_run_is_applied_undone_and_restored(desk, parser, monkeypatch, tmp_path):
    monkeypatch.setattr(learning, "Parser", lambda models: parser)
    gold = []
    for n in range(8):
        document = parser.document(f"g{n}", secretes(f"IL-{n}"))
        trigger = replace(document.entities[0].span, start=6, end=13)
        event = EventTree("Localization", trigger, (Filler("Theme", document.entities[0]),))
        gold.append(replace(with_events(document, [event]), complete_types=tuple(GENIA.types)))
    desk.load(*gold).add(a=secretes("TNF"), b=expression_of("CD4"))
    flagged = desk.session.decisions.flag(desk.item("g0", "Localization"))
    session = desk.session
    run = session.learning.trial_job(session.learning.material().gold, METHODS["asm"]).run()
    assert (run.before.total.f1, run.after.total.f1, len(run.difference.added)) == (0, 100, 1)
    assert not desk.items("a")
    desk.settle(session.learning.apply_job(run).run())
    assert (desk.status("a", "Localization"), desk.status("b")) == ("undecided", "withdrawn")
    assert "stays in force" in session.history.take_back(flagged.entry).line
    desk.undo()
    assert desk.status("b") is Status.UNDECIDED
    desk.reopen()
    assert [each.method for each in desk.session.setup.versions()] == ["", "asm"]
    desk.settle(desk.session.setup.restore(2))
    desk.session.setup.save_patterns_job(tmp_path / "mine.patterns.json").run()
    assert [p.type for p in load_patterns(tmp_path / "mine.patterns.json").patterns] == [
        "Localization"
    ]


def test_renaming_a_type_carries_the_marks_on_its_undecided_events(desk):
    desk.add(a=expression_of("CD4"))
    desk.settle(desk.session.decisions.flag(desk.item("a")))
    desk.settle(desk.session.schemas.apply(renaming(GENIA, {EXPRESSION: "Expression"})))
    assert [(item.type, item.flagged) for item in desk.items("a")] == [("Expression", True)]
