"""Names, colleagues' work and agreement by type, beside the differences to settle."""

from functools import partial
from pathlib import Path

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFileDialog, QTreeWidgetItem, QWidget

from asm_desktop.annotations.schema import spoken
from asm_desktop.review.session import is_project
from asm_desktop.review.team import Agreement, Exchange
from asm_desktop.ui.desk import Desk
from asm_desktop.ui.look.controls import STRETCH, Choice, button, column, field, row, shared, table
from asm_desktop.ui.look.dialogs import ask_text, choose_paths, form, tell
from asm_desktop.ui.look.sections import PAGE_MARGINS, card
from asm_desktop.ui.look.theme import font
from asm_desktop.ui.team.settling import Settling

_Mode = QFileDialog.FileMode


class TeamPage(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk, self._team = desk, desk.session.team
        self.name = field("Your name", desk.session.curator)
        imports = row(
            button("Import a colleague’s file…", partial(self._choose, _Mode.ExistingFiles)),
            button("Import a folder…", partial(self._choose, _Mode.Directory)),
            STRETCH,
        )
        about = "Swap projects or exports by any means. Both curators’ decisions are kept."
        self.colleague = Choice("Colleague")
        self.agreement = table("Agreement by type", ["Event type", "Both", "You", "They", "F"])
        about_agreement = "Who accepted what, among the events that both have seen."
        self._agreement = card(
            "Agreement", about_agreement, form(("With", self.colleague)), self.agreement
        )
        self.settling = Settling(desk)
        left = column(
            card("Team", about, form(("Your name", self.name)), imports),
            self._agreement,
            STRETCH,
            gap=10,
        )
        left.setStretch(1, 100)
        self.setLayout(shared(row(left, self.settling, gap=10, margins=PAGE_MARGINS), 1, 2))
        self.setFocusProxy(self.settling)
        self.name.editingFinished.connect(self._rename)
        self.colleague.activated.connect(self._compare)
        desk.changed.connect(self._reload)

    def import_work(self, paths: list[Path], curator: str = "") -> None:
        def done(exchange: Exchange) -> None:
            self._desk.catch_up()
            self._desk.said.emit(exchange.summary)
            self._compare()
            self.setFocus()
            if exchange.notes:
                tell(self, "Imported, with remarks", exchange.summary, exchange.notes)

        self._desk.jobs.run_in_turn(partial(self._team.import_job, paths, curator), done)

    def showEvent(self, event: QShowEvent) -> None:
        self._reload()
        self._compare()

    def _rename(self) -> None:
        if name := self.name.text().strip():
            self._desk.session.curator = self._desk.preferences.curator = name
        self.name.setText(self._desk.session.curator)

    def _choose(self, mode: QFileDialog.FileMode) -> None:
        def chosen(paths: list[Path]) -> None:
            if all(map(is_project, paths)):
                self.import_work(paths)
            else:
                intro = "An export doesn’t say who made it."
                ask_text(self, "Whose work is this?", intro, "", partial(self.import_work, paths))

        choose_paths(
            self,
            "A colleague’s project or export",
            self._desk.preferences.last_folder,
            mode,
            chosen,
        )

    def _reload(self) -> None:
        if self.isVisible():
            colleagues = self._team.colleagues()
            self.colleague.offer((name, name) for name in colleagues)
            self._agreement.setVisible(bool(colleagues))
            self.settling.reload()

    def _compare(self) -> None:
        if name := self.colleague.currentData():
            self._desk.jobs.run(self._team.agreement_job(name), self._show_agreement)

    def _show_agreement(self, rows: list[Agreement]) -> None:
        self.agreement.clear()
        for each in rows:
            counts = each.both, each.only_ours + each.modified, each.only_theirs + each.modified
            f1 = "–" if each.f1 is None else f"{each.f1:.0f}"
            line = QTreeWidgetItem(
                self.agreement, [spoken(each.type) or "All types", *(f"{n:,}" for n in counts), f1]
            )
            for at in range(line.columnCount()):
                line.setFont(at, font(bold=not each.type))
