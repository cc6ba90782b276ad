"""`extract` from files to files with no cache, against a stock Stanza pipeline that only parses."""

import os
import subprocess
import sys
import tempfile
from contextlib import suppress
from itertools import cycle, islice
from pathlib import Path
from time import perf_counter, sleep

import psutil
from msgspec.structs import replace

from asm_desktop import api
from asm_desktop.annotations.document import Document, Span
from asm_desktop.extraction.trial import evaluate
from asm_desktop.extraction.workers import usable_cores
from tests.benchmarks.corpora import corpus, finish

STOCK = """
import sys, pathlib, stanza
from asm_desktop.syntax.models import PROCESSORS, find_models
options = find_models().pipeline_options(PROCESSORS)
pipeline = stanza.Pipeline("en", download_method=None, logging_level="ERROR", **options)
paths = sorted(pathlib.Path(sys.argv[1]).glob("*.txt"))
pipeline.bulk_process([path.read_text() for path in paths])
"""
SIZES = (1_000, 10_000)


def measured(*arguments):
    """Seconds, and the peak of the megabytes that its processes hold together."""
    with tempfile.TemporaryDirectory() as cache:
        environment = os.environ | {"ASM_CACHE_DIR": cache}
        environment.pop("OMP_NUM_THREADS", None)
        start, peak = perf_counter(), 0
        process = psutil.Popen([sys.executable, *arguments], env=environment)
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(each.memory_info().rss for each in family))
            sleep(0.2)
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, arguments)
        return perf_counter() - start, peak / 2**20


def extracted(source, out, *options):
    return measured("-m", "asm_desktop", "extract", source, "-o", out, *options)


def sentence_documents():
    for document, parse in corpus("ge11/train"):
        for sentence in parse.sentences:
            span = Span(sentence[0].start, sentence[-1].end)
            entities = tuple(
                replace(each, span=Span(each.span.start - span.start, each.span.end - span.start))
                for each in document.given_entities
                if span.contains(each.span)
            )
            yield Document("", span.of(document.text), entities)


def main():
    abstracts = [pair for pair in corpus("ge11/devel") if pair[0].id.startswith("PMID")]
    gold = [document for document, _ in abstracts]
    more = [document for document, _ in corpus("ge11/train") if document.id.startswith("PMID")]
    full_score = evaluate(api.load_patterns(), abstracts).total.f1
    list(api.extract(gold[:1]))  # compiles the matcher, which happens once an installation
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        api.write(gold + more, folder / "in")
        stock, _ = measured("-c", STOCK, folder / "in")
        ours, _ = extracted(folder / "in", folder / "out")
        scored, count = {each.id for each in gold}, len(gold + more)
        score = api.score(gold, [e for e in api.read(folder / "out") if e.id in scored]).total.f1
        print(f"{count} abstracts on {usable_cores()} cores, start-up included")
        for who, seconds in (("stock Stanza", stock), ("extract", ours)):
            print(f"{who}: {seconds:.1f} s, {count / seconds:.1f} documents a second", flush=True)
        peaks = []
        for size in SIZES:
            sentences = enumerate(islice(cycle(sentence_documents()), size))
            source = folder / f"{size}.xml"
            api.write((replace(each, id=str(n)) for n, each in sentences), source, "bioc-xml")
            peaks.append(extracted(source, folder / f"out{size}.xml", "--format", "bioc-xml")[1])
            print(f"{size:,} one-sentence documents: {peaks[-1]:,.0f} MB")
    finish(
        (f"{stock / ours:.2f}× stock Stanza (2×)", stock >= 2 * ours),
        (
            f"F {score:.2f}, and {full_score:.2f} parsing everything (0.2)",
            full_score - score <= 0.2,
        ),
        (f"memory grows by {peaks[1] / peaks[0] - 1:.0%} (under 20%)", peaks[1] < 1.2 * peaks[0]),
    )


if __name__ == "__main__":
    main()
