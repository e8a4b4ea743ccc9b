"""Findings that a person has accepted. One tracked file each, so that two branches never conflict over them."""

import json
import re
from dataclasses import replace
from datetime import date
from pathlib import Path, PurePosixPath
from typing import NamedTuple, cast

from ..base.atomic import write_atomically
from ..base.merge_copies import is_merge_copy
from ..base.secrets.redact import redact
from ..base.text import legible, read_text
from ..scanner.model import Accepted, Finding, finding_id
from ..scanner.model.findings import joined, parted
from .errors import Misuse, NotFound, Refused
from .files import inside, is_plain_file
from .lock import locked
from .project import VAULT, Project
from .text import printable

FOLDER = f"{VAULT}/accepted"
MAX_BYTES = 64 * 1024
_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n.*?(?:^---[ \t]*$|\Z)", re.DOTALL | re.MULTILINE)


class _Record(NamedTuple):
    path: str
    reason: str
    harms: list[str] | None  # None in a file that has only a message to say what it covers
    message: str | None


def accept(project: Project, finding: Finding, reason: str) -> Path:
    """Record why `finding` is no fault here. It stays listed, and no longer fails `check`."""
    from .scrub import scrub_for_sharing  # not at the top: every scan loads this module

    if finding.category == "invariant":
        raise Refused(f"A finding about an invariant cannot be accepted. {finding.fix}")
    reason = scrub_for_sharing(printable(legible(reason)), project.root).text.strip()
    if not reason:
        raise Misuse("Accepting a finding needs a reason: say why it is no fault here.")
    if len(reason.encode()) > MAX_BYTES // 2:
        raise Misuse("That reason is too long. Keep it to a few paragraphs, and link to the rest.")
    path = _file(project, finding.id)
    with locked(project):
        earlier = _read(project, finding.id)
        covering = finding.accepted or (earlier if earlier and _covers(earlier, finding, [finding]) else None)
        if covering:
            raise Refused(f"{finding.id} is accepted already. To change the reason, edit {covering.path}.")
        harms = set(finding.harms)
        if earlier:  # the finding has gained a harm since; the earlier reason is kept
            reason, harms = f"{earlier.reason}\n\n{reason}", harms.union(earlier.harms or ())
        about = {"format": 1, "finding": finding.id, "rule": finding.rule, "node": finding.node_id}
        about |= {"message": finding.message, "harms": sorted(harms), "date": date.today().isoformat()}
        front = "".join(f"{name}: {json.dumps(value)}\n" for name, value in about.items() if value)
        text = f"---\n{front}---\n\n{reason}\n"
        if len(text.encode()) > MAX_BYTES or (path.is_file() and path.stat().st_size > MAX_BYTES):
            raise Refused(f"{path} accepts nothing when it is over {MAX_BYTES // 1024} KiB. Shorten it.")
        write_atomically(path, text)
    return path


def withdraw(project: Project, name: str) -> str:
    """Undo an acceptance, and return its reason."""
    path = _file(project, name)
    with locked(project):
        if not path.is_file():
            raise NotFound(f"{FOLDER} holds no acceptance of {name}. If a source comment accepts it, remove that.")
        record = _read(project, name)
        path.unlink()
    return record.reason if record else ""


def mark_accepted(project: Project, findings: list[Finding]) -> list[Finding]:
    """The findings with today's acceptances: a source comment's stands, a file's is read again."""
    recorded, findings = set(accepted_ids(project)), parted(findings)

    def acceptance(finding: Finding) -> Accepted | None:
        for name in () if finding.category == "invariant" else _names(finding):
            record = _read(project, name) if name in recorded else None
            if record and _covers(record, finding, [each for each in findings if name in _names(each)]):
                return Accepted(record.reason, record.path)
        return None

    def marked(finding: Finding) -> Finding:
        if finding.accepted and not finding.accepted.path.startswith(f"{FOLDER}/"):
            return finding
        accepted = acceptance(finding)
        return finding if accepted == finding.accepted else replace(finding, accepted=accepted)

    return joined(map(marked, findings))


def accepted_as(finding: Finding) -> str:
    """The name of the file that accepts it, which is what `withdraw` takes."""
    path = PurePosixPath(finding.accepted.path if finding.accepted else "")
    return path.stem if str(path.parent) == FOLDER else finding.id


def accepted_ids(project: Project) -> list[str]:
    return sorted(path.stem for path in (project.root / FOLDER).glob("*.md") if not is_merge_copy(path.name))


def _file(project: Project, name: str) -> Path:
    if not re.fullmatch(r"\w[\w.-]{0,200}", name):
        raise Misuse(f"{name} is not a finding's id. `stellar-memory check --all` lists them.")
    return inside(project.root, f"{FOLDER}/{name}.md")


def former_id(finding: Finding) -> str:
    """The id that an earlier release gave it, which left out its harms. Files and people may still use that."""
    return finding_id(finding.rule, finding.node_id, "") if finding.harms else finding.id


def _names(finding: Finding) -> tuple[str, ...]:
    return finding.id, former_id(finding), *([finding.check.id] if finding.check else ())


def _covers(record: _Record, finding: Finding, candidates: list[Finding]) -> bool:
    """Whether the record accepts `finding`, of all the `candidates` that its file's name could mean.

    An old record lists no harms. If it could mean two findings, it accepts neither.
    """
    if not finding.harms:
        return True
    if record.harms is not None:
        return finding.harms.keys() <= set(record.harms)
    if record.message is None:
        return sum(len(each.harms) for each in candidates) == 1
    others = {words for each in candidates if each.id != finding.id for words in each.harms.values()}
    if record.message == finding.message:
        return all(each.message != record.message for each in candidates if each.id != finding.id)
    return all(_contains_words(record.message, words) and words not in others for words in finding.harms.values())


def _contains_words(message: str, words: str) -> bool:
    return re.search(rf"(?<!\w){re.escape(words)}(?!\w|,\d)", message) is not None


def _read(project: Project, name: str) -> _Record | None:
    """The file's name and front matter say what is accepted, and its body why. With no reason it accepts nothing."""
    try:
        path = _file(project, name)
        if not is_plain_file(path, MAX_BYTES):
            return None
        text = read_text(path)
    except (OSError, Misuse, Refused):
        return None
    front = found[0] if (found := _FRONT_MATTER.match(text)) else ""
    if not (reason := redact(text[len(front) :]).strip()):
        return None
    harms, message = _field(front, "harms"), _field(front, "message")
    listed = [str(each) for each in cast(list[object], harms)] if isinstance(harms, list) else None
    return _Record(f"{FOLDER}/{name}.md", reason, listed, None if message is None else str(message))


def _field(front: str, name: str) -> object:
    """We write JSON. A formatter may have made other YAML of it, which is taken as plain words."""
    found = re.search(rf"(?m)^{name}:(.*(?:\n[ \t]+.*)*)", front)
    if not found:
        return None
    text = " ".join(line.strip() for line in found[1].splitlines()).strip()
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return text
