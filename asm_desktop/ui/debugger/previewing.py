"""What a change would do, shown before it is applied."""

from functools import partial

from PySide6.QtWidgets import QWidget

from asm_desktop.common.counting import counted
from asm_desktop.extraction.diagnosis.fixes import Fix
from asm_desktop.extraction.diagnosis.lines import Line
from asm_desktop.extraction.diagnosis.previews import Preview
from asm_desktop.patterns.notation import write_pattern
from asm_desktop.scoring.counts import FIGURES
from asm_desktop.ui.debugger.focus import Focus
from asm_desktop.ui.debugger.rows import line_list
from asm_desktop.ui.desk import Desk
from asm_desktop.ui.latest import Latest
from asm_desktop.ui.look.controls import button, column, label, panel, shared
from asm_desktop.ui.look.dialogs import Sheet, listing
from asm_desktop.ui.look.theme import em

_MOST_WRITTEN = 200  # patterns


def apply_fix(desk: Desk, fix: Fix) -> None:
    if fix.cut is None:
        desk.done(desk.session.debugger.apply(fix))
    else:
        job = partial(desk.session.queue.cut_job, fix.cut)
        line = f"The cut is now {fix.cut:.0%}. The review page's slider can put it back to"
        line += f" {desk.session.queue.cut:.0%}."
        desk.jobs.run_in_turn(job, lambda _: desk.said.emit(line))


class PreviewPanel(QWidget):
    def __init__(self, desk: Desk, focus: Focus) -> None:
        super().__init__()
        self._desk, self.latest = desk, Latest(desk)
        self.summary, self.scores = label(kind="strong", wrap=True), label(kind="muted", wrap=True)
        self.lines = line_list("Events gained and lost", focus)
        self.setLayout(shared(column(self.summary, self.scores, self.lines, gap=3), 0, 0, 1))

    def preview(self, fix: Fix | None) -> None:
        self.latest.drop()
        self.lines.show_rows([])
        self.scores.clear()
        self.summary.setText("Looking through the project…" if fix else "")
        self.lines.placeholder = (
            "" if fix else "Change the pattern to see what it would gain and lose."
        )
        if fix:
            job = partial(self._desk.session.debugger.preview_job, fix)
            self.latest.ask(
                job, self._show, partial(self.summary.setText, "The preview was cancelled")
            )

    def _show(self, preview: Preview) -> None:
        gained, lost, before, after = preview
        told = f"Gains {_tally(gained)}, loses {_tally(lost)}"
        self.summary.setText(told if gained or lost else "No event in the project would change")
        figures = (
            f"{title} {getattr(before, name):.2f} → {getattr(after, name):.2f}"
            for name, title in FIGURES.items()
        )
        unscored = "Precision and recall need documents that are annotated or marked complete."
        self.scores.setText("     ".join(figures) if before.gold else unscored)
        signed = (("Gained", gained), ("Lost", lost))
        self.lines.show_rows(
            [each._replace(remark=f"{sign}: {each.remark}") for sign, own in signed for each in own]
        )


class PreviewSheet(Sheet):
    def __init__(self, desk: Desk, focus: Focus, fix: Fix) -> None:
        super().__init__(desk.window, fix.title, "Nothing changes until you apply it.")
        patterns = desk.session.setup.pattern_set
        if fix.patterns and patterns:
            written = "\n\n".join(write_pattern(p, patterns) for p in fix.patterns[:_MOST_WRITTEN])
            notation = listing("The patterns", written.splitlines())
            notation.setMaximumHeight(em(min(10, 1.5 + 1.5 * len(written.splitlines()))))
            self.add(notation)
        self.panel = PreviewPanel(desk, focus)
        self.add(panel(column(self.panel, margins=(12, 10, 6, 5)), "card"))
        self.body.setStretch(self.body.count() - 1, 1)
        if len(fix.patterns) == 1 and not fix.sentence:
            edit = button(
                "Open in the editor", lambda: focus.pattern_wanted.emit(*fix.patterns), "link"
            )
            self.buttons.insertWidget(0, edit)
        self.add_answer("Apply", lambda: apply_fix(desk, fix))
        focus.tab_wanted.connect(self.reject)
        self.finished.connect(self.panel.latest.drop)
        self.resize(min(em(70), desk.window.width() - 60), min(em(44), desk.window.height() - 80))
        self.panel.preview(fix)

    @classmethod
    def open_for(cls, desk: Desk, focus: Focus, fix: Fix) -> None:
        cls(desk, focus, fix).open()


def _tally(lines: list[Line]) -> str:
    right, wrong = (sum(each.right is verdict for each in lines) for verdict in (True, False))
    events = counted(len(lines), "event")
    return events + f" ({right:,} right, {wrong:,} wrong)" * bool(right or wrong)
