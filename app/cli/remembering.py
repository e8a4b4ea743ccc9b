"""What the memory commands have in common: the store, the person and their replies."""

from argparse import Namespace
from typing import TYPE_CHECKING

from ...store.locate import find_project
from ...store.text import plural
from .output import show, show_json, tell

if TYPE_CHECKING:
    from ...store.memory.model import Actor, Json, Memory
    from ...store.memory.store import Memories

_MOST_PROBLEMS = 5


def opened(args: Namespace) -> "Memories":
    from ..services.memories import open_memories

    return open_memories(find_project(args.cwd))


def you(memories: "Memories") -> "Actor":
    from ...store.memory.permissions import person

    return person(memories.project.root)


def report(args: Namespace, memory: "Memory", status: str, sentence: str, **extra: object) -> None:
    """The reply to a change of one memory."""
    from ...store.memory import present

    if args.json:
        show_json({**present.summary(memory), "status": status, "message": sentence, **extra})
    else:
        show(sentence)


def tell_problems(args: Namespace, memories: "Memories") -> list["Json"]:
    """Whoever looks for a memory hears of the files that could not be read as one."""
    problems = memories.problems()
    if not args.json:
        for path, message in problems[:_MOST_PROBLEMS]:
            tell(f"warning: {path}: {message}.")
        if len(problems) > _MOST_PROBLEMS:
            tell(f"warning: {plural(len(problems) - _MOST_PROBLEMS, 'more problem')}. `doctor` lists them.")
    return [{"path": path, "message": message} for path, message in problems]


def show_withdrawn(args: Namespace, state: str) -> None:
    """The retired or the forgotten, each with its reason and the way back."""
    from ...store.memory import present

    rows = [present.summary(memory) for memory in opened(args).listed([state], newest=True)]
    if args.json:
        return show_json({"schema_version": present.SCHEMA_VERSION, "memories": rows})
    for row in rows:
        lines = [f"{row['id']}  {row['title']}", f"{state} {row['at'][:10]} by {row['by']}"]
        show("\n  ".join(lines + [f"{name}: {row[name]}" for name in ("reason", "evidence", "undo") if row[name]]))
    return None if rows else show(f"No memory is {state}.")
