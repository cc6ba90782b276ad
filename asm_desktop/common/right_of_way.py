"""Threads share one interpreter, so workers stand aside while the main thread answers a person."""

import threading
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")
_LONGEST_CLAIM = 0.08  # seconds; a claim that is never released can't starve the workers

_released = threading.Event()
_released.set()
_expiry = 0.0


def claim() -> None:
    global _expiry
    _expiry = time.monotonic() + _LONGEST_CLAIM
    _released.clear()


def release() -> None:
    _released.set()


def give_way() -> None:
    """For a worker, between small steps. It must hold no lock that the main thread may need."""
    if not _released.is_set() and threading.current_thread() is not threading.main_thread():
        _released.wait(_expiry - time.monotonic())


def giving_way(steps: Iterable[T]) -> Iterator[T]:
    for step in steps:
        give_way()
        yield step
