"""What edits did to the contracts, told after a tool and repeated at the stop, for each worktree that was edited."""

from . import behaviour, new_warnings
from .hook import Hook

_ADVICE = "Put that right. If it is meant, or the change is not yours, leave it and tell the person."


def tell_effects(hook: Hook, worktrees: list[Hook]) -> None:
    if hook.unseen_work_of_subagents():
        hook.conversation.add("looked")
    for each in worktrees:
        hook.say(_placed(hook, each, new_warnings.introduced(each)))
        hook.say(_placed(hook, each, behaviour.news(each)), first=True)


def repeat_losses(hook: Hook, *, may_tell: bool) -> None:
    """Once nothing is left to settle, the next turn starts from the code as it is."""
    others = [each for each in hook.worktrees_of_subagents() if each.project.root != hook.project.root]
    for each in [hook, *others]:
        broken = new_warnings.still_broken(each) if may_tell else ""
        if may_tell and hook.conversation.last("edited"):  # a subagent's or a script's, or the host could not say so
            hook.say(_placed(hook, each, new_warnings.introduced(each)), first=True)
        new_warnings.refresh(each)
        lost, is_unsettled = behaviour.still_lost(each, may_tell=may_tell)
        if broken or lost:
            hook.say(_placed(hook, each, "\n".join(filter(None, [broken, lost, _ADVICE]))), first=True)
        elif not is_unsettled:
            behaviour.begin_turn(each)


def _placed(hook: Hook, worktree: Hook, text: str) -> str:
    is_elsewhere = worktree.project.root != hook.project.root
    return f"In a subagent's worktree, {worktree.project.root}:\n{text}" if text and is_elsewhere else text
