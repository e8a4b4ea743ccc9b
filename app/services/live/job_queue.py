"""What the child process has to do next. Saves that come close together make one scan."""

import threading
from collections.abc import Iterable
from time import monotonic

DEBOUNCE = 0.3
HEAD_START_AFTER = 0.04  # most saves come alone, so the scanner starts early; nothing is shown before the debounce ends
LONGEST_WAIT = 3.0  # for saves that never pause


class JobQueue:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._jobs: set[str] = set()
        self._deferred: set[str] = set()
        self._saves: tuple[float, float] | None = None  # the first and the latest
        self._prepared = False

    @property
    def pending(self) -> bool:
        """Whether a scan is due. Nothing gives way to a trace."""
        return bool(self._jobs - {"trace"} or self._saves)

    def add(self, job: str) -> None:
        with self._changed:
            self._jobs.add(job)
            self._changed.notify()

    def defer(self, jobs: Iterable[str]) -> None:
        """To be done with whatever comes next."""
        self._deferred.update(jobs)

    def note_save(self) -> None:
        with self._changed:
            now = monotonic()
            self._saves = self._saves[0] if self._saves else now, now
            self._changed.notify()

    def take(self) -> set[str]:
        """Waits for work. While saves keep coming all else waits, as the tree may be half written."""
        with self._changed:
            self._changed.wait_for(lambda: self._jobs or self._saves)
            while self._saves:
                first, latest = self._saves
                quiet = DEBOUNCE if self._prepared else HEAD_START_AFTER
                if (rest := min(latest + quiet, first + LONGEST_WAIT) - monotonic()) > 0:
                    self._changed.wait(rest)
                elif not self._prepared:
                    self._prepared = True
                    return {"prepare"}
                else:
                    self._saves, self._prepared = None, False
                    self._jobs.add("scan")
            jobs, self._jobs, self._deferred = self._jobs | self._deferred, set(), set()
            return jobs
