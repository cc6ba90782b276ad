"""What keys, clicks and drags on the text do: they lead to the editors."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QObject, QPoint, QPointF, Qt
from PySide6.QtWidgets import QMenu

from asm_desktop.annotations.document import Entity, Span
from asm_desktop.annotations.schema import spoken
from asm_desktop.annotations.trees import EventTree
from asm_desktop.review.items import Item, wording
from asm_desktop.review.views import DocumentView
from asm_desktop.ui.desk import Desk
from asm_desktop.ui.editing.editor import EventEditor
from asm_desktop.ui.editing.entity import EntitySheet
from asm_desktop.ui.look.controls import literal
from asm_desktop.ui.look.dialogs import ask_text
from asm_desktop.ui.look.picker import Option, pick
from asm_desktop.ui.reviewing.deciding import SWITCHES, switch
from asm_desktop.ui.text.marks import event_arcs, event_parts
from asm_desktop.ui.text.selectable import SelectableText


class Annotating(QObject):
    def __init__(self, desk: Desk, text: SelectableText, editor: EventEditor) -> None:
        super().__init__(editor)
        self._desk, self._text, self._editor = desk, text, editor
        text.linked.connect(self._link)
        text.clicked.connect(self._click)
        text.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        text.customContextMenuRequested.connect(self._menu)
        desk.bind(
            {"edit": self._edit, "other_readings": self._other_readings, "note": self._note},
            desk.is_on_event,
        )
        desk.bind(
            {"add_event": self._add_event, "add_doubtful": self._add_doubtful},
            lambda: desk.is_reviewing() and desk.place.document,
        )
        desk.bind(
            {"select": text.place_caret, "entity": self._entity},
            lambda: desk.page == "review" and desk.place.document,
        )
        desk.bind(
            {"confirm_entities": self._confirm},
            lambda: desk.is_reviewing() and desk.place.document and self._view.unconfirmed,
        )
        for id, name in SWITCHES.items():
            desk.bind({id: partial(switch, desk, name)}, partial(self._can_switch, name))

    @property
    def _view(self) -> DocumentView:
        return self._desk.session.views.document(self._desk.place.document)

    @property
    def _item(self) -> Item:
        assert self._desk.place.item is not None
        return self._desk.place.item

    def _can_switch(self, name: str) -> bool:
        return self._desk.is_on_event() and name in self._desk.session.setup.schema.modifications

    def _edit(self) -> None:
        self._editor.begin(
            self._item.document, self._desk.session.views.event(self._item), self._item
        )

    def _add_event(self, trigger: Span | None = None) -> None:
        near = self._desk.place.item.offset if self._desk.place.item else 0
        trigger = trigger or self._text.selection or Span(near, near)
        self._editor.begin(self._desk.place.document, EventTree("", trigger), None)

    def _add_doubtful(self) -> None:
        desk, document = self._desk, self._desk.place.document
        near = desk.place.item.sentence if desk.place.item else 0

        def option(item: Item) -> Option:
            event = desk.session.views.event(item)

            def take() -> None:
                desk.done(replace(desk.session.decisions.accept([item]), item=item))

            return Option(
                " · ".join((wording(event, self._view.document.text), *item.modifications)),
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
        by_hand = Option("Add it by hand…", "N", self._add_event)
        sheet = pick(desk.window, "Is an event missing?", [*map(option, items), by_hand], intro, 58)
        sheet.rejected.connect(desk.place.moved)  # which draws the current event again

    def _link(self, source: Span, target: Span) -> None:
        if not self._desk.editing:
            if (
                self._desk.place.item
                and self._desk.session.views.event(self._item).trigger == source
            ):
                self._edit()
            else:
                self._add_event(source)
        self._editor.link(target)

    def _click(self, offset: int) -> None:
        if self._desk.editing:
            marks = self._text.marks_of(self._text.page.block_of(offset))
            spans = [m.span for m in marks if m.span.start <= offset < m.span.end]
            if spans:
                self._editor.link(min(spans, key=lambda span: span.end - span.start))

    def _other_readings(self) -> None:
        desk, item = self._desk, self._item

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
            [*options, Option("Edit it by hand…", "E", self._edit)],
            intro,
        )

    def _note(self) -> None:
        desk, item = self._desk, self._item
        old = self._view.notes.get(item.key, "")

        def given(note: str) -> None:
            if note != old:
                desk.done(desk.session.decisions.note(item, note))

        ask_text(
            desk.window, "Note", "It stays with this event, and is exported with it.", old, given
        )

    def _confirm(self) -> None:
        document = self._desk.place.document
        self._desk.done(
            self._desk.session.entities.confirm(document, sorted(self._view.unconfirmed))
        )

    def _entity(self) -> None:
        """Act on the selection, or else offer the entities, from the current sentence on."""
        view, span = self._view, self._text.selection
        if span:
            options = self._ways_for(span)
        else:
            near = self._desk.place.item.offset if self._desk.place.item else 0
            start = max((each.start for each in view.sentences if each.start <= near), default=0)
            ordered = sorted(view.document.entities, key=lambda e: (e.span.start < start, e.span))
            options = [
                self._editing(each, each.span, each.span.of(view.document.text)) for each in ordered
            ]
            options.append(Option("Select the words of a new entity…", "V", self._text.place_caret))
        if len(options) == 1:
            options[0].take()
        else:
            pick(self._desk.window, "Which entity?", options)

    def _ways_for(self, span: Span) -> list[Option]:
        document = self._view.document
        near = [each for each in document.entities if each.span.overlaps(span)]
        if same := [each for each in near if each.span == span]:
            return [self._editing(each, span, f"Edit “{span.of(document.text)}”…") for each in same]
        moves = [
            self._editing(each, span, f"Move “{each.span.of(document.text)}” here…")
            for each in near
        ]
        return [
            *moves,
            self._editing(None, span, f"Add “{span.of(document.text)[:60]}” as an entity…"),
        ]

    def _editing(self, entity: Entity | None, span: Span, words: str) -> Option:
        def open_sheet() -> None:
            self._text.deselect()
            if self._desk.editing:
                self._editor.setFocus()
            EntitySheet(self._desk, self._desk.place.document, span, entity).open()

        return Option(
            words,
            spoken(entity.type) if entity else "",
            open_sheet,
            partial(self._text.light, span),
        )

    def _menu(self, point: QPoint) -> None:
        if not (span := self._text.span_at(QPointF(point))):
            return
        self._text.select(span.start, span.end)
        menu = QMenu(self._text)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for option in self._ways_for(span):
            menu.addAction(literal(option.text), option.take)
        for id in ("draft_trigger", "draft_argument") if self._desk.editing else ("add_event",):
            menu.addAction(self._desk.commands.actions[id])
        menu.popup(self._text.viewport().mapToGlobal(point))
