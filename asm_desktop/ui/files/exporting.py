"""Choose a format and a place, and export."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QFileDialog

from asm_desktop.formats import FORMATS
from asm_desktop.formats.writing import WouldOverwrite, writes_folder
from asm_desktop.review.exporting import Exported
from asm_desktop.ui.desk import Desk
from asm_desktop.ui.look.controls import Choice, button, field, label, panel, row
from asm_desktop.ui.look.dialogs import Sheet, ask, choose_paths, form, tell
from asm_desktop.ui.tasks.runner import raise_unless_cancelled

# format: (name, what it is for, how its file or folder ends)
_ABOUT = {
    "standoff": (
        "BioNLP standoff",
        "A folder of .txt, .a1 and .a2 files, for the shared tasks’ scorers.",
        " standoff",
    ),
    "brat": ("brat", "A folder of .txt and .ann files, with its annotation.conf.", " brat"),
    "bioc-xml": ("BioC XML", "One file, for BioC tools.", ".bioc.xml"),
    "bioc-json": ("BioC JSON", "One file, for BioC tools.", ".bioc.json"),
    "pubannotation": (
        "PubAnnotation JSON",
        "A folder with one file a document, for TextAE.",
        " pubannotation",
    ),
    "tsv": (
        "Table (TSV)",
        "One event a row, with its sentence and entity ids, for a spreadsheet.",
        ".tsv",
    ),
    "graphml": (
        "Network (GraphML)",
        "Who regulates or binds whom, for Cytoscape or Gephi.",
        ".graphml",
    ),
}


class ExportSheet(Sheet):
    def __init__(self, desk: Desk) -> None:
        intro = "The given annotations go out, with every event that was accepted or added."
        super().__init__(desk.window, "Export", intro, width=46)
        self._desk = desk
        self.format = Choice("Format", [(_ABOUT[each][0], each) for each in FORMATS])
        self.format.choose(desk.preferences.export_format)
        self._about = label(kind="small")
        self.out = field("Export to")
        self.undecided = QCheckBox("Include the undecided suggestions too")
        place = panel(row(self.out, button("Choose…", self._choose)))
        self.add(
            form(("Format", self.format), ("", self._about), ("To", place), ("", self.undecided))
        )
        self._go = self.add_answer("Export", self._export)
        self.out.textChanged.connect(lambda text: self._go.setEnabled(bool(text.strip())))
        self.format.currentIndexChanged.connect(self._propose)
        self._propose()

    def _propose(self) -> None:
        _, about, ending = _ABOUT[self.format.currentData()]
        self._about.setText(about)
        project = self._desk.session.path
        earlier = self._desk.preferences.last_export(project, self.format.currentData())
        if not self.out.isModified():
            self.out.setText(earlier or str(project.resolve().with_name(project.stem + ending)))

    def _choose(self) -> None:
        def chosen(paths: list[Path]) -> None:
            self.out.setText(str(paths[0]))
            self.out.setModified(True)  # so that another format leaves it be

        modes = QFileDialog.FileMode
        mode = modes.Directory if writes_folder(self.format.currentData()) else modes.AnyFile
        choose_paths(self, "Export to", self.out.text(), mode, chosen)

    def _export(self) -> None:
        session, format = self._desk.session, self.format.currentData()
        out = session.path.resolve().parent / Path(self.out.text().strip()).expanduser()
        self._desk.preferences.export_format = format
        self._desk.preferences.remember_export(session.path, format, out)
        export(self._desk, out, format, self.undecided.isChecked())


def export(desk: Desk, out: Path, format: str, undecided: bool, overwrite: bool = False) -> None:
    def done(exported: Exported) -> None:
        desk.said.emit(exported.summary)
        tell(desk.window, "Exported", exported.summary, exported.notes)

    def failed(error: Exception) -> None:
        if isinstance(error, WouldOverwrite):
            again = partial(export, desk, out, format, undecided, overwrite=True)
            ask(desk.window, "Replace what is there?", str(error), "Replace", again, cautious=True)
        else:
            raise_unless_cancelled(error)

    job = partial(desk.session.files.export_job, out, format, undecided, overwrite)
    desk.jobs.run_in_turn(job, done, failed)
