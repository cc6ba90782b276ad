"""What keys, clicks and drags on the text do: they lead to the editors."""

from functools import partial

from PySide6.QtCore import QObject, QPoint, QPointF, Qt
from PySide6.QtWidgets import QMenu

from asm_desktop.annotations.document import Entity, Span
from asm_desktop.annotations.schema import spoken
from asm_desktop.annotations.trees import EventTree
from asm_desktop.review.items import Item
from asm_desktop.review.views import DocumentView
from asm_desktop.ui.desk import Desk
from asm_desktop.ui.editing.editor import EventEditor
from asm_desktop.ui.editing.entity import EntitySheet
from asm_desktop.ui.editing.options import sentence_number
from asm_desktop.ui.look.controls import literal
from asm_desktop.ui.look.picker import Option, pick
from asm_desktop.ui.text.selectable import SelectableText


class Annotating(QObject):
    def __init__(self, desk: Desk, text: SelectableText, editor: EventEditor) -> None:
        super().__init__(editor)
        self._desk, self._text, self._editor = desk, text, editor
        text.linked.connect(self._link)
        text.clicked.connect(self._click)
        text.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        text.customContextMenuRequested.connect(self._menu)
        desk.bind({"edit": self._edit}, desk.is_on_event)
        desk.bind(
            {"add_event": self._add_event}, lambda: desk.is_reviewing() and desk.place.document
        )
        desk.bind(
            {"select": text.place_caret, "entity": self._entity},
            lambda: desk.page == "review" and desk.place.document,
        )
        desk.bind(
            {"confirm_entities": self._confirm},
            lambda: desk.is_reviewing() and desk.place.document and self._view.unconfirmed,
        )

    @property
    def _view(self) -> DocumentView:
        return self._desk.session.views.document(self._desk.place.document)

    @property
    def _item(self) -> Item:
        assert self._desk.place.item is not None
        return self._desk.place.item

    def _edit(self) -> None:
        self._editor.begin(
            self._item.document, self._desk.session.views.event(self._item), self._item
        )

    def _add_event(self, trigger: Span | None = None) -> None:
        near = self._desk.place.item.offset if self._desk.place.item else 0
        trigger = trigger or self._text.selection or Span(near, near)
        self._editor.begin(self._desk.place.document, EventTree("", trigger), None)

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
                self._entity_option(each, each.span, each.span.of(view.document.text))
                for each in ordered
            ]
            options.append(Option("Select the words of a new entity…", "V", self._text.place_caret))
        if len(options) == 1:
            options[0].take()
        else:
            sheet = pick(self._desk.window, "Which entity?", options)
            sheet.finished.connect(lambda: self._text.light(None))

    def _ways_for(self, span: Span) -> list[Option]:
        document = self._view.document
        near = [each for each in document.entities if each.span.overlaps(span)]
        if same := [each for each in near if each.span == span]:
            return [
                self._entity_option(each, span, f"Edit “{span.of(document.text)}”…")
                for each in same
            ]
        moves = [
            self._entity_option(each, span, f"Move “{each.span.of(document.text)}” here…")
            for each in near
        ]
        return [
            *moves,
            self._entity_option(None, span, f"Add “{span.of(document.text)[:60]}” as an entity…"),
        ]

    def _entity_option(self, entity: Entity | None, span: Span, words: str) -> Option:
        def open_sheet() -> None:
            self._text.deselect()
            if self._desk.editing:
                self._editor.setFocus()
            EntitySheet(self._desk, self._desk.place.document, span, entity).open()

        number = sentence_number(self._view.sentences, span)
        return Option(
            words,
            spoken(entity.type) + f" · sentence {number}" * bool(number) if entity else "",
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
