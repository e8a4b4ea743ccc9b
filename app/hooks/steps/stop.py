"""The agent has finished a turn: check its work, and ask once for a summary of work that nothing records."""

from .. import effects, recording, summary, violations
from ..hook import Answer, Hook


def handle(hook: Hook) -> Answer | None:
    if not hook.is_first():
        return None
    summary.stage_reply(hook)
    may_go_on = not hook.event.continued and not hook.event.aborted
    hook.say(summary.request(hook) if may_go_on else "")
    hook.say(violations.verify(hook, recording.record(hook), may_tell=may_go_on), first=True)
    effects.repeat_losses(hook, may_tell=may_go_on)
    return hook.at_deadline
