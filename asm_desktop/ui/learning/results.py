"""A finished trial: held-out scores before and after, and the patterns that would change."""

from PySide6.QtCore import QRect
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QTabBar, QTreeWidgetItem, QWidget

from asm_desktop.annotations.schema import spoken
from asm_desktop.common.counting import counted
from asm_desktop.patterns.pattern import Pattern
from asm_desktop.review.learning import Run
from asm_desktop.scoring.counts import FIGURES, Row
from asm_desktop.ui.graphs.match_diagrams import pattern_diagram
from asm_desktop.ui.graphs.view import GraphView
from asm_desktop.ui.look.controls import (
    STRETCH,
    column,
    label,
    named,
    panel,
    restyle,
    row,
    shared,
    table,
)
from asm_desktop.ui.look.lists import RIGHT, PaintedList, draw_words
from asm_desktop.ui.look.theme import colour, font

_Change = tuple[Pattern, str]  # with what to say about its threshold
_WORSE = "These patterns did worse than the present ones, all of which they would replace."


class TrialResults(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._changes: list[list[_Change]] = []
        self.figures = {name: (label(kind="display"), label(kind="muted")) for name in FIGURES}
        tiles = row(gap=36)
        for name, (after, before) in self.figures.items():
            tiles.addLayout(column(label(FIGURES[name], "section"), after, before, gap=0))
        self._basis = label(kind="muted", wrap=True)
        tiles.addWidget(self._basis, 1)
        self._notes = label(kind="caution", wrap=True)
        self.tabs = named("What changed", QTabBar(expanding=False))
        for _ in range(4):
            self.tabs.addTab("")
        self._types = table("Scores by type", ["Event type", "Events", *FIGURES.values()])
        self._patterns = PaintedList("Patterns", 2.1, _paint, lambda each: _name(each[0]))
        self._patterns.placeholder = "None."
        self._graph = GraphView("The chosen pattern")
        halves = row(self._patterns, self._graph, margins=5)
        shared(halves, 1, 1)
        self._browser = panel(halves, "card")
        self.setLayout(
            column(tiles, self._notes, row(self.tabs, STRETCH), self._types, self._browser, gap=6)
        )
        self.tabs.currentChanged.connect(self._turn)
        self._patterns.chosen.connect(self._draw)

    def show_trial(self, trial: Run) -> None:
        for name, (after, before) in self.figures.items():
            old, new = getattr(trial.before.total, name), getattr(trial.after.total, name)
            after.setText(f"{new:.1f}")
            before.setText(f"{new - old:+.1f} from {old:.1f}")
            restyle(before, "good" if new > old else "bad" if new < old else "muted")
        self._basis.setText(
            f"Scored on {counted(trial.held_out, 'held-out document')}, learning from the others. "
            "The set that you can apply was then learned from all of them."
        )
        notes = [*[_WORSE] * trial.is_worse, *trial.notes]
        self._notes.setText("\n".join(notes))
        self._notes.setVisible(bool(notes))
        self._types.clear()
        for name in {**trial.after.types, **trial.before.types}:
            old, new = (each.types.get(name, Row()) for each in (trial.before, trial.after))
            if not (new.gold or new.answer or old.answer):
                continue
            cells = [f"{getattr(old, each):.1f} → {getattr(new, each):.1f}" for each in FIGURES]
            line = QTreeWidgetItem(self._types, [spoken(name), f"{new.gold:,}", *cells])
            line.setForeground(
                4, colour("good" if new.f1 > old.f1 else "bad" if new.f1 < old.f1 else "ink")
            )
        added, dropped, retuned = trial.difference
        self._changes = [
            *([(each, f"allows {each.threshold:g}") for each in own] for own in (added, dropped)),
            [(new, f"{old.threshold:g} → {new.threshold:g}") for old, new in retuned],
        ]
        self.tabs.setTabText(0, "Scores by type")
        for at, (verb, own) in enumerate(
            zip(("added", "dropped", "retuned"), self._changes, strict=True), 1
        ):
            self.tabs.setTabText(
                at, f"{counted(len(own), 'pattern') if at == 1 else f'{len(own):,}'} {verb}"
            )
        self._turn()

    def _turn(self) -> None:
        at = self.tabs.currentIndex()
        self._types.setVisible(at == 0)
        self._browser.setVisible(at > 0)
        if at > 0:
            changes = self._changes[at - 1]
            self._patterns.show_rows(changes)
            self._patterns.mark(0 if changes else None)
            self._graph.setVisible(bool(changes))
            if changes:
                self._draw(changes[0])

    def _draw(self, change: _Change) -> None:
        self._graph.show_diagram(pattern_diagram(change[0]))


def _name(pattern: Pattern) -> str:
    trigger = " ".join(node.word for node in pattern.nodes if node.in_trigger)
    return f"{spoken(pattern.type)} “{trigger}” · {', '.join(slot.role for slot in pattern.slots)}"


def _paint(painter: QPainter, box: QRect, change: _Change) -> None:
    taken = draw_words(painter, box, change[1], "muted", font(0.85), RIGHT)
    draw_words(painter, box.adjusted(0, 0, -taken - 8, 0), _name(change[0]))
