"""Asks the agent once for a summary of work that nothing records, and stages the reply."""

import zlib

from ...store.conversations import summaries
from .hook import Hook
from .injected import without_echoes

EDITS_WORTH_A_SUMMARY = 3
_ASK = "This conversation has changed files, and the project's memory has no summary of it. "
_CONTENT = "what changed and why, what was tried and failed, and what is left. Leave out what the memory told you."
_BY_REPLY = f"{_ASK}Your next reply will be kept as one. In a few sentences, say {_CONTENT}"
_BY_TOOL = f"{_ASK}Unless you have done so, call `mem_save` once with kind `session_summary`, saying {_CONTENT}"
_AHEAD = f"{_ASK}Carry on. Your last reply of this turn will be kept as one, so say in it {_CONTENT}"


def request(hook: Hook) -> str:
    """At a stop; or after a tool, for a host whose agent cannot go on once it has stopped."""
    conversation, reply = hook.conversation, hook.event.reply
    recorded = _time_of(hook, "summarised")
    unrecorded = sum(len(edit["files"]) for edit in conversation.records("edited") if edit["at"] > recorded)
    if unrecorded < EDITS_WORTH_A_SUMMARY or conversation.last("asked"):
        return ""
    if not conversation.add("asked", after=_checksum(reply), length=len(reply)):
        return ""  # or it would ask at every stop
    if hook.event.keeps_last_reply:
        return _AHEAD
    return _BY_REPLY if reply else _BY_TOOL  # only some hosts pass on what the agent said


def stage_reply(hook: Hook) -> None:
    """Only the reply that our request drew is a summary: after an interruption the next one is about something else."""
    event, conversation = hook.event, hook.conversation
    asked = conversation.last("asked")
    if not asked or asked["after"] == _checksum(event.reply) or conversation.last("answered"):
        return
    if not event.continued and _time_of(hook, "prompted") > asked["at"]:
        return
    reply, length = event.reply, asked.get("length", 0)
    if hook.dialect.accumulates and _checksum(reply[:length]) == asked["after"]:
        reply = reply[length:]
    saved_by_agent = _time_of(hook, "summarised") >= asked["at"]
    if not saved_by_agent and (summary := without_echoes(conversation, reply)):
        summaries.stage(hook.project, conversation.id, event.host, summary)
        if "end" not in hook.dialect.events.values():
            summaries.save_staged(hook.project, conversation.id)
    conversation.add("answered")


def _time_of(hook: Hook, kind: str) -> float:
    return (hook.conversation.last(kind) or {}).get("at", 0)


def _checksum(text: str) -> int:
    return zlib.crc32(ascii(text).encode())
