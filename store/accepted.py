"""Findings that a person has accepted. One tracked file each, so that two branches never conflict over them."""

import json
import re
from dataclasses import replace
from datetime import date
from pathlib import Path

from ..base.secrets.redact import redact
from ..scanner.model import Finding, Json
from .errors import Misuse, NotFound, Refused
from .files import inside, locked, read_text, write_atomically
from .project import VAULT, Project
from .text import legible, printable

FOLDER = f"{VAULT}/accepted"
MAX_BYTES = 64 * 1024
_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n.*?(?:^---[ \t]*$|\Z)", re.DOTALL | re.MULTILINE)


def accept(project: Project, finding: Finding, reason: str) -> Path:
    """Record why `finding` is no fault here. It stays listed, and no longer fails `check`."""
    from .scrub.text import scrub_for_sharing  # not at the top: every scan loads this module

    reason = scrub_for_sharing(printable(legible(reason)), project.root).text
    if not reason.strip():
        raise Misuse("Accepting a finding needs a reason: say why it is no fault here.")
    if len(reason.encode()) > MAX_BYTES // 2:
        raise Misuse("That reason is too long. Keep it to a few paragraphs, and link to the rest.")
    path = _file(project, finding.id)
    about = {"format": 1, "finding": finding.id, "rule": finding.rule, "node": finding.node_id}
    about |= {"message": finding.message, "date": date.today().isoformat()}
    front = "".join(f"{name}: {json.dumps(value)}\n" for name, value in about.items() if value)
    with locked(project):
        if earlier := finding.accepted or _read(project, finding.id):
            raise Refused(f"{finding.id} is accepted already. To change the reason, edit {earlier['path']}.")
        if path.is_file() and path.stat().st_size > MAX_BYTES:
            raise Refused(f"{path} is over {MAX_BYTES // 1024} KiB, so it accepts nothing. Shorten it.")
        write_atomically(path, f"---\n{front}---\n\n{reason.strip()}\n")
    return path


def withdraw(project: Project, finding_id: str) -> str:
    """Undo an acceptance, and return its reason."""
    path = _file(project, finding_id)
    with locked(project):
        if not path.is_file():
            raise NotFound(
                f"{FOLDER} holds no acceptance of {finding_id}. If a source comment accepts it, remove that."
            )
        reason = (_read(project, finding_id) or {}).get("reason", "")
        path.unlink()
    return reason


def mark_accepted(project: Project, findings: list[Finding]) -> list[Finding]:
    """The findings with today's acceptances: a source comment's stands, a file's is read again."""
    recorded = set(accepted_ids(project))

    def marked(finding: Finding) -> Finding:
        if finding.accepted and not finding.accepted.get("path", "").startswith(f"{FOLDER}/"):
            return finding
        accepted = _read(project, finding.id) if finding.id in recorded else None
        return finding if accepted == finding.accepted else replace(finding, accepted=accepted)

    return [marked(finding) for finding in findings]


def accepted_ids(project: Project) -> list[str]:
    return sorted(path.stem for path in (project.root / FOLDER).glob("*.md"))


def _file(project: Project, finding_id: str) -> Path:
    if not re.fullmatch(r"\w[\w.-]{0,200}", finding_id):
        raise Misuse(f"{finding_id} is not a finding's id. `stellar-memory check --all` lists them.")
    return inside(project.root, f"{FOLDER}/{finding_id}.md")


def _read(project: Project, finding_id: str) -> Json | None:
    """The file's name says what is accepted and its body says why. With no reason it accepts nothing."""
    try:
        path = _file(project, finding_id)
        if path.is_symlink() or not path.is_file() or path.stat().st_size > MAX_BYTES:
            return None
        reason = _FRONT_MATTER.sub("", redact(read_text(path))).strip()
    except (OSError, Misuse, Refused):
        return None
    return {"reason": reason, "path": f"{FOLDER}/{finding_id}.md"} if reason else None
