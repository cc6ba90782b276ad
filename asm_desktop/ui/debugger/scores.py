"""The official scores of the project's complete documents, and every error by its cause."""

from collections import Counter

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QPainter, QShowEvent
from PySide6.QtWidgets import QStackedWidget, QTreeWidgetItem, QWidget

from asm_desktop.annotations.schema import spoken
from asm_desktop.common.counting import counted
from asm_desktop.extraction.diagnosis.causes import Cause
from asm_desktop.extraction.diagnosis.evaluation import Error, Evaluation
from asm_desktop.review.notices import Changed
from asm_desktop.scoring.counts import FIGURES
from asm_desktop.ui.debugger.focus import Focus
from asm_desktop.ui.debugger.plots import CurvePlot
from asm_desktop.ui.debugger.rows import MISSED, line_list
from asm_desktop.ui.desk import Desk
from asm_desktop.ui.latest import Latest
from asm_desktop.ui.look.checklist import Checklist
from asm_desktop.ui.look.controls import (
    STRETCH,
    Choice,
    button,
    column,
    label,
    panel,
    row,
    shared,
    table,
)
from asm_desktop.ui.look.dialogs import Sheet
from asm_desktop.ui.look.empty import EmptyState
from asm_desktop.ui.look.lists import RIGHT, PaintedList, draw_words
from asm_desktop.ui.look.theme import em, font, tint

_Group = tuple[tuple[bool | None, Cause], int]  # whether they are misses, their cause, how many


class ScoresTab(QWidget):
    def __init__(self, desk: Desk, focus: Focus) -> None:
        super().__init__()
        self._desk, self._debugger, self._latest = desk, desk.session.debugger, Latest(desk)
        self.evaluation: Evaluation | None = None
        self._is_stale = True
        self.figures = {name: label(kind="display") for name in FIGURES}
        tiles = row(
            *(column(label(FIGURES[n], "section"), f, gap=0) for n, f in self.figures.items()),
            gap=28,
        )
        self.scope = Choice(
            "Documents", [("All complete documents", False), ("Held-out documents", True)]
        )
        self.scope.setMinimumContentsLength(20)
        self.basis, self.warning = label(kind="muted", wrap=True), label(kind="caution", wrap=True)
        self.types = table("Scores by type", ["Event type", "Gold", "Found", *FIGURES.values()])
        self.curve = CurvePlot()
        self.causes = PaintedList("Causes", 2.0, self._paint_cause, lambda each: each[0][1])
        self.errors = line_list("Errors", focus, "No errors.", MISSED)
        self._heading = label(kind="section")
        left = column(
            row(tiles, STRETCH),
            self.basis,
            self.warning,
            self.types,
            self.curve,
            gap=6,
            margins=(14, 10, 10, 8),
        )
        upper = column(
            label("Errors by cause", "section"), self.causes, gap=4, margins=(8, 10, 6, 6)
        )
        lower = column(self._heading, self.errors, gap=4, margins=(8, 10, 6, 6))
        right = shared(column(panel(upper, "card"), panel(lower, "card")), 2, 3)
        self._nothing, self._stack = EmptyState(), QStackedWidget()
        self._stack.addWidget(self._nothing)
        self._stack.addWidget(
            panel(shared(row(panel(shared(left, 0, 0, 0, 7, 4), "card"), right), 2, 3))
        )
        top = row(self.scope, button("Hold documents out…", self.choose_held_out, "link"), STRETCH)
        self.setLayout(column(top, self._stack, gap=6))
        self.setFocusProxy(self.causes)
        self.scope.activated.connect(lambda: self._changed(Changed(frozenset(), True)))
        self.causes.chosen.connect(self._list_errors)
        self.types.itemSelectionChanged.connect(self._list_causes)
        desk.changed.connect(self._changed)

    def showEvent(self, event: QShowEvent) -> None:
        if self._is_stale and self._debugger.is_ready:
            self._evaluate()

    def choose_held_out(self) -> None:
        desk, held = self._desk, self._debugger.held_out
        ids = [each.id for each in desk.session.queue.documents()]
        intro = "They teach no pattern and no model, and learning runs leave them out."
        sheet = Sheet(desk.window, "Held-out documents", intro)
        ticks = Checklist[str]("Documents", 2.0, _paint_name, str)
        ticks.show_values(ids, (at for at, id in enumerate(ids) if id in held))
        ticks.mark(0 if ids else None)
        ticks.setMinimumHeight(em(22))
        sheet.add(panel(column(ticks, margins=5), "card"))
        sheet.buttons.insertWidget(0, button("All", lambda: ticks.tick(range(len(ids))), "link"))
        sheet.buttons.insertWidget(1, button("None", lambda: ticks.tick(()), "link"))
        sheet.add_answer("Hold out", lambda: desk.done(self._debugger.hold_out(ticks.values())))
        sheet.open()
        ticks.setFocus()

    def _changed(self, change: Changed) -> None:
        queue = self._desk.session.queue
        scored = self.evaluation.documents if self.evaluation else ()
        matter = any(id in scored or queue.document(id).complete for id in change.documents)
        self._is_stale |= change.setup or matter
        # While documents are still coming in, each slice of them would start it again.
        is_quiet = change.setup or self._desk.session.background.progress() is None
        if self._is_stale and is_quiet and self.isVisible() and self._debugger.is_ready:
            self._evaluate()

    def _evaluate(self) -> None:
        self._is_stale = False
        only = self._debugger.held_out if self.scope.currentData() else None
        self.basis.setText("Evaluating again…")
        if not self._stack.currentIndex():
            self._nothing.say(
                "chart-line", "Evaluating", "The status line shows how far it has got."
            )
        self._latest.ask(lambda: self._debugger.evaluation_job(only), self._show, self._cancelled)

    def _cancelled(self) -> None:
        self._is_stale = True
        self._stack.setCurrentIndex(0)
        again = [("Evaluate", self._evaluate)]
        self._nothing.say("chart-line", "Not evaluated", "The evaluation was cancelled.", again)

    def _show(self, evaluation: Evaluation) -> None:
        self.evaluation, scores, cut = evaluation, evaluation.scores, self._desk.session.queue.cut
        self._stack.setCurrentIndex(bool(evaluation.documents))
        advice = "Import an annotated corpus, or mark documents complete"
        held = ", and hold them out" * bool(self.scope.currentData())
        self._nothing.say("chart-line", "Nothing to score yet", f"{advice}{held}.")
        for name, figure in self.figures.items():
            figure.setText(f"{getattr(scores.total, name):.1f}")
        rules = (
            "Cancer Genetics" if scores.task in ("cg", "other") else f"GENIA 20{scores.task[2:]}"
        )
        self.basis.setText(
            f"{counted(len(evaluation.documents), 'document')}, by the {rules} rules."
        )
        taught = len(self._debugger.teachers(evaluation.documents))
        self.warning.setText(
            f"{taught:,} of them taught these patterns, which flatters the scores."
        )
        self.warning.setVisible(bool(taught))
        self.types.clear()
        for name, own in {"": scores.total, **scores.types}.items():
            if own.gold or own.answer:
                figures = (f"{getattr(own, each):.1f}" for each in FIGURES)
                line = QTreeWidgetItem(
                    self.types,
                    [spoken(name) or "All", f"{own.gold:,}", f"{own.answer:,}", *figures],
                )
                line.setData(0, Qt.ItemDataRole.UserRole, name)
        self.curve.show_curve(evaluation.curve, cut)
        self._list_causes()

    @property
    def _chosen_errors(self) -> list[Error]:
        """Those of the type that is chosen in the table."""
        names = [each.data(0, Qt.ItemDataRole.UserRole) for each in self.types.selectedItems()]
        errors = self.evaluation.errors if self.evaluation else []
        return [each for each in errors if not any(names) or each.line.event.type in names]

    def _list_causes(self) -> None:
        groups = Counter(
            (e.line.right, e.diagnosis.cause) for e in self._chosen_errors
        ).most_common()
        self.causes.show_rows(groups)
        self.causes.mark(0 if groups else None)
        self._list_errors(groups[0] if groups else None)

    def _list_errors(self, group: _Group | None) -> None:
        own = [
            e
            for e in self._chosen_errors
            if group and (e.line.right, e.diagnosis.cause) == group[0]
        ]
        self._heading.setText(
            f"{group[0][1]}. Click one to see why, and what would fix it." if group else ""
        )
        self.errors.show_rows([each.line for each in own])
        self.errors.mark(None)

    def _paint_cause(self, painter: QPainter, box: QRect, group: _Group) -> None:
        (missed, cause), count = group
        tone, width = "caution" if missed else "bad", box.width() // 5
        bar = QRect(
            box.right() - width,
            box.center().y() - 3,
            max(2, width * count // self.causes.rows[0][1]),
            8,
        )
        painter.fillRect(bar, tint(tone, 0.6))
        draw_words(
            painter, box.adjusted(0, 0, -width - 8, 0), f"{count:,}", "muted", font(0.9), RIGHT
        )
        draw_words(painter, box, "Missed" if missed else "Wrong", tone, font(0.85, bold=True))
        draw_words(painter, box.adjusted(em(4.2), 0, -width - em(3.5), 0), cause)


def _paint_name(painter: QPainter, box: QRect, name: str) -> None:
    draw_words(painter, box, name)
