"""Run long work in another process, where it can't hold this one's GIL and can be stopped."""

import multiprocessing
import os
import pickle
import signal
import socket
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from io import BufferedIOBase, BufferedRWPair
from queue import Empty, Queue
from typing import Any, TypeVar, cast

from asm_desktop.common.errors import UserError
from asm_desktop.common.progress import Report, Step, silent
from asm_desktop.common.right_of_way import give_way

T = TypeVar("T")
_Message = tuple[str, Any]

_HEARTBEAT = 0.1  # seconds between a caller's chances to cancel
_NICENESS = 10  # behind the window, yet not starved on a busy machine


class ChildProcess:
    """Serves one call at a time. It outlives a call, and so do the models that it has loaded.

    A function must be importable, and is called with `report` after its other arguments.
    """

    def __init__(self) -> None:
        self._turn = threading.Lock()
        self._link: _Link | None = None

    def call(self, function: Callable[..., T], *arguments: object, report: Report = silent) -> T:
        """Between steps `report` gets a nameless one. Whatever it raises ends the process."""
        with self._turn:
            link = self._link = self._link or _Link()
            try:
                link.send((function, arguments))
                kind, content = link.receive()
                while kind == "step":
                    report(content)
                    kind, content = link.receive()
            except BaseException:
                self.close()
                raise
        if kind == "failure":
            raise content
        return cast(T, content)

    def close(self) -> None:
        link, self._link = self._link, None
        if link is not None:
            link.close()


def call_once(function: Callable[..., T], *arguments: object, report: Report = silent) -> T:
    """Call in a process of its own, which gives its memory back afterwards."""
    with closing(ChildProcess()) as child:
        return child.call(function, *arguments, report=report)


def thinned(report: Report) -> Report:
    """Pass on new stages, objectives and notices, but mere counting only a few times a second."""
    last_stage, last_time = "", 0.0

    def thin(step: Step) -> None:
        nonlocal last_stage, last_time
        is_news = step.stage != last_stage or step.objective is not None or step.notice
        if step.stage and (is_news or time.monotonic() - last_time > _HEARTBEAT):
            last_stage, last_time = step.stage, time.monotonic()
            report(step)

    return thin


class _CourteousLine(socket.SocketIO):
    def readinto(self, buffer: Any) -> int | None:
        count = super().readinto(buffer)
        give_way()
        return count

    def write(self, buffer: Any) -> int | None:
        give_way()
        return super().write(buffer)


class _Link:
    def __init__(self) -> None:
        self._socket, far_end = socket.socketpair()
        # Pickling through a stream, frame by frame, lets other threads run during a large value.
        line = _CourteousLine(self._socket, "rwb")
        self._stream = BufferedRWPair(line, line)
        self._inbox: Queue[_Message] = Queue()
        with far_end:
            self._process = multiprocessing.get_context("spawn").Process(
                target=_serve, args=(far_end,)
            )
            self._process.start()
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()
        self._writer = self._reader  # until there is something to send

    def send(self, request: object) -> None:
        """From a thread of its own: a process that is still starting reads nothing for seconds."""
        self._writer = threading.Thread(target=self._write, args=(request,), daemon=True)
        self._writer.start()

    def receive(self) -> _Message:
        try:
            kind, content = self._inbox.get(timeout=_HEARTBEAT)
        except Empty:
            return "step", Step("")
        if kind == "broken":
            raise content
        return kind, content

    def close(self) -> None:
        self._process.kill()
        self._process.join()
        with suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)
        self._reader.join()
        self._writer.join()
        with suppress(OSError):
            self._stream.close()
        self._socket.close()

    def _write(self, request: object) -> None:
        try:
            with suppress(OSError):  # the reader tells of a process that has died
                _send(self._stream, request)
        except Exception as error:
            self._inbox.put(("broken", error))

    def _read(self) -> None:
        try:
            with suppress(EOFError, OSError, pickle.UnpicklingError):
                while True:
                    self._inbox.put(pickle.load(self._stream))
        finally:
            stopped = "the background process stopped; the machine may be short of memory"
            self._inbox.put(("broken", UserError(stopped)))


def _send(stream: BufferedIOBase, value: object) -> None:
    pickle.dump(value, stream, pickle.HIGHEST_PROTOCOL)
    stream.flush()


def _serve(connection: socket.socket) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    threading.Thread(target=end_with_parent, daemon=True).start()
    stream = connection.makefile("rwb")
    report = thinned(lambda step: _send(stream, ("step", step)))
    while stream.peek(1):
        function, arguments = pickle.load(stream)
        _send(stream, _outcome(partial(function, *arguments, report)))
        del arguments


def _outcome(call: Callable[[], object]) -> _Message:
    try:
        return "result", call()
    except UserError as error:
        return "failure", error
    except Exception:
        return "failure", RuntimeError(f"in the background process:\n{traceback.format_exc()}")


def end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)
