import threading

from msgspec.structs import replace
from PySide6.QtWidgets import QWidget

from asm_desktop.review.items import Status
from asm_desktop.review.jobs import Job
from asm_desktop.review.queue import Query
from asm_desktop.ui.reviewing import deciding


def statuses(curator):
    return {each.id: each.status for each in curator.session.queue.items()}


def decided(curator, status):
    return {id for id, own in statuses(curator).items() if own == status}


def test_a_nested_event_is_one_item_with_every_role_in_view(curator):
    curator.go_to("induces", "Cause: IL-4")
    arcs = [route.arc for route in curator.page.reader.text.routes]
    assert sorted(arc.label for arc in arcs) == ["Cause", "Theme", "Theme"]
    outline = curator.page.card.outline.text()
    assert all(words in outline for words in ("Gene expression", "CD23", "IL-4"))
    assert curator.page.why.graphs.pattern.diagram.nodes
    assert "Pattern" in curator.page.why.distance.text()


def test_accepting_moves_on_to_the_next_document_and_skipped_events_come_last(curator):
    skipped = curator.item
    curator.press("S")
    while curator.item.document == skipped.document:
        assert curator.item.id != skipped.id
        curator.press("A")
    assert curator.item.status == Status.UNDECIDED


def test_rejecting_under_an_accepted_event_asks_first(curator):
    outer = curator.go_to("induces", "Cause: IL-4")
    curator.press("A")
    inner = curator.go_to("expression", "CD23")
    curator.press("R")
    assert "stand on this" in curator.words()
    curator.press("Esc")
    assert decided(curator, Status.ACCEPTED) == {outer.id, inner.id}
    curator.press("R", "Return")
    assert not decided(curator, Status.ACCEPTED)


def test_a_large_rejection_under_an_accepted_event_asks_first(curator, monkeypatch):
    monkeypatch.setattr(deciding, "MOST_AT_ONCE", 0)
    curator.go_to("induces", "Cause: IL-4")
    curator.press("A")
    curator.desk.place.filter(Query(type="Gene_expression"), False)
    curator.press("B")
    curator.click("Tick all")
    curator.press("R")
    curator.settle()
    assert len(decided(curator, Status.ACCEPTED)) == 2
    curator.click("Go ahead")
    curator.settle()
    assert not decided(curator, Status.ACCEPTED)


def test_siblings_are_ticked_and_decided_in_one_step(curator):
    queue = curator.session.queue
    first = next(each for each in queue.items() if len(queue.siblings(each)) > 1)
    siblings = queue.siblings(first)
    curator.desk.place.go(first)
    curator.press("T", "Down", "Space")
    assert curator.item.id == siblings[1].id
    curator.press("Return")
    assert decided(curator, Status.REJECTED) == {siblings[1].id}
    assert siblings[0].id in decided(curator, Status.ACCEPTED)
    curator.press("Ctrl+Z")
    assert set(statuses(curator).values()) == {Status.UNDECIDED}


def test_keys_walk_the_filtered_list_and_a_bulk_decision_is_one_undo(curator):
    panel = curator.page.queue
    panel.type.choose("Phosphorylation")
    panel.order.choose("confident")
    panel.order.activated.emit(0)
    listed = curator.session.queue.items(Query(type="Phosphorylation", order="confident"))
    assert len({each.document for each in listed}) > 1
    walked = []
    for _ in listed:
        walked.append(curator.item)
        curator.press("J")
    assert walked == listed
    before = statuses(curator)
    curator.press("B", "R")
    curator.settle()
    assert decided(curator, Status.REJECTED) == {each.id for each in listed}
    curator.press("Ctrl+Z")
    curator.settle()
    assert statuses(curator) == before


def test_typing_in_the_search_decides_nothing(curator):
    curator.press("/")
    curator.type("rapidly")
    curator.press("Return")
    assert {each.sentence for each in curator.desk.place.items} == {curator.item.sentence}
    assert not curator.session.history.can_undo
    curator.press("/")
    curator.type("zzz")
    curator.press("Return")
    assert "passes the filters" in curator.words()


def test_a_patterns_concordance_holds_its_own_matches(curator):
    curator.go_to("expression", "CD23")
    curator.press("C")
    listed = curator.dialog.list.values()
    assert len(listed) > 3
    assert {each.type for each in listed} == {"Gene_expression"}
    curator.press("Space", "A")
    curator.settle()
    assert decided(curator, Status.ACCEPTED) == {each.id for each in listed[1:]}


def test_the_slider_shows_more_or_fewer(curator):
    usual = len(statuses(curator))
    curator.press(*["]"] * 8)
    curator.settle()
    assert len(statuses(curator)) > usual
    curator.press(*["["] * 18)
    curator.settle()
    assert len(statuses(curator)) < usual


def test_the_current_event_stays_when_it_drops_out_of_the_queue(curator):
    least = min(curator.desk.place.items, key=lambda each: each.confidence)
    curator.desk.place.go(least)
    curator.press(*["["] * 12)
    curator.settle()
    assert least.id not in statuses(curator)
    assert curator.item.id == least.id


def test_any_rejection_is_taken_back_from_the_history_after_a_restart(curator, new_window, project):
    before = statuses(curator)
    for trigger, arguments in (("induces", "IL-4"), ("bound", "STAT6"), ("expression", "CD19")):
        curator.go_to(trigger, arguments)
        curator.press("R")
    curator.settle()
    curator.leave()
    curator = new_window().open(project)
    curator.press("Ctrl+2", "Down", "Down", "Del")
    assert {
        each.trigger for each in curator.session.queue.items() if each.status == "rejected"
    } == {"bound", "expression"}
    curator.press("Up", "Del", "Up", "Del", "Return")
    curator.settle()
    assert statuses(curator) == before
    assert (curator.desk.page, curator.item.trigger) == ("review", "expression")


def test_reopening_keeps_the_filters_and_the_place(curator, new_window, project):
    curator.desk.place.filter(replace(Query(), entity="STAT", order="informative"), True)
    curator.press("J", "J")
    place = curator.desk.place.filters, curator.item
    curator.leave()
    curator = new_window().open(project)
    assert (curator.desk.place.filters, curator.item) == place
    assert curator.page.queue.entity.text() == "STAT"


def test_flags_notes_and_completion(curator):
    item = curator.item
    curator.press("F", "M")
    curator.type("<b>ask</b> Bo")
    curator.press("Return", "Shift+C")
    curator.desk.place.go(curator.session.queue.find(*item.id))
    assert curator.page.card.note.text() == "Flagged for later · <b>ask</b> Bo"
    assert curator.session.queue.document(item.document).complete


def test_deciding_adds_no_widgets(curator):
    curator.press("A")
    count = len(curator.window.findChildren(QWidget))
    curator.press(*"AAJS" * 6)
    curator.settle()
    assert len(curator.window.findChildren(QWidget)) == count


def test_closing_asks_first_while_a_decision_on_many_events_is_unfinished(curator):
    go_on = threading.Event()
    job = Job("files", "Deciding", lambda *_: go_on.wait(), lambda _: None)
    curator.desk.jobs.run_in_turn(lambda: job, lambda _: None)
    try:
        curator.press("Ctrl+W")
        assert "Close anyway?" in curator.words()
        curator.press("Esc")
        assert not curator.window.close()
    finally:
        go_on.set()
    curator.click("Drop it and close")
    assert (curator.window.workspace, curator.window.isVisible()) == (None, False)


def test_enter_presses_the_button_that_has_the_focus(curator):
    curator.go_to("induces", "Cause: IL-4")
    curator.press("A")
    curator.go_to("expression", "CD23")
    curator.press("R", "Shift+Tab", "Return")
    assert (curator.dialog, decided(curator, Status.REJECTED)) == (None, set())
    curator.press("R", "Return")
    assert len(decided(curator, Status.REJECTED)) == 2


def test_a_bulk_accept_asks_about_a_sub_event_that_was_unticked(curator):
    inner = curator.go_to("expression", "CD23")
    curator.press("B")
    listed = curator.dialog.list
    listed.tick(at for at, each in listed.rows if each.id != inner.id)
    curator.press("A")
    assert "you left these unticked" in curator.words()
    curator.press("Return")
    assert curator.dialog.list is listed
    assert not decided(curator, Status.ACCEPTED)
