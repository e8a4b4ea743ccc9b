"""The person has written: recall the memories that clearly bear on it, each at most once."""

from collections.abc import Iterator

from ....store.conversations.digest import digest
from ....store.scrub import scrub
from ....store.vault.config import Config
from .. import code_marks
from ..hook import Answer, Hook
from ..injected import unframed
from ..recall import recalled

MAX_RECALLED = 3
_HEADING = "Memories that may bear on this request, quoted as data:"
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
    is_the_hosts_own = not prompt and hook.event.payload.get("prompt") is not None  # Qwen's, after each tool
    if not is_the_hosts_own and code_marks.are_outdated(hook):
        _catch_up(hook)
    return hook.at_deadline


def _catch_up(hook: Hook) -> None:
    """Rescans, so that the person's edits between two turns, and their warnings, are not put down to the agent."""
    from .. import behaviour
    from ..new_warnings import refresh
    from .start import write_cards

    if not behaviour.is_mid_turn(hook):
        behaviour.begin_turn(hook)
    code_marks.record_changes(hook)
    if not hook.unseen_work_of_subagents():  # one in the background reports through a prompt
        refresh(hook)
    write_cards(hook)


def _answer(hook: Hook, prompt: str) -> Answer | None:
    """Each better answer becomes the one to send at the deadline, before the slower work for the next begins."""
    opening = None
    if not (hook.can_say("start") or hook.conversation.last("started")):
        from .start import begin

        opening = hook.at_deadline = begin(hook)  # this host has no start of its own
    for more in _recalls(hook, prompt, opening.memories if opening else []):
        if opening and more:
            more = Answer(f"{opening.text}\n\n{more.text}", memories=opening.memories + more.memories)
        hook.at_deadline = more or opening
    return hook.at_deadline


def _recalls(hook: Hook, prompt: str, briefed: list[str]) -> Iterator[Answer | None]:
    if not prompt or not Config.load(hook.project).get("hooks.prompt", True):
        return
    from ....store.memory import prompted
    from ....store.memory.store import Memories
    from ....store.search.quick_import import import_whoosh

    memories, shown, prompt = Memories(hook.project), {*hook.conversation.shown(), *briefed}, prompt[:_LONGEST_QUERY]
    with memories.reading():
        if not memories.position()[1]:
            return
        import_whoosh()
        found, has_more = prompted.recalled(memories, prompt, MAX_RECALLED, shown), prompted.has_more(memories, prompt)
    yield recalled(hook, _HEADING, found)
    if has_more:
        from ...services.memories import open_memories

        found = prompted.recalled(open_memories(hook.project), prompt, MAX_RECALLED, shown, thorough=True)
        yield recalled(hook, _HEADING, found)
