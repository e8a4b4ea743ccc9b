"""At a stop, checks the conversation's work against the rules, as `rule verify` does."""

import math
import os
from pathlib import Path
from typing import TYPE_CHECKING

from ...base import git
from ...scanner.model import Run, Violation
from ...store.conversations.log import Conversation
from ...store.errors import Failure
from ...store.history.git import GitState
from ...store.lineage.run import run_id
from ...store.memory import rules
from ...store.memory.store import Memories
from ...store.project import Project
from ...store.text import printable
from . import recording
from .hook import Hook

if TYPE_CHECKING:
    from ...store.team.verdicts import Outcome

MAX_LISTED = 5
_OPENING = "The work in this conversation breaks rules of this project:"
_UNCHECKED = "This conversation's work could not be held against the project's rules. {} Tell the person."
_CLOSING = "Put that right. If a change is not yours, or a rule seems wrong, leave it and tell the person."


def verify(hook: Hook, run: Run | None, *, may_tell: bool) -> str:
    """What to tell the agent. It hears of each violation once, so that it cannot be kept from stopping."""
    in_force = {rule.id: rule for rule in rules.in_force(Memories(hook.project))}
    conversation, start = hook.conversation, next(iter(hook.conversation.records("started")), None)
    guarded = any(rule.guard.deny_paths or rule.guard.forbid_findings for rule in in_force.values())
    if not start or not (guarded or (run and (in_force or run.violations))):
        return ""
    from ..services.rules import verify_run

    run = run or Run(run_id(conversation.id), commit=start.get("commit", ""))
    edited = tuple(f"{file}/" for file in run.files)
    # A script can write files that no hook sees, so a file's time counts as evidence, unless a pull moved HEAD.
    by_time = run.commit == GitState(hook.project).head or _only_committed(hook.project, run.commit)

    def is_its_file(path: str) -> bool:
        return f"{path}/".startswith(edited) or (by_time and _changed_at(hook.project.root / path) > start["at"])

    first_edit = min((line["at"] for line in conversation.records("edited")), default=math.inf)
    known_before = {
        each for line in conversation.records("warnings")[:1] if line["at"] < first_edit for each in line["ids"]
    }
    try:
        found = verify_run(hook.project, run, is_its_file, known_before)
    except Failure as failure:
        is_news = guarded and may_tell and _has_commits(hook.project) and not conversation.last("unverified")
        return printable(_UNCHECKED.format(failure)) if is_news and conversation.add("unverified") else ""
    broken = [outcome for outcome in found if outcome.verdict == "violated"]
    if unseen := sorted({file for outcome in broken for file in outcome.files} - set(run.files)):
        conversation.add("edited", files=unseen)
    undecided = {outcome.rule.id for outcome in found if outcome.obstructed}
    standing = [Violation(outcome.rule.id, "; ".join(outcome.evidence)) for outcome in broken]
    standing += [each for each in run.violations if each.rule in undecided]
    if standing != run.violations:
        recording.record(hook, standing)
    return _report_once(conversation, broken) if may_tell else ""


def _report_once(conversation: Conversation, broken: "list[Outcome]") -> str:
    told = {each for line in conversation.records("reproved") for each in line["keys"]}
    new = [each for each in broken if not told.issuperset(_keys(each.rule.id, each.files))][:MAX_LISTED]
    keys = [key for each in new for key in _keys(each.rule.id, each.files)]
    if not (new and conversation.add("reproved", keys=keys)):
        return ""
    lines = [f'- {each.rule.id} "{each.rule.title}": {"; ".join(each.evidence[:MAX_LISTED])}' for each in new]
    return printable("\n".join([_OPENING, *lines, _CLOSING]))


def _only_committed(project: Project, start: str) -> bool:
    try:
        return git.only_committed_since(project.root, start)
    except git.GitError:
        return False


def _has_commits(project: Project) -> bool:
    """Without one there is nothing to compare with. A repository that git cannot read may have some."""
    try:
        return project.git_root is not None and git.resolve(project.root, "HEAD") is not None
    except git.GitError:
        return True


def _keys(rule: str, files: list[str]) -> list[str]:
    return [f"{rule} {file}" for file in files or [""]]


def _changed_at(path: Path) -> float:
    """For a deleted file, the time of its folder."""
    return next(os.lstat(each).st_mtime for each in (path, *path.parents) if os.path.lexists(each))
