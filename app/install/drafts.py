"""A user's file while it is being edited. It is saved with the encoding, line ends and permissions that it had."""

import difflib
import os
from contextlib import suppress
from pathlib import Path

from ...base.atomic import DRAFTS, write_atomically
from ...base.secrets.redact import redact
from ...base.text import decode_for_editing
from ...store.errors import Refused
from ...store.files import inside
from ...store.project import Project

MAX_BYTES = 2 * 1024 * 1024
_MOVED_BY = {
    "~/.claude/": ("CLAUDE_CONFIG_DIR", ""),
    "~/.gemini/": ("GEMINI_CLI_HOME", ".gemini"),
    "~/.hermes/": ("HERMES_HOME", ""),
}


def is_global(file: str) -> bool:
    return file.startswith("~")


def locate(project: Project, file: str) -> Path:
    """Where `file` really is. A link may lead to another file of its kind in the project, as CLAUDE.md often does."""
    for folder, (variable, below) in _MOVED_BY.items():
        if file.startswith(folder) and (moved := os.environ.get(variable)):
            file = os.path.abspath(os.path.join(os.path.expanduser(moved), below, file.removeprefix(folder)))
    if is_global(file) or os.path.isabs(file):
        return Path(file).expanduser().resolve()
    path = inside(project.root, file).resolve()
    if path.is_symlink():  # since Python 3.13, resolving a loop raises nothing
        raise Refused(f"{file} is a loop of links. Remove the link.")
    if path.suffix != Path(file).suffix or ".git" in path.relative_to(project.root).parts:
        raise Refused(f"{file} is a link to another kind of file. Remove the link.")
    return path


class Draft:
    def __init__(self, project: Project, path: Path) -> None:
        self.path = path
        self.root = project.root
        self.name = path.relative_to(self.root).as_posix() if path.is_relative_to(self.root) else str(path)
        self.existed = self.exists = path.exists()
        if self.existed and (not path.is_file() or path.stat().st_size > MAX_BYTES):
            raise ValueError("it is not a text file of at most 2 MiB")
        raw = path.read_bytes() if self.existed else b""
        text, self._encoding = decode_for_editing(raw)
        self._bom = "\ufeff" if raw.startswith("\ufeff".encode(self._encoding)) else ""
        if "\0" in text or self._encoded(text) != raw:
            raise ValueError("it is not a text file")
        self._newline = "\r\n" if 0 < text.count("\r\n") == text.count("\n") else "\n"
        self.original = self.text = text.replace(self._newline, "\n")

    @property
    def action(self) -> str:
        if self.exists != self.existed:
            return "created" if self.exists else "removed"
        return "unchanged" if self.text == self.original else "updated"

    def diff(self) -> str:
        names = self.name if self.existed else "/dev/null", self.name if self.exists else "/dev/null"
        was, now = (redact(text).splitlines() for text in (self.original, self.text))  # settings hold API keys
        return "\n".join(difflib.unified_diff(was, now, *names, lineterm=""))

    def save(self, *, executable: bool = False) -> None:
        for leftover in self.path.parent.glob(DRAFTS):  # of a killed run; it may hold the file's secrets
            leftover.unlink(missing_ok=True)
        if self.action == "removed":
            self.path.unlink()
            with suppress(OSError):  # stops at the first folder that holds anything else
                for folder in self.path.parents:
                    if self.root not in folder.parents or ".git" in folder.parts:
                        break
                    folder.rmdir()
        elif self.action != "unchanged":
            content = self._encoded(self.text.replace("\n", self._newline))
            write_atomically(self.path, content, mode=0o755 if executable and not self.existed else None)

    def _encoded(self, text: str) -> bytes:
        return (self._bom + text).encode(self._encoding, "surrogateescape")
