"""Add or correct one entity, and with it the other places where the same words stand."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QCheckBox

from asm_desktop.annotations.document import Entity, Span
from asm_desktop.annotations.schema import spoken
from asm_desktop.common.counting import counted
from asm_desktop.common.errors import UserError
from asm_desktop.review.entities import Mention
from asm_desktop.review.views import DocumentView
from asm_desktop.ui.desk import Desk
from asm_desktop.ui.editing.options import sentence_number
from asm_desktop.ui.look.checklist import Checklist
from asm_desktop.ui.look.controls import STRETCH, Choice, button, column, field, label, panel, row
from asm_desktop.ui.look.dialogs import Sheet, form
from asm_desktop.ui.look.lists import RIGHT, draw_words
from asm_desktop.ui.look.theme import em, font
from asm_desktop.ui.reviewing.deciding import confirming


class EntitySheet(Sheet):
    """With an entity, `span` is where it is to stand; without one, a new entity goes there."""

    def __init__(self, desk: Desk, document: str, span: Span, entity: Entity | None) -> None:
        view, entities = desk.session.views.document(document), desk.session.entities
        text = view.document.text
        self._words = " ".join(span.of(text).split())
        intro = (
            "Events that stand on it go along with any change."
            if entity
            else "Its sentence is matched again, so new suggestions may follow."
        )
        if entity and entity.span != span:
            intro = f"It moves here from “{entity.span.of(text)}”. {intro}"
        super().__init__(
            desk.window, f"{'Entity' if entity else 'New entity'} “{self._words}”", intro, width=50
        )
        self._desk, self._document, self._span, self._entity = desk, document, span, entity
        self.type = Choice(
            "Type",
            [(spoken(name), name) for name in desk.session.choices.entity_types(document, span)],
        )
        self.identifier = field(
            "Database id",
            entities.identifier(document, entity.id) if entity else "",
            "Such as UniProt:P05112 (optional)",
        )
        self.note = field("Note", view.notes.get(entity.id, "") if entity else "", "Optional")
        others = sorted(
            (e for e in view.document.entities if e != entity),
            key=lambda e: abs(e.span.start - span.start),
        )
        self.equivalent = Choice(
            "Same thing as",
            [
                ("Nothing else", ""),
                *(
                    (
                        _placed(e, view),
                        e.id,
                    )
                    for e in others
                ),
            ],
        )
        groups = [group for group in view.document.equivalences if entity and entity.id in group]
        self._equivalent = next(
            (id for group in groups for id in group if entity and id != entity.id), ""
        )
        self.equivalent.choose(self._equivalent)
        self.mentions = Checklist(
            "Identical mentions",
            2.0,
            self._paint,
            lambda m: f"{m.document}: {m.before}{self._words}{m.after}",
        )
        self.mentions.setMinimumHeight(em(8))
        self.mentions.placeholder = "These words stand nowhere else."
        self._heading = label(kind="section")
        self.everywhere = QCheckBox("Look in all documents")
        self.add(
            form(
                ("Type", self.type),
                ("Database id", self.identifier),
                ("Same thing as", self.equivalent),
                ("Note", self.note),
            ),
            row(self._heading, STRETCH, self.everywhere),
            panel(column(self.mentions, margins=4), "card"),
        )
        if entity:
            self.type.choose(entity.type)
            self.buttons.insertWidget(0, button("Delete", self._delete))
        self.add_button("Cancel", self.reject)
        self._save = self.add_button("Save" if entity else "Add", self._store, main=True)
        self.mentions.confirmed.connect(self._save.click)
        self.everywhere.toggled.connect(self._look)
        self._open = True
        self.finished.connect(lambda: setattr(self, "_open", False))
        self._look()

    def _look(self) -> None:
        entities = self._desk.session.entities
        self._show(entities.identical_mentions(self._document, self._span))
        if self.everywhere.isChecked():
            job = entities.identical_mentions_job(self._document, self._span)
            self._save.setEnabled(False)
            self._desk.jobs.run(job, self._found)

    def _found(self, mentions: list[Mention]) -> None:
        if self._open and self.everywhere.isChecked():
            self._show(mentions)

    def _show(self, mentions: list[Mention]) -> None:
        self.mentions.show_values(mentions, range(len(mentions)))
        self._heading.setText(
            f"Do the same for {counted(len(mentions), 'identical mention')}"
            if mentions
            else "Identical mentions"
        )
        self._save.setEnabled(True)

    def _store(self) -> None:
        entities, document, entity = self._desk.session.entities, self._document, self._entity
        identifier = (
            self.identifier.text()
            if self.identifier.text() or self.identifier.isModified()
            else None
        )
        note, other = self.note.text(), self.equivalent.currentData()
        details = self._span, self.type.currentData() or "", identifier, self.mentions.values()
        remarks = (
            note if self.note.isModified() else None,
            None if other == self._equivalent else other,
        )
        try:
            outcome = (
                entities.change(document, entity.id, *details, *remarks)
                if entity
                else entities.add(document, *details, *remarks)
            )
        except UserError as error:
            self.complain(str(error))
            return
        self.accept()
        self._desk.done(outcome)

    def _delete(self) -> None:
        assert self._entity is not None
        desk, document, id, also = (
            self._desk,
            self._document,
            self._entity.id,
            self.mentions.values(),
        )
        self.accept()
        confirming(
            desk,
            lambda cascade: desk.session.entities.delete(document, id, also, cascade),
            advance=False,
        )

    def _paint(self, painter: QPainter, box: QRect, mention: Mention) -> None:
        place = "" if mention.document == self._document else mention.document
        now = " · ".join(
            filter(None, (place, spoken(mention.entity.type) if mention.entity else "not marked"))
        )
        box = box.adjusted(0, 0, -draw_words(painter, box, now, "faint", font(0.85), RIGHT) - 8, 0)
        before = QRect(box.left(), box.top(), em(15), box.height())
        draw_words(
            painter, before, mention.before, "muted", align=RIGHT, elide=Qt.TextElideMode.ElideLeft
        )
        box.setLeft(before.right() + 1)
        taken = draw_words(painter, box, self._words, "ink", font(bold=True))
        draw_words(painter, box.adjusted(taken, 0, 0, 0), mention.after, "muted")


def _placed(entity: Entity, view: DocumentView) -> str:
    words = entity.span.of(view.document.text)[:60]
    return f"{words}, sentence {sentence_number(view.sentences, entity.span)}"
