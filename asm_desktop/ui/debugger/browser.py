"""Every pattern of the set, filtered and sorted, beside the editor."""

from functools import partial
from pathlib import Path

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFileDialog, QStackedWidget, QWidget

from asm_desktop.annotations.schema import spoken
from asm_desktop.common.counting import counted
from asm_desktop.extraction.diagnosis.fixes import Fix
from asm_desktop.patterns.files import starter_sets
from asm_desktop.patterns.merging import Comparison
from asm_desktop.patterns.pattern import Pattern
from asm_desktop.review.debugging.catalogue import (
    ORDERS,
    ORIGINS,
    STATES,
    Wish,
    catalogue,
    record_of,
)
from asm_desktop.ui.debugger.editor import PatternEditor
from asm_desktop.ui.debugger.focus import Focus
from asm_desktop.ui.debugger.previewing import PreviewSheet
from asm_desktop.ui.debugger.rows import Entry, entry_list, pattern_entry
from asm_desktop.ui.desk import Desk
from asm_desktop.ui.look.controls import (
    STRETCH,
    Choice,
    button,
    column,
    field,
    icon_button,
    label,
    panel,
    row,
    shared,
)
from asm_desktop.ui.look.dialogs import Sheet, ask, choose_paths
from asm_desktop.ui.look.empty import EmptyState
from asm_desktop.ui.look.picker import Option, pick
from asm_desktop.ui.look.theme import em, icon
from asm_desktop.ui.setup.patterns import KINDS, save_patterns_as


class PatternsTab(QWidget):
    def __init__(self, desk: Desk, focus: Focus) -> None:
        super().__init__()
        self._desk, self._focus, self._setup = desk, focus, desk.session.setup
        self._descending = True
        self.search = field("Search the patterns", hint="Trigger, number, support>5, precision<50")
        self.type = Choice("Event type")
        self.origin = Choice("Origin", [("Any origin", ""), *((t, o) for o, t in ORIGINS.items())])
        self.state = Choice("State", [("Any state", ""), *((each, each) for each in STATES)])
        self.order = Choice("Order", ((f"By {each.lower()}", each) for each in ORDERS), "quiet")
        self._turn = icon_button("sort-descending", "Reverse the order", self._reverse)
        self._count = label(kind="section")
        self.list = entry_list("Patterns", self._entry)
        self.list.placeholder = "No pattern passes these filters."
        self.editor, self._nothing = PatternEditor(desk, focus), EmptyState()
        self._nothing.say(
            "share-network", "No patterns yet", "Ask why an event isn't found to make the first."
        )
        self._right = QStackedWidget()
        for each in (self._nothing, self.editor):
            self._right.addWidget(each)
        links = row(
            button("Compare or merge…", self._choose_other, "link"),
            STRETCH,
            button("Export…", partial(save_patterns_as, desk), "link"),
        )
        filters = row(self.type, self.origin, self.state, gap=4)
        sorting = row(self._count, STRETCH, self.order, self._turn, gap=0)
        left = panel(column(self.search, filters, sorting, self.list, links, gap=5))
        left.setFixedWidth(em(28))
        self.setLayout(shared(row(left, self._right), 0, 1))
        self.setFocusProxy(self.list)
        self.search.textChanged.connect(self._list)
        for choice in (self.type, self.origin, self.state, self.order):
            choice.activated.connect(self._list)
        self.list.chosen.connect(self.open)
        desk.setup_changed.connect(self._reload)
        desk.bind({"search": self.search.setFocus}, self.isVisible)

    def open(self, pattern: Pattern) -> None:
        def switch() -> None:
            self._right.setCurrentWidget(self.editor)
            self.editor.open(pattern)
            self._mark()

        if self.editor.is_changed:
            self._mark()
            ask(self, "Discard your change?", "It has not been applied.", "Discard", switch)
        else:
            switch()

    def showEvent(self, event: QShowEvent) -> None:
        self._reload()

    def _reload(self) -> None:
        patterns, opened = self._setup.pattern_set, self.editor.opened
        if not (self.isVisible() and patterns and self._desk.session.debugger.is_ready):
            return
        self.type.offer(
            [("Any type", ""), *((spoken(name), name) for name in patterns.schema.types)]
        )
        self._list()
        own = patterns.by_id.get(opened.id) if opened else next(iter(self.list.rows), None)
        if own and self.editor.draft == opened:
            self.open(own)

    def _list(self) -> None:
        patterns = self._setup.pattern_set
        choices = (each.currentData() for each in (self.type, self.origin, self.state, self.order))
        wish = Wish(self.search.text(), *choices)._replace(descending=self._descending)
        self.list.show_rows(catalogue(patterns.patterns, wish) if patterns else [])
        self._count.setText(counted(len(self.list.rows), "pattern"))
        self._mark()

    def _mark(self) -> None:
        id = self.editor.opened.id if self.editor.opened else None
        self.list.mark(next((at for at, each in enumerate(self.list.rows) if each.id == id), None))

    def _reverse(self) -> None:
        self._descending = not self._descending
        self._turn.setIcon(icon("sort-descending" if self._descending else "sort-ascending"))
        self._list()

    def _entry(self, pattern: Pattern) -> Entry:
        assert self._setup.pattern_set is not None
        figure = f"{record_of(pattern).removesuffix(' right')} · ≤ {pattern.threshold:g}"
        return pattern_entry(pattern, self._setup.pattern_set, figure)

    def _choose_other(self) -> None:
        def compare(choice: str | Path) -> None:
            self._desk.jobs.run(
                self._desk.session.debugger.comparison_job(choice), self.show_comparison
            )

        def browse() -> None:
            mode = QFileDialog.FileMode.ExistingFile
            choose_paths(self, "Compare with", "", mode, lambda paths: compare(paths[0]), KINDS)

        starters = (Option(name, "starter set", partial(compare, name)) for name in starter_sets())
        pick(self, "Compare with which pattern set?", [Option("A file…", "", browse), *starters])

    def show_comparison(self, comparison: Comparison) -> None:
        ours, (added, dropped, retuned) = self._setup.pattern_set, comparison.difference
        assert ours is not None
        rows = [(new, f"{old.threshold:g} here, {new.threshold:g} there") for old, new in retuned]
        rows += [(each, "only there") for each in added] + [(each, "only here") for each in dropped]
        intro = (
            f"{counted(len(added), 'pattern')} only there, {len(dropped):,} only here, and "
            f"{len(retuned):,} in both with another threshold."
        )
        if foreign := sum(each.type not in ours.schema.types for each in added):
            intro += f" Merging leaves out the {foreign:,} whose types this project lacks."
        sheet = Sheet(self._desk.window, f"Compared with {comparison.name}", intro, 52)

        def entry(change: tuple[Pattern, str]) -> Entry:
            return pattern_entry(change[0], ours, change[1])

        shown = entry_list("Differences", entry)
        shown.show_rows(rows)
        shown.setMinimumHeight(em(24))
        sheet.add(panel(column(shown, margins=5), "card"))
        new = comparison.new or ()
        fix = Fix("merge", f"Merge {counted(len(new), 'pattern')} from {comparison.name}", new)
        merge = partial(PreviewSheet.open_for, self._desk, self._focus, fix)
        sheet.add_answer(f"Merge {counted(len(new), 'new pattern')}…", merge).setEnabled(bool(new))
        if comparison.new is None:
            sheet.complain("The two sets match by different methods, so they can't be merged.")
        sheet.open()
