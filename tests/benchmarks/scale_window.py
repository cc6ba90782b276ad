"""The window's part of the scale benchmark. It runs in a fresh process, as a user's would."""

import json
import sys
import time
from pathlib import Path

from PySide6.QtWidgets import QApplication

from asm_desktop.ui.loading import preload
from tests.benchmarks.driving import idle, new_curator, wait_until
from tests.benchmarks.scale_memory import peak_megabytes

ARTICLE = "article"
PAUSE = 0.15  # seconds between a curator's moves


def timed(move, *arguments):
    """Seconds until the move's effect is painted."""
    idle(PAUSE)
    start = time.perf_counter()
    move(*arguments)
    QApplication.processEvents()
    return time.perf_counter() - start


def filtering(place):
    """Each filter's time over the whole project, as the median of three."""
    from asm_desktop.review.items import Status
    from asm_desktop.review.queue import Query

    queries = {
        "none": Query(),
        "type": Query(type="Binding"),
        "status": Query(statuses=frozenset({Status.ACCEPTED})),
        "pattern": Query(pattern=next(each for each in place.items if each.patterns).patterns[0]),
        "entity": Query(entity="il-2"),
        "text": Query(text="e"),
        "flagged": Query(flagged=True),
        "most confident": Query(order="confident"),
        "most informative": Query(order="informative"),
    }
    rounds = [[timed(place.filter, query, True) for query in queries.values()] for _ in range(3)]
    place.filter(Query(), False)
    return dict(zip(queries, (sorted(each)[1] for each in zip(*rounds, strict=True)), strict=True))


def main():
    project = Path(sys.argv[1])
    curator, errors = new_curator(project.parent / "home")

    def open_project():
        curator.window.projects.open_paths([project])
        wait_until(lambda: errors or (curator.window.workspace and curator.item))

    figures = {"loading": timed(lambda: preload().join()), "opening": timed(open_project)}
    wait_until(lambda: errors or curator.session.background.is_loaded)
    figures["memory"] = peak_megabytes()
    figures["filters"] = filtering(curator.desk.place)
    figures["article"] = timed(curator.desk.visit, ARTICLE)
    steps, seen = [], set()
    for _ in range(40):
        steps.append(timed(curator.press, "J"))
        seen.add(curator.item.id)
    assert len(seen) == len(steps) and {document for document, _ in seen} == {ARTICLE}
    figures |= {"step": max(steps), "memory at work": peak_megabytes()}
    curator.leave()
    print(json.dumps(figures))
    sys.exit(len(errors))
