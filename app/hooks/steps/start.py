"""A conversation starts: recover what a crash left staged, and brief the agent."""

from contextlib import suppress

from ....store.conversations import cards, summaries
from ....store.conversations.digest import digest
from ....store.conversations.log import remove_old_logs
from ....store.errors import Failure
from ....store.memory.store import Memories
from ...services.chart.top import top_of_chart
from ...services.memories import open_memories
from .. import behaviour, code_marks, new_warnings, recording
from ..briefing import CHART_SIZE, briefing, sections
from ..hook import Answer, Hook

_CARD_SECONDS = 1  # for following anchored code after an edit; the rest waits until it is needed
_UNSCANNED = "Left out: warnings and layout, as the scan did not finish. `stellar-memory scan` shows why."


def handle(hook: Hook) -> Answer | None:
    return begin(hook) if hook.is_first() else None


def begin(hook: Hook) -> Answer:
    project = hook.project
    if hook.event.source in ("compact", "clear"):
        hook.conversation.add("compacted")
    with suppress(Failure, OSError):  # the agent needs its rules even when nothing can be written
        recording.note_start(hook)
        summaries.save_staged(project)
        recording.recover(project)
        behaviour.forget_old_turns(hook)
        remove_old_logs(project)
    hook.at_deadline = briefing(sections(Memories(project), [], ""), _UNSCANNED)
    if not behaviour.is_mid_turn(hook):
        behaviour.begin_turn(hook)
    warnings = new_warnings.refresh(hook)
    hook.at_deadline = briefing(sections(open_memories(project), warnings, top_of_chart(project, CHART_SIZE)))
    code_marks.record_changes(hook)
    write_cards(hook)
    return hook.at_deadline


def write_cards(hook: Hook) -> None:
    digest(hook.project)  # now, rather than before the first tool
    if hook.can_say("before-tool"):
        cards.write_all(open_memories(hook.project, _CARD_SECONDS), hook.conversation)
