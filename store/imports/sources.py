"""Which files there are to import, and the drafts that one gives, each with its origin and date."""

import os
import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path, PurePath
from typing import NamedTuple

from ...base import git
from ...base.text import decode, read_text
from ..errors import Misuse, NotFound
from ..memory.model import IMPORTED, digest, timestamp
from ..project import VAULT, Project
from ..text import printable
from .documents import read_document
from .drafts import Draft
from .droids import read_droids
from .instructions import read_instructions
from .records import is_record, read_record

_MAX_MARKDOWN_MIB, _MAX_JSONL_MIB = 1, 64
_MARKDOWN, _JSONL = (".md", ".markdown", ".mdc"), (".jsonl", ".ndjson", ".json")
_INSTRUCTIONS = re.compile(
    r"(?i)(?:^|/)(?:(?:claude|claude\.local|agents|gemini)\.md|\.cursorrules|\.github/copilot-instructions\.md"
    r"|\.(?:cursor|claude)/rules/.+\.mdc?)$"
)
_RECORDS = re.compile(r"(?i)(?:^|/)(?:adrs?|(?:architecture[-_])?decision(?:s|[-_]records|[-_]log))/[^/]+\.m\w+$")
_NO_RECORD = re.compile(r"(?i)(?:readme|index|toc)|(?:adr|madr|decision|record|[\d_-])*template(?:-bare|-minimal)*")
_OFTEN_IGNORED = ("CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", ".cursorrules", ".claude/CLAUDE.md")
_RULE_FOLDERS = (".cursor/rules", ".claude/rules")
_NOT_ENTERED = (".git", VAULT, "node_modules", "target")


class Source(NamedTuple):
    name: str  # from the project's root. Of a file elsewhere, only its name
    key: str  # tells it from every other file, and holds no local path
    drafts: list[Draft]
    problems: list[str]


def usual_files(project: Project, files: Iterable[str]) -> list[Path]:
    """Among the project's `files`, and where people keep instructions out of git. No link is followed."""
    ruled = (path for folder in _RULE_FOLDERS for path in _walk(project.root / folder))
    names = {*files, *_OFTEN_IGNORED, *(path.relative_to(project.root).as_posix() for path in ruled)}
    paths = (project.root / name for name in sorted(names) if _INSTRUCTIONS.search(name) or _is_in_records(name))
    return _once(path for path in paths if path.is_file() and path.resolve() == path and VAULT not in path.parts)


def named_files(given: Iterable[Path]) -> list[Path]:
    """A folder stands for the instructions, records and exports in it, or else for all its Markdown."""
    found: list[Path] = []
    for path in (Path(os.path.abspath(each)) for each in given):
        if VAULT in path.parts:
            raise Misuse(f"{path} is in a vault. `sync` carries memories from one project to another.")
        if not path.is_dir() and not path.is_file():
            raise NotFound(f"There is no file {path}. With no path, `import` looks in the usual places.")
        inside = _walk(path) if path.is_dir() else []
        known = [each for each in inside if _is_known(each)]
        markdown = [each for each in inside if each.suffix.lower() in _MARKDOWN and not _NO_RECORD.fullmatch(each.stem)]
        if not (files := known or markdown if path.is_dir() else [path]):
            raise NotFound(f"{path} holds no Markdown to import.")
        found += files
    return _once(found)


def read_source(project: Project, path: Path) -> Source:
    """A file that cannot be used gives no drafts, and says why."""
    real = path.resolve()
    is_inside = real.is_relative_to(project.root)
    name = printable(real.relative_to(project.root).as_posix() if is_inside else path.name)
    source = Source(name, name if is_inside else digest(str(real)), [], [])
    try:
        drafts = _drafts(path, PurePath(name) if is_inside else path, source.problems)
        dates, modified = _line_dates(real), timestamp(real.stat().st_mtime)
    except (OSError, ValueError) as error:
        source.problems.append(f"it was not read: {error.strerror if isinstance(error, OSError) else error}")
        return source
    seen = Counter[str]()
    for draft in drafts:
        lines = [line.strip() for line in draft.quoted.split("\n") if len(line.split()) > 2] or [draft.quoted.strip()]
        draft.entry.created = draft.entry.created or max(dates.get(line, modified) for line in lines)
        draft.entry.origin = IMPORTED + name
        if is_inside and (folder := _governed_folder(name)):
            draft.entry.anchors = [folder]
        seen[draft.part] += 1
        source.drafts.append(draft._replace(part=digest([draft.part, seen[draft.part]])))
    return source


def _drafts(path: Path, place: PurePath, problems: list[str]) -> list[Draft]:
    suffix = path.suffix.lower()
    if path.stat().st_size > (most := _MAX_JSONL_MIB if suffix in _JSONL else _MAX_MARKDOWN_MIB) << 20:
        raise ValueError(f"it is over {most} MiB. Split it")
    if suffix not in (*_MARKDOWN, *_JSONL) and path.name.lower() != ".cursorrules":
        raise ValueError("it is not a backup, Markdown (.md, .mdc, .cursorrules) or droids-mem's .jsonl")
    text = read_text(path)
    if suffix in _JSONL:
        lines: list[str] = []
        if not (drafts := [*read_droids(text, lines)]) and lines:
            raise ValueError(f"it is not a backup, nor droids-mem's export ({lines[0]})")
        problems += lines
        return drafts
    document = read_document(text)
    if not _INSTRUCTIONS.search(place.as_posix()) and (_is_in_records(place.as_posix()) or is_record(document)):
        return [*filter(None, [read_record(document, place, problems)])]
    return [*read_instructions(document, place)]


def _governed_folder(name: str) -> str:
    """Instructions in a folder below the root are about that folder."""
    found = _INSTRUCTIONS.search(name)
    return re.sub(r"(?:^|/)\.claude$", "", name[: found.start()]) if found else ""


def _line_dates(path: Path) -> dict[str, str]:
    """When each committed line was written, by its text."""
    dates: dict[str, str] = {}
    with suppress(git.GitError):
        blamed = git.run(path.parent, "blame", "--line-porcelain", "--no-textconv", "-w", "HEAD", "--", path.name)
        for seconds, line in re.findall(rb"(?m)^author-time (\d{1,10})\n(?:[^\t\n].*\n)*\t(.*)", blamed):
            text, when = decode(line).strip(), timestamp(int(seconds))
            dates[text] = min(when, dates.get(text, when))
    return dates


def _is_in_records(name: str) -> bool:
    path = PurePath(name)
    return bool(_RECORDS.search(name)) and path.suffix.lower() in _MARKDOWN and not _NO_RECORD.fullmatch(path.stem)


def _is_known(path: Path) -> bool:
    return bool(_INSTRUCTIONS.search(path.as_posix())) or _is_in_records(path.as_posix()) or path.name == "shared.jsonl"


def _walk(folder: Path) -> list[Path]:
    found: list[Path] = []
    for parent, folders, files in os.walk(folder):
        folders[:] = [each for each in folders if each not in _NOT_ENTERED]
        found += [path for each in files if (path := Path(parent, each)).is_file() and not path.is_symlink()]
    return sorted(found)


def _once(paths: Iterable[Path]) -> list[Path]:
    """Two names may stand for one file, by a link or where letter case does not count."""
    distinct: dict[tuple[int, int], Path] = {}
    for path in paths:
        distinct.setdefault((path.stat().st_dev, path.stat().st_ino), path)
    return [*distinct.values()]
