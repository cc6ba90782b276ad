import pytest
from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest

from asm_desktop.common.errors import UserError
from asm_desktop.ui.debugger.saving import write_graphs
from asm_desktop.ui.graphs.items import EdgeItem


@pytest.fixture
def debugger(curator):
    """On the Debug page, at "IL-4 induces the expression of CD23 in tonsillar B cells"."""
    curator.go_to("expression", "CD23")
    do(curator, "D")
    return curator


def do(curator, *keys):
    for key in keys:
        curator.press(key)
        curator.settle()


def choose(curator, *answers):
    for words in answers:
        curator.type(words)
        do(curator, "Return")


def rest(curator):
    QTest.qWait(400)
    curator.settle()


def test_why_not_leads_to_a_previewed_fix_that_can_be_undone(debugger):
    why = debugger.page.why
    assert why.heading.text().startswith("Found with") and len(why.evidence.matches.rows) > 1
    do(debugger, "Y")
    choose(debugger, "cells", "Localization", "Theme: CD23")
    assert why.heading.text() == "No pattern has this trigger"
    debugger.click("Add a rule")
    debugger.settle()
    assert "Gains" in debugger.words() and not debugger.find("cells")
    do(debugger, "Ctrl+Return")
    assert debugger.find("cells", "CD23") and why.heading.text().startswith("Found with")
    do(debugger, "Ctrl+Z")
    assert not debugger.find("cells") and why.heading.text() == "No pattern has this trigger"


def test_a_pattern_is_edited_as_text_in_its_graph_and_by_its_threshold(debugger):
    do(debugger, "O")
    rest(debugger)
    editor = debugger.page.patterns.editor
    id = editor.opened.id
    assert editor.matches.rows and not editor.fix
    editor.notation.setFocus()
    debugger.press("Ctrl+End")
    debugger.type(" oops")
    [mark] = editor.notation.extraSelections()
    assert mark.cursor.selectedText() == "oops" and "Expected a link" in editor.complaint.text()
    debugger.click("Revert")
    [link] = [each for each in editor.graph.scene().items() if isinstance(each, EdgeItem)]
    place = editor.graph.mapFromScene(link.label.center())
    QTest.mouseClick(editor.graph.viewport(), Qt.MouseButton.LeftButton, pos=place)
    editor.graph.menu.close()
    editor.graph.menu.actions()[0].trigger()
    debugger.settle()
    choose(debugger, "prep_of | prep_for")
    editor.plot.line.setValue(3.1)
    editor.plot.line.sigPositionChangeFinished.emit(editor.plot.line)
    assert editor.notation.toPlainText() == (
        "Gene_expression within 3\n*expression -prep_of|prep_for-> [Theme Protein]"
    )
    editor.sentence.setFocus()
    debugger.type("We saw no expression for [CD4].")
    rest(debugger)
    assert editor.verdict.text() == "Matches, at distance 0.0: Theme “CD4”"
    assert editor.tabs.currentWidget() is editor.preview and editor.preview.summary.text()
    do(debugger, "Ctrl+S")
    kept = debugger.session.setup.pattern_set.by_id[id]
    assert (kept.threshold, kept.pinned, editor.fix) == (3, True, None)
    debugger.click("Undo")
    debugger.settle()
    assert "within 20" in editor.notation.toPlainText()


def test_a_repair_changes_the_events_and_a_typed_sentence_is_explained(debugger):
    do(debugger, "3")
    parse = debugger.page.parse
    do(debugger, "Down")
    debugger.click("Start a new sentence")
    debugger.settle()
    assert "CD23" not in parse.found.text() and "Started a sentence at “of”" in debugger.status
    do(debugger, "Ctrl+Z")
    assert "Gene expression on “expression” (Theme “CD23”)" in parse.found.text()
    do(debugger, "Ctrl+T")
    choose(debugger, "[Syk] binds [Vav].")
    assert "Binding on “binds” (Theme “Syk”, Theme “Vav”)" in debugger.words()


def test_errors_are_grouped_by_cause_and_lead_to_their_sentence(debugger):
    do(debugger, "4")
    assert "Nothing to score yet" in debugger.words()
    do(debugger, "Ctrl+1", "A")
    debugger.desk.done(debugger.session.decisions.complete(debugger.item.document))
    do(debugger, "D", "4")
    scores = debugger.page.scores
    assert scores.figures["recall"].text() == "100.0" and scores.warning.isVisible()
    debugger.click("Hold documents out")
    do(debugger, "Space", "Ctrl+Return")
    assert len(debugger.session.debugger.held_out) == 1 and not scores.warning.isVisible()
    (_, cause), _ = scores.causes.rows[0]
    scores.errors.setFocus()
    do(debugger, "Down", "Return")
    assert debugger.page.why.isVisible() and debugger.page.why.heading.text() == cause


def test_graphs_are_saved_on_white_in_each_format(debugger, tmp_path):
    debugger.command("Theme: dark")
    graphs = debugger.page.why.evidence.graphs
    for suffix in ("svg", "pdf", "png"):
        write_graphs([graphs.sentence, graphs.pattern], tmp_path / f"figure.{suffix}")
    assert ">CD23</text>" in (tmp_path / "figure.svg").read_text()
    assert (tmp_path / "figure.pdf").read_bytes().startswith(b"%PDF")
    assert QImage(str(tmp_path / "figure.png")).pixelColor(0, 0).name() == "#ffffff"
    with pytest.raises(UserError, match="end the name in"):
        write_graphs([graphs.sentence], tmp_path / "figure.doc")


def test_an_event_asked_about_with_a_shorter_trigger_is_listed_once(debugger):
    focus, events = debugger.page.focus, debugger.page.why.events
    listed, at, trigger = list(events.rows), events.current, focus.asked.trigger
    focus.show(focus.paper, replace(focus.asked, trigger=replace(trigger, end=trigger.end - 3)))
    debugger.settle()
    assert (events.rows, events.current) == (listed, at)


def test_a_misspelt_link_is_pointed_out_and_closing_asks_about_the_change(debugger):
    do(debugger, "O")
    notation = debugger.page.patterns.editor.notation
    notation.setPlainText(notation.toPlainText().replace("-prep_of->", "-prep_off->"))
    assert "No other pattern has a link “prep_off”" in debugger.words()
    do(debugger, "Ctrl+W")
    assert "has not been applied" in debugger.words()
    do(debugger, "Return")
    assert debugger.window.workspace
