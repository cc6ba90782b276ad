"""The tagger's own tokens: finer than the parser's, and found without loading it."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from asm_desktop.annotations.document import Span

_TOKEN = re.compile(r"[^\W_][^\W_\u0300-\u036f]*(?:[\u0300-\u036f\xad]+[^\W_]*)*|\S")
_GREEK = re.compile(
    "alpha|beta|gamma|delta|epsilon|zeta|theta|kappa|lambda|sigma|omega", re.IGNORECASE
)
_PIECE = re.compile(r"[^\W\d_]+|\d+|[^\s-]")
_LONGEST_SENTENCE = 400


class Token(NamedTuple):
    word: str  # in plain spelling
    start: int
    end: int


def tokens_of(text: str) -> list[Token]:
    found = (Token(plain(match[0]), *match.span()) for match in _TOKEN.finditer(text))
    return [token for token in found if token.word]


def plain(word: str) -> str:
    """Spelled as the training corpora are: κB as kappaB, any dash as a hyphen, no accents."""
    if word.isascii():
        return word
    return "".join(map(_plain_character, unicodedata.normalize("NFKD", word)))


@lru_cache(maxsize=4096)
def _plain_character(character: str) -> str:
    name, category = unicodedata.name(character, ""), unicodedata.category(character)
    if name.startswith("GREEK") and category in ("Ll", "Lu"):
        return name.split()[-1].lower().replace("lamda", "lambda")  # as Unicode spells it
    if category == "Pd" or name == "MINUS SIGN":
        return "-"
    return "" if category in ("Mn", "Cf", "Cs") else character


def name_key(name: str) -> str:
    """What the spellings of one name share: IL-1β, IL1beta and IL 1 beta are `IL 1 beta`."""
    spaced = _GREEK.sub(lambda letter: f" {letter[0].lower()} ", plain(name))
    return " ".join(_PIECE.findall(spaced))


def span_of(tokens: Sequence[Token], run: range) -> Span:
    return Span(tokens[run[0]].start, tokens[run[-1]].end)


def sentences(text: str, tokens: Sequence[Token]) -> Iterator[range]:
    """Rough sentences as runs of tokens. A wrong cut costs only a little context."""
    start = 0
    for index in range(1, len(tokens)):
        before, token = tokens[index - 1], tokens[index]
        gap = text[before.end : token.start]
        after_stop = gap and before.word in ".?!" and not token.word.islower()
        after_heading = "\n" in gap and (token.word.istitle() or gap.count("\n") > 1)
        if after_stop or after_heading or index - start >= _LONGEST_SENTENCE:
            yield range(start, index)
            start = index
    if tokens:
        yield range(start, len(tokens))


def compounds(tokens: Sequence[Token]) -> list[range]:
    """For each token, the hyphenated word that it is part of."""
    found: list[range] = []
    start = 0
    for index in range(1, len(tokens) + 1):
        pair = tokens[index - 1 : index + 1]
        joined = len(pair) == 2 and pair[0].end == pair[1].start and index - start < 12
        if not (joined and all(token.word == "-" or token.word.isalnum() for token in pair)):
            found += [range(start, index)] * (index - start)
            start = index
    return found
