"""A user's own list of names, and where they occur in a text."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from asm_desktop.extraction.entities.tokens import Token, name_key

LONGEST_NAME = 200  # characters

_PROSE = re.compile(r"[A-Z]?[a-z]*( [a-z]+| \d+)*")
_SPELLED_OUT = re.compile("[a-z]{4}|^[^A-Z]+$")


class Name(NamedTuple):
    text: str
    type: str = ""  # none stands for the schema's type for proteins
    identifier: str = ""


class NameList:
    def __init__(self, names: Iterable[Name]) -> None:
        self.names = tuple(names)
        self._by_key: dict[str, list[tuple[str, Name]]] = defaultdict(list)
        self._beginnings: set[str] = set()
        for name in self.names:
            spelling = name_key(name.text)
            self._by_key[spelling.lower()].append((spelling, name))
            pieces = spelling.lower().split()
            self._beginnings.update(" ".join(pieces[:count]) for count in range(1, len(pieces)))

    def mentions(self, tokens: Sequence[Token]) -> list[tuple[range, Name]]:
        """Whole-token mentions, longest first; they may overlap."""
        words = [token.word for token in tokens]
        found = [each for start in range(len(words)) for each in self._from(start, words)]
        return sorted(found, key=lambda mention: -len(mention[0]))

    def _from(self, start: int, words: Sequence[str]) -> Iterator[tuple[range, Name]]:
        for stop in range(start + 1, min(start + LONGEST_NAME, len(words)) + 1):
            written = " ".join(words[start:stop])
            spelling = name_key(written)
            if words[stop - 1] != "-" and (name := self._listed_as(spelling, written)):
                yield range(start, stop), name
            if spelling.lower() not in self._beginnings:
                return

    def _listed_as(self, spelling: str, written: str) -> Name | None:
        listed = self._by_key.get(spelling.lower(), [])
        exact = (name for key, name in listed if key == spelling)
        # Case is all that tells the symbols WAS, Set and AT1 from "was", "set" and "at 1".
        loose = (
            name
            for key, name in listed
            if _SPELLED_OUT.search(key) or not _PROSE.fullmatch(written)
        )
        return next(exact, None) or next(loose, None)
