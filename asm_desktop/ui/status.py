"""The line at the foot of a project: what was learned, what is running, how far the work is."""

from PySide6.QtWidgets import QWidget

from asm_desktop.common.progress import Step
from asm_desktop.review.notices import Learned
from asm_desktop.ui.actions.commands import KeyButton
from asm_desktop.ui.desk import Desk
from asm_desktop.ui.look.controls import STRETCH, Line, button, label, row
from asm_desktop.ui.look.theme import em
from asm_desktop.ui.reviewing.concordance import show_changes
from asm_desktop.ui.tasks.progress import TaskProgress


class StatusLine(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self._learned = Learned("")
        self.line = Line()
        self.line.setAccessibleName("What was learned")
        self._show = KeyButton.of(desk.commands, "learned", "Show", "link")
        self._undo = KeyButton.of(desk.commands, "undo", "Undo", "link")
        self._redo = KeyButton.of(desk.commands, "redo", "Redo", "link")
        self._resume = button("Resume parsing and matching", desk.jobs.resume, "link")
        self._tally = label(kind="muted")
        self.progress = TaskProgress(desk.runner, self._background_step, desk.jobs.pause)
        said = row(self.line, self._show, self._undo, self._redo, STRETCH, gap=4)
        whole = row(said, self.progress, self._resume, self._tally, gap=14, margins=(14, 2, 14, 3))
        whole.setStretch(0, 1)
        whole.addStrut(em(2))
        self.setLayout(whole)
        self._say("")
        self._resume.hide()
        desk.bind({"learned": lambda: show_changes(desk, self._learned)}, self._has_changes)
        desk.said.connect(self._say)
        desk.acted.connect(lambda line: self._tell_learned(Learned(line)))
        desk.bind({"stop": self.progress.cancel}, self.progress.isVisible)
        desk.learned.connect(self._tell_learned)
        desk.changed.connect(self._count)
        desk.runner.changed.connect(self._offer_resume)
        self._count()

    def _has_changes(self) -> bool:
        return bool(self._learned.came or self._learned.went)

    def _say(self, line: str) -> None:
        self._tell_learned(Learned(line))
        self._undo.hide()
        self._redo.hide()

    def _tell_learned(self, learned: Learned) -> None:
        self._learned = learned
        self.line.setText(learned.line)
        self._show.setVisible(self._has_changes())
        self._undo.setVisible(self._desk.session.history.can_undo)
        self._redo.setVisible(self._desk.session.history.can_redo)

    def _background_step(self) -> Step | None:
        background = self._desk.session.background
        return None if background.paused else background.progress()

    def _offer_resume(self) -> None:
        self._resume.setVisible(self._desk.session.background.paused)
        self._desk.commands.refresh("stop")

    def _count(self) -> None:
        progress = self._desk.session.queue.progress()
        parts = [f"{progress.decided:,} of {progress.total:,} decided"] if progress.total else []
        if progress.per_hour:
            parts.append(f"{progress.per_hour:,.0f} an hour")
        self._tally.setText("  ·  ".join(parts))
