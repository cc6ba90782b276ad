"""How the debugger's lists look: sentences aligned on a trigger, and rows of two lines."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple, TypeVar

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QPainter

from asm_desktop.annotations.schema import spoken
from asm_desktop.extraction.diagnosis.lines import Line
from asm_desktop.patterns.notation import outline
from asm_desktop.patterns.pattern import TRIGGER, Pattern
from asm_desktop.patterns.pattern_set import PatternSet
from asm_desktop.ui.debugger.focus import Focus
from asm_desktop.ui.look.lists import RIGHT, PaintedList, draw_words
from asm_desktop.ui.look.theme import draw_icon, em, font

T = TypeVar("T")
Badge = tuple[str, str]  # an icon and its tone
VERDICTS: dict[bool | None, Badge] = {
    True: ("check-circle-fill", "good"),
    False: ("x-circle-fill", "bad"),
    None: ("circle", "faint"),
}
MISSED = ("question-fill", "caution")
_EMS = 3.4


class Entry(NamedTuple):
    title: str
    word: str = ""  # in the trigger's colour, after the title
    figure: str = ""
    details: str = ""
    badge: Badge | None = None
    faded: bool = False


def entry_list(name: str, entry_of: Callable[[T], Entry]) -> PaintedList[T]:
    def paint(painter: QPainter, box: QRect, value: T) -> None:
        entry = entry_of(value)
        upper, lower = _halves(painter, box, entry.badge)
        taken = draw_words(painter, upper, entry.figure, "muted", font(0.85), RIGHT)
        upper.setRight(upper.right() - taken - 6)
        tones = ("muted", "faint") if entry.faded else ("ink", "trigger")
        taken = draw_words(painter, upper, entry.title, tones[0], font(0.95, bold=True))
        draw_words(painter, upper.adjusted(taken + 6, 0, 0, 0), entry.word, tones[1], font(0.95))
        draw_words(painter, lower, entry.details, "faint" if entry.faded else "muted", font(0.88))

    return PaintedList(
        name, _EMS, paint, lambda value: "\n".join(filter(None, entry_of(value)[:4]))
    )


def pattern_entry(pattern: Pattern, pattern_set: PatternSet, figure: str) -> Entry:
    badge = ("push-pin-fill", "accent") if pattern.pinned else ("share-network", "faint")
    return Entry(
        spoken(pattern.type),
        pattern.nodes[TRIGGER].lemma,
        figure,
        outline(pattern, pattern_set),
        ("minus-circle", "faint") if pattern.retired else badge,
        bool(pattern.retired),
    )


def line_list(
    name: str, focus: Focus, placeholder: str = "", right: Badge = VERDICTS[True]
) -> PaintedList[Line]:
    """Enter or a click asks about that event in its sentence."""

    def describe(line: Line) -> str:
        return f"{line.before}{line.trigger}{line.after}\n{line.document}: {line.remark}"

    def go(line: Line) -> None:
        is_whole = line.remark and all(each.type for each in line.event.walk())
        focus.visit(line.document, line.event if is_whole else None, line.event.trigger.start)
        focus.tab_wanted.emit("Why")

    made = PaintedList(name, _EMS, partial(_paint_line, VERDICTS | {True: right}), describe)
    made.placeholder = placeholder
    made.opened.connect(go)
    made.clicked.connect(lambda index: go(made.rows[index.row()]))
    return made


def _paint_line(
    badges: dict[bool | None, Badge], painter: QPainter, box: QRect, line: Line
) -> None:
    upper, lower = _halves(painter, box, badges[line.right])
    middle = upper.width() * 40 // 100
    before = upper.adjusted(0, 0, middle - upper.width(), 0)
    draw_words(painter, before, line.before, align=RIGHT, elide=Qt.TextElideMode.ElideLeft)
    rest = upper.adjusted(middle, 0, 0, 0)
    taken = draw_words(painter, rest, line.trigger, "trigger", font(bold=True))
    draw_words(painter, rest.adjusted(taken, 0, 0, 0), line.after)
    taken = draw_words(painter, lower, line.remark, "muted", font(0.85))
    draw_words(
        painter, lower.adjusted(taken + 14, 0, 0, 0), line.document, "faint", font(0.85), RIGHT
    )


def _halves(painter: QPainter, box: QRect, badge: Badge | None) -> tuple[QRect, QRect]:
    upper = QRect(box.left(), box.top() + 4, box.width(), box.height() // 2 - 3)
    if badge:
        draw_icon(painter, QRect(upper.left(), upper.top(), em(1.15), upper.height()), *badge)
        upper.setLeft(upper.left() + em(1.15) + 7)
    return upper, upper.translated(0, upper.height() - 1)
