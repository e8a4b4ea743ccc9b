"""Secrets in what is stored beside the memories: notes, the index, features, acceptances, runs and scan history."""

import json
import os
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from ...base.atomic import write_atomically
from ...base.secrets.detectors import find
from ...base.secrets.redact import MARKER, redact, redact_data, redact_file
from ...base.text import read_text
from ...store.lock import locked
from ...store.project import Project
from ...store.vault import layout
from ...store.vault.note import decode, encode
from ..pipeline.rescan import rescan

_MEMORY_FOLDERS = ("memories", "rules", "events")  # the memory store checks those, and for more than secrets
_PERSONAL = ("history", "replaced-blocks", "replaced-index.json", "runs", "hooks")
_TEXT = (".md", ".markdown", ".txt", ".toml", ".json", ".jsonl")
_MAX_BYTES = 64 * 2**20


def leaks(project: Project) -> dict[Path, Counter[str]]:
    """Each file with a secret in its text or its name."""
    found = {path: _secrets_of(project, path) for path in _files(project)}
    return {path: counts for path, counts in found.items() if counts}


def remove_leaks(project: Project) -> Counter[str]:
    found = leaks(project)
    if not found:
        return Counter()
    if layout.exists(project):
        rescan(project)  # a scan writes the generated files again, without their secrets
    with locked(project):
        for path in leaks(project):
            _rewrite(project, path)
    return sum(found.values(), Counter[str]())


def _files(project: Project) -> Iterator[Path]:
    shared = os.listdir(project.vault) if project.vault.is_dir() and not project.vault.is_symlink() else []
    pending = [project.vault / name for name in shared if name not in _MEMORY_FOLDERS and name[0] != "."]
    pending = [path for path in pending if path != project.personal] + [project.personal / name for name in _PERSONAL]
    while pending:
        path = pending.pop()
        if path.is_symlink():
            continue
        if path.is_dir():
            pending += sorted(path.iterdir())
        elif path.suffix.lower() in _TEXT and path.is_file() and path.stat().st_size <= _MAX_BYTES:
            yield path


def _secrets_of(project: Project, path: Path) -> Counter[str]:
    text = read_text(path)
    markers = Counter(_kinds(_cleaned(path, text))) - Counter(_kinds(text))
    return markers + Counter(each.kind for each in find(_name(project, path)))


def _kinds(text: str) -> list[str]:
    return [kind.lower() for kind in MARKER.findall(text)]


def _name(project: Project, path: Path) -> str:
    return path.relative_to(_top(project, path)).as_posix()


def _top(project: Project, path: Path) -> Path:
    return project.personal if path.is_relative_to(project.personal) else project.vault


def _cleaned(path: Path, text: str) -> str:
    if path.suffix == ".jsonl":
        return "\n".join(map(_cleaned_json, text.split("\n")))
    return _cleaned_json(text) if path.suffix == ".json" else redact_file(path.name, text)


def _cleaned_json(text: str) -> str:
    """Value by value, so that it stays JSON."""
    try:
        data = json.loads(text)
    except (ValueError, RecursionError):
        return redact(text)
    cleaned = redact_data(data)
    return text if cleaned == data else json.dumps(cleaned, indent=1 if "\n" in text else None)


def _rewrite(project: Project, path: Path) -> None:
    text, line_end = decode(path.read_bytes())
    if (cleaned := _cleaned(path, text)) != text:
        write_atomically(path, encode(cleaned, line_end))
    if find(name := _name(project, path)):
        target = _top(project, path) / MARKER.sub("redacted", redact(name))
        while target.exists():
            target = target.with_stem(f"{target.stem}-2")
        os.renames(path, target)
