"""What stands in for content that isn't there: why not, and what to do next."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QWidget

from asm_desktop.ui.look.controls import STRETCH, button, column, empty, label, row
from asm_desktop.ui.look.theme import em, icon

Remedy = tuple[str, Callable[[], object]]


class Picture(QWidget):
    """An icon that follows the theme and the font size."""

    def __init__(self, name: str, ems: float) -> None:
        super().__init__()
        self.name, self._ems = name, ems

    def sizeHint(self) -> QSize:
        return QSize(em(self._ems), em(self._ems))

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            icon(self.name, "accent").paint(painter, self.rect())


class EmptyState(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setProperty("ground", "card")
        self._picture = Picture("info", 3)
        self.title = label(kind="heading")
        self.advice = label(kind="muted", wrap=True)
        self._remedies = row(gap=8)
        self._words: list[str] = []
        for words in (self.title, self.advice):
            words.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        remedies = row(STRETCH, self._remedies, STRETCH)
        self.setLayout(
            column(
                STRETCH,
                self._picture,
                self.title,
                self.advice,
                6,
                remedies,
                STRETCH,
                gap=6,
                margins=(60, 12, 60, 12),
            )
        )

    def say(self, picture: str, title: str, advice: str, remedies: Sequence[Remedy] = ()) -> None:
        words = [title, advice, *(text for text, _ in remedies)]
        if words == self._words:
            return
        self._words = words
        self._picture.name = picture
        self._picture.update()
        self.title.setText(title)
        self.advice.setText(advice)
        empty(self._remedies)
        for at, (text, pressed) in enumerate(remedies):
            self._remedies.addWidget(button(text, pressed, "" if at else "primary"))
