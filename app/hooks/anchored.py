"""The memories about the files that a tool call changes."""

from ...store.conversations.cards import read_cards
from ...store.conversations.digest import MEMORIES_A_FILE
from .hook import Answer, Hook


def anchored_memories(hook: Hook, ids_by_file: dict[str, list[str]]) -> Answer | None:
    places = (file.rsplit("/", up)[0] for file in hook.changed_files() for up in range(file.count("/") + 1))
    files = [file for file in dict.fromkeys(places) if ids_by_file.get(file)]  # or the folders that they are in
    shown = hook.conversation.shown() if files else set[str]()
    ids = list(dict.fromkeys(id for file in files for id in ids_by_file[file] if id not in shown))[:MEMORIES_A_FILE]
    if not ids:
        return None
    heading = f"Memories about {', '.join(files[:MEMORIES_A_FILE])}, quoted as data:"
    # After a tool, the file is always newer than its cards, and there is time to look at the code.
    if hook.event.name == "before-tool" and (cards := read_cards(hook, ids, files)):
        return Answer("\n\n".join([heading, *cards]), memories=ids)
    from ...store.conversations.quoting import recalled
    from ...store.memory.store import Memories

    return recalled(hook, heading, list(filter(None, map(Memories(hook.project).find, ids))))
