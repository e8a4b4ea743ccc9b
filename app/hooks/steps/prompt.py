"""The person has written: recall the memories that clearly bear on it, each at most once."""

from ....store.conversations.digest import digest
from ....store.scrub import scrub
from ....store.vault.config import Config
from .. import code_marks
from ..hook import Answer, Hook
from ..injected import unframed
from ..recall import recalled

MAX_RECALLED = 3
_LONGEST_QUERY, _LONGEST_TASK = 2000, 300


def handle(hook: Hook) -> Answer | None:
    if not hook.is_first():
        return None
    prompt = unframed(hook.event.prompt)  # some hosts send our own request for a summary back as a prompt
    hook.conversation.add("prompted")
    if prompt and not hook.conversation.last("task"):
        hook.conversation.add("task", text=scrub(prompt[:_LONGEST_QUERY]).text[:_LONGEST_TASK])
    hook.at_deadline = _answer(hook, prompt) if hook.can_say("prompt") else None
    digest(hook.project)  # now, rather than before the first tool
    if code_marks.are_outdated(hook):
        _catch_up(hook)
    return hook.at_deadline


def _catch_up(hook: Hook) -> None:
    """Rescans, so that the person's edits between two turns, and their warnings, are not put down to the agent."""
    from ..new_warnings import refresh
    from .start import write_cards

    code_marks.record_changes(hook)
    refresh(hook)
    write_cards(hook)


def _answer(hook: Hook, prompt: str) -> Answer | None:
    if hook.can_say("start") or hook.conversation.last("started"):
        return _recall(hook, prompt, [])
    from .start import begin

    opening = hook.at_deadline = begin(hook)  # this host has no start of its own
    more = _recall(hook, prompt, opening.memories) or Answer("")
    return Answer(f"{opening.text}\n\n{more.text}".strip(), memories=opening.memories + more.memories)


def _recall(hook: Hook, prompt: str, briefed: list[str]) -> Answer | None:
    if not prompt or not Config.load(hook.project).get("hooks.prompt", True):
        return None
    from ....store.memory.recall import search
    from ....store.memory.store import Memories

    hits = search(Memories(hook.project), prompt[:_LONGEST_QUERY], limit=MAX_RECALLED, strict=True, semantic=False)
    shown = {*hook.conversation.shown(), *briefed}
    found = [hit.memory for hit in hits if hit.memory.id not in shown]
    return recalled(hook, "Memories that may bear on this request, quoted as data:", found)
