"""The page as it stands, and the news of it for every open tab."""

import json
import secrets
import threading
from collections.abc import Generator
from contextlib import contextmanager
from pathlib import Path
from queue import SimpleQueue

from ...store.encoding import all_printable
from ...store.exports.contents import Contents
from ...store.exports.page import as_page
from ...store.exports.steps import for_page
from ...store.queries.traces.turned import functions_behind
from ...store.queries.wording import place
from ...store.snapshot import Snapshot
from ...store.vault import layout
from ..pipeline.tracing import traces
from ..services.live.updates import Compared

Event = tuple[str, str]  # its name, and its data as JSON


class Site:
    def __init__(self, snapshot: Snapshot, *, watching: bool, personal: bool = False, secret: str = "") -> None:
        """With the `secret`, which only the page holds, an open tab works out the token of a later server."""
        self.secret = secret or secrets.token_hex(32)
        self._personal, self._watching = personal, watching
        scripts = (Path(__file__).with_name(name).read_text("utf-8") for name in ("stream.js", "live.js"))
        self._script = "\n".join([f"const SECRET = {json.dumps(self.secret)};", *scripts])
        self._contents = Contents.gather(snapshot, personal=personal)
        self.page = as_page(self._contents, self._script)
        self._scanning, self._failure = False, ""
        self._lost: list[dict[str, str]] = []
        self._not_compared = ""
        self._serial = 0  # of the latest event
        self._tabs: list[SimpleQueue[Event]] = []
        self._changing = threading.Condition()

    def scanning(self) -> None:
        if not self._scanning:
            self._scanning = True
            self._tell("scanning")

    def scanned(self, snapshot: Snapshot | None) -> None:
        """`snapshot` is None when the graph is as it was."""
        self._scanning, self._failure = False, ""
        self._redraw(snapshot)
        self._tell("scan-failed" if self._contents.snapshot.stale else "scanned")

    def failed(self, message: str) -> None:
        self._scanning, self._failure = False, message
        self._tell("scan-failed")

    def compared(self, update: Compared) -> None:
        """After a failure the last good result stays."""
        review, before = update.review, (self._lost, self._not_compared)
        self._not_compared = update.caveat
        if not update.failure:
            lost = [each for each in review.comparison.causes if each.lost and not review.is_accepted(each)]
            self._lost = [{"text": each.summary, "node": each.functions[0], "at": place(*each.edit)} for each in lost]
        if before != (self._lost, self._not_compared):
            self._tell("compared")

    def memories_changed(self) -> None:
        if self._redraw(None):
            self._tell("scanned")

    def steps(self, node_id: str) -> str:
        """As JSON. The page does not hold them: a save must not wait for every trace."""
        snapshot = self._contents.snapshot
        node = snapshot.nodes.get(node_id)
        told = for_page(snapshot, node, traces(snapshot.project, functions_behind(snapshot, node))) if node else {}
        return json.dumps(all_printable(told))

    def close(self, patience: float = 0.3) -> None:
        self._tell("bye")
        with self._changing:
            self._changing.wait_for(lambda: not self._tabs, patience)

    @contextmanager
    def events(self) -> Generator[SimpleQueue[Event]]:
        tab = SimpleQueue[Event]()
        with self._changing:
            tab.put(("hello", self._status()))
            self._tabs.append(tab)
        try:
            yield tab
        finally:
            with self._changing:
                self._tabs.remove(tab)
                self._changing.notify_all()

    def _redraw(self, snapshot: Snapshot | None) -> bool:
        """Whether anything changed. Tabs are told to reload only if the drawing did."""
        with self._changing:
            contents = Contents.gather(snapshot or self._contents.snapshot, personal=self._personal)
            if contents == self._contents:
                return False
            before, self._contents, self.page = self.page, contents, as_page(contents, self._script)
            if self.page.versions["drawing"] != before.versions["drawing"]:
                self._tell("reload")
            return True

    def _tell(self, name: str) -> None:
        with self._changing:
            self._serial += 1
            for tab in self._tabs:
                tab.put((name, self._status()))

    def _status(self) -> str:
        settled = "LIVE" if self._watching else "NOT WATCHING"
        state = "SCANNING" if self._scanning else "STALE" if self._failure or self._contents.snapshot.stale else settled
        review = all_printable({"lost": self._lost, "notCompared": self._not_compared})
        told = {"state": state, "failure": self._failure, "notice": layout.notice(self._contents.snapshot.project)}
        return json.dumps({**told, "serial": self._serial, "versions": self.page.versions, **review})
