"""Serves over stdio. The handshake and the list of tools come from greeting.json, and all else from the MCP SDK.

Importing the SDK takes so long that hosts would send their first request without our tools. So it is imported at the
first call. `make docs` writes greeting.json, and a test holds each of these replies against the SDK's own.
"""

import gc
import io
import json
import os
import sys
import time
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import IO, Any, cast

from ...base.collector import collector_paused
from ...store.project import Project
from . import NAME

GREETING = Path(__file__).with_name("greeting.json")
HANDSHAKE_VERSIONS = ("2025-06-18", "2025-11-25")
STATELESS_VERSION = "2026-07-28"
_META = "io.modelcontextprotocol/"
_CAPABILITIES = {
    "prompts": {"listChanged": False},
    "resources": {"listChanged": False, "subscribe": False},
    "tools": {"listChanged": False},
}


class Wire(io.TextIOBase):
    """Stdin and stdout, taken for the protocol alone: neither a child process nor a stray print can reach them."""

    def __init__(self) -> None:
        self.replayed: list[str] = []  # lines to read again
        self.answered = 0  # of those, how many have had their reply
        self._input = os.fdopen(os.dup(0), encoding="utf-8", errors="replace", closefd=False)
        self._output = os.fdopen(os.dup(1), "w", encoding="utf-8", newline="\n", closefd=False)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)

    def readline(self, size: int = -1) -> str:  # pyright: ignore[reportIncompatibleMethodOverride]
        return self.replayed.pop(0) if self.replayed else self._input.readline()

    def write(self, text: str) -> int:
        if self.answered:
            self.answered -= 1
        else:
            self._output.write(text)
            self._output.flush()
        return len(text)


class Greeter:
    def __init__(self) -> None:
        self.handshake: list[str] = []  # the lines that the SDK must see too
        self._is_stateless = False
        self._info = {"name": NAME, "version": version("soroban-memory")}
        self._greeting = json.loads(GREETING.read_bytes())

    def reply(self, line: str) -> str | None:
        """The line to send back, which is empty for a notification. None for what only the SDK can answer."""
        with suppress(ValueError, LookupError, TypeError, AttributeError, RecursionError):
            message = json.loads(line)
            method, params = message["method"], message.get("params", {})
            if method == "notifications/initialized" and len(self.handshake) == 1:
                self.handshake.append(line)
                return ""
            if type(message["id"]) in (int, str) and message["jsonrpc"] == "2.0" and "cursor" not in params:
                result = self._initialize(line, params) if method == "initialize" else self._result(method, params)
                return result and json.dumps({"jsonrpc": "2.0", "id": message["id"], "result": result}) + "\n"
        return None

    def _initialize(self, line: str, params: dict[str, Any]) -> Any:
        asked, client = params["protocolVersion"], params["clientInfo"]
        is_whole = isinstance(params["capabilities"], dict) and {"name", "version"} <= client.keys()
        if self.handshake or self._is_stateless or asked not in HANDSHAKE_VERSIONS or not is_whole:
            return None
        self.handshake.append(line)
        return {**self._about(), "protocolVersion": asked, "serverInfo": self._info}

    def _result(self, method: str, params: dict[str, Any]) -> Any:
        results: dict[str, Any] = {
            "tools/list": {"tools": self._greeting["tools"]},
            "prompts/list": {"prompts": []},
            "resources/list": {"resources": []},
        }
        asked = params.get("_meta", {}).get(f"{_META}protocolVersion")
        if self.handshake:
            return None if asked else results.get(method)
        if asked != STATELESS_VERSION:
            return None
        results["server/discover"] = {**self._about(), "supportedVersions": [STATELESS_VERSION]}
        self._is_stateless = True
        envelope = {"cacheScope": "private", "resultType": "complete", "ttlMs": 0}
        return {**results[method], **envelope, "_meta": {f"{_META}serverInfo": self._info}}

    def _about(self) -> dict[str, Any]:
        return {"capabilities": _CAPABILITIES, "instructions": self._greeting["instructions"]}


def serve(project: Project) -> None:
    started, wire, greeter = time.time(), Wire(), Greeter()
    print(f"{NAME} is serving {project.root} over stdio", file=sys.stderr, flush=True)
    while (line := wire.readline()) and (reply := greeter.reply(line)) is not None:
        wire.write(reply)
    if line:
        with collector_paused():  # importing makes a great many objects and no garbage
            from .server import serve_rest

            gc.freeze()
        wire.replayed, wire.answered = [*greeter.handshake, line], len(greeter.handshake[:1])
        serve_rest(project, cast("IO[str]", wire), started)
