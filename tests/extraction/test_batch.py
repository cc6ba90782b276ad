"""Batches give the same files however they are run, with the real parser and starter set."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from distributed import Client, LocalCluster

from asm_desktop import api
from asm_desktop.api import extracting
from asm_desktop.cli.main import main
from asm_desktop.common.locations import RESOURCES
from asm_desktop.extraction.pipeline import Pipeline
from asm_desktop.review.items import Status
from asm_desktop.review.queue import Query
from asm_desktop.review.session import Session
from asm_desktop.syntax import parser

EXAMPLE = sorted((RESOURCES / "example").glob("*.txt"))[:6]


@pytest.fixture(autouse=True)
def a_chunk_for_each_document(monkeypatch):
    monkeypatch.setattr(parser, "_BATCH_DOCUMENTS", 1)
    monkeypatch.setattr(extracting, "_DOCUMENTS_A_PROCESS", 1)


@pytest.fixture(scope="module")
def expected():
    documents = list(api.extract(api.read(*EXAMPLE)))
    assert all(document.events for document in documents)
    return documents


def test_several_processes_give_the_same_documents(expected):
    assert list(api.extract(api.stream(*EXAMPLE), jobs=2)) == expected


def test_a_cluster_gives_the_same_documents_though_a_worker_is_killed(
    expected, tmp_path, monkeypatch
):
    monkeypatch.setenv("ASM_CACHE_DIR", str(tmp_path))
    options = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_port": 0}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster:
        with Client(cluster, set_as_default=False) as client:
            victim = min(client.run(os.getpid).values())
        results = api.extract(api.read(*EXAMPLE), scheduler=cluster.scheduler_address)
        first = next(results)
        os.kill(victim, getattr(signal, "SIGKILL", signal.SIGTERM))
        assert [first, *results] == expected


def test_an_interrupted_run_resumes(expected, tmp_path, monkeypatch):
    extract, seen = Pipeline.extract, []

    def interrupted_once(pipeline, documents):
        seen.append(documents[0].id)
        if len(seen) == 4:
            raise KeyboardInterrupt
        return extract(pipeline, documents)

    monkeypatch.setattr(Pipeline, "extract", interrupted_once)
    out = tmp_path / "out.xml"
    command = ["extract", *map(str, EXAMPLE), "-o", str(out), "--format", "bioc-xml", "--jobs", "1"]
    assert (main(command), out.exists()) == (130, False)
    assert main(command) == 0
    assert seen == [each.id for each in expected[:4] + expected[3:]]
    assert [each.confidences for each in api.read(out)] == [each.confidences for each in expected]
    assert not list(tmp_path.glob("*unfinished"))


def test_one_bad_document_stops_no_other(expected, monkeypatch):
    extract, problems = Pipeline.extract, []

    def failing(pipeline, documents):
        if any(each.id == expected[1].id for each in documents):
            raise IndexError("odd")
        return extract(pipeline, documents)

    monkeypatch.setattr(parser, "_BATCH_DOCUMENTS", 3)
    monkeypatch.setattr(Pipeline, "extract", failing)
    assert list(api.extract(api.read(*EXAMPLE), on_problem=problems.append)) == [
        expected[0],
        *expected[2:],
    ]
    assert [(problem.file, problem.failed) for problem in problems] == [(expected[1].id, True)]


@pytest.mark.parametrize("format", ["standoff", "brat", "bioc-json", "pubannotation"])
def test_output_imports_as_suggestions_with_confidences_and_explanations(
    expected, tmp_path, format
):
    api.write(expected[:1], tmp_path / "out", format)
    assert main(["import", str(tmp_path / "p.asmproject"), str(tmp_path / "out"), "--parse"]) == 0
    with Session.open(Path(tmp_path / "p.asmproject")) as session:
        session.background.settle()
        items = session.queue.items(Query())
        assert {item.status for item in items} == {Status.UNDECIDED}
        assert sorted(f"{item.confidence:.2f}" for item in items) == sorted(
            expected[0].confidences.values()
        )
        assert all(session.views.explanation_job(item).run().matches for item in items)


def test_the_api_loads_neither_qt_nor_torch():
    script = "import sys, asm_desktop.api; print({'PySide6', 'torch'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


def test_a_fault_that_an_unfinished_pass_never_reached_is_told_once_later(tmp_path):
    (tmp_path / "a.txt").write_text("IL-4 binds.")
    (tmp_path / "b.xml").write_text("<collection><document>")
    problems = []
    documents = api.stream(tmp_path / "a.txt", tmp_path / "b.xml", on_problem=problems.append)
    next(iter(documents))
    assert (list(documents), len(problems)) == (list(documents), 1)
