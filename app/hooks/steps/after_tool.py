"""A tool has run: note the work, and tell what a Rust edit, its own or a subagent's, did to the contracts."""

from ....store.conversations.digest import digest
from ..hook import Answer, Hook
from ..recall import anchored_memories
from ..work import is_code, note_work

_DELEGATING_TOOLS = ("agent", "task")  # in most hosts, the subagent has a conversation of its own


def handle(hook: Hook) -> Answer | None:
    tool = hook.event.tool
    if tool.failed and not tool.command:  # a shell line may have changed files before it failed
        return None
    files = note_work(hook)
    if tool.failed or not hook.can_say("after-tool"):
        return None
    if files and not hook.can_say("before-tool"):
        hook.at_deadline = anchored_memories(hook, digest(hook.project)["anchored"])
    worktrees = hook.unseen_work_of_subagents()
    if any(map(is_code, files)) or tool.name.lower() in _DELEGATING_TOOLS:
        worktrees = [hook, *(each for each in worktrees if each.project.root != hook.project.root)]
    if worktrees:
        from ..effects import tell_effects

        tell_effects(hook, worktrees)
    if files and hook.event.keeps_last_reply:
        from ..summary import request

        hook.say(request(hook))
    return hook.at_deadline
