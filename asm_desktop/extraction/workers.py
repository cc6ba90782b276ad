"""Where chunks run: here, on this machine's cores, or on a Dask cluster."""

import atexit
import gc
import multiprocessing
import os
import signal
import threading
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

from asm_desktop.annotations.document import Document
from asm_desktop.common.child_process import end_with_parent
from asm_desktop.common.errors import UserError
from asm_desktop.extraction.chunks import Chunk, Order, extract_chunk

# Objects. At the usual 700, walking torch's own takes a seventh of the time.
_BETWEEN_COLLECTIONS = 100_000


class Workers(NamedTuple):
    start: Callable[[Sequence[Document]], Callable[[], Chunk]]  # gives a way to wait for the chunk
    capacity: Callable[[], int]  # how many chunks can run at once


@contextmanager
def in_process(order: Order) -> Iterator[Workers]:
    yield Workers(lambda documents: partial(extract_chunk, order, documents), lambda: 0)


@contextmanager
def on_cores(order: Order, count: int) -> Iterator[Workers]:
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), _settle_in)
    try:
        yield Workers(lambda each: pool.submit(extract_chunk, order, each).result, lambda: count)
    except BrokenExecutor as error:
        raise UserError("a worker stopped; if memory is short, try fewer --jobs") from error
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def on_cluster(order: Order, address: str) -> Iterator[Workers]:
    try:
        from distributed import Client, KilledWorker
    except ImportError as error:
        raise UserError('a scheduler needs the cluster extra: pip install ".[cluster]"') from error
    try:
        client = Client(address, timeout=15, set_as_default=False)
    except (OSError, ValueError) as error:
        raise UserError(f"{address}: no Dask scheduler answers there: {error}") from error

    def start(documents: Sequence[Document]) -> Callable[[], Chunk]:
        return client.submit(partial(_for_documents, documents), shared, pure=False).result  # type: ignore[no-any-return]

    with client:
        # As a task, unlike scattered data, the order outlives the workers that hold it.
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # "a large graph"
            shared = client.submit(partial(Order, *order), key=f"order-{order.digest}")
        try:
            yield Workers(start, lambda: max(1, sum(client.nthreads().values())))
        except KilledWorker as error:
            raise UserError(
                f"{address}: workers keep dying; they may be short of memory"
            ) from error


def usable_cores() -> int:
    has_affinity = hasattr(os, "sched_getaffinity")
    return len(os.sched_getaffinity(0)) if has_affinity else os.cpu_count() or 1


def _for_documents(documents: Sequence[Document], order: Order) -> Chunk:
    return extract_chunk(order, documents)


def _settle_in() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.environ["OMP_NUM_THREADS"] = "1"
    gc.set_threshold(_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)  # or ending takes a second
    threading.Thread(target=end_with_parent, daemon=True).start()
