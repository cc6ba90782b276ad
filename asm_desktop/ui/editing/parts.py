"""A draft event as a list: its type, its trigger and each argument."""

from typing import NamedTuple

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QKeyEvent, QPainter

from asm_desktop.annotations.schema import spoken
from asm_desktop.annotations.trees import EventTree, Filler
from asm_desktop.review.items import wording
from asm_desktop.ui.look.lists import RIGHT, PaintedList, draw_words
from asm_desktop.ui.look.theme import em, font, role_tone


class Part(NamedTuple):
    name: str
    words: str
    tone: str
    filler: Filler | None = None


class DraftParts(PaintedList[Part]):
    def __init__(self) -> None:
        super().__init__(
            "Parts of the event", 2.2, self._paint, lambda each: f"{each.name}: {each.words}"
        )
        self.clicked.connect(lambda index: self.opened.emit(self.rows[index.row()]))

    @property
    def filler(self) -> Filler | None:
        """The argument that is highlighted."""
        return None if self.current is None else self.rows[self.current].filler

    def show_draft(self, event: EventTree, text: str) -> None:
        kind = " · ".join(map(spoken, (event.type, *event.modifications)))
        parts = [Part("Type", kind, "ink"), Part("Trigger", event.trigger.of(text), "trigger")]
        for each in event.fillers:
            words = wording(each.event, text) if each.event else each.span.of(text)
            hosts = (f for f in event.fillers if f.target_key == each.part_of)
            words += "".join(f" on {host.span.of(text)}" for host in hosts)
            parts.append(Part(spoken(each.role), words, role_tone(each.role), each))
        self.show_rows(parts)
        self.mark(len(parts) - 1)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and self.current is not None:
            self.opened.emit(self.rows[self.current])
        else:
            super().keyPressEvent(event)

    def _paint(self, painter: QPainter, box: QRect, part: Part) -> None:
        is_current = self.current is not None and self.rows[self.current] is part
        draw_words(painter, QRect(box.left(), box.top(), em(5), box.height()), part.name, "muted")
        words = box.adjusted(em(5.2), 0, 0, 0)
        taken = draw_words(painter, words, part.words or "…", part.tone, font(bold=True))
        if is_current and words.width() - taken > em(9):
            draw_words(painter, box, "Space changes it", "muted", font(0.85), RIGHT)
