"""Runs work on the other cores. A forked worker starts with all that is already parsed, and sends back its result.

Windows cannot fork, and forking is not safe beside other threads. There, and when a worker fails, the work runs here.
"""

import gc
import os
import signal
import sys
import threading
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import Future, as_completed
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from typing import Any, ClassVar, TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")

MOST_WORKERS = 8
_MOST_NEW_OBJECTS = 1_500_000  # about 150 MB
_SEND_SECONDS = 1


def cores() -> int:
    own_threads = 2 if _Worker.current else 1
    if not hasattr(os, "fork") or threading.active_count() > own_threads:
        return 1
    return min(len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1, MOST_WORKERS)


@contextmanager
def in_background(work: Callable[[], Result]) -> Generator[Callable[[], Result]]:
    """Starts `work`, and gives a function to call once for its result. `work` must bear being run twice."""
    with ExitStack() as stack:
        futures = stack.enter_context(_started([work], 1)) if cores() > 1 else []

        def result() -> Result:
            succeeded = futures and not futures[0].exception()
            stack.close()  # while the pool's threads run, nothing else may fork
            return futures[0].result() if succeeded else work()

        yield result


def map_in_parallel(work: Callable[[Job], Result], jobs: Sequence[Job]) -> Iterator[tuple[Job, Result]]:
    """Each job with its result, in no fixed order. Jobs start in order, so put the longest first."""
    work, left = _collecting_garbage(work), dict(enumerate(jobs))
    if (workers := min(cores(), len(jobs))) > 1:
        with _started([partial(work, job) for job in jobs], workers) as futures:
            index = {future: at for at, future in enumerate(futures)}
            for future in as_completed(futures):
                if not future.exception():
                    yield left.pop(index[future]), future.result()
    yield from ((job, work(job)) for job in left.values())


@contextmanager
def _started(tasks: Sequence[Callable[[], Result]], workers: int) -> Generator[list[Future[Result]]]:
    """A future for each task that could be started. Leaving the block ends the workers."""
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    futures: list[Future[Result]] = []
    with ExitStack() as stack:
        with suppress(OSError, RuntimeError):  # no more processes, no semaphores, or a worker has died already
            lifeline = os.pipe()
            try:
                pool = ProcessPoolExecutor(workers, get_context("fork"), _Worker.start, (tasks, lifeline))
                stack.callback(pool.shutdown, cancel_futures=True)
            finally:
                for end in lifeline:
                    stack.callback(os.close, end)
            futures.extend(pool.submit(_Worker.run, at) for at in range(len(tasks)))
        yield futures


class _Worker:
    """The state of a worker process. It inherits its tasks, which are closures and cannot be pickled."""

    current: ClassVar["_Worker | None"] = None

    def __init__(self, tasks: Sequence[Callable[[], Any]]) -> None:
        self.tasks = tasks
        self.between_tasks = threading.Lock()

    @classmethod
    def start(cls, tasks: Sequence[Callable[[], Any]], lifeline: tuple[int, int]) -> None:
        cls.current = worker = cls(tasks)
        worker.between_tasks.acquire()
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to handle
        os.close(lifeline[1])
        threading.Thread(target=worker.exit_when_closed, args=[lifeline[0]], daemon=True).start()

    @classmethod
    def run(cls, at: int) -> Any:
        assert cls.current
        cls.current.between_tasks.release()
        try:
            return cls.current.tasks[at]()
        finally:
            cls.current.between_tasks.acquire()

    def exit_when_closed(self, lifeline: int) -> None:
        """The pipe closes when the parent wants no more results, or is killed."""
        os.read(lifeline, 1)
        self.between_tasks.acquire(timeout=_SEND_SECONDS)  # the pool would wait for ever on half of a result
        os._exit(1)


def _collecting_garbage(work: Callable[[Job], Result]) -> Callable[[Job], Result]:
    """A scan pauses the garbage collector. Running it between two jobs is cheap and frees the most."""
    most = gc.get_count()[0] + _MOST_NEW_OBJECTS

    def collect_then_work(job: Job) -> Result:
        nonlocal most
        if gc.get_count()[0] > most:
            gc.collect(0)
            most = _MOST_NEW_OBJECTS
        return work(job)

    return collect_then_work
