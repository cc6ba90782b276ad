"""What every part of an open project's window shares. Parts talk through it, not to each other."""

import gc
from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from asm_desktop.review.notices import Changed, Notice, Outcome
from asm_desktop.review.session import Session
from asm_desktop.ui.actions.commands import Commands
from asm_desktop.ui.place import Place
from asm_desktop.ui.preferences import Preferences
from asm_desktop.ui.tasks.jobs import JobDriver
from asm_desktop.ui.tasks.precedence import take_precedence
from asm_desktop.ui.tasks.runner import TaskRunner

_REMEMBER_AFTER = 1500  # ms at rest


class Desk(QObject):
    changed = Signal(object)  # a Changed that sums up the session's latest notices
    setup_changed = Signal()  # the patterns, the schema, the cut or the warnings
    learned = Signal(object)  # a Learned
    said = Signal(str)  # a line for the status bar
    acted = Signal(str)  # the same, for a step that can be undone
    page_changed = Signal()

    def __init__(
        self,
        workspace: QWidget,
        window: QWidget,
        session: Session,
        commands: Commands,
        preferences: Preferences,
    ) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self.window = window
        self.session = session
        self.commands = commands
        self.preferences = preferences
        self.runner = TaskRunner(self)
        self.jobs = JobDriver(session, self.runner)
        self.place = Place(session, self)
        self.page = "review"
        self.editing = False  # an event is in the editor, so the queue stands still
        # What closing would lose, each with a test of whether that is so now.
        self.loose_ends: dict[str, Callable[[], object]] = {
            "An import, export or bulk decision has not finished.": lambda: self.jobs.turn_is_taken,
            "The event in the editor has not been accepted.": lambda: self.editing,
        }
        self._news: list[Notice] = []
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self.catch_up)
        # A worker that started sooner would share the interpreter with the painting.
        self._after_painting = QTimer(self, singleShot=True, interval=0)
        self._after_painting.timeout.connect(self.jobs.pump)
        self._at_rest = QTimer(self, singleShot=True, interval=_REMEMBER_AFTER)
        self._at_rest.timeout.connect(self.place.remember)
        self._at_rest.timeout.connect(lambda: gc.collect())
        self.place.moved.connect(self._at_rest.start)
        session.subscribe(self._hear)

    def bind(
        self, handlers: dict[str, Callable[[], object]], when: Callable[[], object] = lambda: True
    ) -> None:
        self.commands.bind(self, handlers, when)

    def is_reviewing(self) -> bool:
        return self.page == "review" and not self.editing

    def is_editing(self) -> bool:
        return self.page == "review" and self.editing

    def is_on_event(self) -> bool:
        return self.is_reviewing() and self.place.item is not None

    def show_page(self, page: str) -> None:
        self.page = page
        self.page_changed.emit()
        self.commands.refresh()

    def visit(self, document: str, key: str = "") -> None:
        """Go to an event on the review page, or to its document if it is gone."""
        self.show_page("review")
        if self.editing:
            self.said.emit("Finish or cancel the edit first.")
        elif item := self.session.queue.find(document, key):
            self.place.go(item)
        else:
            self.place.open_document(document)

    def done(self, outcome: Outcome, advance: bool = False) -> None:
        """Show the result of a command that the session has carried out."""
        self.acted.emit(outcome.line)
        self.catch_up(advance)
        if outcome.item and not advance:
            self.place.go(self.session.queue.find(*outcome.item.id) or outcome.item)

    def catch_up(self, advance: bool = False) -> None:
        take_precedence()
        self._soon.stop()
        news, self._news = self._news, []
        changes = [each for each in news if isinstance(each, Changed)]
        documents = frozenset[str]().union(*(each.documents for each in changes))
        setup = any(each.setup for each in changes)
        if changes or advance:
            self.place.refresh(documents | {self.place.document} if setup else documents, advance)
            self.changed.emit(Changed(documents, setup))
        if setup:
            # Patterns and models were loaded. A collection that walked them would stall the keys.
            gc.freeze()
            self.setup_changed.emit()
        for each in news:
            if not isinstance(each, Changed):
                self.learned.emit(each)
        self.commands.refresh()
        self._after_painting.start()

    def close(self) -> None:
        gc.unfreeze()
        self.commands.release(self)
        self.jobs.close()
        try:
            self.place.remember()
        finally:
            self.session.close()
            for timer in self._workspace.findChildren(QTimer):  # none may reach the closed project
                timer.stop()

    def _hear(self, notice: Notice) -> None:
        self._news.append(notice)
        self._soon.start()
