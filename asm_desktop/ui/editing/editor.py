"""The event editor: the draft's parts at the left, and the choices for one of them at the right."""

from collections.abc import Callable, Sequence
from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QStackedWidget

from asm_desktop.annotations.document import Span
from asm_desktop.annotations.schema import spoken
from asm_desktop.annotations.trees import EventTree, Filler
from asm_desktop.common.errors import UserError
from asm_desktop.review.items import Item
from asm_desktop.ui.actions.commands import KeyButton
from asm_desktop.ui.desk import Desk
from asm_desktop.ui.editing.options import Offer, Options, with_filler, without_filler
from asm_desktop.ui.editing.parts import DraftParts
from asm_desktop.ui.look.controls import STRETCH, Line, column, label, panel, row, shared
from asm_desktop.ui.look.picker import Option, Picker
from asm_desktop.ui.reviewing.deciding import SWITCHES, bind_switches
from asm_desktop.ui.text.selectable import SelectableText

_HELP = (
    "Drag from the trigger to an argument, or click an entity in the text.\n\n"
    "For a site, part of a word or a phrase, select it first: with the mouse, or with V and then "
    "Shift and the arrow keys."
)


class EventEditor(QFrame):
    drafted = Signal(object)  # the EventTree to draw in the text
    ended = Signal()

    def __init__(self, desk: Desk, text: SelectableText) -> None:
        super().__init__()
        self._desk, self._text = desk, text
        self._item: Item | None = None
        self._document = ""
        self.draft = EventTree("", Span(0, 0))
        self._outer: list[tuple[EventTree, str]] = []  # drafts that wait for a sub-event, by role
        self._pending: Span | None = None  # an argument that was dragged to before there was a type
        self.setProperty("ground", "card")
        self._title = Line(kind="heading")
        self.parts = DraftParts()
        self.complaint = label(kind="caution", wrap=True)
        self.picker = Picker("Choices")
        self._question = label(kind="section")
        self._choosing = panel(column(self._question, self.picker, gap=4))
        self._right = QStackedWidget()
        self._right.addWidget(
            panel(column(label(_HELP, "muted", wrap=True), STRETCH, margins=(4, 6, 0, 0)))
        )
        self._right.addWidget(self._choosing)
        key = partial(KeyButton.of, desk.commands)
        self._flags = {name: key(id, name, "link") for id, name in SWITCHES.items()}
        for flag in self._flags.values():
            flag.setCheckable(True)
        pairs = (
            (key("draft_type", "Type", "link"), key("draft_trigger", "Trigger", "link")),
            (key("draft_argument", "Add argument", "link"), key("draft_remove", "Remove", "link")),
            self._flags.values(),
        )
        tools = column(*(row(*pair, STRETCH, gap=2) for pair in pairs), gap=2)
        self._save = key("draft_save", "Accept", "primary")
        ends = row(self._save, key("back", "Cancel"), STRETCH, gap=6)
        left = column(self._title, self.parts, self.complaint, tools, ends, gap=6)
        self.setLayout(shared(row(left, self._right, gap=14, margins=(14, 10, 12, 12)), 4, 5))
        self.setFocusProxy(self.parts)
        self.parts.opened.connect(self._change_part)
        self._bind()

    def begin(self, document: str, event: EventTree, item: Item | None) -> None:
        """Correct the item, or without one add an event. An empty trigger says where to look."""
        self._document, self._item, self._outer, self._pending = document, item, [], None
        self._desk.editing = True
        self._start(event)

    def link(self, target: Span) -> None:
        """Make these words an argument, asking only if there is more than one way."""
        if not self.draft.type:
            self._pending = target
            return
        offers = [
            each for each in self._options.arguments(self.draft, target) if each.span == target
        ]
        for filler in self.draft.fillers:
            rest = without_filler(self.draft, filler)
            for each in self._options.arguments(rest, target):
                if (
                    each.span == target
                    and each.event != self.draft
                    and each.text not in [o.text for o in offers]
                ):
                    offers.append(
                        each._replace(detail=f"in place of {filler.span.of(self._options.text)}")
                    )
        if len(offers) == 1:
            self._take(offers[0].event)
        elif offers:
            self._ask("In which role?", offers)
        else:
            self._complain(f"{spoken(self.draft.type)} has no role for that.")

    @property
    def _options(self) -> Options:
        return Options(self._desk.session, self._document)

    @property
    def _is_asking(self) -> bool:
        return self._right.currentWidget() is self._choosing

    def _bind(self) -> None:
        desk = self._desk
        handlers: dict[str, Callable[[], object]] = {
            "draft_type": self._ask_type,
            "draft_trigger": self._ask_trigger,
            "draft_argument": lambda: self._ask_argument(self.draft),
            "draft_remove": self._remove,
            "draft_save": self._finish,
            "back": self._back,
        }
        desk.bind(handlers, desk.is_editing)
        bind_switches(desk, self._switch, desk.is_editing)

    def _start(self, event: EventTree) -> None:
        self._take(event, guided=not event.type)

    def _take(self, event: EventTree, guided: bool = True) -> None:
        """Make this the draft, and go on to ask for whatever it still lacks."""
        self.draft = event
        self._text.deselect()
        self._right.setCurrentIndex(0)
        self._title.setText(
            "New sub-event" if self._outer else "Edit the event" if self._item else "New event"
        )
        self._save.setText("Use it" if self._outer else "Accept")
        self.parts.show_draft(event, self._options.text)
        for name, flag in self._flags.items():
            flag.setChecked(name in event.modifications)
        self._complain("")
        self.drafted.emit(event)
        self.parts.setFocus()
        if guided and event.trigger.start == event.trigger.end:
            self._ask_trigger()
        elif guided and not event.type:
            self._ask_type()
        elif target := self._pending:
            self._pending = None
            self.link(target)
        elif guided and self._options.lacks_a_role(event):
            self._ask_argument(event)
        self._desk.commands.refresh()

    def _ask(self, question: str, offers: Sequence[Offer], more: Sequence[Option] = ()) -> None:
        options = [
            Option(
                o.text, o.detail, partial(self._take, o.event), partial(self.drafted.emit, o.event)
            )
            for o in offers
        ]
        if not (options or more):
            self._complain("The schema allows nothing more here. A site must be selected first.")
            return
        self._question.setText(question)
        self._right.setCurrentWidget(self._choosing)
        self.picker.offer([*options, *more])
        self.picker.setFocus()

    def _ask_type(self) -> None:
        self._ask("Which type of event?", self._options.types(self.draft))

    def _ask_trigger(self) -> None:
        if selection := self._text.selection:
            self._take(replace(self.draft, trigger=selection))
        else:
            self._ask("Which word is the trigger?", self._options.triggers(self.draft))

    def _ask_argument(self, rest: EventTree) -> None:
        options = self._options
        nested = [
            Option(f"{spoken(role)}: a new event…", "", partial(self._nest, rest, role))
            for role in options.nesting_roles(rest)
        ]
        self._ask("Which argument?", options.arguments(rest, self._text.selection), nested)

    def _change_part(self) -> None:
        if filler := self.parts.filler:
            self._ask_argument(without_filler(self.draft, filler))
        else:
            (self._ask_trigger if self.parts.current else self._ask_type)()

    def _remove(self) -> None:
        if filler := self.parts.filler:
            self._take(without_filler(self.draft, filler), guided=False)

    def _switch(self, name: str) -> None:
        flags = tuple(sorted({*self.draft.modifications} ^ {name}))
        self._take(replace(self.draft, modifications=flags), guided=False)

    def _nest(self, outer: EventTree, role: str) -> None:
        self._outer.append((outer, role))
        self._start(EventTree("", Span(outer.trigger.start, outer.trigger.start)))

    def _finish(self) -> None:
        if not self.draft.type or (self._outer and self._options.lacks_a_role(self.draft)):
            self._take(self.draft)
        elif self._outer:
            outer, role = self._outer.pop()
            self._take(with_filler(outer, Filler(role, event=self.draft)))
        else:
            self._store()

    def _store(self) -> None:
        events = self._desk.session.events
        try:
            outcome = (
                events.correct(self._item, self.draft)
                if self._item
                else events.add(self._document, self.draft)
            )
        except UserError as error:
            self._complain(str(error))
        else:
            self._desk.editing = False
            self._desk.done(outcome)
            self.ended.emit()

    def _back(self) -> None:
        if self._text.has_caret or (self._is_asking and self.draft.type):
            self._take(self.draft, guided=False)
        elif self._outer:
            self._take(self._outer.pop()[0], guided=False)
        else:
            self._desk.editing = False
            self.ended.emit()

    def _complain(self, message: str) -> None:
        self.complaint.setText(message)
        self.complaint.setVisible(bool(message))
