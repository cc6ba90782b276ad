"""What each of 1,000 decisions costs in the real window, with the background at work."""

import gc
import tempfile
import time
from itertools import chain, islice
from pathlib import Path

import numpy as np
import psutil
from PySide6.QtWidgets import QApplication, QWidget

from asm_desktop.annotations.linking import without_events
from asm_desktop.review.session import Session
from tests.benchmarks import feedback_curator
from tests.benchmarks.driving import idle, new_curator, wait_until

DECISIONS = 1000
PAUSE = 0.12  # seconds, once a decision has had its effect


class Stopwatch:
    def __init__(self, desk):
        self._desk = desk
        self.painted, self.updated = [], []  # ms from the start of each decision

    def perform(self, command, *arguments):
        idle(PAUSE)
        start = time.perf_counter()
        self._desk.done(command(*arguments), advance=True)
        QApplication.processEvents()
        self.painted.append(1000 * (time.perf_counter() - start))
        wait_until(lambda: self._desk.session.background.has_learned)
        self.updated.append(1000 * (time.perf_counter() - start))


def footprint(window):
    gc.collect()
    return psutil.Process().memory_info().rss / 1e6, len(window.findChildren(QWidget))


def targets(gold):
    with tempfile.TemporaryDirectory() as name:
        with Session.create(path := Path(name) / "bench.asmproject") as session:
            session.files.import_documents_job([without_events(each) for each in gold]).run()
            session.background.settle()
        window, failures = new_curator(Path(name))
        desk = window.open(path).desk
        stopwatch = Stopwatch(desk)
        curator = feedback_curator.Curator(desk.session, gold, stopwatch.perform)

        def decisions(document):
            desk.visit(document.id)
            wait_until(lambda: desk.session.queue.document(document.id).ready)
            return curator.document(document.id)

        moves, sizes = chain.from_iterable(map(decisions, gold)), []
        for count in (DECISIONS // 10, DECISIONS - DECISIONS // 10):
            assert len(list(islice(moves, count))) == count
            sizes.append(footprint(window.window))
        window.leave()
    painted, updated = (np.percentile(t, 95) for t in (stopwatch.painted, stopwatch.updated))
    (early, widgets), (late, more) = sizes
    print(f"The slowest decision was painted in {max(stopwatch.painted):.0f} ms")
    return [
        (f"Stored, and the next event painted: {painted:.0f} ms (95%), at most 50", painted <= 50),
        (f"Suggestions updated: {updated:.0f} ms (95%), at most 300", updated <= 300),
        (
            f"Memory: {early:.0f} MB after 100 decisions, {late:.0f} after 1,000, +20% at most",
            late <= 1.2 * early,
        ),
        (f"Widgets: {widgets} after 100 decisions, {more} after 1,000", more <= widgets),
        (f"{len(failures)} errors in the window (none)", not failures),
    ]
