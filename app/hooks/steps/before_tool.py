"""A tool is about to run: apply the guards, and show what is known of a file before it is edited."""

from ....store.conversations import presence
from ....store.conversations.digest import digest
from ....store.text import printable
from ..dialects import UNATTENDED_MODES
from ..guards import breach, needs_a_person
from ..hook import Answer, Hook
from ..recall import anchored_memories

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..dialects import Json


def handle(hook: Hook) -> Answer | None:
    """With no objection it decides nothing: "allow" would skip the host's own question to the person."""
    if hook.event.host == "claude" and hook.event.tool.name.startswith("mcp__stellar-memory__"):
        presence.note_call(hook.project, hook.event.tool.id)
    if not hook.event.tool.paths and not hook.event.tool.command:
        return None
    act = needs_a_person(hook)
    asking = hook.at_deadline = _ask_the_person(hook, act) if act else None

    def apply_cached_guards(outdated: "Json") -> None:
        """In case the rules cannot be read again before the deadline."""
        hook.at_deadline = _denial(hook, outdated) or asking

    known = digest(hook.project, apply_cached_guards)
    if denial := _denial(hook, known):
        hook.at_deadline = denial
        if hook.is_first():  # both runs of a step deny it, and one records that
            hook.conversation.add("blocked", rule=denial.memories[0], files=hook.changed_files())
        return denial
    hook.at_deadline = asking
    if asking or not hook.can_say("before-tool"):
        return asking
    answer = anchored_memories(hook, known["anchored"])
    return answer if answer and hook.is_first() else None


def _denial(hook: Hook, known: "Json") -> Answer | None:
    for guard in known["guards"]:
        if how := breach(hook, guard):
            reason = f'A rule of this project ({guard["rule"]}) blocks this call, as {how}. The rule: "{guard["text"]}"'
            return Answer(printable(reason), decision="deny", memories=[guard["rule"]])
    return None


def _ask_the_person(hook: Hook, act: str) -> Answer:
    reason = printable(f"In this project's memory, only a person may {act}.")
    if hook.can_say("ask") and hook.event.payload.text("permission_mode") not in UNATTENDED_MODES:
        return Answer(reason, decision="ask")
    return Answer(f"{reason} Tell them what you propose and why; they can run it themselves.", decision="deny")
