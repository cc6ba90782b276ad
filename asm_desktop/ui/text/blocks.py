"""Sentences laid out in lines. Qt counts UTF-16 units; everything outside counts code points."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QFont, QFontMetricsF, QTextLayout, QTextLine, QTextOption

from asm_desktop.annotations.document import Span

# Each becomes one space, so that CR LF keeps its two places and no control reorders the text.
_INVISIBLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")
_LEADING = 1.22


class Block:
    """One sentence. Its coordinates start at its own top left."""

    def __init__(self, text: str, span: Span, font: QFont, width: float) -> None:
        self.span = span
        own = _INVISIBLE.sub(" ", span.of(text))
        self._wide = [found.start() for found in _ASTRAL.finditer(own)]
        self._wide_units = [at + before for before, at in enumerate(self._wide)]
        self._line_height = QFontMetricsF(font).height()
        self.layout = QTextLayout(own, font)
        self.layout.setCacheEnabled(True)  # or each measuring and drawing shapes the words anew
        option = QTextOption()
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        self.layout.setTextOption(option)
        self.layout.beginLayout()
        while (line := self.layout.createLine()).isValid():
            line.setLineWidth(width)
        self.layout.endLayout()
        self.height = 0.0
        self._boxes: dict[Span, list[tuple[int, QRectF]]] = {}
        self.make_room({})

    @property
    def lines(self) -> list[QTextLine]:
        return [self.layout.lineAt(at) for at in range(self.layout.lineCount())]

    def make_room(self, above: Mapping[int, float]) -> None:
        """Leave this much room above some lines."""
        self.height, self._boxes = 0.0, {}
        for at, line in enumerate(self.lines):
            self.height += above.get(at, 0.0)
            line.setPosition(QPointF(0, round(self.height)))
            self.height += self._line_height * _LEADING

    def unit(self, offset: int) -> int:
        own = min(max(offset, self.span.start), self.span.end) - self.span.start
        return own + bisect_left(self._wide, own)

    def offset_at(self, point: QPointF, between: bool = True) -> int:
        """The nearest gap between characters, or else the character under the point."""
        line = min(self.lines, key=lambda each: abs(each.rect().center().y() - point.y()))
        places = QTextLine.CursorPosition
        unit = line.xToCursor(
            point.x(), places.CursorBetweenCharacters if between else places.CursorOnCharacter
        )
        return self.span.start + unit - bisect_left(self._wide_units, unit)

    def boxes(self, span: Span) -> list[tuple[int, QRectF]]:
        """The box of a span on each line that it touches. An empty span has one of no width."""
        if span not in self._boxes:
            self._boxes[span] = list(self._measured(span))
        return self._boxes[span]

    def _measured(self, span: Span) -> Iterator[tuple[int, QRectF]]:
        start, end = self.unit(span.start), self.unit(span.end)
        first = self.layout.lineForTextPosition(start).lineNumber()
        last = self.layout.lineForTextPosition(max(start, end - 1)).lineNumber()
        for at in range(first, last + 1):
            line = self.layout.lineAt(at)
            left = _x(line, max(start, line.textStart()))
            right = _x(line, min(end, line.textStart() + line.textLength()))
            right = max(left, min(right, line.naturalTextWidth()))
            yield at, QRectF(left, line.y(), right - left, self._line_height)


def block_spans(text: str, sentences: Sequence[Span]) -> list[Span]:
    """Spans that leave no word out: the sentences, or the lines of a text not yet parsed."""
    starts = [each.start for each in sentences] or [m.start() for m in re.finditer(r"\S.*", text)]
    starts = sorted({len(text) - len(text.lstrip()), *starts})
    ends = [*starts[1:], len(text)]
    spans = (Span(a, a + len(text[a:b].rstrip())) for a, b in zip(starts, ends, strict=True))
    return [span for span in spans if span.end > span.start]


def _x(line: QTextLine, unit: int) -> float:
    position, _ = line.cursorToX(unit)  # type: ignore[misc]
    return float(position)  # type: ignore[has-type]
