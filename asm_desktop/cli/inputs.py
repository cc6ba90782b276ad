"""What commands share: reading INPUT... and writing OUT."""

import argparse
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from asm_desktop.cli.console import say
from asm_desktop.common.errors import UserError
from asm_desktop.common.progress import Report
from asm_desktop.formats import FORMATS

if TYPE_CHECKING:
    from asm_desktop.annotations.document import Document
    from asm_desktop.formats.problems import Problem
    from asm_desktop.formats.reading import Reading


def add_inputs(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "inputs", metavar="INPUT", type=Path, nargs="+", help="files, folders and archives"
    )


def add_patterns(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--patterns",
        metavar="PATTERNS|NAME",
        default="genia",
        help="a pattern file, or the starter set genia (the default) or cancer",
    )
    parser.add_argument(
        "--cut", type=float, help="the least confidence, 0 to 1; default: the pattern set's own"
    )


def add_output(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-o",
        "--out",
        type=Path,
        required=True,
        help="one file for BioC, tsv and graphml; otherwise a folder, which may exist",
    )
    parser.add_argument("--format", choices=FORMATS, default="standoff", help="default: standoff")
    parser.add_argument(
        "--overwrite",
        action="store_true",
        help="replace files in OUT that hold other annotations (sources are never replaced)",
    )


def read_inputs(paths: Sequence[Path], report: Report) -> "Reading":
    """Read what can be read and say what can't. The command ends with `int(reading.failed)`."""
    from asm_desktop.formats.reading import read_documents

    reading = read_documents(paths, report)
    for problem in reading.problems:
        say(str(problem))
    if not reading.documents:
        raise _nothing_read(paths)
    say(reading.summary())
    return reading


class Streamed:
    """INPUT... one document at a time, told as `read_inputs` tells it. It can be read again."""

    def __init__(self, options: argparse.Namespace, report: Report) -> None:
        from asm_desktop import api
        from asm_desktop.formats.reading import Tally

        self._paths = options.inputs
        self._documents = api.stream(
            *self._paths, on_problem=self.tell, report=report, out=options.out
        )
        self._tally = Tally()

    @property
    def failed(self) -> bool:
        return self._tally.failures > 0

    def tell(self, problem: "Problem") -> None:
        self._tally.failures += problem.failed
        say(str(problem))

    def __iter__(self) -> Iterator["Document"]:
        if self._tally.documents:
            yield from self._documents
            return
        for document in self._documents:
            self._tally.add(document)
            yield document
        if not self._tally.documents:
            raise _nothing_read(self._paths)
        say(self._tally.summary())


def _nothing_read(paths: Sequence[Path]) -> UserError:
    others = " or the other inputs" if paths[1:] else ""
    return UserError(f"no documents could be read from {paths[0]}{others}")


@contextmanager
def offering_overwrite() -> Iterator[None]:
    from asm_desktop.formats.writing import WouldOverwrite

    try:
        yield
    except WouldOverwrite as error:
        raise UserError(f"{error}. Choose another place, or add --overwrite") from error


def write_output(
    documents: Iterable["Document"], options: argparse.Namespace, report: Report
) -> None:
    from asm_desktop import api
    from asm_desktop.common.counting import counted

    with offering_overwrite():
        written = api.write(
            documents,
            options.out,
            options.format,
            overwrite=options.overwrite,
            sources=options.inputs,
            report=report,
        )
    for note in written.notes:
        say(note)
    say(f"Wrote {counted(written.count, 'document')} to {options.out}.")
