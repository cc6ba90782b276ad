"""Suggestions are a function of the base patterns and the decisions that remain."""

import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from asm_desktop.annotations.trees import EventTree, Filler
from asm_desktop.common.errors import UserError
from asm_desktop.extraction.extractor import Extractor
from asm_desktop.project.log import Log
from asm_desktop.project.store import Project
from asm_desktop.review.feedback import refreshing
from asm_desktop.review.items import Status
from asm_desktop.review.state.assembling import assembled
from tests.review.desk import (
    Desk,
    expression_in,
    expression_of,
    induces,
    secretes,
    starting_patterns,
)

DOCUMENTS = {
    "a": [induces("IL-4", "CD23"), secretes("IL-2")],
    "b": [expression_in("CD4"), expression_of("CD8"), secretes("IL-6")],
    "c": [induces("IL-2", "CD25"), expression_in("CD3")],
    "d": [expression_of("CD2"), expression_in("CD5"), secretes("TNF")],
}
MOVES = [
    *["accept", "reject"] * 3,
    *("correct", "negate", "add", "complete", "delete", "retype"),
    *("undo", "undo", "redo", "take back", "restore", "reopen"),
]
moves = st.lists(
    st.tuples(st.sampled_from(MOVES), st.integers(0, 40), st.integers(0, 3)),
    min_size=4,
    max_size=14,
)


def play(desk, move, number):
    session = desk.session

    def pick(options):
        if not options:
            raise UserError("nothing to pick")
        return options[number % len(options)]

    document, items = pick(list(DOCUMENTS)), desk.items()
    entities = session.views.document(document).document.entities
    match move:
        case "accept":
            session.decisions.accept([pick(items)])
        case "reject":
            session.decisions.reject([pick(items)], cascade=True)
        case "correct":
            event = session.views.event(pick(items))
            name = "Negative_regulation" if event.sub_events else "Transcription"
            session.events.correct(pick(items), replace(event, type=name))
        case "negate":
            session.events.modify(pick(items), "Negation")
        case "add" if document != "c" and entities:
            theme = Filler("Theme", entities[-1])
            trigger = desk.span(document, "secrete")
            session.events.add(document, EventTree("Localization", trigger, (theme,)))
        case "complete":
            session.decisions.complete(document)
        case "delete":
            session.entities.delete(document, pick(entities).id, cascade=True)
        case "retype":
            session.entities.change(document, pick(entities).id, entity_type="Chemical")
        case "undo" | "redo":
            getattr(session.history, move)()
        case "take back":
            session.history.take_back(pick(session.history.rows()).id)
        case "restore":
            session.history.restore(pick(session.history.rows()).id)
        case "reopen":
            desk.reopen()


def state(desk):
    desk.settle()
    patterns = sorted(desk.session.setup.pattern_set.patterns, key=lambda each: each.id)
    suggestions = desk.items(status=Status.UNDECIDED)
    verdicts = [(i.id, i.status) for i in desk.items() if i.status in ("accepted", "rejected")]
    exports = [assembled(desk.session._ledger.opened(id).work) for id in DOCUMENTS]
    return patterns, suggestions, verdicts, exports


def remaining(path):
    project = Project(path)
    log = Log(project)
    project.close()
    return [entry for id, entry in log.entries.items() if id in log.live]


@pytest.mark.parametrize("ranked", [False, True])
@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(moves=moves)
def test_any_decisions_and_undos_equal_a_replay_of_those_that_remain(
    parser, monkeypatch, ranked, moves
):
    monkeypatch.setattr(refreshing, "STEP", 3)
    # The model stays blank, which loosens no pattern; what it was trained on must still agree.
    trained = {}

    def refreshed(pattern_set, examples, seed, report):
        trained[desk.path.stem] = [(e.document, list(e.events), e.rejected) for e in examples]
        return {}

    monkeypatch.setattr("asm_desktop.learning.ranked.training.refreshed", refreshed)
    patterns = starting_patterns(ranked)
    with tempfile.TemporaryDirectory() as folder:
        desk = Desk(Path(folder) / "lived.asmproject", parser, patterns, "Ann").add(**DOCUMENTS)
        for move, number, rounds in moves:
            try:
                play(desk, move, number)
            except UserError:
                continue
            for _ in range(rounds):  # the background may be any distance behind
                for job in desk.session.background.jobs():
                    job.run()
        lived = state(desk)
        desk.session.close()
        entries = remaining(desk.path)

        desk = Desk(Path(folder) / "replayed.asmproject", parser, patterns, "Ann")
        documents = [parser.document(id, *sentences) for id, sentences in DOCUMENTS.items()]
        desk.session.files.import_documents_job(documents).run()
        for entry in entries:  # before any matching, so that this is one full scan
            desk.session._ledger.record(entry.line, entry.changes)
        replayed = state(desk)
        desk.session.close()
    assert lived == replayed
    if "replayed" in trained:
        assert trained["lived"] == trained["replayed"]


def test_the_taught_pattern_set_extracts_what_the_queue_shows(desk):
    desk.add(**DOCUMENTS)
    desk.session.decisions.reject(desk.items("b")[:1])
    play(desk, "add", 0)
    desk.settle()
    graphs = [desk.session._ledger.opened("d").sentences.graph(at) for at in range(3)]
    findings = Extractor(desk.session.setup.pattern_set).suggest(graphs)
    keys = [each.event.key for found in findings for each in found.suggestions]
    assert keys == [item.key for item in desk.items("d", status=Status.UNDECIDED)]
    assert len(keys) == 2
