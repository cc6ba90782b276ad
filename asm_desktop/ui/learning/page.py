"""Choose the data and the method, watch the run, then apply or discard what it learned."""

from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QProgressBar, QStackedWidget, QWidget

from asm_desktop.common.counting import counted
from asm_desktop.common.progress import Step
from asm_desktop.review.learning import Run
from asm_desktop.ui.desk import Desk
from asm_desktop.ui.learning.plot import ObjectivePlot
from asm_desktop.ui.learning.recipe_form import RecipeForm
from asm_desktop.ui.learning.results import TrialResults
from asm_desktop.ui.look.controls import (
    STRETCH,
    Line,
    button,
    column,
    label,
    named,
    restyle,
    row,
    shared,
)
from asm_desktop.ui.look.empty import EmptyState
from asm_desktop.ui.look.sections import PAGE_MARGINS, card, scrolling
from asm_desktop.ui.setup.parser import ParserChoice
from asm_desktop.ui.tasks.runner import Task, raise_unless_cancelled


class LearnPage(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk, self._learning = desk, desk.session.learning
        self._task: Task | None = None
        self.run: Run | None = None
        self.gold, self.completed = QCheckBox(), QCheckBox()
        self.form = RecipeForm(ParserChoice(desk))
        self._start = button("Start learning", self.start, "primary")
        choices = scrolling(
            "Data and method",
            column(
                label("Learn from", "section"),
                self.gold,
                self.completed,
                8,
                self.form,
                STRETCH,
                gap=6,
            ),
        )
        versions = button("Earlier versions", partial(desk.show_page, "setup"), "link")
        left = card(
            "Learn",
            "A new pattern set from the documents in which every event is annotated.",
            choices,
            row(self._start, STRETCH, versions),
        )
        self._idle = EmptyState()
        self.plot = ObjectivePlot()
        self._stage = Line(kind="strong")
        self._bar = named("Progress of this stage", QProgressBar(textVisible=False))
        cancel = button("Cancel", self.cancel)
        self._running = card(
            "Learning",
            "You can go on reviewing meanwhile. Nothing changes until you apply the result.",
            row(self._stage, STRETCH, cancel),
            self._bar,
            self.plot,
        )
        self.results = TrialResults()
        self._ends = button("Discard", self._discard), button("Apply these patterns", self._apply)
        self._finished = card("Result", "", self.results, row(STRETCH, *self._ends))
        self._right = QStackedWidget()
        for each in (self._idle, self._running, self._finished):
            self._right.addWidget(each)
        self.setLayout(shared(row(left, self._right, gap=10, margins=PAGE_MARGINS), 1, 2))
        for box in (self.gold, self.completed):
            box.setChecked(True)
            box.toggled.connect(self._reload)
        desk.changed.connect(self._reload)
        desk.loose_ends["Learning has not finished."] = lambda: self.is_running
        desk.loose_ends["What was learned has not been applied."] = lambda: self.run

    @property
    def is_running(self) -> bool:
        return self._task is not None

    def start(self) -> None:
        job = self._learning.trial_job(self._documents(), self.form.recipe)
        self.run = None
        self.plot.clear()
        self._watch(Step("Starting"))
        self._task = self._desk.jobs.run(job, self._show_run, self._failed, self._watch)
        self._right.setCurrentWidget(self._running)
        self._reload()

    def cancel(self) -> None:
        if self._task:
            self._task.cancel()

    def showEvent(self, event: QShowEvent) -> None:
        self._reload()

    def _documents(self) -> list[str]:
        gold, completed = self._learning.material()
        return [*gold * self.gold.isChecked(), *completed * self.completed.isChecked()]

    def _reload(self) -> None:
        if not self.isVisible():
            return
        gold, completed = self._learning.material()
        self.gold.setText(f"{counted(len(gold), 'document')} imported with their events")
        self.completed.setText(f"{counted(len(completed), 'document')} marked complete")
        self.gold.setEnabled(bool(gold))
        self.completed.setEnabled(bool(completed))
        self._start.setEnabled(not self.is_running and bool(self._documents()))
        if gold or completed:
            advice = (
                "The new set is made from these documents alone, to replace the present one. "
                "A quarter of the articles is held out, to score the patterns before and after."
            )
            self._idle.say("graduation-cap", "Ready to learn", advice)
        else:
            advice = (
                "Your decisions already teach the patterns as you review. "
                "For a whole new set, import an annotated corpus, or mark documents complete."
            )
            self._idle.say(
                "graduation-cap",
                "Nothing to learn from yet",
                advice,
                [("Import a folder", partial(self._desk.commands.run, "import_folder"))],
            )

    def _watch(self, step: Step) -> None:
        self._stage.setText(step.stage)
        self._bar.setRange(0, step.total)
        self._bar.setValue(step.done)
        self.plot.add(step)

    def _show_run(self, run: Run) -> None:
        self._task, self.run = None, run
        self.results.show_trial(run)
        for end, is_advised in zip(self._ends, (run.is_worse, not run.is_worse), strict=True):
            restyle(end, "primary" if is_advised else "")
        self._right.setCurrentWidget(self._finished)
        self._desk.said.emit(
            "Learning has finished. Apply or discard the result on the Learn page."
        )
        self._reload()

    def _failed(self, error: Exception) -> None:
        self._task = None
        self._discard()
        raise_unless_cancelled(error)
        self._desk.said.emit("Learning was cancelled. Nothing has changed.")

    def _discard(self) -> None:
        self.run = None
        self._right.setCurrentWidget(self._idle)
        self._reload()

    def _apply(self) -> None:
        if self.run:
            self._desk.jobs.run_in_turn(
                partial(self._learning.apply_job, self.run), self._desk.done
            )
            self._discard()
