"""Drive the review layer's jobs: a worker thread each, and lasting child processes for some."""

from collections import defaultdict, deque
from collections.abc import Callable
from typing import TypeVar

from asm_desktop.common.child_process import ChildProcess, call_once
from asm_desktop.common.errors import UserError
from asm_desktop.common.progress import Report
from asm_desktop.review.jobs import Job, Offload
from asm_desktop.review.session import Session
from asm_desktop.ui.tasks.runner import Task, TaskRunner, raise_unless_cancelled

T = TypeVar("T")
Failed = Callable[[Exception], object]
_LASTING = ("suggestions", "parsing", "debugging")


class JobDriver:
    def __init__(self, session: Session, runner: TaskRunner) -> None:
        self._background = session.background
        self._runner = runner
        self._children: defaultdict[str, ChildProcess] = defaultdict(ChildProcess)
        self._slices: dict[str, Task] = {}
        self._waiting: deque[Callable[[], Task]] = deque()
        self._in_turn: Task | None = None

    def run(
        self,
        job: Job[T],
        done: Callable[[T], object] | None = None,
        failed: Failed | None = None,
        watch: Report | None = None,
        title: str | None = None,
    ) -> Task:
        """`failed` hears of a cancellation too; without it, only a real failure is raised."""
        offload: Offload = self._children[job.lane].call if job.lane in _LASTING else call_once

        def finish(result: object) -> None:
            try:
                outcome = job.finish(result)
            except UserError as error:
                (failed or raise_unless_cancelled)(error)
            else:
                if done:
                    done(outcome)
            finally:
                self.pump()

        def abandon(error: Exception) -> None:
            job.abandon()
            self.pump()
            (failed or raise_unless_cancelled)(error)

        return self._runner.start(
            job.title if title is None else title,
            lambda report: job.work(report, offload),
            finish,
            failed=abandon,
            watch=watch,
        )

    def run_in_turn(
        self, make: Callable[[], Job[T]], done: Callable[[T], object], failed: Failed | None = None
    ) -> None:
        """For imports, exports and the like, each of which must see what the last one did."""
        self._waiting.append(lambda: self.run(make(), done, failed))
        self.pump()

    @property
    def turn_is_taken(self) -> bool:
        return self._in_turn in self._runner.tasks

    def pump(self) -> None:
        """Start whatever is due."""
        for job in self._background.jobs():
            self._slices[job.lane] = self.run(job, title="")
        while self._waiting and not self.turn_is_taken:
            self._in_turn = self._waiting.popleft()()
        self._runner.changed.emit()

    def pause(self) -> None:
        self._background.pause()
        for lane, task in self._slices.items():
            if lane != "suggestions":  # decisions must still take effect
                task.cancel()
        self._runner.changed.emit()

    def resume(self) -> None:
        self._background.resume()
        self.pump()

    def close(self) -> None:
        self._end_children()  # a worker that is waiting for one would hold up the closing
        self._runner.close()
        self._end_children()

    def _end_children(self) -> None:
        for child in self._children.values():
            child.close()
