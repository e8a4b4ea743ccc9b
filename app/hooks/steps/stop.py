"""The agent has finished a turn: refresh the graph, and ask once for a summary of work that nothing records."""

from .. import new_warnings, recording, summary, violations
from ..hook import Answer, Hook


def handle(hook: Hook) -> Answer | None:
    if not hook.is_first():
        return None
    summary.stage_reply(hook)
    may_go_on = not hook.event.continued and not hook.event.aborted
    request = summary.request(hook) if may_go_on else ""
    hook.at_deadline = Answer(request) if request else None
    request = f"{violations.verify(hook, recording.record(hook), may_tell=may_go_on)}\n\n{request}".strip()
    hook.at_deadline = Answer(request) if request else None
    warnings = ""
    if may_go_on and not hook.can_say("after-tool") and hook.conversation.last("edited"):
        warnings = new_warnings.introduced(hook)  # this host had no way to say so sooner
    else:
        new_warnings.refresh(hook)
    return Answer(f"{warnings}\n\n{request}".strip()) if warnings or request else None
