"""Rebuild the starter pattern sets in resources/patterns.

    python packaging/recipes/starter_sets.py CORPORA [genia] [cancer]

CORPORA holds the BioNLP Shared Task data as ge11/, ge13/, epi11/ and cg13/.
"""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from asm_desktop.annotations.document import Document
from asm_desktop.annotations.schema_files import shipped_schemas
from asm_desktop.cli.console import progress
from asm_desktop.common.locations import RESOURCES
from asm_desktop.common.progress import Report
from asm_desktop.formats.reading import read_documents
from asm_desktop.learning.methods import learn
from asm_desktop.learning.recipe import METHODS
from asm_desktop.patterns.files import SUFFIX, save_patterns
from asm_desktop.patterns.pattern_set import PatternSet
from asm_desktop.syntax.parser import Parser

# A text this long that two documents share is no coincidence.
_TELLING_LETTERS = 80


class Starter(NamedTuple):
    sources: tuple[str, ...]
    schema: str
    scored_on: str  # this corpus's abstracts are read only to keep them out
    credit: str


STARTERS = {
    "genia": Starter(
        ("ge13/train", "ge13/devel", "epi11/train"),
        "ge13",
        "ge11/devel",
        "Learned from the BioNLP Shared Task 2013 GE corpus (annotations © Database Center for "
        "Life Science) and the 2011 EPI corpus (annotations © GENIA Project). CC BY 3.0.",
    ),
    "cancer": Starter(
        ("cg13/train",),
        "cg13",
        "cg13/devel",
        "Learned from the BioNLP Shared Task 2013 Cancer Genetics corpus (annotations © National "
        "Centre for Text Mining). CC BY-SA 3.0.",
    ),
}


def build(name: str, corpora: Path, report: Report) -> PatternSet:
    starter = STARTERS[name]
    documents = _read([corpora / each for each in starter.sources], report)
    scored = _read([corpora / starter.scored_on], report)
    unseen = without_texts_of(documents, [each for each in scored if each.id.startswith("PMID")])
    print(f"{name}: {len(unseen)} documents, {len(documents) - len(unseen)} left out")
    annotated = list(Parser().parse(unseen, report))
    learned = learn(annotated, shipped_schemas()[starter.schema], METHODS["ranked"], report)
    return replace(learned, name=name, credit=starter.credit)


def _read(folders: Sequence[Path], report: Report) -> list[Document]:
    reading = read_documents(folders, report)
    if reading.failed or not reading.documents:
        sys.exit("\n".join(map(str, reading.problems)) or f"{folders[0]} holds no documents")
    return reading.documents


def without_texts_of(documents: Sequence[Document], scored: Sequence[Document]) -> list[Document]:
    ids = {document.id for document in scored}
    sentences = {sentence for document in scored for sentence in _sentences(document)}
    return [d for d in documents if d.id not in ids and sentences.isdisjoint(_sentences(d))]


def _sentences(document: Document) -> set[str]:
    letters = ("".join(filter(str.isalnum, part)) for part in document.text.lower().split("."))
    return {each for each in letters if len(each) >= _TELLING_LETTERS}


def main() -> None:
    command = argparse.ArgumentParser(description="Rebuild the starter pattern sets.")
    command.add_argument("corpora", type=Path, help="the folder that holds the corpora")
    command.add_argument("names", nargs="*", help=f"of {', '.join(STARTERS)}; all by default")
    options = command.parse_args()
    if unknown := set(options.names) - set(STARTERS):
        command.error(f"there is no starter set {min(unknown)}")
    for name in options.names or STARTERS:
        with progress() as report:
            pattern_set = build(name, options.corpora, report)
        path = RESOURCES / "patterns" / f"{name}{SUFFIX}"
        save_patterns(pattern_set, path)
        print(f"{path.name}: {len(pattern_set.patterns)} patterns, {path.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
