"""Why the current event was suggested: the two graphs, and their distance in plain words."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from asm_desktop.review.explanation import Explanation, MatchStory
from asm_desktop.review.items import Item
from asm_desktop.ui.actions.commands import KeyButton
from asm_desktop.ui.desk import Desk
from asm_desktop.ui.graphs.comparison import GraphComparison
from asm_desktop.ui.graphs.match_diagrams import Compared, Pairing
from asm_desktop.ui.look.controls import STRETCH, column, icon_button, label
from asm_desktop.ui.look.sections import scrolling
from asm_desktop.ui.look.theme import em
from asm_desktop.ui.tasks.runner import Task, raise_unless_cancelled

_PATIENCE = 120  # ms for which the last event's graphs may stay beside the next event
_ZOOM_STEP = 1.25


class WhyPanel(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._shown: tuple[Item, Explanation, str] | None = None
        self._single = 0  # counted from 1; 0 shows every match
        self._desk = desk
        self._wanted: tuple[Item, str] | None = None
        self._task: Task | None = None
        self._drawing: Task | None = None
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._fetch)
        self._late = QTimer(self, singleShot=True, interval=_PATIENCE)
        self._late.timeout.connect(self._blank)
        self.graphs = graphs = GraphComparison(desk.commands)
        commands = desk.commands
        self._next = KeyButton.of(commands, "next_pattern", "Next", "link")
        self._matches = KeyButton.of(commands, "concordance", "All matches", "link")
        for name, action in (
            ("magnifying-glass-minus", "zoom_out"),
            ("magnifying-glass-plus", "zoom_in"),
        ):
            graphs.sentence_bar.addWidget(
                icon_button(name, commands.actions[action].text(), commands.actions[action].trigger)
            )
        graphs.pattern_bar.addWidget(self._next)
        graphs.pattern_bar.addWidget(self._matches)
        self.notes = label(kind="caution", wrap=True)
        self.distance = label(wrap=True)
        self.reasons = label(kind="small", wrap=True)
        words = column(
            self.notes, self.distance, self.reasons, STRETCH, gap=1, margins=(12, 0, 4, 0)
        )
        self._words = scrolling("Why it was suggested", words)
        self.setLayout(column(graphs, self._words, gap=6))
        desk.bind(
            {
                "whole_parse": graphs.switch_extent,
                "zoom_in": lambda: graphs.zoom(_ZOOM_STEP),
                "zoom_out": lambda: graphs.zoom(1 / _ZOOM_STEP),
                "zoom_fit": graphs.fit,
            },
            desk.is_on_event,
        )
        desk.bind(
            {"next_pattern": self._next_match}, lambda: desk.is_on_event() and self._count > 1
        )

    @property
    def stories(self) -> tuple[MatchStory, ...]:
        """The matches on show: all that support the event, or the one singled out."""
        matches = self._shown[1].matches if self._shown else ()
        return matches[self._single - 1 : self._single] if self._single else matches

    @property
    def is_current(self) -> bool:
        """Whether it explains the event last asked about."""
        return bool(self._shown and self._wanted and self._shown[0].id == self._wanted[0].id)

    def explain(self, item: Item, text: str) -> None:
        """It takes a moment, so the rest of the window is painted first."""
        self._wanted = item, text
        if self._drawing:
            self._drawing.cancel()
        self._soon.start()
        if not self._late.isActive():
            self._late.start()

    def _blank(self) -> None:
        if not self.is_current:
            self._shown = None
            self.graphs.show_pairing(None)
            self.graphs.pattern_title.setText("Patterns")
            for each in (self.notes, self.distance, self.reasons):
                each.clear()

    def _fetch(self) -> None:
        """One at a time; of those asked for meanwhile, only the last is worked out."""
        if self._wanted and self._desk.place.item == self._wanted[0] and not self._is_fetching:
            job = self._desk.session.views.explanation_job(self._wanted[0])
            asked = self._wanted
            ends = partial(self._fetched, asked), partial(self._failed, asked)
            self._task = self._desk.jobs.run(job, *ends, title="")

    def _failed(self, asked: tuple[Item, str], error: Exception) -> None:
        if asked is not self._wanted:
            self._fetch()
        raise_unless_cancelled(error)

    @property
    def _is_fetching(self) -> bool:
        return self._task in self._desk.runner.tasks

    def _fetched(self, asked: tuple[Item, str], explanation: Explanation) -> None:
        if asked is self._wanted:
            steps = self.graphs.preparation(_pairing(explanation, explanation.matches, asked[1]))
            take = partial(self._take, *asked, explanation)
            self._drawing = self._desk.runner.start_in_steps(steps, take)
        else:
            self._fetch()

    def _take(self, item: Item, text: str, explanation: Explanation) -> None:
        if not self.is_current or self._count != len(explanation.matches):
            self._single = 0
        self._late.stop()
        self._shown = item, explanation, text
        self._draw()
        self._desk.commands.refresh()

    @property
    def _count(self) -> int:
        return len(self._shown[1].matches) if self._shown else 0

    def _next_match(self) -> None:
        self._single = (self._single + 1) % (self._count + 1)
        self._draw()

    def _draw(self) -> None:
        assert self._shown is not None
        _, explanation, text = self._shown
        stories = self.stories
        self.graphs.show_pairing(_pairing(explanation, stories, text))
        title = f"Pattern {stories[0].match.pattern.id}" if len(stories) == 1 else "Patterns"
        self.graphs.pattern_title.setText(title)
        self._next.setText("Next" if self._single else "One by one")
        self._next.setVisible(self._count > 1)
        self._matches.setVisible(bool(stories))
        for shown, words in (
            (self.notes, " ".join(explanation.notes)),
            (self.distance, "\n".join(each.text for each in stories)),
            (self.reasons, "\n".join(each.line for each in explanation.reasons)),
        ):
            shown.setText(words)
            shown.setVisible(bool(words))

    def resizeEvent(self, event: QResizeEvent) -> None:
        # Its height doesn't follow its words, so that the graphs stay put from event to event.
        lines = min(max(self.height() // em(5.2), 4), 6)
        self._words.setFixedHeight(round((lines - 0.1) * self.distance.fontMetrics().lineSpacing()))


def _pairing(explanation: Explanation, stories: Sequence[MatchStory], text: str) -> Pairing | None:
    compared = tuple(Compared(each.match, each.pairs) for each in stories)
    graph = explanation.graph
    return Pairing(text, graph, explanation.event, compared) if graph else None
