"""Decisions that take a pick or a line of text first: other readings, doubtful events, notes."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QObject

from asm_desktop.annotations.schema import spoken
from asm_desktop.review.items import Item, wording
from asm_desktop.ui.desk import Desk
from asm_desktop.ui.look.dialogs import ask_text
from asm_desktop.ui.look.picker import Option, pick
from asm_desktop.ui.text.marks import event_arcs, event_parts
from asm_desktop.ui.text.selectable import SelectableText


class Prompts(QObject):
    def __init__(self, desk: Desk, text: SelectableText) -> None:
        super().__init__(text)
        self._desk, self._text = desk, text
        desk.bind({"other_readings": self._other_readings, "note": self._note}, desk.is_on_event)
        desk.bind(
            {"add_doubtful": self._add_doubtful},
            lambda: desk.is_reviewing() and desk.place.document,
        )

    def _add_doubtful(self) -> None:
        desk, document = self._desk, self._desk.place.document
        near = desk.place.item.sentence if desk.place.item else 0

        def option(item: Item) -> Option:
            event = desk.session.views.event(item)

            def take() -> None:
                desk.done(replace(desk.session.decisions.accept([item]), item=item))

            return Option(
                " · ".join(
                    (
                        wording(event, desk.session.views.document(document).document.text),
                        *item.modifications,
                    )
                ),
                f"sentence {item.sentence + 1} · {item.confidence:.0%}",
                take,
                partial(self._text.show_event, event_parts(event), event_arcs(event)),
            )

        items = sorted(desk.session.choices.doubtful(document), key=lambda i: i.sentence < near)
        intro = (
            "The patterns also see these, but are less sure. The one that you choose is accepted."
            if items
            else "The patterns see nothing more in this document."
        )
        by_hand = Option("Add it by hand…", "N", partial(desk.commands.run, "add_event"))
        sheet = pick(desk.window, "Is an event missing?", [*map(option, items), by_hand], intro, 72)
        sheet.rejected.connect(desk.place.moved)  # which draws the current event again

    def _other_readings(self) -> None:
        desk, item = self._desk, self._desk.place.item
        assert item is not None

        def take(other: Item) -> None:
            desk.done(desk.session.events.correct(item, desk.session.views.event(other)))

        options = [
            Option(
                f"{spoken(each.type)} · {each.arguments}",
                f"{each.confidence:.0%}",
                partial(take, each),
            )
            for each in desk.session.choices.runners_up(item)
        ]
        intro = (
            "The one that you choose is accepted in place of this event."
            if options
            else "The patterns see no other reading."
        )
        pick(
            desk.window,
            f"Other readings of “{item.trigger}”",
            [*options, Option("Edit it by hand…", "E", partial(desk.commands.run, "edit"))],
            intro,
        )

    def _note(self) -> None:
        desk, item = self._desk, self._desk.place.item
        assert item is not None
        old = desk.session.views.document(item.document).notes.get(item.key, "")

        def given(note: str) -> None:
            if note != old:
                desk.done(desk.session.decisions.note(item, note))

        ask_text(
            desk.window, "Note", "It stays with this event, and is exported with it.", old, given
        )
