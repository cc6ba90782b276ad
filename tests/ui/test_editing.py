from PySide6.QtCore import Qt

from asm_desktop.annotations.document import Span
from asm_desktop.review.items import Status, wording

LEFT = Qt.MouseButton.LeftButton


def view(curator):
    return curator.session.views.document(curator.desk.place.document)


def span_of(curator, words, after=""):
    text = view(curator).document.text
    start = text.index(words, text.index(after))
    return Span(start, start + len(words))


def current(curator):
    assert curator.item.status == Status.ACCEPTED
    assert not curator.desk.editing
    return wording(curator.session.views.event(curator.item), view(curator).document.text)


def choose(curator, words):
    curator.type(words)
    curator.press("Return")


def drag(qtbot, curator, source, target):
    text = curator.page.reader.text
    start, end = (text.box_of(span).center().toPoint() for span in (source, target))
    qtbot.mousePress(text.viewport(), LEFT, pos=start)
    qtbot.mouseMove(text.viewport(), end)
    qtbot.mouseRelease(text.viewport(), LEFT, pos=end)


def test_type_argument_and_negation_are_changed_by_keyboard(curator):
    curator.go_to("expression", "CD23")
    curator.press("E", "T")
    choose(curator, "transcr")
    curator.press("Space")
    choose(curator, "IL-4")
    curator.press("X", "Return")
    assert current(curator) == "Transcription “expression” (Theme: IL-4)"
    assert curator.item.modifications == ("Negation",)


def test_escape_leaves_the_event_as_it_was(curator):
    item = curator.go_to("induces", "Cause: IL-4")
    curator.press("E", "Del", "Esc")
    assert (curator.item, curator.desk.editing) == (item, False)
    assert not curator.session.history.can_undo


def test_an_event_that_breaks_the_schema_is_refused_in_words(curator):
    curator.go_to("expression", "CD23")
    curator.press("E", "Del", "Return")
    assert "needs its Theme" in curator.page.editor.complaint.text()
    assert curator.desk.editing


def test_a_nested_event_is_added_by_keyboard_alone(curator):
    curator.press("N")
    for words in ("controls", "Regulation", "Theme: a new", "phenotype", "Gene expr", "IL-4"):
        choose(curator, words)
    curator.press("Return", "A")
    choose(curator, "Cause: IL-4")
    curator.press("Return")
    assert current(curator) == "Regulation “controls” (Theme: [phenotype of IL-4] · Cause: IL-4)"


def test_part_of_a_word_becomes_the_trigger(curator):
    curator.go_to("expression", "CD23")
    curator.press("E", "V", *["Shift+Right"] * 7, "G", "Return")
    assert current(curator) == "Gene expression “express” (Theme: CD23)"


def test_selected_words_become_a_site(curator):
    curator.go_to("Phosphorylated", "STAT6")
    site = span_of(curator, "tyrosine")
    curator.press("E")
    curator.page.reader.text.select(site.start, site.end)
    curator.press("A", "Return", "Return")
    assert current(curator) == "Phosphorylation “Phosphorylated” (Theme: STAT6 · Site: tyrosine)"


def test_a_site_among_several_themes_names_its_own(curator):
    curator.press("N")
    for words in ("controls", "Binding", "Theme: IL-4"):
        choose(curator, words)
    curator.press("A")
    choose(curator, "Theme: STAT6")
    site = span_of(curator, "tyrosine")
    curator.page.reader.text.select(site.start, site.end)
    curator.press("A")
    choose(curator, "tyrosine on STAT6")
    curator.press("Return")
    _, second, site = curator.session.views.event(curator.item).fillers
    assert site.part_of == second.entity.id
    assert " on STAT6" in curator.page.card.outline.text()


def test_dragging_from_selected_words_to_another_sentence_adds_an_event(qtbot, curator):
    text, trigger = curator.page.reader.text, span_of(curator, "phenotype")
    qtbot.mouseDClick(text.viewport(), LEFT, pos=text.box_of(trigger).center().toPoint())
    drag(qtbot, curator, trigger, span_of(curator, "CD23"))
    choose(curator, "Gene expr")
    curator.press("Return")
    assert current(curator) == "Gene expression “phenotype” (Theme: CD23)"


def test_dragging_from_the_trigger_replaces_an_argument(qtbot, curator):
    curator.go_to("expression", "CD23")
    drag(qtbot, curator, span_of(curator, "expression"), span_of(curator, "IL-4"))
    curator.press("Return")
    assert current(curator) == "Gene expression “expression” (Theme: IL-4)"


def test_a_runner_up_is_one_key_away(curator):
    session = curator.session
    item = next(each for each in session.queue.items() if session.choices.runners_up(each))
    other = session.choices.runners_up(item)[0]
    curator.desk.place.go(item)
    curator.press("O", "Return")
    assert (curator.item.key, curator.item.status) == (other.key, Status.ACCEPTED)


def test_speculation_is_switched_with_one_key(curator):
    curator.press("H")
    assert curator.item.modifications == ("Speculation",)
    curator.press("H")
    assert curator.item.modifications == ()


def entities_named(curator, words):
    document = view(curator).document
    return [each for each in document.entities if each.span.of(document.text) == words]


def test_a_new_entity_takes_its_identical_mentions_and_an_id(curator):
    span = span_of(curator, "B cells")
    curator.page.reader.text.select(span.start, span.end)
    curator.press("I", "Tab")
    curator.type("CL:0000236")
    curator.press("Return")
    added = {each.id for each in entities_named(curator, "B cells")}
    references = view(curator).document.references
    assert len(added) == 2
    assert {each.target for each in references if each.identifier == "CL:0000236"} == added
    curator.press("Ctrl+Z")
    assert not entities_named(curator, "B cells")


def test_an_entity_is_marked_equivalent_and_deleted(curator):
    (cd19,) = entities_named(curator, "CD19")
    curator.press("I")
    choose(curator, "CD19")
    curator.dialog.equivalent.choose(other := entities_named(curator, "CD23")[0].id)
    curator.press("Return")
    assert [set(group) for group in view(curator).document.equivalences] == [{cd19.id, other}]
    curator.press("I")
    choose(curator, "CD19")
    curator.click("Delete")
    curator.settle()
    assert not entities_named(curator, "CD19")
    assert not curator.find("expression", "CD19")


def test_one_undo_takes_back_all_that_the_entity_sheet_changed(curator):
    before = view(curator)
    curator.press("I")
    choose(curator, "CD19")
    curator.dialog.equivalent.choose(entities_named(curator, "CD23")[0].id)
    curator.dialog.note.setFocus()
    choose(curator, "Check the species")
    assert view(curator).document.equivalences
    assert list(view(curator).notes.values()) == ["Check the species"]
    curator.press("Ctrl+Z")
    assert (view(curator).document, view(curator).notes) == (before.document, {})


def test_an_event_under_the_cut_is_added_by_one_pick(curator):
    item = curator.go_to("expression", "CD23")
    curator.session.queue.set_cut(1.0)
    curator.settle()
    curator.press("Shift+N")
    choose(curator, "Gene expression CD19")
    assert current(curator) == "Gene expression “expression” (Theme: CD19)"
    assert curator.session.queue.find(*item.id).status == Status.UNDECIDED


def test_an_entitys_name_means_the_entity_rather_than_an_event_on_it(curator):
    curator.press("N")
    for words in ("controls", "Regulation", "CD23"):
        choose(curator, words)
    curator.press("Return")
    assert current(curator) == "Regulation “controls” (Theme: CD23)"
