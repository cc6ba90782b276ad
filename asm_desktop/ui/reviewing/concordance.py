"""Many events at once, aligned on their triggers, to be ticked and decided in one step."""

from collections.abc import Sequence
from functools import lru_cache, partial

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QKeySequence, QPainter, QShortcut

from asm_desktop.annotations.schema import spoken
from asm_desktop.common.counting import counted
from asm_desktop.patterns.pattern import Pattern
from asm_desktop.review.items import Item, Status
from asm_desktop.review.notices import Learned
from asm_desktop.review.queue import Line, Query
from asm_desktop.ui.actions.commands import KeyButton
from asm_desktop.ui.desk import Desk
from asm_desktop.ui.look.checklist import Checklist
from asm_desktop.ui.look.controls import button, column, panel
from asm_desktop.ui.look.dialogs import Sheet, ask
from asm_desktop.ui.look.lists import RIGHT, draw_words
from asm_desktop.ui.look.picker import Option, pick
from asm_desktop.ui.look.theme import em, font
from asm_desktop.ui.reviewing.deciding import decide_many
from asm_desktop.ui.reviewing.rows import STATUSES, describe_item, paint_status


class Concordance(Sheet):
    def __init__(self, desk: Desk, title: str, items: Sequence[Item], ticked: bool = True) -> None:
        super().__init__(
            desk.window,
            title,
            "Space ticks an event, and Enter goes to it. One undo takes back the whole step.",
        )
        self._desk = desk
        # A sentence is fetched only when its row is painted.
        self._line = lru_cache(maxsize=200)(lambda item: desk.session.queue.concordance([item])[0])
        self.list = Checklist("Events", 3.4, self._paint, describe_item)
        self.add(panel(column(self.list, margins=5), "card"))
        self._accept, self._reject = KeyButton("", "A", "primary"), KeyButton("", "R")
        self.buttons.insertWidget(
            0, button("Tick all", lambda: self.list.tick(range(len(items))), "link")
        )
        self.buttons.insertWidget(1, button("Tick none", lambda: self.list.tick(()), "link"))
        self.buttons.insertWidget(2, button("Go to the event", self._go, "link"))
        self.add_button("Close", self.reject)
        for key, made, accepts in (("R", self._reject, False), ("A", self._accept, True)):
            made.setAccessibleName(f"{'Accept' if accepts else 'Reject'} the ticked events")
            made.clicked.connect(partial(self._decide, accepts))
            QShortcut(QKeySequence(key), self, made.click)
            self.buttons.addWidget(made)
        self.list.ticks_changed.connect(self._count)
        self.list.confirmed.connect(self._go)
        undecided = (at for at, each in enumerate(items) if each.status == Status.UNDECIDED)
        self.list.show_values(items, undecided if ticked else ())
        self.list.mark(0 if items else None)
        self.list.setFocus()
        self.resize(min(em(84), desk.window.width() - 60), desk.window.height() - 100)

    def _count(self) -> None:
        for made, verb in ((self._accept, "Accept"), (self._reject, "Reject")):
            made.setText(f"{verb} {len(self.list.ticks):,}")
            made.setEnabled(bool(self.list.ticks))

    def _go(self) -> None:
        if self.list.current is not None:
            self.accept()
            self._desk.visit(*self.list.rows[self.list.current][1].id)

    def _decide(self, accepts: bool) -> None:
        items = self.list.values()

        def decide() -> None:
            self.accept()
            decide_many(self._desk, *((items, ()) if accepts else ((), items)))

        left = self.list.values(ticked=False)
        if accepts and (below := self._desk.session.decisions.accepted_along(items, left)):
            message = "Accepting an event accepts its sub-events, and you left these unticked."
            lines = [f"{each.document}: {describe_item(each)}" for each in below]
            ask(self, "Accept these too?", message, "Accept them too", decide, lines, cautious=True)
        else:
            decide()

    def _paint(self, painter: QPainter, box: QRect, item: Item) -> None:
        line: Line = self._line(item)
        box = paint_status(painter, box, item)
        upper = QRect(box.left(), box.top() + 3, box.width(), box.height() // 2 - 1)
        lower = upper.translated(0, upper.height() - 3)
        middle = upper.width() * 45 // 100
        before = upper.adjusted(0, 0, middle - upper.width(), 0)
        draw_words(painter, before, line.before, align=RIGHT, elide=Qt.TextElideMode.ElideLeft)
        rest = upper.adjusted(middle, 0, 0, 0)
        taken = draw_words(painter, rest, line.trigger, "trigger", font(bold=True))
        draw_words(painter, rest.adjusted(taken, 0, 0, 0), line.after)
        state = (
            f"{item.confidence:.0%}"
            if item.status == Status.UNDECIDED
            else STATUSES[item.status][2]
        )
        origin = " · ".join(filter(None, (item.document, state, item.reason)))
        draw_words(
            painter,
            lower.adjusted(0, 0, middle - lower.width() - 14, 0),
            origin,
            "muted",
            font(0.85),
        )
        summary = f"{spoken(item.type)} · {item.arguments}"
        draw_words(painter, lower.adjusted(middle, 0, 0, 0), summary, "muted", font(0.85))


def show_pattern_matches(desk: Desk, patterns: Sequence[Pattern]) -> None:
    def show(pattern: Pattern) -> None:
        items = desk.session.queue.items(Query(pattern=pattern.id, type=pattern.type))
        title = f"Pattern {pattern.id}: {counted(len(items), 'match', 'matches')}"
        Concordance(desk, title, items).open()

    if len(patterns) == 1:
        show(patterns[0])
    else:
        options = [
            Option(
                f"Pattern {each.id}",
                ", ".join(slot.role for slot in each.slots),
                partial(show, each),
            )
            for each in patterns
        ]
        pick(desk.window, "The matches of which pattern?", options)


def show_queue(desk: Desk) -> None:
    Concordance(
        desk, f"The queue: {counted(len(desk.place.items), 'event')}", desk.place.items
    ).open()


def show_changes(desk: Desk, learned: Learned) -> None:
    items = [desk.session.queue.find(*each.id) or each for each in (*learned.came, *learned.went)]
    title = f"{counted(len(learned.came), 'suggestion')} came, {len(learned.went):,} went"
    Concordance(desk, title, items, ticked=False).open()
