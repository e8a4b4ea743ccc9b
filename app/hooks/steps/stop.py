"""The agent has finished a turn: refresh the graph, and ask once for a summary of work that nothing records."""

import zlib

from ....store.conversations import summaries
from .. import new_warnings, recording, violations
from ..hook import Answer, Hook
from ..injected import without_echoes

EDITS_WORTH_A_SUMMARY = 3
_ASK = "This conversation has changed files, and the project's memory has no summary of it. "
_CONTENT = "what changed and why, what was tried and failed, and what is left. Leave out what the memory told you."
_BY_REPLY = f"{_ASK}Your next reply will be kept as one. In a few sentences, say {_CONTENT}"
_BY_TOOL = f"{_ASK}Unless you have done so, call `mem_save` once with kind `session_summary`, saying {_CONTENT}"


def handle(hook: Hook) -> Answer | None:
    if not hook.is_first():
        return None
    _stage_reply(hook)
    may_go_on = not hook.event.continued and not hook.event.aborted
    request = _summary_request(hook) if may_go_on else ""
    hook.at_deadline = Answer(request) if request else None
    request = f"{violations.verify(hook, recording.record(hook), may_tell=may_go_on)}\n\n{request}".strip()
    hook.at_deadline = Answer(request) if request else None
    warnings = ""
    if may_go_on and not hook.can_say("after-tool") and hook.conversation.last("edited"):
        warnings = new_warnings.introduced(hook)  # this host had no way to say so sooner
    else:
        new_warnings.refresh(hook)
    return Answer(f"{warnings}\n\n{request}".strip()) if warnings or request else None


def _summary_request(hook: Hook) -> str:
    conversation = hook.conversation
    recorded = _time_of(hook, "summarised")
    unrecorded = sum(len(edit["files"]) for edit in conversation.records("edited") if edit["at"] > recorded)
    if unrecorded < EDITS_WORTH_A_SUMMARY or conversation.last("asked"):
        return ""
    if not conversation.add("asked", after=_checksum(hook.event.reply)):
        return ""  # or it would ask at every stop
    return _BY_REPLY if hook.event.reply else _BY_TOOL  # only some hosts pass on what the agent said


def _stage_reply(hook: Hook) -> None:
    """Only the reply that our request drew is a summary: after an interruption the next one is about something else."""
    event, conversation = hook.event, hook.conversation
    asked = conversation.last("asked")
    if not asked or asked["after"] == _checksum(event.reply) or conversation.last("answered"):
        return
    if not event.continued and _time_of(hook, "prompted") > asked["at"]:
        return
    saved_by_agent = _time_of(hook, "summarised") >= asked["at"]
    if not saved_by_agent and (summary := without_echoes(conversation, event.reply)):
        summaries.stage(hook.project, conversation.id, event.host, summary)
        if "end" not in hook.dialect.events.values():
            summaries.save_staged(hook.project, conversation.id)
    conversation.add("answered")


def _time_of(hook: Hook, kind: str) -> float:
    return (hook.conversation.last(kind) or {}).get("at", 0)


def _checksum(text: str) -> int:
    return zlib.crc32(ascii(text).encode())
