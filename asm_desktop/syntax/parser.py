"""Parse documents in batches, taking what the cache already holds."""

from collections.abc import Iterable, Iterator, Sized

from asm_desktop.annotations.document import Document
from asm_desktop.common.progress import Report, Step, silent
from asm_desktop.syntax.cache import load_parses, parse_key, store_parses
from asm_desktop.syntax.models import ParserModels, find_models
from asm_desktop.syntax.parse import Parse
from asm_desktop.syntax.stanza_parser import StanzaParser

_BATCH_CHARACTERS = 40_000
_BATCH_DOCUMENTS = 200


class Parser:
    """It belongs to one thread, and imports Stanza only when the cache lacks a document."""

    def __init__(self, models: ParserModels | None = None, *, keep: bool = True) -> None:
        """Without `keep` it reads the cache, but adds nothing to it."""
        self.models = models or find_models()
        self._stanza = StanzaParser(self.models)
        self._keep = keep

    def parse(
        self, documents: Iterable[Document], report: Report = silent, *, entities_only: bool = False
    ) -> Iterator[tuple[Document, Parse]]:
        """Each document with its parse. `entities_only` may leave out sentences without any."""
        total = len(documents) if isinstance(documents, Sized) else 0
        done = 0
        for batch in batches(documents):
            report(Step("Parsing", done, total))
            for document, parse in zip(batch, self._parsed(batch, entities_only), strict=True):
                yield document, Parse(parse.parser, tuple(filter(None, parse.sentences)))
            done += len(batch)
        report(Step("Parsing", done, total))

    def _parsed(self, batch: list[Document], entities_only: bool) -> list[Parse]:
        keys = [parse_key(self.models.fingerprint, document) for document in batch]
        parses = load_parses(keys)
        due = {
            key: document
            for key, document in zip(keys, batch, strict=True)
            if key not in parses or not (entities_only or all(parses[key].sentences))
        }
        if due:
            earlier = [parses.get(key) for key in due]
            fresh = self._stanza.parse(list(due.values()), earlier, entities_only)
            parses |= zip(due, fresh, strict=True)
            if self._keep:
                store_parses({key: parses[key] for key in due})
        return [parses[key] for key in keys]


def batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    """Runs of documents that take a few seconds to parse."""
    batch: list[Document] = []
    size = 0
    for document in documents:
        batch.append(document)
        size += len(document.text)
        if len(batch) == _BATCH_DOCUMENTS or size >= _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
