"""Run work in threads, and bring its progress, result or failure back to the UI thread."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from asm_desktop.common.child_process import thinned
from asm_desktop.common.progress import Cancelled, Report, Step
from asm_desktop.common.right_of_way import give_way
from asm_desktop.ui.tasks.precedence import take_precedence

T = TypeVar("T")
_MOST_THREADS = 64  # far more than there are tasks at once, so that none waits its turn


class Task:
    def __init__(self, title: str, watch: Report | None) -> None:
        self.title = title  # empty for housekeeping that the user needn't see
        self.step = Step(title)
        self.watch = watch
        self.cancelled = False

    def cancel(self) -> None:
        self.cancelled = True


class TaskRunner(QObject):
    changed = Signal()
    _posted = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.tasks: list[Task] = []
        self._closed = False
        # Starting a thread means waiting for it, so idle ones are used again.
        self._threads = ThreadPoolExecutor(_MOST_THREADS)
        self._posted.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def start(
        self,
        title: str,
        work: Callable[[Report], T],
        done: Callable[[T], object] | None = None,
        *,
        watch: Report | None = None,
        failed: Callable[[Exception], object] | None = None,
    ) -> Task:
        """`work` runs in a thread and the callbacks here.

        `failed` is also given `Cancelled`. Without it, any other failure is raised here.
        """
        task = Task(title, watch)

        def finish(outcome: Callable[[], object] | None) -> None:
            self.tasks.remove(task)
            try:
                if outcome:
                    outcome()
            finally:
                self.changed.emit()

        def run() -> None:
            outcome: Callable[[], object] | None
            give_way()
            try:
                result = work(self._reporter(task))
                outcome = partial(done, result) if done else None
            except Exception as error:
                outcome = partial(failed or raise_unless_cancelled, error)
            self.post(partial(finish, outcome))

        self.tasks.append(task)
        self._threads.submit(run)
        self.changed.emit()
        return task

    def start_in_steps(self, steps: Iterator[object], done: Callable[[], object]) -> Task:
        """For work that only the UI thread may do. Keys are answered between its steps."""
        task = Task("", None)

        def step() -> None:
            self.tasks.remove(task)
            if task.cancelled:
                return
            if next(steps, task) is task:
                done()
            else:
                self.tasks.append(task)
                self.post(step)

        self.tasks.append(task)
        self.post(step)
        return task

    def post(self, call: Callable[[], object]) -> None:
        """From any thread: have the UI thread make this call."""
        self._posted.emit(call)

    def close(self) -> None:
        """Cancel everything and wait for it. No callback runs afterwards."""
        self._closed = True
        for task in self.tasks:
            task.cancel()
        self._threads.shutdown()
        self.tasks.clear()

    def _reporter(self, task: Task) -> Report:
        show = thinned(lambda step: self.post(partial(self._advance, task, step)))

        def report(step: Step) -> None:
            if task.cancelled:
                raise Cancelled
            show(step)

        return report

    def _advance(self, task: Task, step: Step) -> None:
        task.step = step
        if task.watch:
            task.watch(step)
        self.changed.emit()

    def _deliver(self, call: Callable[[], object]) -> None:
        if not self._closed:
            take_precedence()
            call()


def raise_unless_cancelled(error: Exception) -> None:
    if not isinstance(error, Cancelled):
        raise error
