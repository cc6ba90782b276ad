"""The schema editor. Every change is previewed, then made as one step of the history."""

from functools import partial
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QTreeWidgetItem, QWidget

from asm_desktop.annotations.schema import EventType, Schema, spoken
from asm_desktop.common.errors import UserError
from asm_desktop.formats.schemas import find_schema
from asm_desktop.project.changes import SchemaEdit
from asm_desktop.review.schemas import Preview, renaming
from asm_desktop.ui.desk import Desk
from asm_desktop.ui.look.controls import STRETCH, button, column, row, table
from asm_desktop.ui.look.dialogs import ask, ask_text, choose_paths
from asm_desktop.ui.look.sections import card
from asm_desktop.ui.look.theme import em
from asm_desktop.ui.setup.event_type import EventTypeSheet, written_name

_EVENT, _MODIFICATION = "Event", "Modification"
_IN_A_ROLE = "Afterwards, let a role of some event type take it."
# The other kinds: where a schema keeps their names, and what to say when one is added.
_KINDS = {
    "Entity": ("entity_types", _IN_A_ROLE),
    "Site or place": ("found_entity_types", f"It is marked along with its event. {_IN_A_ROLE}"),
    _MODIFICATION: ("modifications", "Any event can then be marked with it, as with Negation."),
}


class SchemaEditor(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self._listed: set[tuple[str, str]] = set()
        self.types = table("Types", ["Type", "Kind", "Roles"], stretch=2)
        self.types.setFixedHeight(em(14))
        self._on_one = [
            button("Roles…", self._edit_roles),
            button("Rename…", self._rename),
            button("Remove…", self._remove),
        ]
        new = row(
            button("New event type…", partial(self._edit_type, None), "link"),
            button("New entity type…", partial(self._add, "Entity"), "link"),
            button("New site type…", partial(self._add, "Site or place"), "link"),
            button("New modification…", partial(self._add, _MODIFICATION), "link"),
            STRETCH,
            gap=2,
        )
        about = (
            "The types that can be annotated. Load one from a brat annotation.conf or a TOML file."
        )
        tools = row(*self._on_one, STRETCH, button("Load a schema…", self._choose, "link"), gap=6)
        self.setLayout(column(card("Schema", about, self.types, tools, new)))
        self.types.currentItemChanged.connect(self._enable)
        self.types.itemActivated.connect(lambda: self._on_one[0].click())
        desk.setup_changed.connect(self._reload)
        self._reload()

    def load(self, path: Path) -> None:
        self._propose(f"Use the schema in {path.name}?", SchemaEdit(find_schema(path)))

    @property
    def _schema(self) -> Schema:
        return self._desk.session.setup.schema

    @property
    def _chosen(self) -> tuple[str, str]:
        """Its name and its kind."""
        line = self.types.currentItem()
        return (line.data(0, Qt.ItemDataRole.UserRole), line.text(1)) if line else ("", "")

    def _reload(self) -> None:
        schema, chosen = self._schema, self._chosen
        rows = [
            (each.name, _EVENT, ", ".join(r.name for r in each.roles))
            for each in schema.event_types
        ]
        for kind, (part, _) in _KINDS.items():
            rows += [(name, kind, "") for name in getattr(schema, part)]
        new = [each[:2] for each in rows if self._listed and each[:2] not in self._listed]
        chosen, self._listed = next(iter(new), chosen), {each[:2] for each in rows}
        self.types.clear()
        for name, kind, roles in rows:
            line = QTreeWidgetItem(self.types, [spoken(name), kind, roles])
            line.setData(0, Qt.ItemDataRole.UserRole, name)
            if (name, kind) == chosen:
                self.types.setCurrentItem(line)
        self._enable()

    def _enable(self) -> None:
        name, kind = self._chosen
        for each in self._on_one:
            each.setEnabled(bool(name))
        self._on_one[0].setEnabled(kind == _EVENT)
        self._on_one[1].setEnabled(kind not in ("", _MODIFICATION))

    def _edit_roles(self) -> None:
        self._edit_type(self._schema.types[self._chosen[0]])

    def _edit_type(self, old: EventType | None) -> None:
        def edit(new: EventType) -> SchemaEdit:
            types = self._schema.event_types
            changed = (
                tuple(new if each is old else each for each in types) if old else (*types, new)
            )
            return SchemaEdit(replace(self._schema, event_types=changed))

        EventTypeSheet(
            self,
            self._schema,
            old,
            lambda new: self._propose(f"Change {spoken(new.name)}?", edit(new)),
        ).open()

    def _add(self, kind: str) -> None:
        part, advice = _KINDS[kind]

        def given(name: str) -> None:
            names = dict.fromkeys((*getattr(self._schema, part), written_name(name)))
            self._propose(f"Add {name}?", SchemaEdit(replace(self._schema, **{part: tuple(names)})))

        ask_text(self, f"New type: {kind.lower()}", advice, "", given)

    def _rename(self) -> None:
        name = spoken(self._chosen[0])

        def given(new: str) -> None:
            if new not in ("", name):
                self._propose(f"Rename {name} to {new}?", self._renaming(written_name(new)))

        ask_text(
            self,
            f"Rename {name}",
            "Its annotations and patterns go along. The name of another type merges the two.",
            name,
            given,
        )

    def _remove(self) -> None:
        self._propose(f"Remove {spoken(self._chosen[0])}?", self._renaming(""))

    def _renaming(self, new: str) -> SchemaEdit:
        name, kind = self._chosen
        if kind == _MODIFICATION:  # events that have it keep it
            kept = tuple(each for each in self._schema.modifications if each != name)
            return SchemaEdit(replace(self._schema, modifications=kept))
        return renaming(self._schema, *(({name: new}, {}) if kind == _EVENT else ({}, {name: new})))

    def _choose(self) -> None:
        choose_paths(
            self,
            "Load a schema",
            "",
            QFileDialog.FileMode.ExistingFile,
            lambda paths: self.load(paths[0]),
            "Schemas (*.conf *.toml);;All files (*)",
        )

    def _propose(self, question: str, edit: SchemaEdit) -> None:
        desk, before = self._desk, self._schema

        def apply() -> None:
            if self._schema != before:
                raise UserError("The schema changed meanwhile, so this change was not made.")
            desk.done(desk.session.schemas.apply(edit))

        def previewed(preview: Preview) -> None:
            if any(preview):
                ask(
                    desk.window,
                    question,
                    f"{preview.text} You can undo it afterwards.",
                    "Go ahead",
                    apply,
                )
            else:
                apply()

        desk.jobs.run(desk.session.schemas.preview_job(edit), previewed)
