"""How quickly the window answers keys while each learner runs, and in a long article.

A key's time runs from the moment when it was due, so every stall of the UI thread counts.
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from msgspec.structs import replace
from PySide6.QtWidgets import QApplication, QWidget

from asm_desktop.annotations.document import Document, Span
from asm_desktop.annotations.linking import without_events
from asm_desktop.learning.recipe import METHODS
from asm_desktop.review.session import Session
from tests.benchmarks.corpora import corpus, finish
from tests.benchmarks.driving import idle, new_curator, wait_until

GOLD, TO_REVIEW = 200, 100  # documents
KEYS_A_RUN = 250
PAUSE = 0.12  # seconds between keys
WELCOME = """
from PySide6.QtWidgets import QApplication
from asm_desktop.cli import main, window
from asm_desktop.common.system_libraries import check_system_libraries
check_system_libraries()
from asm_desktop.ui.application import MainWindow
application = QApplication([])
shown = MainWindow()
shown.show()
application.processEvents()
print(flush=True)
"""


def timed_key(curator, key):
    """Milliseconds until the key's effect is painted."""
    due = time.perf_counter() + PAUSE
    idle(PAUSE)
    curator.press(key)
    QApplication.processEvents()
    taken = 1000 * (time.perf_counter() - due)
    if curator.dialog:
        curator.press("Esc")
    return taken


def welcome_seconds():
    start = time.perf_counter()
    with subprocess.Popen([sys.executable, "-c", WELCOME], stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        return time.perf_counter() - start


def while_learning(curator, method, keys):
    """Each key's time, until the run ends or enough are pressed, and how long cancelling takes."""
    curator.press("Ctrl+3")
    page = curator.page
    page.form.method.choose(method)
    page.start()
    curator.press("Ctrl+1")
    times = []
    while page.is_running and len(times) < KEYS_A_RUN:
        times.append(timed_key(curator, keys.choice("AAARJJKS")))
    if not page.is_running:
        page.start()
        idle(2)
    start = time.perf_counter()
    page.cancel()
    wait_until(lambda: not page.is_running)
    cancelling = time.perf_counter() - start
    curator.settle()
    return times, cancelling


def article(parsed, length=500):
    """Abstracts run together until there are this many sentences."""
    text, entities, sentences = "", [], 0
    for document, parse in parsed:
        for each in document.given_entities:
            span = Span(each.span.start + len(text), each.span.end + len(text))
            entities.append(replace(each, id=f"T{len(entities) + 1}", span=span, fragments=()))
        text += document.text + "\n"
        if (sentences := sentences + len(parse.sentences)) >= length:
            break
    return Document("article", text, tuple(entities))


def in_article(curator):
    start = time.perf_counter()
    curator.desk.visit("article")
    QApplication.processEvents()
    return time.perf_counter() - start, [timed_key(curator, key) for key in "JJA" * 20]


def storing_time(curator, document):
    """Median milliseconds from accepting an event until the decision is on disk."""
    session, stored, times = curator.session, [], []
    session._ledger.followers.insert(0, lambda *_: stored.append(time.perf_counter()))
    curator.desk.visit(document)
    for _ in range(21):
        curator.settle()
        start = time.perf_counter()
        session.decisions.accept([curator.item])
        times.append(stored[-1] - start)
        session.history.undo()
    session._ledger.followers.pop(0)
    return 1000 * np.median(times)


def main(folder):
    os.environ["ASM_HOME"] = str(folder)
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    welcome = min(welcome_seconds() for _ in range(3))
    abstracts = [pair for pair in corpus("ge11/devel") if pair[0].id.startswith("PMID")]
    documents = [without_events(document) for document, _ in abstracts[:TO_REVIEW]]
    documents += [document for document, _ in corpus("ge11/train")[-GOLD:]]
    with Session.create(path := folder / "bench.asmproject") as session:
        session.files.import_documents_job([*documents, article(abstracts, 600)]).run()
        session.background.settle()
    first = documents[0].id
    corpus.cache_clear()
    del abstracts, documents, session
    curator, failures = new_curator(folder)
    curator.open(path)
    keys = random.Random(0)
    runs = {method: while_learning(curator, method, keys) for method in METHODS}
    widgets = len(curator.window.findChildren(QWidget))
    opening, steps = in_article(curator)
    grown = len(curator.window.findChildren(QWidget)) - widgets
    long, short = (storing_time(curator, id) for id in ("article", first))
    curator.leave()

    for method, (times, cancelling) in runs.items():
        median, most = np.median(times), max(times)
        print(
            f"{method:9} median {median:.0f} ms, slowest {most:.0f} ms; cancel {cancelling:.2f} s"
        )
    times = [each for own, _ in runs.values() for each in own]
    late, cancelling = np.percentile(times, 99), max(each for _, each in runs.values())
    finish(
        (f"welcome screen in {welcome:.2f} s (at most 1.5)", welcome <= 1.5),
        (f"99% of {len(times)} keys painted within {late:.0f} ms (at most 50)", late <= 50),
        (f"slowest key {max(times):.0f} ms (at most 200)", max(times) <= 200),
        (f"slowest cancel {cancelling:.2f} s (under 1)", cancelling < 1),
        (f"600 sentences shown in {opening:.2f} s (at most 1)", opening <= 1),
        (f"slowest key there {max(steps):.0f} ms (under 100)", max(steps) < 100),
        (
            f"stored there in {long:.1f} ms, and {short:.1f} in an abstract (twice)",
            long <= 2 * short,
        ),
        (f"{grown} widgets added by 60 keys (none)", grown <= 0),
        (f"{len(failures)} errors in the window (none)", not failures),
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
