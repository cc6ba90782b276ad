"""The current event, the buttons that decide it, and the other events on its trigger."""

from functools import partial

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QPushButton, QWidget

from asm_desktop.annotations.schema import spoken
from asm_desktop.annotations.trees import EventTree
from asm_desktop.review.items import Item, Status
from asm_desktop.ui.actions.commands import KeyButton
from asm_desktop.ui.desk import Desk
from asm_desktop.ui.look.controls import STRETCH, Line, button, column, empty, row, shared
from asm_desktop.ui.look.drawing import draw_box
from asm_desktop.ui.look.lists import RIGHT, draw_words
from asm_desktop.ui.look.theme import colour, em, font, tint
from asm_desktop.ui.reviewing.deciding import switch
from asm_desktop.ui.reviewing.outline import EventOutline
from asm_desktop.ui.reviewing.rows import STATUSES
from asm_desktop.ui.reviewing.siblings import SiblingChecklist

_BUTTONS = (
    ("accept", "Accept", "primary"),
    ("reject", "Reject", ""),
    ("edit", "Edit", ""),
    ("skip", "Skip", ""),
)


class EventCard(QFrame):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self.setProperty("ground", "card")
        self.title = Line(kind="heading")
        self.trigger = Line(kind="trigger")
        self.outline = EventOutline()
        self.standing = _Standing()
        self.siblings = SiblingChecklist(desk)
        self._switches: dict[str, QPushButton] = {}
        self._switch_row = row(gap=4)
        buttons = [KeyButton.of(desk.commands, *each) for each in _BUTTONS]
        self._readings = KeyButton.of(desk.commands, "other_readings", "Other readings", "link")
        self.note = Line(kind="caution")
        heading = row(self.title, self.trigger, STRETCH, self._switch_row, self.standing, gap=8)
        about = row(self.outline)
        about.addStrut(em(2.9))
        main = shared(
            column(heading, about, self.note, row(*buttons, STRETCH, self._readings, gap=6), gap=6),
            0,
            1,
        )
        whole = row(main, self.siblings, gap=12, margins=(14, 8, 12, 10))
        shared(whole, 5, 3)
        whole.addStrut(em(8.9))  # room for most events, so that the graphs below stay put
        self.setLayout(whole)

    def show_event(self, item: Item, event: EventTree, text: str) -> None:
        self.title.setText(spoken(item.type))
        self.trigger.setText(item.trigger)
        self.outline.show_event(event, text)
        self.standing.show_item(item)
        self.siblings.show_item(item)
        self._readings.setVisible(self.siblings.isHidden())
        note = self._desk.session.views.document(item.document).notes.get(item.key, "")
        self.note.setText(" · ".join(filter(None, ("Flagged for later" * item.flagged, note))))
        self.note.setVisible(bool(self.note.text()))
        names = list(
            dict.fromkeys((*self._desk.session.setup.schema.modifications, *event.modifications))
        )
        if names != list(self._switches):
            empty(self._switch_row)
            self._switches = {
                name: button(spoken(name), partial(switch, self._desk, name), "chip")
                for name in names
            }
            for chip in self._switches.values():
                chip.setCheckable(True)
                self._switch_row.addWidget(chip)
        for name, chip in self._switches.items():
            chip.setChecked(name in event.modifications)
            chip.setVisible(chip.isChecked() or self.siblings.isHidden())


class _Standing(QWidget):
    """A suggestion's confidence as a meter, or else its status."""

    def __init__(self) -> None:
        super().__init__()
        self._item: Item | None = None

    def show_item(self, item: Item) -> None:
        self._item = item
        self.setAccessibleName(f"{STATUSES[item.status][2]}, confidence {item.confidence:.0%}")
        self.setToolTip(
            "How likely this suggestion is to be right" if item.status == Status.UNDECIDED else ""
        )
        self.update()

    def minimumSizeHint(self) -> QSize:
        return QSize(em(7), em(1.6))

    def sizeHint(self) -> QSize:
        return self.minimumSizeHint()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._item is None:
            return
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self._item.status == Status.UNDECIDED:
                sure = self._item.confidence
                draw_words(painter, self.rect(), f"{sure:.0%}", "ink", font(bold=True), RIGHT)
                meter = QRectF(0, self.height() / 2 - 3, self.width() - em(3.1), 6)
                draw_box(painter, meter, colour("line"), None, 3)
                meter.setWidth(meter.width() * sure)
                draw_box(painter, meter, colour("accent"), None, 3)
            else:
                _, tone, name = STATUSES[self._item.status]
                tone = "muted" if tone == "faint" else tone
                pill = QRectF(0, self.height() / 2 - em(0.8), self.width(), em(1.6))
                draw_box(painter, pill, tint(tone, 0.14), None, em(0.8))
                draw_words(
                    painter, self.rect(), name, tone, font(0.9, True), Qt.AlignmentFlag.AlignCenter
                )
