"""The current document: its text, with every entity and trigger marked."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from asm_desktop.annotations.trees import EventTree
from asm_desktop.review.items import Item
from asm_desktop.review.queue import Query
from asm_desktop.review.views import DocumentView
from asm_desktop.ui.actions.commands import KeyButton
from asm_desktop.ui.desk import Desk
from asm_desktop.ui.look.controls import STRETCH, Line, column, row
from asm_desktop.ui.reviewing.markup import links_near, marks_within
from asm_desktop.ui.text.marks import event_arcs, event_parts
from asm_desktop.ui.text.selectable import SelectableText


class Reader(QFrame):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self._shown: DocumentView | None = None
        self._items: list[Item] = []
        self.setProperty("ground", "card")
        self.text = SelectableText()
        self.text.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self._title = Line(kind="section")
        self.hint = Line(kind="caution")
        self._confirm = KeyButton.of(
            desk.commands, "confirm_entities", "Confirm found entities", "link"
        )
        self._complete = KeyButton.of(desk.commands, "complete", "Mark complete", "link")
        self._add = KeyButton.of(desk.commands, "add_event", "Add event", "link")
        self._missing = KeyButton.of(desk.commands, "add_doubtful", "Missing one?", "link")
        top = row(
            self._title,
            8,
            self.hint,
            STRETCH,
            self._confirm,
            self._missing,
            self._add,
            self._complete,
            gap=2,
            margins=(9, 2, 2, 0),
        )
        self.setLayout(column(top, self.text, gap=3, margins=3))
        self.text.selection_changed.connect(self._advise)
        self.text.clicked.connect(self._go_to_trigger)

    def show_document(self, changed: bool) -> DocumentView:
        session, document = self._desk.session, self._desk.place.document
        view = session.views.document(document)
        is_other = self._shown is None or self._shown.document.id != document
        if is_other:
            self.text.deselect()
        if changed or view is not self._shown:
            self._items = session.queue.items(Query(document=document))
            self.text.show_text(view.document.text, view.sentences)
            self.text.show_marks(partial(marks_within, view, self._items))
            self._title.setText(document)
            self._complete.setText(
                "Reopen" if session.queue.document(document).complete else "Mark complete"
            )
            self._confirm.setVisible(bool(view.unconfirmed))
            self._missing.setVisible(not view.unconfirmed)  # there is room for only one
        self._shown = view
        return view

    def show_event(self, event: EventTree | None) -> None:
        if event is None or self._shown is None:
            self.text.show_event((), ())
        else:
            self.text.show_event(
                event_parts(event), event_arcs(event) + links_near(self._shown, event)
            )

    def _advise(self) -> None:
        uses = (
            "G makes it the trigger, A an argument"
            if self._desk.editing
            else "N makes it a trigger"
        )
        moving = "Arrows move, Ctrl by word; Shift selects" * self.text.has_caret
        self.hint.setText(f"{uses}, I an entity" if self.text.selection else moving)

    def _go_to_trigger(self, offset: int) -> None:
        """Each click on a trigger brings up the next of its events."""
        here = [each for each in self._items if 0 <= offset - each.offset < len(each.trigger)]
        if here and self._desk.is_reviewing():
            current = self._desk.place.item
            at = next((at for at, each in enumerate(here) if current and each.id == current.id), -1)
            self._desk.place.go(here[(at + 1) % len(here)])
