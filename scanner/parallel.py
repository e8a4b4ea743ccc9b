"""Runs work on the other cores. A forked worker starts with all that is already parsed, and sends back its result.

Windows cannot fork, and forking is not safe beside other threads. There, and when a worker fails, the work runs here.
`concurrent.futures` would do the same, but importing it and starting a pool take a tenth of a rescan.
"""

import gc
import os
import pickle
import selectors
import signal
import sys
import threading
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from typing import Generic, NoReturn, TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")

MOST_WORKERS = 8
_MOST_NEW_OBJECTS = 1_000_000  # about 100 MB
_NUMBER = 8  # bytes, of a job's number or a result's length
_QUEUED = 64  # jobs; any pipe has room for their numbers
_SHORT_WAIT = 0.15  # seconds
_WATCHDOG = "ends with its parent"


def cores() -> int:
    if not hasattr(os, "fork") or sum(each.name != _WATCHDOG for each in threading.enumerate()) > 1:
        return 1
    return min(len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1, MOST_WORKERS)


@contextmanager
def in_background(work: Callable[[], Result]) -> Generator[Callable[[], Result]]:
    """Starts `work`, and gives a function to call once for its result. `work` must bear being run twice."""
    with standing_by(work) as start:
        yield start()


@contextmanager
def standing_by(work: Callable[[], Result]) -> Generator[Callable[[], Callable[[], Result]]]:
    """As `in_background`, but gives a function that starts it later: a fork costs less while this process is small."""
    with closing(_Workers(lambda _: work(), 1, int(cores() > 1))) as workers:

        def result() -> Result:
            for _, found in workers.results():
                return found
            return work()

        def start() -> Callable[[], Result]:
            workers.begin()
            return result

        yield start


@contextmanager
def on_a_spare_core(work: Callable[[], Result]) -> Generator[Callable[[], Result | None]]:
    """For work that can be done without. The function gives None if it is not done soon, failed, or had no core."""
    with closing(_Workers(lambda _: work(), 1, int(cores() > 1))) as workers:
        workers.begin()
        yield lambda: next((found for _, found in workers.results(_SHORT_WAIT)), None)


def map_in_parallel(
    work: Callable[[Job], Result], jobs: Sequence[Job], most_workers: int = MOST_WORKERS
) -> Generator[tuple[Job, Result]]:
    """Each job with its result, in no fixed order. Jobs start in order, so put the longest first."""
    work, left = _collecting_garbage(work), dict(enumerate(jobs))
    if (count := min(cores(), len(jobs), most_workers)) > 1:
        with closing(_Workers(lambda number: work(jobs[number]), len(jobs), count)) as workers:
            workers.begin()
            yield from ((left.pop(number), result) for number, result in workers.results())
    yield from ((job, work(job)) for job in left.values())


class _Workers(Generic[Result]):
    """They take the numbers of jobs from one pipe, and each sends its results up a pipe of its own."""

    def __init__(self, work: Callable[[int], Result], jobs: int, count: int) -> None:
        self._work, self._unsent = work, iter(range(jobs))
        self._pids: list[int] = []
        self._pipes: list[int] = []  # every end that is open here
        self._replies: list[int] = []
        if count:
            with suppress(OSError):  # no more processes or files
                self._queue, self._lifeline = self._pipe(), self._pipe()
                for _ in range(count):
                    self._start()

    def begin(self) -> None:
        """Until then they wait."""
        for _ in range(_QUEUED if self._replies else 0):
            self._send_next()

    def results(self, timeout: float | None = None) -> Iterator[tuple[int, Result]]:
        """With the number of each job. That of a worker that died or raised an error is missing."""
        if not self._replies:
            return
        with selectors.DefaultSelector() as selector:
            for pipe in self._replies:
                selector.register(pipe, selectors.EVENT_READ)
            while selector.get_map() and (ready := selector.select(timeout)):
                for key, _ in ready:
                    if pickled := _read(key.fd, int.from_bytes(_read(key.fd, _NUMBER))):
                        self._send_next()
                        yield pickle.loads(pickled)
                    else:
                        selector.unregister(key.fd)

    def close(self) -> None:
        """Ends the workers, whatever they are doing."""
        while self._pipes:
            os.close(self._pipes.pop())
        for pid in self._pids:
            with suppress(ChildProcessError):
                os.waitpid(pid, 0)

    def _pipe(self) -> tuple[int, int]:
        self._pipes += (ends := os.pipe())
        return ends

    def _close_end(self, end: int) -> None:
        self._pipes.remove(end)
        os.close(end)

    def _send_next(self) -> None:
        """After the last job, each -1 ends a worker."""
        os.write(self._queue[1], next(self._unsent, -1).to_bytes(_NUMBER, signed=True))

    def _start(self) -> None:
        reading, writing = self._pipe()
        for stream in (sys.stdout, sys.stderr):
            with suppress(AttributeError, ValueError, OSError):  # or a worker that shows progress writes it again
                stream.flush()
        if not (pid := os.fork()):
            self._serve(writing)
        self._pids.append(pid)
        self._replies.append(reading)
        self._close_end(writing)

    def _serve(self, replies: int) -> NoReturn:
        try:
            signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to handle
            self._close_end(self._lifeline[1])
            threading.Thread(target=self._exit_with_the_parent, name=_WATCHDOG, daemon=True).start()
            with open(replies, "wb") as pipe:
                while (number := int.from_bytes(os.read(self._queue[0], _NUMBER), signed=True)) >= 0:
                    pickled = pickle.dumps((number, self._work(number)), pickle.HIGHEST_PROTOCOL)
                    pipe.writelines((len(pickled).to_bytes(_NUMBER), pickled))
                    pipe.flush()
        finally:
            os._exit(0)

    def _exit_with_the_parent(self) -> NoReturn:
        """The pipe closes when the parent wants no more results, or is killed."""
        os.read(self._lifeline[0], 1)
        os._exit(1)


def _read(pipe: int, size: int) -> bytes:
    """Empty if the pipe closes first."""
    parts: list[bytes] = []
    while size and (part := os.read(pipe, min(size, 1 << 16))):
        parts.append(part)
        size -= len(part)
    return b"" if size else b"".join(parts)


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
