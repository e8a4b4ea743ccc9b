"""The parent's end: starts a child, hands on its updates, and starts another if it dies."""

import asyncio
import json
import pickle
import sys
import time
from collections.abc import AsyncGenerator
from contextlib import suppress
from typing import Literal

from ....store.project import Project
from ..lineage.bases import HEAD, Base
from .updates import Failed, Update

Request = Literal["scan", "vault", "chain", "look", "seen"]  # `look` reports the changes as it marks them seen
FIRST_PAUSE, LONGEST_PAUSE = 0.2, 30.0
GRACE = 0.5  # seconds that the child has to finish a write


class Child:
    def __init__(self, module: str, project: Project, *flags: str) -> None:
        self._module, self._root, self._flags = module, str(project.root), flags
        self._base = HEAD
        self.child: asyncio.subprocess.Process | None = None
        self._waiting: list[str] = []
        self._stopped = False

    def request(self, request: Request) -> None:
        self._ask(request)

    def compare_with(self, base: Base) -> None:
        self._base = base
        if self.child:
            self._ask(f"base {json.dumps(base)}")

    def _ask(self, line: str) -> None:
        if self.child and self.child.stdin:
            self.child.stdin.write(f"{line}\n".encode())
        elif line not in self._waiting:
            self._waiting.append(line)

    async def updates(self) -> AsyncGenerator[Update]:
        """The first scan starts by itself."""
        pause = FIRST_PAUSE
        try:
            while not self._stopped:
                started, child = time.monotonic(), await self._start()
                assert child.stdout
                with suppress(asyncio.IncompleteReadError):
                    while True:
                        size = int.from_bytes(await child.stdout.readexactly(8), "big")
                        yield pickle.loads(await child.stdout.readexactly(size))  # from our own child, through a pipe
                self.child, code = None, await child.wait()
                if not self._stopped:
                    pause = FIRST_PAUSE if time.monotonic() - started > LONGEST_PAUSE else min(pause * 2, LONGEST_PAUSE)
                    hint = "If it goes on, `stellar-memory scan --offline` shows why."
                    yield Failed(f"The scanning process ended with code {code}, and is being started again. {hint}")
                    await asyncio.sleep(pause)
        finally:
            await self.stop()

    async def stop(self) -> None:
        self._stopped, child, self.child = True, self.child, None
        if child is None or child.stdin is None:
            return
        child.stdin.close()
        try:
            await asyncio.wait_for(child.wait(), GRACE)
        except TimeoutError:
            with suppress(ProcessLookupError):
                child.kill()  # every write is atomic
            await child.wait()

    async def _start(self) -> asyncio.subprocess.Process:
        base, module = self._base, f"{__package__}.{self._module}"
        command = sys.executable, "-P", "-m", module, self._root, json.dumps(base), *self._flags
        pipe, nowhere = asyncio.subprocess.PIPE, asyncio.subprocess.DEVNULL
        self.child = await asyncio.create_subprocess_exec(
            *command, stdin=pipe, stdout=pipe, stderr=nowhere, limit=2**24, start_new_session=True
        )
        if self._base != base:
            self.compare_with(self._base)
        while self._waiting:
            self._ask(self._waiting.pop(0))
        return self.child


class Watcher(Child):
    """Scans on each save."""

    def __init__(self, project: Project, *, picture_only: bool = False) -> None:
        """`picture_only` leaves the vault alone, and sends no `Settled`."""
        super().__init__("worker", project, *["--picture-only"] * picture_only)

    def trace(self, node_id: str) -> None:
        """A `Traced` follows, unless another node is asked for first."""
        self._ask(f"trace {json.dumps(node_id)}")


class ReviewWatcher(Child):
    """Sends a `Compared` on each save."""

    def __init__(self, project: Project) -> None:
        super().__init__("reviewer", project)
