from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager
from pathlib import Path

from asm_desktop.annotations.document import Document
from asm_desktop.api.files import Place, loudly
from asm_desktop.common.errors import UserError
from asm_desktop.common.progress import Report, Step, silent
from asm_desktop.formats.problems import OnProblem, Problem
from asm_desktop.patterns.files import DEFAULT_STARTER, load_patterns
from asm_desktop.patterns.pattern_set import PatternSet
from asm_desktop.syntax.models import COMPACT, find_models

# Under this many documents a process, starting one costs more than it saves.
_DOCUMENTS_A_PROCESS = 25
# The parses of a larger run would fill the user's disk.
_MOST_DOCUMENTS_CACHED = 50_000


def extract(
    documents: Iterable[Document],
    patterns: PatternSet | Place = DEFAULT_STARTER,
    *,
    cut: float | None = None,
    mapping: Mapping[str, str] = {},
    names: Place | None = None,
    find_entities: bool = False,
    confidences: bool = True,
    parser: str = COMPACT,
    jobs: int = 1,
    scheduler: str | None = None,
    checkpoints: Place | None = None,
    on_problem: OnProblem = loudly,
    report: Report = silent,
) -> Iterator[Document]:
    """Each document, in order, with predicted events in place of any that it had.

    `cut` is the least confidence, by default the pattern set's own. `mapping` says which of the
    pattern set's entity types each of yours counts as ("" for none). Entities are found in a corpus
    that has none, or everywhere with `find_entities` or a file of `names`. The work runs in `jobs`
    processes, or on the Dask `scheduler`. Finished work is kept in the folder `checkpoints`, and a
    later call takes it from there.
    """
    # The engine takes a second to load, which reading and writing needn't pay.
    from asm_desktop.extraction import batch, chunks, pipeline, workers
    from asm_desktop.extraction.census import census_of
    from asm_desktop.extraction.entities.name_files import read_name_list
    from asm_desktop.extraction.preparing import unmapped_warning

    if (cut is not None and not 0 <= cut <= 1) or jobs < 1:
        raise UserError("the cut is a confidence from 0 to 1, and jobs must be at least 1")
    pattern_set = patterns if isinstance(patterns, PatternSet) else load_patterns(Path(patterns))
    own_names = read_name_list(Path(names)).names if names else ()
    if mismatch := pipeline.parser_mismatch(pattern_set, find_models(parser).identity):
        on_problem(Problem(parser, 0, mismatch, failed=False))
    if isinstance(documents, Iterator):
        documents = list(documents)
    census = census_of(documents)
    types = census.mapping(pattern_set.schema, mapping)
    warning = unmapped_warning(census.entity_types, types, pattern_set.schema)
    if warning and not (find_entities or own_names):
        raise UserError(f"{warning}; map them (--map TYPE=TYPE) or find others (--find-entities)")
    for line in census.translations(types):
        report(Step(line, notice=True))

    settings = pipeline.Settings(
        cut, types, own_names, find_entities, confidences, census.annotated_corpora
    )
    order = chunks.order_for(
        pattern_set, parser, settings, census.documents <= _MOST_DOCUMENTS_CACHED
    )
    processes = min(jobs, census.documents // _DOCUMENTS_A_PROCESS)
    place: AbstractContextManager[workers.Workers]
    if scheduler:
        place = workers.on_cluster(order, scheduler)
    else:
        place = workers.on_cores(order, processes) if processes > 1 else workers.in_process(order)

    def results() -> Iterator[Document]:
        done = 0
        with place as crew:
            report(Step("Extracting", done, census.documents))
            folder = Path(checkpoints) if checkpoints else None
            for chunk in batch.run_batch(documents, order, crew, folder):
                for problem in chunk.problems:
                    on_problem(problem)
                done += len(chunk.documents)
                report(Step("Extracting", done, census.documents))
                yield from chunk.documents

    return results()
