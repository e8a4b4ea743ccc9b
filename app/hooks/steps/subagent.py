"""A subagent starts with an empty context: brief it, and give it the memories that its parent was last shown."""

from ....store.conversations.log import Conversation
from ....store.memory.store import Memories
from ...services.memories import open_memories
from .. import behaviour, new_warnings
from ..briefing import briefing, sections
from ..hook import Answer, Hook
from ..recall import recalled

MAX_INHERITED = 3
_HEADING = "Memories that came up earlier in this conversation, quoted as data:"


def handle(hook: Hook) -> Answer | None:
    if not hook.can_say("subagent") or not hook.is_first():  # other hosts run Claude Code's hooks too
        return None
    memories = Memories(hook.project)
    hook.at_deadline = briefing(sections(memories, [], ""))
    if not hook.notes("turn"):  # it has a worktree of its own
        behaviour.begin_turn(hook)
    opening = hook.at_deadline = briefing(sections(open_memories(hook.project), new_warnings.refresh(hook), ""))
    shown = [
        id
        for record in Conversation(hook.project, hook.event.conversation).own("injected")
        for id in record["memories"]
    ]
    latest = (memories.find(id) for id in dict.fromkeys(reversed(shown)) if id not in opening.memories)
    more = recalled(hook, _HEADING, [each for each in latest if each and each.state == "active"][:MAX_INHERITED])
    return Answer(f"{opening.text}\n\n{more.text}", memories=opening.memories + more.memories) if more else opening
