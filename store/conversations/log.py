"""All that hooks know of one conversation: a log of JSON lines in the personal store.

Hooks run side by side and may be killed, so each only appends a line, and none takes a lock.
"""

import json
import os
import time
import zlib
from pathlib import Path

from ..project import Project

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Json = dict[str, Any]

KEPT_DAYS = 30
_SAME_STEP_SECONDS = 25  # hosts run duplicate hooks one after the other, and the first may take its whole deadline


def hooks_folder(project: Project, part: str = "") -> Path:
    folder = project.personal / "hooks" / part
    home = project.root if project.git_common_dir is None else project.git_common_dir
    if not os.path.realpath(folder).startswith(os.path.join(home, "")):
        raise OSError(f"{folder} leads outside the project")
    return folder


def append_line(path: Path, line: str) -> None:
    """The newline comes first, so that a line torn by a crash spoils no other."""
    path.parent.mkdir(parents=True, exist_ok=True)
    file = os.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT | getattr(os, "O_NOFOLLOW", 0), 0o600)
    try:
        os.write(file, b"\n" + line.encode(errors="replace"))
    finally:
        os.close(file)


class Conversation:
    def __init__(self, project: Project, id: str, agent: str = "") -> None:
        self.agent = agent  # a subagent's id. It writes to its parent's log, but has a context of its own
        readable = "".join(letter for letter in id[:64] if letter.isascii() and (letter.isalnum() or letter in "-_"))
        self.id = readable if readable == id else f"{readable[:50]}-{zlib.crc32(ascii(id).encode()):x}"
        self.path = hooks_folder(project) / f"{self.id}.jsonl"

    def add(self, kind: str, **facts: object) -> bool:
        """Scrub any text first. False on a full or read-only disk, where hooks go on without a record."""
        facts |= {"agent": self.agent} if self.agent else {}
        try:
            append_line(self.path, json.dumps({"kind": kind, "at": round(time.time(), 6), **facts}))
        except OSError:
            return False
        return True

    def records(self, kind: str) -> "list[Json]":
        opening = json.dumps({"kind": kind}).encode()[:-1] + b","
        found: list[Json] = []
        for line in self.path.read_bytes().split(b"\n") if self.path.is_file() else []:
            if line.startswith(opening):
                try:
                    found.append(json.loads(line))
                except ValueError:
                    continue
        return found

    def last(self, kind: str) -> "Json | None":
        return next(reversed(self.records(kind)), None)

    def own(self, kind: str) -> "list[Json]":
        """Leaves out the records of its parent and of other subagents."""
        return [record for record in self.records(kind) if record.get("agent", "") == self.agent]

    def shown(self) -> set[str]:
        """Ids of the memories that hooks have put before the agent, since its context was last compacted or cleared."""
        since = max((record["at"] for record in self.own("compacted")), default=0)
        return {id for record in self.own("injected") if record["at"] >= since for id in record["memories"]}

    def claim(self, step: str, wired_as: str, *, repeats: bool) -> bool:
        """Whether this process is the first to report `step`. One that `repeats` may come again from the same file."""
        token = os.urandom(4).hex()
        if not self.add("claim", step=step, by=wired_as, token=token):
            return True
        claims = [claim for claim in self.records("claim") if claim["step"] == step]
        first = next(claim for claim in claims if claim["at"] > time.time() - _SAME_STEP_SECONDS)
        return first["token"] == token or (repeats and first["by"] == wired_as)


def latest_conversations(project: Project, count: int) -> list[Conversation]:
    logs = sorted(hooks_folder(project).glob("*.jsonl"), key=lambda log: log.lstat().st_mtime)
    return [Conversation(project, log.stem) for log in logs[-count:]]


def remove_old_logs(project: Project) -> None:
    for log in [log for kind in ("jsonl", "code", "call") for log in hooks_folder(project).glob(f"*.{kind}")]:
        if log.lstat().st_mtime < time.time() - KEPT_DAYS * 86400:
            log.unlink(missing_ok=True)
