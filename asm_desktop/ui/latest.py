"""Ask as often as you like, and hear only the answer to the last question."""

from collections.abc import Callable
from typing import TypeVar

from asm_desktop.common.progress import Cancelled
from asm_desktop.review.jobs import Job
from asm_desktop.ui.desk import Desk

T = TypeVar("T")


class Latest:
    """Runs one job at a time. Only the last that was asked for is answered."""

    def __init__(self, desk: Desk, quiet: bool = False) -> None:
        self._desk, self._title = desk, "" if quiet else None
        self._wanted: Callable[[], None] | None = None
        self._running = self._dropped = False

    def ask(
        self,
        make: Callable[[], Job[T]],
        done: Callable[[T], object],
        cancelled: Callable[[], object] = lambda: None,
    ) -> None:
        def finished(result: T) -> None:
            self._running = False
            if not (self._wanted or self._dropped):
                done(result)
            self._start()

        def failed(error: Exception) -> None:
            self._running = False
            if not isinstance(error, Cancelled):
                self._start()
                raise error
            self._wanted = None
            cancelled()

        def run() -> None:
            self._desk.jobs.run(make(), finished, failed, title=self._title)

        self._wanted = run
        self._start()

    def drop(self) -> None:
        self._wanted, self._dropped = None, True

    def _start(self) -> None:
        if self._wanted and not self._running:
            run, self._wanted = self._wanted, None
            run()
            self._running, self._dropped = True, False
