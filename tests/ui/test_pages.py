"""Learn, Team and Set-up."""

import shutil

import pytest

from asm_desktop.learning.recipe import METHODS
from asm_desktop.review.items import Status
from asm_desktop.review.session import Session


@pytest.fixture
def completed(new_window, in_process, project):
    with Session.open(project) as session:
        session.decisions.accept(session.queue.items())
        for row in session.queue.documents():
            session.decisions.complete(row.id)
    curator = new_window().open(project)
    curator.press("Ctrl+3")
    return curator


def test_the_form_gives_each_method_and_combines_parts(curator):
    curator.press("Ctrl+3")
    assert "Nothing to learn from yet" in curator.words()
    form = curator.page.form
    for name, recipe in METHODS.items():
        form.method.choose(name)
        assert form.recipe == recipe
    form.method.choose("asm-2015")
    form.criterion.choose("E+P+T")
    form.all_paths.click()
    assert (form.recipe.is_exact, form.recipe.all_paths, form.recipe.optimiser) == (
        True,
        True,
        "risk",
    )


def test_a_run_is_scored_applied_and_the_earlier_version_restored(completed):
    setup, page = completed.session.setup, completed.page
    page.form.method.choose("asm")
    completed.click("Start learning")
    completed.settle()
    assert setup.version.number == 1
    assert page.results.figures["f1"][0].text() == f"{page.run.after.total.f1:.1f}"
    assert page.plot.values
    page.results.tabs.setCurrentIndex(2)
    completed.click("Apply")
    completed.settle()
    assert (setup.version.number, setup.pattern_set.method) == (2, "asm")
    completed.click("Earlier versions")
    versions = completed.page.patterns.versions
    versions.setCurrentItem(versions.topLevelItem(1))
    completed.click("Restore")
    assert setup.version.name == "genia"


def test_a_cancelled_run_changes_nothing(completed, monkeypatch):
    monkeypatch.undo()
    rows = completed.session.history.rows()
    completed.click("Start learning")
    completed.click("Cancel")
    completed.settle()
    assert "Nothing has changed" in completed.status
    assert completed.session.history.rows() == rows


def test_a_difference_with_a_colleague_is_shown_and_settled(curator, prepared, tmp_path):
    first, second = curator.find("expression", "CD23")[0], curator.find("expression", "CD19")[0]
    theirs = shutil.copy(prepared, tmp_path / "Bo.asmproject")
    with Session.open(theirs, "Bo") as session:
        session.decisions.decide([first], [second])
    curator.press("Ctrl+4")
    curator.page.name.selectAll()
    curator.page.name.setFocus()
    curator.type("Ada")
    curator.press("Return")
    curator.desk.done(curator.session.decisions.accept([first, second]))
    curator.page.import_work([theirs])
    curator.settle()
    total = curator.page.agreement.topLevelItem(1)
    assert [total.text(at) for at in range(5)] == ["All types", "1", "1", "0", "67"]
    assert "Ada\nAccepted it\nBo\nRejected it" in curator.words()
    curator.click("Agree with Bo")
    assert curator.session.queue.find(*second.id).status == Status.REJECTED
    assert "Nothing to settle" in curator.words()


def test_a_new_event_type_is_made_and_annotated(curator):
    curator.press("Ctrl+,")
    curator.click("New event type")
    curator.press("Return")
    assert "can't name a type" in curator.words()
    curator.type("Surface display")
    curator.press("Return")
    curator.settle()
    curator.press("Ctrl+1", "N")
    for words in ("phenotype", "Surface", "IL-4"):
        curator.type(words)
        curator.press("Return")
    curator.press("Return")
    assert (curator.item.type, curator.item.status) == ("Surface_display", Status.ACCEPTED)


def test_renaming_a_type_is_previewed_and_carries_its_events(curator):
    curator.go_to("expression", "CD23")
    curator.press("A", "Ctrl+,")
    types = curator.page.schema.types
    types.setCurrentItem(types.topLevelItem(0))
    curator.click("Rename")
    curator.type("Production")
    curator.press("Return")
    curator.settle()
    assert "1 accepted event changed" in curator.words()
    curator.press("Return")
    curator.settle()
    assert {each.type for each in curator.find("expression", "CD19")} == {"Production"}


def test_another_starter_set_is_chosen(curator):
    curator.press("Ctrl+,")
    curator.page.patterns.starter.choose("cancer")
    curator.click("Use this starter set")
    curator.settle()
    curator.press("Ctrl+1")
    assert curator.session.setup.version.name == "cancer"
    assert curator.page.queue.type.findData("Metastasis") > 0


def test_a_new_modification_can_be_put_on_an_event(curator):
    curator.go_to("expression", "CD23")
    curator.press("Ctrl+,")
    curator.click("New modification")
    curator.type("In vitro")
    curator.press("Return")
    curator.settle()
    curator.press("Ctrl+1")
    curator.session.queue.set_cut(0.5)  # which leaves it alone on its word, with room for chips
    curator.go_to("phosphorylation", "STAT6")
    curator.click("In vitro")
    assert curator.item.modifications == ("In_vitro",)


def test_a_new_site_type_joins_the_schema(curator):
    curator.press("Ctrl+,")
    curator.click("New site type")
    curator.type("Organelle")
    curator.press("Return")
    curator.settle()
    assert "Organelle" in curator.session.setup.schema.found_entity_types
