"""Runs the server, and the watcher if asked, until a stop signal."""

import asyncio
import signal
import threading
import webbrowser
from collections.abc import Callable
from contextlib import aclosing, suppress

from ...store import cached
from ...store.errors import Failure
from ...store.project import Project
from ...store.snapshot import Snapshot
from ..pipeline.rescan import current
from ..services.live.updates import Compared, Failed, MemoriesChanged, Scanned, Scanning
from ..services.live.watcher import Child, ReviewWatcher, Watcher
from .server import Server
from .site import Site

WAKE_SECONDS = 0.25


def serve(
    snapshot: Snapshot, *, port: int, watch: bool, personal: bool, open_browser: bool, started: Callable[[str], None]
) -> None:
    project = snapshot.project
    last_port, secret = cached.load(project, "served") or (0, "")
    site = Site(snapshot, watching=watch, personal=personal, secret=secret)

    def catch_up() -> None:
        try:
            site.scanned(current(project))
        except (Failure, OSError) as failure:
            site.failed(str(failure))

    with _bind(site, port, last_port, None if watch else catch_up) as server, suppress(KeyboardInterrupt):
        cached.save(project, "served", (server.port, site.secret))
        signal.signal(signal.SIGTERM, lambda _number, _frame: signal.raise_signal(signal.SIGINT))
        signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell starts background jobs with it ignored
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            started(server.url)
            if open_browser:
                threading.Thread(target=webbrowser.open, args=(server.one_time_url(),), daemon=True).start()
            asyncio.run(_until_stopped(project, site, watch=watch))
        finally:
            site.close()
            server.shutdown()


def _bind(site: Site, port: int, last_port: int, before_page: Callable[[], None] | None) -> Server:
    """Tabs that are still open wait at the last port."""
    if last_port and not port:
        with suppress(Failure):
            return Server(site, last_port, before_page)
    return Server(site, port, before_page)


async def _until_stopped(project: Project, site: Site, *, watch: bool) -> None:
    """It keeps waking: a signal that another thread takes, or that comes as the loop lies down, does not wake it."""
    children = Watcher(project, picture_only=True), ReviewWatcher(project)
    jobs = [_follow(child, site) for child in children] if watch else [asyncio.Event().wait()]
    tasks = [asyncio.create_task(job) for job in jobs]
    while not (ended := [task for task in tasks if task.done()]):
        await asyncio.wait(tasks, timeout=WAKE_SECONDS)
    ended[0].result()


async def _follow(child: Child, site: Site) -> None:
    async with aclosing(child.updates()) as updates:
        async for update in updates:
            try:
                match update:
                    case Scanning():
                        site.scanning()
                    case Scanned():
                        site.scanned(update.snapshot)
                    case Compared():
                        site.compared(update)
                    case Failed():
                        site.failed(update.message)
                    case MemoriesChanged():
                        site.memories_changed()
                    case _:
                        pass
            except (Failure, OSError) as failure:
                site.failed(str(failure))
