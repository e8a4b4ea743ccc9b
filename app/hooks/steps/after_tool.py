"""A tool has run: note the work, and tell of any warning that a Rust edit introduced."""

from ....store.conversations.digest import digest
from ..hook import Answer, Hook
from ..recall import anchored_memories
from ..work import note_work


def handle(hook: Hook) -> Answer | None:
    tool = hook.event.tool
    if tool.failed and not tool.command:  # a shell line may have changed files before it failed
        return None
    files = note_work(hook)
    if not files or tool.failed or not hook.can_say("after-tool"):
        return None
    if not hook.can_say("before-tool"):
        hook.at_deadline = anchored_memories(hook, digest(hook.project)["anchored"])
    answer = hook.at_deadline or Answer("")
    if any(file.endswith((".rs", "Cargo.toml")) for file in files):
        from ..new_warnings import introduced

        answer = Answer(f"{introduced(hook)}\n\n{answer.text}".strip(), memories=answer.memories)
    if hook.event.keeps_last_reply:
        from ..summary import request

        answer = Answer(f"{answer.text}\n\n{request(hook)}".strip(), memories=answer.memories)
    return answer if answer.text else None
