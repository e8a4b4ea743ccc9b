"""One tracked Markdown file for each invariant. No scan rewrites it, so unrelated branches never conflict over it."""

import hashlib
import json
import os
import re
from pathlib import Path
from typing import NamedTuple

import msgspec

from ...base import git
from ...base.atomic import write_atomically
from ...base.merge_copies import is_merge_copy
from ...base.secrets.redact import redact
from ...base.text import decode, legible, plain_newlines, read_text
from ..errors import Misuse, NotFound, Refused
from ..files import inside, is_plain_file
from ..lock import locked
from ..project import VAULT, Project
from ..text import printable
from .records import FORMAT, Claim

FOLDER = f"{VAULT}/invariants"
MAX_BYTES = 256 * 1024
MAX_REASON = 8_000  # characters
_OPENING = "<!-- stellar-memory:invariant"
_RECORD = re.compile(rf"{_OPENING}\s+(\w+)\s+(\{{[^<>]*)-->")
_WHY = re.compile(r"(?im)^[ \t]*#+[ \t]*why[ \t#]*$")
_CONFLICT = re.compile(r"(?m)^(?:<{7}|>{7})(?: |$)")
_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n.*?^---[ \t]*$", re.DOTALL | re.MULTILINE)
_LITTER = ("~", "#", ".swp", ".bak", ".tmp", "thumbs.db", "desktop.ini")


class Stored(NamedTuple):
    id: str
    path: str
    why: str
    claim: Claim | None
    damage: str = ""  # why it has no claim


def read_all(project: Project) -> list[Stored]:
    """Whatever else lies in the folder is reported too, since it may be an invariant that lost its ending."""
    try:
        names = sorted(os.listdir(inside(project.root, FOLDER)))
    except FileNotFoundError:
        return []
    except (OSError, Refused):
        return [Stored("invariants", FOLDER, "", None, "is a link, or no folder that can be read")]
    kept = (name for name in names if not (name[0] == "." or name.lower().endswith(_LITTER) or is_merge_copy(name)))
    return [_read(project, name) for name in kept]


def write(project: Project, claim: Claim, why: str) -> Stored:
    """The name follows from the content, so two branches that add a file of one name add the same file."""
    from ..scrub import scrub_for_sharing  # not at the top: a scan only reads

    why = scrub_for_sharing(printable(plain_newlines(legible(why))), project.root).text.strip()
    if not why:
        raise Misuse("An invariant needs a reason: say with --why what goes wrong without it.")
    if len(why) > MAX_REASON:
        raise Misuse(f"That reason is over {MAX_REASON:,} characters. Keep it short, and link to the rest.")
    lines = "\n".join(f"    {' '.join(printable(line).split())}" for line in claim.lines)
    head = f"# {claim.title}\n\n{lines}".strip()
    record = json.dumps(msgspec.to_builtins(claim), separators=(",", ":"))
    record = record.replace("<", "\\u003c").replace(">", "\\u003e")
    text = f"{head}\n\n## Why\n\n{why}\n\n{_OPENING} {_checksum(head, record)}\n{record}\n-->\n"
    words = re.sub(r"[^a-z0-9]+", "-", claim.name.lower()).strip("-")[:60]
    name = f"{words or 'invariant'}-{hashlib.sha256(text.encode()).hexdigest()[:8]}.md"
    if len(text.encode()) > MAX_BYTES:
        raise Refused(f"Its record would be over {MAX_BYTES // 1024} KiB. Choose a smaller step.")
    if (stored := _parsed(name, text)).damage:
        raise Misuse("The reason holds a conflict marker or an invariant's record. Leave that out.")
    with locked(project):
        write_atomically(inside(project.root, stored.path), text)
    return stored


def find(project: Project, name: str) -> Stored:
    """By its id, its path, or the digits at the end of its id."""
    wanted = _id_of(os.path.basename(name.strip()))
    stored = read_all(project)
    found = [each for each in stored if each.id == wanted]
    found = found or [each for each in stored if each.id.rpartition("-")[2] == wanted]
    if len(found) != 1:
        raise NotFound(f"There is no invariant {name}. `stellar-memory invariant list` shows their ids.")
    return found[0]


def removed_since(project: Project, commit: str) -> list[Stored]:
    """Those that the commit has, and the work tree lacks."""
    try:
        listed = git.run(project.root, "ls-tree", "-z", commit, f"{FOLDER}/").decode(errors="replace").split("\0")
        entries = ((about.split(), path) for about, _, path in (each.partition("\t") for each in listed))
        return [
            _parsed(os.path.basename(path), decode(git.run(project.root, "cat-file", "blob", about[2])[:MAX_BYTES]))
            for about, path in entries
            if path.endswith(".md") and about[1] == "blob" and not os.path.lexists(project.root / path)
        ]
    except git.GitError as error:
        raise Misuse(f"Git could not read the invariants of {commit}: {error}. Fetch that commit in full.") from error


def remove(project: Project, stored: Stored) -> bytes:
    """Gives what the file held, for `put_back`."""
    path = _file(project, stored)
    with locked(project):
        held = path.read_bytes() if is_plain_file(path, MAX_BYTES) else b""
        path.unlink()
    return held


def put_back(project: Project, stored: Stored, held: bytes) -> None:
    with locked(project):
        write_atomically(_file(project, stored), held)


def _file(project: Project, stored: Stored) -> Path:
    path = inside(project.root, stored.path)
    if path.is_dir():
        raise Refused(f"{stored.path} is a folder. Move its files up into {FOLDER}, or delete it.")
    return path


def _id_of(name: str) -> str:
    return name[:-3] if name.lower().endswith(".md") else name


def _read(project: Project, name: str) -> Stored:
    path, shown = project.root / FOLDER / name, printable(legible(name))
    try:
        if is_plain_file(path, MAX_BYTES):
            return _parsed(shown, read_text(path))
        damage = f"is no plain file of at most {MAX_BYTES // 1024} KiB"
    except OSError as error:
        damage = f"cannot be read ({error.strerror})"
    return Stored(_id_of(shown), f"{FOLDER}/{shown}", "", None, damage)


def _parsed(name: str, text: str) -> Stored:
    """People may edit the reason, and add front matter. An edit of the statement would not change what is verified."""
    found = _RECORD.search(text := _FRONT_MATTER.sub("", text))
    head, *rest = _WHY.split(_RECORD.sub("", text), 1)
    why = printable(redact("".join(rest).partition(_OPENING)[0])).strip()

    def stored(claim: Claim | None, damage: str = "") -> Stored:
        return Stored(_id_of(name), f"{FOLDER}/{name}", why, claim, damage)

    if _CONFLICT.search(text):
        return stored(None, "holds a merge conflict")._replace(why="")
    if not found or text.count(_OPENING) > 1:
        return stored(None, "does not hold one whole record, as `stellar-memory invariant add` writes it")
    try:
        fields = json.loads(found[2], strict=False)
        if fields["format"] > FORMAT:
            return stored(None, "is of a later release, so upgrade stellar-memory")
        claim = msgspec.json.decode(msgspec.json.encode(fields), type=Claim)  # refuses half a surrogate pair, too
    except (msgspec.MsgspecError, ValueError, KeyError, TypeError, RecursionError):
        return stored(None, "has a damaged record")
    if found[1] != _checksum(head, found[2]):
        return stored(None, "was edited outside its reason, and such an edit does not change what is verified")
    return stored(claim) if why else stored(None, "has lost its reason, which goes under `## Why`")


def _checksum(head: str, record: str) -> str:
    """Formatters change spacing and the marks of headings and code."""
    return hashlib.sha256(re.sub(r"[\s`#]", "", head + record).encode(errors="replace")).hexdigest()[:12]
