"""How fast suggestions improve under a simulated curator, and what each decision costs.

    bench feedback [cold-start] [new-domain] [effort] [speed] [--plot FILE]

The curator outruns training, so outside the window the model catches up only now and then.
All four parts take about half an hour.
"""

import argparse
import os
import random
import shutil
import statistics
import sys
import tempfile
from collections import Counter
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

from asm_desktop.annotations.linking import without_events
from asm_desktop.extraction.trial import evaluate
from asm_desktop.formats.reading import read_documents
from asm_desktop.learning.methods import learn
from asm_desktop.learning.ranked.training import ranked_style
from asm_desktop.learning.recipe import DEFAULT_METHOD, METHODS
from asm_desktop.patterns.pattern_set import PatternSet
from asm_desktop.project.changes import SchemaEdit
from asm_desktop.review.queue import Query
from asm_desktop.review.schemas import renaming
from asm_desktop.review.session import Session
from asm_desktop.scoring.score import score_documents
from tests.benchmarks.corpora import corpora, corpus, finish, schema
from tests.benchmarks.feedback_curator import UNDECIDED, Curator, catch_up, cost, moves_by_hand

COLD_POINTS = (10, 50, 100, 200)  # documents
DOMAIN_POINTS = (250, 500)  # decisions
DOMAIN_POOL = 100  # documents of cg13/train, drawn by the seed
SEEDS = (0, 1, 2)
ORDERS = ("reading", "informative")
EFFORT_BATCH = 30  # documents between refreshes of the model


def documents(pairs):
    return [document for document, _ in pairs]


@contextmanager
def project(patterns="genia"):
    with (
        tempfile.TemporaryDirectory() as folder,
        Session.create(Path(folder) / "bench.asmproject", "Simulated", patterns) as session,
    ):
        yield session


def load(session, gold):
    session.files.import_documents_job([without_events(each) for each in gold]).run()
    catch_up(session)


def suggested_f(session, gold):
    """The F of the suggestions that a copy of the project makes for these documents."""
    catch_up(session, ["model"])
    with tempfile.TemporaryDirectory() as folder:
        copy, out = Path(folder) / "copy.asmproject", Path(folder) / "out"
        for suffix in ("", "-wal"):
            shutil.copy(f"{session.path}{suffix}", f"{copy}{suffix}")
        with Session.open(copy) as twin:
            twin.files.import_documents_job([without_events(each) for each in gold]).run()
            catch_up(twin, ["parsing"])
            for document in gold:
                twin.views.document(document.id)  # the background turns to it first
                while not twin.queue.document(document.id).ready:
                    twin.background.jobs(["suggestions"])[0].run()
            twin.files.export_job(out, include_undecided=True).run()
        answers = {each.id: each for each in read_documents([out]).documents}
    return score_documents(gold, [answers[each.id] for each in gold]).total.f1


def cold_start(training, scored, points=COLD_POINTS):
    gold, curve = documents(training), {0: 0.0}
    with project(PatternSet("blank", schema("ge11"), ranked_style())) as session:
        curator = Curator(session, gold)
        for start, end in zip((0, *points), points, strict=False):
            for _ in in_reading_order(curator, gold[start:end]):
                catch_up(session)
            curve[end] = suggested_f(session, documents(scored))
            print(f"Cold start, {end} documents: F {curve[end]:.1f}", file=sys.stderr)
    learned = learn(training[: points[-1]], schema("ge11"), METHODS[DEFAULT_METHOD])
    return curve, evaluate(learned, scored).total.f1


def most_informative_first(curator, gold):
    load(curator.session, gold)
    queue = curator.session.queue
    while items := queue.items(Query(statuses=UNDECIDED, order="informative")):
        yield from curator.document(items[0].document)


def in_reading_order(curator, gold):
    """Each document is imported as its turn comes, which spares matching the others meanwhile."""
    for document in gold:
        load(curator.session, [document])
        yield from curator.document(document.id)


def in_cancer_domain(session):
    """Genia's patterns under the CG schema, with CG's genes mapped to their proteins."""
    edit = renaming(schema("cg13"), entity_types={"Gene_or_gene_product": "Protein"})
    session.schemas.apply(SchemaEdit(edit.schema))
    session.setup.map_types({"Gene_or_gene_product": "Protein"})


def new_domain(pool, scored, order, points=DOMAIN_POINTS):
    curve = {}
    with project() as session:
        in_cancer_domain(session)
        way = in_reading_order if order == "reading" else most_informative_first
        moves = way(Curator(session, pool), pool)
        for start, end in zip((0, *points), points, strict=False):
            catch_up(session)
            for _ in islice(moves, end - start):
                catch_up(session)
            curve[end] = suggested_f(session, scored)
            print(f"New domain, {order}, {end} decisions: F {curve[end]:.1f}", file=sys.stderr)
    return curve


def effort(gold, patterns):
    with project(patterns) as session:
        curator = Curator(session, gold)
        for start in range(0, len(gold), EFFORT_BATCH):
            catch_up(session, ["model"])
            for _ in in_reading_order(curator, gold[start : start + EFFORT_BATCH]):
                catch_up(session)
        out = session.path.with_name("out")
        session.files.export_job(out).run()
        reached = score_documents(gold, read_documents([out]).documents).total.f1
    return curator.moves, sum(map(moves_by_hand, gold), Counter()), reached


def cold_start_targets(curves):
    training = random.Random(0).sample(corpus("ge11/train"), COLD_POINTS[-1])
    curve, learned = cold_start(training, corpus("ge11/devel"))
    curves["Cold start, GE 2011: documents annotated"] = {
        "taught by decisions": curve,
        "learn on all 200": dict.fromkeys((0, COLD_POINTS[-1]), learned),
    }
    reached = curve[COLD_POINTS[-1]]
    yield f"Cold start: F {reached:.1f}, within 3 of learn's {learned:.1f}", reached >= learned - 3


def new_domain_targets(curves):
    scored = documents(corpus("cg13/devel"))
    with project() as session:
        in_cancer_domain(session)
        before = suggested_f(session, scored)
    pools = [random.Random(s).sample(documents(corpus("cg13/train")), DOMAIN_POOL) for s in SEEDS]
    means = curves["New domain, CG: decisions and additions"] = {}
    for order in ORDERS:
        runs = [new_domain(pool, scored, order) for pool in pools]
        means[order] = {0: before} | {n: statistics.mean(r[n] for r in runs) for n in DOMAIN_POINTS}
    reading, informative = (means[order][DOMAIN_POINTS[-1]] for order in ORDERS)
    yield f"New domain: F {before:.1f} to {reading:.1f} in reading order, +5", reading >= before + 5
    yield f"New domain: F {informative:.1f} most informative first, more", informative > reading


def effort_targets(curves):
    abstracts = [each for each in documents(corpus("ge11/devel")) if each.id.startswith("PMID-")]
    patterns = learn(corpus("ge11/train"), schema("ge11"), METHODS[DEFAULT_METHOD])
    helped, by_hand, reached = effort(abstracts, patterns)
    print(f"With suggestions: {dict(helped)}\nBy hand: {dict(by_hand)}")
    share = cost(helped) / cost(by_hand)
    yield (
        f"Effort: {cost(helped)} actions against {cost(by_hand)}, {share:.0%}, at most 50%",
        share <= 0.5,
    )
    yield f"Effort: the export scores F {reached:.1f} against gold, at least 99", reached >= 99


def speed_targets(curves):
    # Only this part needs a window.
    from tests.benchmarks.feedback_speed import targets

    return targets(documents(corpora("ge11/devel", "ge11/train"))[:1000])


def plot(curves, path):
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    import pyqtgraph

    pyqtgraph.mkQApp()
    pyqtgraph.setConfigOptions(background="w", foreground="k", antialias=True)
    sheet = pyqtgraph.GraphicsLayoutWidget(size=(480 * len(curves), 340), show=True)
    for title, lines in curves.items():
        panel = sheet.addPlot(labels={"bottom": title, "left": "F on the development set"})
        panel.addLegend(offset=(-10, -10))
        for (name, curve), colour, symbol in zip(
            lines.items(), ("#1f6fb5", "#c8590a"), "ot", strict=True
        ):
            pen = pyqtgraph.mkPen(colour, width=2)
            panel.plot(
                *map(list, (curve, curve.values())),
                name=name,
                pen=pen,
                symbol=symbol,
                symbolBrush=colour,
                symbolPen=None,
            )
    pyqtgraph.mkQApp().processEvents()
    sheet.grab().save(str(path))


PARTS = {
    "cold-start": cold_start_targets,
    "new-domain": new_domain_targets,
    "effort": effort_targets,
    "speed": speed_targets,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", help=f"some of {', '.join(PARTS)}; default: all")
    parser.add_argument("--plot", type=Path, default=Path("feedback.png"), help="for the curves")
    options = parser.parse_args()
    if unknown := set(options.parts) - PARTS.keys():
        parser.error(f"no such part: {', '.join(unknown)}")
    curves = {}
    targets = [each for part in options.parts or PARTS for each in PARTS[part](curves)]
    if curves:
        plot(curves, options.plot)
        print(f"The curves are in {options.plot}.")
    finish(*targets)
