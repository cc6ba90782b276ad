"""Importing, opening and filtering at 1,000 and 10,000 abstracts, and converting 1 GB of BioC.

An argument such as 0.1 scales every size, for a quick look.
"""

import json
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from itertools import cycle, islice
from pathlib import Path

from msgspec.structs import replace

from asm_desktop.annotations.linking import without_events
from asm_desktop.cli.main import main as command
from asm_desktop.extraction.extractor import Extractor
from asm_desktop.formats.writing import write_documents
from asm_desktop.patterns.files import load_patterns
from asm_desktop.project.store import Project, packed
from asm_desktop.review.session import Session
from asm_desktop.review.sheets import Listing, Sheet
from asm_desktop.review.state.snapshot import Prepared
from tests.benchmarks.corpora import corpus, finish
from tests.benchmarks.window import article

SIZES = (1_000, 10_000)  # abstracts
DISTINCT = 500  # of them are matched; the rest repeat these
DECISIONS = 1_000
BIOC_BYTES = 1e9


def launched(module, *arguments):
    code = f"from tests.benchmarks.{module} import main; main()"
    return subprocess.Popen(
        [sys.executable, "-c", code, *map(str, arguments)], stdout=subprocess.PIPE
    )


def result_of(process):
    output, _ = process.communicate()
    if process.returncode:
        sys.exit(f"{process.args[2]} failed")
    return json.loads(output)


def repeated(documents, size):
    """Each copy's id, with the document that it repeats."""
    return {f"{n}-{each.id}": each for n, each in enumerate(islice(cycle(documents), size))}


def import_seconds(project, copies):
    inputs = project.with_suffix("")
    write_documents((replace(each, id=id) for id, each in copies.items()), inputs, "standoff")
    start = time.perf_counter()
    assert command(["import", str(project), str(inputs)]) == 0
    return time.perf_counter() - start


def matched(path, documents):
    """What a project caches for these documents, by table: each one's stamp and content."""
    with Session.create(path) as session:
        session.files.import_documents_job(documents).run()
        session.background.settle()
    kinds = {"parses": Prepared, "suggestions": Sheet, "listings": Listing, "signatures": bytes}
    with closing(Project(path)) as project:
        return {
            cache: (project.stamps(cache), dict(project.all_cached(cache, kind)))
            for cache, kind in kinds.items()
        }


def renamed(content, id):
    if isinstance(content, Listing):
        return replace(content, items=tuple(replace(each, document=id) for each in content.items))
    if isinstance(content, Sheet):
        offers = (replace(each, item=replace(each.item, document=id)) for each in content.offers)
        return replace(content, offers=tuple(offers))
    return content


def fill(path, copies, caches, decisions):
    """Give each copy its original's suggestions, and decide some. Gives the queue's length."""
    with closing(Project(path)) as project:
        for cache, (stamps, contents) in caches.items():
            project.put_cached(
                {
                    (cache, id): (stamps[each.id], packed(renamed(contents[each.id], id)))
                    for id, each in copies.items()
                }
            )
    with Session.open(path, "Ann") as session:
        session.queue.take_default_cut(Extractor(load_patterns()).default_cut)
        assert session.background.progress() is None, "the copies don't pass for matched"
        items = session.queue.items()
        for item in items[:decisions]:
            session.decisions.accept([item])
    return len(items)


def write_bioc(path, document, size):
    """Copies of one document under different ids. Gives their number."""
    write_documents([replace(document, id="@id@")], path, "bioc-xml")
    head, rest = path.read_bytes().split(b"<document>")
    body, tail = rest.split(b"</document>")
    count = int(size / len(body)) + 1
    with path.open("wb") as stream:
        stream.write(head)
        for number in range(count):
            stream.write(b"<document>%b</document>" % body.replace(b"@id@", b"%06d" % number))
        stream.write(tail)
    return count


def main(folder, scale):
    parsed = [pair for pair in corpus("ge11/train") if pair[0].id.startswith("PMID")]
    parsed, long = parsed[: int(DISTINCT * scale)], article(parsed)
    abstracts = [replace(without_events(each), complete_types=()) for each, _ in parsed]
    sizes = [int(size * scale) for size in SIZES]
    copies = {size: repeated(abstracts, size) | {long.id: long} for size in sizes}
    paths = {size: folder / f"{size}.asmproject" for size in sizes}
    imports = {size: import_seconds(paths[size], copies[size]) for size in sizes}

    # Only its memory is judged, so it may run beside the building of the projects.
    paper = replace(long, entities=long.entities[::10])
    papers = write_bioc(source := folder / "large.xml", paper, BIOC_BYTES * scale)
    out = folder / "converted"
    converting = launched("scale_memory", "convert", source, "-o", out)
    caches = matched(folder / "originals.asmproject", [*abstracts, long])
    queued = {n: fill(paths[n], copies[n], caches, int(DECISIONS * scale)) for n in sizes}
    conversion = result_of(converting)
    assert len(list(out.glob("*.a1"))) == papers

    windows = {size: result_of(launched("scale_window", paths[size])) for size in sizes}
    for size, seen in windows.items():
        sentences = sum(
            len(caches["suggestions"][1][each.id].sentences) for each in copies[size].values()
        )
        filters = ", ".join(f"{name} {1000 * took:.0f}" for name, took in seen["filters"].items())
        print(
            f"{size:,} abstracts, {sentences:,} sentences, {queued[size]:,} events in the queue, "
            f"{paths[size].stat().st_size / 1e6:.0f} MB on disk\n"
            f"  imported in {imports[size]:.1f} s; libraries loaded in {seen['loading']:.2f} s, "
            f"then opened in {seen['opening']:.2f} s\n"
            f"  {seen['memory']:.0f} MB with the engine loaded, "
            f"{seen['memory at work']:.0f} MB after these moves\n  filters, in ms: {filters}"
        )
    small, large = sizes
    growth = (imports[large] / large) / (imports[small] / small)
    opening, filters, shown, step, memory = (
        windows[large][name] for name in ("opening", "filters", "article", "step", "memory")
    )
    slowest, gigabytes = max(filters.values()), source.stat().st_size / 1e9
    finish(
        (f"an abstract takes {growth:.2f} times as long to import (linear: 1.25)", growth <= 1.25),
        (f"opened in {opening:.2f} s (at most 2)", opening <= 2),
        (f"peak memory until the engine is loaded {memory:.0f} MB (under 500)", memory < 500),
        (f"slowest filter {1000 * slowest:.0f} ms (under 200)", slowest < 0.2),
        (f"500 sentences shown in {shown:.2f} s (at most 1)", shown <= 1),
        (f"slowest step there {1000 * step:.0f} ms (under 100)", step < 0.1),
        (f"{gigabytes:.1f} GB converted in {conversion:.0f} MB (under 500)", conversion < 500),
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), float(sys.argv[1]) if sys.argv[1:] else 1)
