"""Read a list of names from a text file or a spreadsheet's export."""

import csv
import io
import re
from collections.abc import Sequence
from pathlib import Path

from asm_desktop.common.errors import UserError
from asm_desktop.extraction.entities.names import LONGEST_NAME, Name, NameList
from asm_desktop.formats.decoding import decode

LARGEST_LIST = 20_000_000  # bytes

_HEADINGS = {
    "name": r"(gene |protein |entity |approved )?(name|symbol)s?|genes?|proteins?|terms?|entity",
    "type": r"(entity )?(type|class|category|kind)",
    "identifier": r"(.* )?(id|identifier|accession)|uniprot|entrez|hgnc",
}
_MANGLED = re.compile(
    r"\d{1,2}-(Feb|Mar|Apr|Sep|Oct|Nov|Dec)(-\d+)?|(Mar|Sep|Oct|Dec)-\d\d"
    r"|\d{1,4}(?P<mark>[-/.])\d{1,2}(?P=mark)\d{1,4}|\d[.,]\d+E\+\d+"
)


def read_name_list(path: Path) -> NameList:
    """One name a line, then optionally its type and database id, in columns that may be headed."""
    rows = _rows(path)
    columns = {"name": 0, "type": 1, "identifier": 2}
    for position, (_, cells) in enumerate(rows[:5]):
        headed = _headed_columns(cells)
        # One word alone is a heading only at the very top: elsewhere, "Protein" is a type.
        if "name" in headed and (len(headed) > 1 or position == headed["name"] == 0):
            columns, rows = headed, rows[position + 1 :]
            break
    names = [_name(cells, columns, f"{path}, line {line}") for line, cells in rows]
    names = [name for name in names if name.text]
    if not names:
        raise UserError(f"{path}: holds no names; put one on each line")
    return NameList(names)


def _rows(path: Path) -> list[tuple[int, list[str]]]:
    """Numbered rows without the empty ones, comments, and any empty columns on the left."""
    text = _text(path)
    delimiter = _delimiter(text, path)
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=True)
    rows = []
    try:
        for row in reader:
            cells = [" ".join(cell.split()) for cell in row]
            if any(cells) and not cells[0].startswith(("#", "sep=")):
                rows.append((reader.line_num, cells))
    except csv.Error as error:
        raise UserError(f"{path}, line {reader.line_num}: its quotes don't pair up") from error
    margin = min((cells.index(next(filter(None, cells))) for _, cells in rows), default=0)
    return [(line, cells[margin:]) for line, cells in rows]


def _delimiter(text: str, path: Path) -> str:
    if path.suffix.lower() == ".csv":
        return max(",;\t", key=text.count)
    # Elsewhere a comma may be part of a name, as in 1,25-dihydroxyvitamin D3.
    lines = [line for line in text.splitlines() if line.strip()]
    for mark in "" if "\t" in text else ";,":
        if all(re.search(rf"{mark}(?![\d ])", line) for line in lines):
            return mark
    return "\t"


def _text(path: Path) -> str:
    try:
        with path.open("rb") as stream:
            content = stream.read(LARGEST_LIST + 1)
    except OSError as error:
        raise UserError(f"{path}: can't be read: {error.strerror}") from error
    if len(content) > LARGEST_LIST:
        raise UserError(f"{path}: a name list may be at most {LARGEST_LIST // 10**6} MB")
    text = decode(content).text
    if "\0" in text:
        raise UserError(f"{path}: isn't text; save the list as CSV or tab-separated text")
    return text


def _headed_columns(cells: Sequence[str]) -> dict[str, int]:
    columns: dict[str, int] = {}
    for column, cell in enumerate(cells):
        for field, pattern in _HEADINGS.items():
            if re.fullmatch(pattern, cell.lower().replace("_", " ")):
                columns.setdefault(field, column)
    return columns


def _name(cells: Sequence[str], columns: dict[str, int], place: str) -> Name:
    filled = {field: cells[column] for field, column in columns.items() if column < len(cells)}
    text, entity_type, identifier = (filled.get(field, "") for field in _HEADINGS)
    if _MANGLED.fullmatch(text):
        raise UserError(
            f"{place}: {text!r} looks like a name that a spreadsheet turned into a date or a"
            " number; format the column as text and enter it again"
        )
    if text and not any(map(str.isalpha, text)):
        raise UserError(f"{place}: {text!r} has no letters, so it can't be a name")
    if len(text) > LONGEST_NAME:
        raise UserError(f"{place}: a name may be at most {LONGEST_NAME} characters long")
    if not identifier and re.search(r"\d", entity_type):  # a name and an id, with no type between
        return Name(text, identifier=entity_type)
    return Name(text, entity_type, identifier)
