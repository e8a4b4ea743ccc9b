"""Time limits on the project's code, which may start programs of its own."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Generator
from contextlib import contextmanager, suppress
from subprocess import Popen
from typing import Any


def kill(process: Popen[Any]) -> None:
    """With its children, if it was started in a session of its own."""
    with suppress(OSError):
        if sys.platform == "win32":
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGKILL)


@contextmanager
def time_limit(process: Popen[Any], seconds: float) -> Generator[Callable[[], bool]]:
    """Kills the process after that time, or on Ctrl-C. Gives a function that says whether the time ran out."""
    late = threading.Event()
    timer = threading.Timer(seconds, lambda: (late.set(), kill(process)))
    timer.start()
    try:
        yield late.is_set
    except BaseException:
        kill(process)
        raise
    finally:
        timer.cancel()
        timer.join()  # the scanner does not fork beside a thread
