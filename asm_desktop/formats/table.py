"""The table of events, a row each, for a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from typing import BinaryIO

from asm_desktop.annotations.document import Document
from asm_desktop.annotations.linking import event_trees
from asm_desktop.formats.losses import Losses
from asm_desktop.formats.statements import Statements, affected_entities

_ROLES = ("Theme", "Cause")
_COLUMNS = (
    *("document", "event", "type", "trigger", "start", "end", "modifications"),
    *(f"{role.lower()}{part}" for role in _ROLES for part in ("", "_ids", "_identifiers")),
    *("other_arguments", "sentence", "document_complete", "confidence", "note"),
)
_FORMULA = r"\s*[=+\-@＝＋－＠]"
# Spreadsheets turn the genes SEPT2, MARCH1 and Oct-4 into dates, and 2310009E13 into a number.
_MONTH = "jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?"
_MONTH += "|oct(ober)?|nov(ember)?|dec(ember)?"
_NOT_TEXT = rf"(({_MONTH})[-/ ]?\d+|\d+e\d+|0\d+|\d+([-/]\d+){{1,2}})$"
_MISREAD = re.compile(f"{_FORMULA}|{_NOT_TEXT}", re.IGNORECASE)


def write_tsv(documents: Iterable[Document], stream: BinaryIO, losses: Losses) -> None:
    # Excel knows UTF-8 only by its byte-order mark.
    text = io.TextIOWrapper(stream, encoding="utf-8-sig", newline="")
    table = csv.writer(text, delimiter="\t", lineterminator="\n")
    table.writerow(_COLUMNS)
    for document in documents:
        table.writerows(map(_as_text, row) for row in _rows(document))
        losses.add("document", "without events", not document.events)
        losses.add("relation", number=len(document.relations))
    text.detach()


def _as_text(cell: str) -> str:
    cell = re.sub(r"[\x00-\x1f]", " ", cell)
    return f"'{cell}" if _MISREAD.match(cell) else cell


def _rows(document: Document) -> Iterator[list[str]]:
    words, confidences = Statements(document), document.confidences
    for id, event in sorted(event_trees(document).items(), key=lambda each: each[1].trigger):
        row = [document.id, id, event.type, words.trigger(event)]
        row += [str(event.trigger.start), str(event.trigger.end), "; ".join(event.modifications)]
        for role in _ROLES:
            fillers = [each for each in event.fillers if each.role == role]
            entities = [entity for each in fillers for entity in affected_entities(each)]
            identifiers = list(map(words.identifiers, entities))
            row.append("; ".join(map(words.filler, fillers)))
            row.append("; ".join(entity.id for entity in entities))
            row.append("; ".join(identifiers) if any(identifiers) else "")
        others = (each for each in event.fillers if each.role not in _ROLES)
        row.append("; ".join(f"{each.role}: {words.filler(each)}" for each in others))
        is_complete = event.type in (document.complete_types or ())
        row += [words.sentence(event), "yes" if is_complete else "no", confidences.get(id, "")]
        yield [*row, "; ".join(each.text for each in document.notes if each.target == id)]
