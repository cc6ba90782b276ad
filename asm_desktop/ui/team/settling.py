"""The events that curators disagree on, with each one's verdict side by side."""

from functools import partial

from PySide6.QtWidgets import QFrame, QStackedWidget

from asm_desktop.annotations.schema import spoken
from asm_desktop.common.counting import counted
from asm_desktop.review.items import Item, Status, wording
from asm_desktop.review.team import Side
from asm_desktop.ui.actions.commands import KeyButton
from asm_desktop.ui.desk import Desk
from asm_desktop.ui.look.controls import (
    STRETCH,
    Line,
    button,
    column,
    empty,
    label,
    panel,
    row,
    rule,
    shared,
)
from asm_desktop.ui.look.empty import EmptyState
from asm_desktop.ui.look.lists import PaintedList
from asm_desktop.ui.reviewing.deciding import confirming
from asm_desktop.ui.reviewing.rows import ITEM_EMS, describe_item, paint_item
from asm_desktop.ui.text.marks import event_arcs, event_parts
from asm_desktop.ui.text.view import TextView

_VERDICTS = {Status.ACCEPTED: ("Accepted it", "good"), None: ("Hasn’t seen it", "muted")}


class Settling(QStackedWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self._nothing = EmptyState()
        self.list = PaintedList("Differences", ITEM_EMS, paint_item, describe_item)
        self._title = label(kind="heading")
        self._event = Line(kind="strong")
        self._reason = Line(kind="muted")
        self._text = TextView("The event in its document")
        self._sides = row(gap=8)
        key = partial(KeyButton.of, desk.commands)
        buttons = row(
            key("accept", "Accept", "primary"),
            key("reject", "Reject"),
            key("edit", "Edit"),
            STRETCH,
            gap=6,
        )
        detail = shared(
            column(self._text, rule(), self._event, self._reason, self._sides, buttons), 1
        )
        about = label("Until it is settled, a difference neither teaches nor exports.", "muted")
        both = shared(row(self.list, detail, gap=12), 1, 2)
        self._work = panel(
            shared(
                column(self._title, about, 6, both, gap=2, margins=(18, 14, 18, 16)), 0, 0, 0, 1
            ),
            "card",
        )
        self.addWidget(self._nothing)
        self.addWidget(self._work)
        self.setFocusProxy(self.list)
        self.list.chosen.connect(self._show)
        desk.bind(
            {"accept": self._accept, "reject": self._reject, "edit": self._edit},
            lambda: desk.page == "team" and self.list.rows,
        )

    def reload(self) -> None:
        team = self._desk.session.team
        conflicts = team.conflicts()
        at = min(self.list.current or 0, len(conflicts) - 1) if conflicts else None
        self.list.show_rows(conflicts)
        self.list.mark(at)
        self.setCurrentWidget(self._work if conflicts else self._nothing)
        if conflicts:
            self._title.setText(f"{counted(len(conflicts), 'difference')} to settle")
            self._show(self._item)
        elif team.colleagues():
            self._nothing.say(
                "handshake", "Nothing to settle", "No event that you have both seen is in dispute."
            )
        else:
            advice = "Import their project or export to see your agreement and settle differences."
            self._nothing.say("users", "No colleague’s work yet", advice)
        self._desk.commands.refresh()

    @property
    def _item(self) -> Item:
        return self.list.rows[self.list.current or 0]

    def _show(self, item: Item) -> None:
        session = self._desk.session
        view, event = session.views.document(item.document), session.views.event(item)
        self._text.show_text(view.document.text, view.sentences)
        self._text.show_event(event_parts(event), event_arcs(event))
        self._event.setText(wording(event, view.document.text))
        self._reason.setText(item.reason)
        empty(self._sides)
        for side in session.team.sides(item):
            self._sides.addWidget(self._side(side, view.document.text), 1)

    def _side(self, side: Side, text: str) -> QFrame:
        verdict, kind = _VERDICTS.get(side.verdict, ("Rejected it", "bad"))
        if side.event and side.event.modifications:
            verdict += f" with {' and '.join(map(spoken, side.event.modifications))}"
        instead = (
            label(f"Accepted on this word: {wording(each, text)}", "small", wrap=True)
            for each in side.instead[:3]
        )
        agree = button(f"Agree with {side.curator}", partial(self._agree, side), "link")
        agree.setEnabled(side.verdict is not None)
        return panel(
            column(
                Line(side.curator, "section"),
                label(verdict, kind, wrap=True),
                *instead,
                STRETCH,
                row(agree, STRETCH),
                gap=3,
                margins=10,
            ),
            "card",
        )

    def _agree(self, side: Side) -> None:
        if side.event == self._desk.session.views.event(self._item):
            self._accept()
        elif side.event:
            self._desk.done(self._desk.session.events.correct(self._item, side.event))
        else:
            self._reject()

    def _accept(self) -> None:
        self._desk.done(self._desk.session.decisions.accept([self._item]))

    def _reject(self) -> None:
        reject, item = self._desk.session.decisions.reject, self._item
        confirming(self._desk, lambda cascade: reject([item], cascade=cascade), advance=False)

    def _edit(self) -> None:
        self._desk.visit(*self._item.id)
        self._desk.commands.run("edit")
