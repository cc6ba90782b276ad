import os
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from asm_desktop.annotations.document import Document, with_coverage
from asm_desktop.common.errors import UserError
from asm_desktop.common.progress import Report, silent
from asm_desktop.formats.problems import OnProblem, Problem
from asm_desktop.formats.reading import iter_documents
from asm_desktop.formats.writing import Written, write_documents

Place = str | os.PathLike[str]


def strictly(problem: Problem) -> None:
    """What happens to a problem unless the caller says otherwise: nothing is lost unnoticed."""
    if problem.failed:
        raise UserError(str(problem))


def loudly(problem: Problem) -> None:
    strictly(problem)
    warnings.warn(str(problem), stacklevel=3)


@dataclass
class Stream:
    paths: tuple[Path, ...]
    on_problem: OnProblem
    report: Report
    out: Path | None
    _passes: int = 0
    _told: Counter[Problem] = field(default_factory=Counter)

    def __iter__(self) -> Iterator[Document]:
        self._passes += 1
        met: Counter[Problem] = Counter()

        def tell(problem: Problem) -> None:
            met[problem] += 1
            if met[problem] > self._told[problem]:  # an earlier pass may have stopped short of it
                self.on_problem(problem)
                self._told[problem] += 1

        report = self.report if self._passes == 1 else silent
        return iter_documents(self.paths, tell, report, out=self.out)


def stream(
    *inputs: Place,
    on_problem: OnProblem = strictly,
    report: Report = silent,
    out: Place | None = None,
) -> Iterable[Document]:
    """The documents in files, folders and archives, read afresh one at a time on each pass.

    `on_problem` hears of each fault once; if it returns, the good documents still come. `out` is
    where results will go, and is passed over if it lies inside an input.
    """
    return Stream(tuple(map(Path, inputs)), on_problem, report, Path(out) if out else None)


def read(
    *inputs: Place, on_problem: OnProblem = strictly, report: Report = silent
) -> list[Document]:
    """As `stream`, but all at once."""
    return with_coverage(list(stream(*inputs, on_problem=on_problem, report=report)))


def write(
    documents: Iterable[Document],
    out: Place,
    format: str = "standoff",
    *,
    overwrite: bool = False,
    sources: Iterable[Place] = (),
    report: Report = silent,
) -> Written:
    """Write whole or not at all. It never replaces `sources`, nor other work unasked."""
    inputs = [Path(each) for each in sources]
    return write_documents(
        documents, Path(out), format, overwrite=overwrite, sources=inputs, report=report
    )
