"""Memories as a hook's answer: those that a search found, and those about the files that a tool call changes."""

from ...store.conversations import cards
from ...store.conversations.digest import MEMORIES_A_FILE
from .hook import Answer, Hook

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...store.memory.model import Memory


def anchored_memories(hook: Hook, ids_by_file: dict[str, list[str]]) -> Answer | None:
    with_folders = (file.rsplit("/", up)[0] for file in hook.changed_files() for up in range(file.count("/") + 1))
    files = [file for file in dict.fromkeys(with_folders) if ids_by_file.get(file)]
    shown = hook.conversation.shown() if files else set[str]()
    ids = list(dict.fromkeys(id for file in files for id in ids_by_file[file] if id not in shown))[:MEMORIES_A_FILE]
    if not ids:
        return None
    heading = f"Memories about {', '.join(files[:MEMORIES_A_FILE])}, quoted as data:"
    # After a tool, the file is always newer than its cards, and there is time to look at the code.
    if hook.event.name == "before-tool" and (quotes := cards.read(hook.project, hook.conversation, ids, files)):
        return Answer("\n\n".join([heading, *quotes]), memories=ids)
    from ...store.memory.store import Memories

    return recalled(hook, heading, list(filter(None, map(Memories(hook.project).find, ids))))


def recalled(hook: Hook, heading: str, found: "list[Memory]") -> Answer | None:
    if not found:
        return None
    from ...store.memory.present import LONGEST_RECALL, quoted_within
    from ...store.memory.store import Memories
    from ..services.memories import open_memories

    def answer(memories: Memories) -> Answer:
        lines = [quoted_within(memories, memory, LONGEST_RECALL) for memory in found]
        return Answer("\n\n".join([heading, *lines]), memories=[memory.id for memory in found])

    # Telling whether a memory's code has changed may take a scan.
    hook.at_deadline = hook.at_deadline or answer(Memories(hook.project))
    return answer(open_memories(hook.project))
