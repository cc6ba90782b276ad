"""The trigger index: for each sentence, bits that say which patterns could match it.

A sentence sets four bits for each trigger, word and trigger edge that it offers. A pattern can
match only where all the bits of what it needs are set, and now and then doesn't match there.
"""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from asm_desktop.common.right_of_way import giving_way
from asm_desktop.matching.matcher import Matcher
from asm_desktop.patterns.criteria import Key
from asm_desktop.patterns.pattern import TRIGGER, Pattern
from asm_desktop.patterns.pattern_set import Style
from asm_desktop.syntax.graph import SentenceGraph

_BITS = 2048
_WIDTH = _BITS // 8


def offered(graph: SentenceGraph, matcher: Matcher) -> int:
    rules = matcher.rules
    triggers = [rules.trigger_keys(node) for node in graph.nodes]
    terms = [key for at in graph.linked for key in rules.other_keys(graph.nodes[at])]
    for governor, label, dependent in graph.edges:
        terms += [(*key, label) for key in (*triggers[governor], *triggers[dependent])]
    return _signature([*terms, *matcher.trigger_keys(graph)])  # those of similar words too


def needed(pattern: Pattern, style: Style) -> int:
    trigger = style.rules.trigger_key(pattern)
    if style.similar != "none":
        return _signature([trigger])
    weights = style.weights
    exact = not pattern.threshold and min(weights.structure, weights.label, weights.skipping) > 0
    keys = style.rules.pattern_keys(pattern)
    terms = [keys[at] for at in pattern.context if exact or not pattern.nodes[at].optional]
    if exact and style.rules.labels:
        terms += [(*trigger, label) for g, label, d in pattern.edges if TRIGGER in (g, d)]
    return _signature([trigger, *terms])


def trigger_needed(pattern: Pattern, style: Style) -> int:
    return _signature([style.rules.trigger_key(pattern)])


def encoded(signatures: Iterable[int]) -> bytes:
    return b"".join(each.to_bytes(_WIDTH) for each in signatures)


class TriggerIndex:
    def __init__(self) -> None:
        self._signatures: dict[str, bytes] = {}

    def put(self, document: str, content: bytes) -> None:
        self._signatures[document] = content

    def sentences(self, needs: Sequence[int]) -> Iterator[tuple[str, int]]:
        """Each document and sentence that meets one of these needs, once for each."""
        for need in set(needs):
            (first, bits), *rest = [pair for pair in enumerate(need.to_bytes(_WIDTH)) if pair[1]]
            for document, content in giving_way(self._signatures.items()):
                for at, byte in enumerate(content[first::_WIDTH]):
                    if byte & bits == bits and all(
                        content[at * _WIDTH + n] & b == b for n, b in rest
                    ):
                        yield document, at


def _signature(terms: Iterable[Key]) -> int:
    signature = 0
    for term in terms:
        for bit in _bits(term):
            signature |= 1 << bit
    return signature


@lru_cache(maxsize=20_000)
def _bits(term: Key) -> tuple[int, ...]:
    digest = hashlib.blake2b(repr(term).encode(), digest_size=8).digest()
    return tuple(int.from_bytes(digest[at : at + 2]) % _BITS for at in range(0, 8, 2))
