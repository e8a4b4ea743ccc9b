"""Tells an agent what behaves differently since its turn began, and which protections that lost."""

from contextlib import suppress

from ...base import git
from ...scanner.model.changes import Cause
from ...store.conversations.log import latest_conversations
from ...store.errors import Failure
from ...store.history.git import GitState
from ...store.lineage.behaviour import Review
from ...store.queries.wording import place
from ...store.text import shortened
from ..pipeline.behaviour import changes, changes_since_kept
from ..pipeline.kept_sources import forget_sources, keep_sources
from ..services.lineage.behaviour import judged
from .hook import Hook

MAX_LOST, MAX_OTHERS = 5, 3
_LONGEST_LINE = 400
_KEPT_CONVERSATIONS = 20


def begin_turn(hook: Hook) -> None:
    """Later changes are told against the code as it is now."""
    with suppress(Failure, OSError):
        keep_sources(hook.project, hook.conversation.id)
        hook.note("turn", commit=GitState(hook.project).head or "")


def is_mid_turn(hook: Hook) -> bool:
    """Whether an agent has edited since the turn began, as when the person interrupts it."""
    turns, edit = hook.notes("turn"), hook.conversation.last("edited")
    return bool(turns and edit and edit["at"] > turns[-1]["at"])


def forget_old_turns(hook: Hook) -> None:
    for conversation in latest_conversations(hook.project, 3 * _KEPT_CONVERSATIONS)[:-_KEPT_CONVERSATIONS]:
        forget_sources(hook.project, conversation.id)


def news(hook: Hook) -> str:
    """The changes that this agent has not been told of. Empty if there are none."""
    since, review = _review(hook)
    known = _told(hook, "changes", hook.conversation.agent) | _told(hook, "changes", "")
    new = [cause for cause in review.comparison.causes if not _ids([cause]) <= known]
    _note_told(hook, "changes", review, _ids(review.comparison.causes))
    lost = _lost(review, new)
    others = [cause for cause in new if cause not in lost]
    lines = _listed(f"Protection lost since {since}:", lost, MAX_LOST)
    return "\n".join(
        lines + _listed(f"What {'else ' * bool(lost)}behaves differently since {since}:", others, MAX_OTHERS)
    )


def still_lost(hook: Hook, *, may_tell: bool) -> tuple[str, bool]:
    """At a stop: what to tell, and whether anything is left to settle. A loss is repeated once, so that it can stop."""
    since, review = _review(hook)
    lost = _lost(review, review.comparison.causes)
    is_new = not _ids(lost) <= _told(hook, "repeated", hook.conversation.agent)
    if may_tell and _note_told(hook, "repeated", review, _ids(lost)) and is_new:
        return "\n".join(_listed(f"Protection that is still lost, since {since}:", lost, MAX_LOST)), True
    return "", is_new or bool(review.comparison.unread)


def _review(hook: Hook) -> tuple[str, Review]:
    """Against the last commit in a worktree that the agent has just entered, and after a checkout or a pull."""
    project, turns = hook.project, hook.notes("turn")
    with suppress(Failure, git.GitError):
        then = turns[-1]["commit"] if turns else None
        has_moved = then and then != GitState(project).head and not git.only_committed_since(project.root, then)
        if not has_moved and (comparison := changes_since_kept(project, hook.conversation.id)):
            return "this turn began", judged(project, comparison)
        return "the last commit", judged(project, changes(project, "HEAD"))
    return "", Review()


def _lost(review: Review, causes: list[Cause]) -> list[Cause]:
    return [cause for cause in causes if cause.lost and not review.is_accepted(cause)]


def _ids(causes: list[Cause]) -> set[str]:
    return {change.id for cause in causes for change in cause.changes}


def _told(hook: Hook, kind: str, agent: str) -> set[str]:
    began = max((turn["at"] for turn in hook.notes("turn")), default=0)
    own = [each for each in hook.notes(kind) if each.get("agent", "") == agent and each["at"] > began]
    return set(own[-1]["ids"]) if own else set()


def _note_told(hook: Hook, kind: str, review: Review, ids: set[str]) -> bool:
    """What was put right is dropped, so that it is told again if it comes back. Unparsed code may still have it."""
    before = _told(hook, kind, hook.conversation.agent)
    ids = ids | before if review.comparison.unread else ids
    return ids == before or hook.note(kind, ids=sorted(ids))


def _listed(heading: str, causes: list[Cause], most: int) -> list[str]:
    lines = [shortened(f"- ({place(*cause.edit)}) {cause.summary}", _LONGEST_LINE) for cause in causes[:most]]
    more = [f"And {len(causes) - most} more, in `change_impact`."] if causes[most:] else []
    return [heading, *lines, *more] if lines else []
