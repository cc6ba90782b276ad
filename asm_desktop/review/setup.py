"""The project's pattern set, its versions, its parser and how it treats entities."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from asm_desktop.annotations.schema import Schema, spoken
from asm_desktop.common.counting import counted
from asm_desktop.common.errors import UserError
from asm_desktop.common.progress import Report
from asm_desktop.extraction.entities.name_files import read_name_list
from asm_desktop.extraction.pipeline import parser_mismatch
from asm_desktop.extraction.preparing import unmapped_warning
from asm_desktop.patterns.files import load_patterns, save_patterns
from asm_desktop.patterns.pattern_set import PatternSet
from asm_desktop.project import changes
from asm_desktop.project.store import Version, described, digest, packed, packed_patterns
from asm_desktop.review.background import Background
from asm_desktop.review.jobs import Job, Offload
from asm_desktop.review.ledger import Ledger
from asm_desktop.review.notices import Outcome
from asm_desktop.review.queue import Queue
from asm_desktop.syntax.models import choose_models, chosen_models

_FINDING = {
    "plain": "Entities are looked for in texts that came without any.",
    "all": "Entities are looked for in every document, beside those given.",
    "none": "Entities are no longer looked for.",
}


class MappedType(NamedTuple):
    type: str
    entities: int
    counterpart: str  # empty when patterns see these entities as ordinary words
    chosen: bool  # by the user, not proposed


def stored_set(pattern_set: PatternSet, learned_from: Iterable[str] = ()) -> tuple[Version, bytes]:
    content = packed_patterns(pattern_set)
    return described(pattern_set, content, learned_from), content


def _read_set(choice: str | Path, report: Report) -> tuple[Version, bytes]:
    return stored_set(load_patterns(choice))


def _read_names(path: Path, report: Report) -> tuple[bytes, int]:
    names = read_name_list(path).names
    return packed(names), len(names)


class Setup:
    def __init__(self, ledger: Ledger, queue: Queue, background: Background) -> None:
        self._ledger, self._queue, self._background = ledger, queue, background
        self._identities: dict[str, str] = {}

    @property
    def schema(self) -> Schema:
        return self._ledger.settings.schema

    @property
    def pattern_set(self) -> PatternSet | None:
        """With all that decisions have taught. None until the background has loaded it."""
        engine = self._background.engine
        return engine.pattern_set if engine else None

    @property
    def version(self) -> Version:
        return self._ledger.settings.version

    @property
    def parser(self) -> str:
        return self._ledger.settings.parser

    @property
    def finding(self) -> changes.Finding:
        return self._ledger.settings.finding

    @property
    def names(self) -> str:
        """The title of the name list in use, if any."""
        return self._ledger.settings.names.title

    def versions(self) -> list[Version]:
        """Oldest first."""
        return list(self._ledger.versions)

    def restore(self, number: int) -> Outcome:
        version = self._ledger.versions[number - 1]
        line = f"Restored version {number} of the patterns, {version.name}."
        return self._ledger.record(line, [changes.PatternChoice(number)])

    def use_patterns_job(self, choice: str | Path | PatternSet) -> Job[Outcome]:
        """Switch to a starter set, a pattern file or a set at hand."""

        def stored(report: Report, offload: Offload) -> tuple[Version, bytes]:
            if isinstance(choice, PatternSet):
                return stored_set(choice)
            return offload(_read_set, choice, report=report)

        return self.version_job(stored, "Now using the pattern set {name}.")

    def version_job(
        self,
        stored: Callable[[Report, Offload], tuple[Version, bytes]],
        line: str,
        log_size: int | None = None,
    ) -> Job[Outcome]:
        """Add a version and put it in force. It knows the log up to `log_size`."""
        ledger = self._ledger

        def work(report: Report, offload: Offload) -> Version:
            version, content = stored(report, offload)
            ledger.project.attach(version.content, content)
            return version

        def finish(version: Version) -> Outcome:
            size = ledger.log.size if log_size is None else log_size
            version = replace(version, number=len(ledger.versions) + 1, log_size=size)
            ledger.project.add_version(version)
            ledger.versions.append(version)
            choice = changes.PatternChoice(version.number)
            return ledger.record(line.replace("{name}", version.name), [choice])

        return Job("files", "Loading patterns", work, finish)

    def save_patterns_job(self, path: Path) -> Job[None]:
        engine = self._background.loaded_engine
        return Job(
            "files", "Saving patterns", lambda *_: save_patterns(engine.pattern_set, path), _nothing
        )

    def use_parser(self, choice: str) -> Outcome:
        """`choice` is as `syntax.models.find_models` takes it. Every document is parsed again."""
        models, lasting = choose_models(choice)
        return self._ledger.record(
            f"Now parsing with {models.name}.", [changes.ParserChoice(lasting)]
        )

    def find_entities(self, finding: changes.Finding) -> Outcome:
        return self._ledger.record(_FINDING[finding], [changes.EntityFinding(finding)])

    def use_names_job(self, path: Path) -> Job[Outcome]:
        """The list is copied into the project, and entities are then looked for everywhere."""

        def work(report: Report, offload: Offload) -> tuple[str, int]:
            content, count = offload(_read_names, path, report=report)
            self._ledger.project.attach(digest(content), content)
            return digest(content), count

        def finish(stored: tuple[str, int]) -> Outcome:
            key, count = stored
            wanted: list[changes.Change] = [changes.NameChoice(key, path.name)]
            if self.finding == "none":
                wanted.append(changes.EntityFinding("plain"))
            return self._ledger.record(
                f"Looking for {counted(count, 'name')} from {path.name}.", wanted
            )

        return Job("files", "Reading names", work, finish)

    def drop_names(self) -> Outcome:
        return self._ledger.record("The name list is no longer used.", [changes.NameChoice("")])

    def mapping(self) -> list[MappedType]:
        """The documents' entity types, the commonest first. Exports keep these types."""
        counts: Counter[str] = Counter()
        for listing in self._queue.listings.values():
            counts.update(listing.entity_types)
        settings = self._ledger.settings
        return [
            MappedType(name, count, settings.counterpart(name), name in settings.mapping)
            for name, count in counts.most_common()
        ]

    def map_types(self, mapping: Mapping[str, str]) -> Outcome:
        """An empty counterpart makes a type's entities ordinary words."""
        for name in set(mapping.values()) - {"", *self.schema.entity_types}:
            raise UserError(f"{name} is not one of the schema's entity types.")
        if not mapping:
            raise UserError("No entity type was chosen.")
        pairs = (f"{spoken(a)} as {spoken(b) or 'ordinary words'}" for a, b in mapping.items())
        wanted = [changes.TypeMapping(*pair) for pair in mapping.items()]
        return self._ledger.record(f"Patterns now see {', '.join(pairs)}.", wanted)

    def warnings(self) -> list[str]:
        mapping = {each.type: each.counterpart for each in self.mapping()}
        found = [unmapped_warning(mapping, mapping, self.schema), self._parser_warning()]
        dense = {id: each.cut_short for id, each in self._queue.listings.items() if each.cut_short}
        if dense:
            sentences = counted(sum(dense.values()), "sentence was", "sentences were")
            first = next(iter(dense))
            found.append(f"{sentences} too dense to search in full, the first in {first}")
        return [f"{each}." for each in found if each]

    def _parser_warning(self) -> str:
        try:
            if self.parser not in self._identities:
                self._identities[self.parser] = chosen_models(self.parser).identity
        except UserError as error:
            return str(error)
        version = self.version
        described_set = PatternSet(version.name, version.schema, parser=version.parser)
        return parser_mismatch(described_set, self._identities[self.parser])


def _nothing(_: object) -> None:
    pass
