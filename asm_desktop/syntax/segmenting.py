"""Repair a tokeniser's tokens and sentences around the given entities."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from asm_desktop.annotations.document import Entity, Span

# The parser's memory grows with the square of a sentence's length.
MAX_SENTENCE_TOKENS = 250

_WRAP_WIDTH = 130
_PREFIXED = re.compile(
    r"(?<![\w-])(up|down|co|over|under|trans|de|re|auto|cross|hyper|hypo|super|dys)[-‐‑][a-z]{4,}",
    re.IGNORECASE,
)
# The tokeniser learned from run-in headings, and so may split before any capital.
_SENTENCE_END = re.compile(r"[.!?:。\r\n]")
_SURE_END = re.compile(r"(?<=[a-z]{5}[.])(?<!subsp.)(?<!pprox.)\s+(?=[A-Z][a-z]+ )")
_SEPARATOR = re.compile(r"[-‐‑–/]+")


class Piece(NamedTuple):
    span: Span
    is_entity: bool


def paragraphs(text: str) -> list[Span]:
    """The stretches that no sentence crosses: lines, unless the text was hard-wrapped."""
    lines = [Span(*line.span()) for line in re.finditer(r"\S[^\r\n]*", text)]
    unfinished = any(
        line.of(text).rstrip()[-1] not in ".!?:" and following.of(text)[0].islower()
        for line, following in pairwise(lines)
    )
    widest = max((line.end - line.start for line in lines), default=0)
    if widest > _WRAP_WIDTH or not unfinished:
        return lines
    blocks = re.finditer(r"\S[^\r\n]*(?:\r?\n[ \t]*\S[^\r\n]*)*", text)
    return [Span(*block.span()) for block in blocks]


def stretches(text: str) -> Iterator[Span]:
    """Paragraphs, cut where a sentence surely ends, so that a tokeniser can pass some by."""
    for paragraph in paragraphs(text):
        start = paragraph.start
        for gap in _SURE_END.finditer(text, paragraph.start, paragraph.end):
            yield Span(start, gap.start())
            start = gap.end()
        yield Span(start, paragraph.end)


def segment(
    text: str, sentences: Sequence[Sequence[Span]], entities: Sequence[Entity]
) -> list[list[Piece]]:
    """Cut tokens at hyphens, slashes and entity edges; make each innermost entity one token."""
    spans = {_trimmed(text, (entity.fragments or (entity.span,))[-1]) for entity in entities}
    outlines = sorted(span for span in spans if span.start < span.end)
    names = _innermost(outlines)
    edges = sorted({edge for span in outlines for edge in (span.start, span.end)})
    # "down-regulation" is one word, as "downregulation" is.
    prefixed = [
        Span(*word.span())
        for word in _PREFIXED.finditer(text)
        if bisect_right(edges, word.start()) == bisect_left(edges, word.end())
    ]
    in_name = _covered(len(text), names)
    wholes = [Piece(span, True) for span in names]
    wholes += [Piece(span, False) for span in prefixed if not in_name[span.start]]

    cuts = {edge for mark in _SEPARATOR.finditer(text) for edge in mark.span()}
    cuts.update(edges, (edge for piece in wholes for edge in (piece.span.start, piece.span.end)))
    taken = _covered(len(text), [piece.span for piece in wholes])
    parts = [
        Piece(part, False)
        for sentence in sentences
        for token in sentence
        for part in _cut(text, token, cuts)
        if not taken[part.start]
    ]

    inside = _covered(len(text), [Span(each.span.start + 1, each.span.end) for each in entities])
    starts = [
        following[0].start
        for sentence, following in pairwise(sentences)
        if not inside[following[0].start]
        and _SENTENCE_END.search(text, max(0, sentence[-1].end - 3), following[0].start)
    ]
    grouped: dict[int, list[Piece]] = {}
    for piece in sorted(wholes + parts):
        grouped.setdefault(bisect_right(starts, piece.span.start), []).append(piece)
    return [short for pieces in grouped.values() for short in _shortened(text, pieces)]


def _trimmed(text: str, span: Span) -> Span:
    words = span.of(text)
    return Span(span.end - len(words.lstrip()), span.start + len(words.rstrip()))


def _innermost(spans: Sequence[Span]) -> list[Span]:
    """The spans that hold no other, merged where they overlap."""
    kept: list[Span] = []
    for span in sorted(spans, key=lambda each: (each.start, -each.end)):
        while kept and kept[-1].contains(span):
            kept.pop()
        kept.append(span)
    merged: list[Span] = []
    for span in kept:
        overlapping = merged and merged[-1].overlaps(span)
        merged.append(Span(merged.pop().start, span.end) if overlapping else span)
    return merged


def _covered(length: int, spans: Sequence[Span]) -> bytearray:
    mask = bytearray(length + 1)
    for span in spans:
        mask[span.start : span.end] = b"\1" * (span.end - span.start)
    return mask


def _cut(text: str, token: Span, cuts: set[int]) -> Iterator[Span]:
    inner = (at for at in range(token.start + 1, token.end) if at in cuts)
    parts = (Span(*ends) for ends in pairwise([token.start, *inner, token.end]))
    return (part for part in parts if part.of(text).strip())


def _shortened(text: str, pieces: list[Piece]) -> Iterator[list[Piece]]:
    while len(pieces) > MAX_SENTENCE_TOKENS:
        ends = range(MAX_SENTENCE_TOKENS, MAX_SENTENCE_TOKENS // 2, -1)
        end = next((at for at in ends if pieces[at - 1].span.of(text) in ".;:,"), ends[0])
        yield pieces[:end]
        pieces = pieces[end:]
    yield pieces
