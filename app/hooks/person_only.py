"""Finds, in an agent's tool call, a decision that is a person's to take."""

import os

from ...store.project import VAULT
from .hook import Hook

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .shell import Command


PERSON_ONLY_COMMANDS = (
    *("confirm", "edit", "forget", "import", "promote", "reaffirm", "restore", "retire", "share", "sync"),
    *("rule add", "rule unpin", "prune --erase", "save --shared", "save --supersedes"),
    *("adopt", "distill --accept", "distill --reject"),
)
# Besides what the store reserves: these silence a warning or switch the guards off.
_ALSO_RESERVED = ("accept", "uninstall")
_CWD = ("-C", "--cwd", "--cw", "--c")  # an option may be abbreviated
_RESERVED_FOLDERS = ("rules", "events", "accepted", "runs", "features")  # a feature says where a rule holds


def needs_a_person(hook: Hook) -> str | None:
    """The act, in words."""
    tool = hook.event.tool
    for command in tool.commands:
        words = our_arguments(command)
        options = words[: words.index("--")] if "--" in words else words
        if not {"-h", "--help", "--dry-run"} & set(options) and (reserved := _reserved(words)):
            return f"run `stellar-memory {reserved}`"
    folders = [*(hook.project.vault / name for name in _RESERVED_FOLDERS), hook.project.personal]
    for path in map(os.path.realpath, tool.paths):
        if VAULT in path and (name := hook.name_in_other_worktree(path)):
            path = str(hook.project.root / name)
        if path == str(hook.project.vault) or any(f"{path}{os.sep}".startswith(f"{f}{os.sep}") for f in folders):
            return f"change rules, features, accepted findings, runs or events ({path[max(path.find(VAULT), 0) :]})"
    return None


def our_arguments(command: "Command") -> list[str]:
    words = command.arguments
    if command.program == "stellar" and words[:1] == ["memory"]:
        words = words[1:]
    elif command.program.startswith("python") and "soroban_memory.app" in words:
        words = words[words.index("soroban_memory.app") + 1 :]
    elif command.program != "stellar-memory":
        return []
    folders = [at + 1 for at, word in enumerate(words) if word in _CWD]
    return [word for at, word in enumerate(words) if at not in folders and not _is_global_option(word)]


def _is_global_option(word: str) -> bool:
    return word.startswith("-C") or word.partition("=")[0] in (*_CWD, "--json", "--jso", "--js", "--j")


def _reserved(words: list[str]) -> str | None:
    verbs = [word for word in words if not word.startswith("-")]
    options = [word.partition("=")[0] for word in words if word.startswith("--") and word != "--"]
    for reserved in (*PERSON_ONLY_COMMANDS, *_ALSO_RESERVED):
        verb, _, option = reserved.partition(" --")
        given = not option or any(f"--{option}".startswith(word) for word in options)  # an option may be abbreviated
        if given and verbs[: len(verb.split())] == verb.split():
            return reserved
    return None
