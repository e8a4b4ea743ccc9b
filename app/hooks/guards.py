"""Checks a tool call against the rules' guards, and against the decisions that only a person may take."""

import os
import re
from itertools import islice

from ...store.project import VAULT
from .hook import Answer, Hook

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .dialects import Json
    from .shell import Command

_MAX_FOLDERS = 2000
PERSON_ONLY_COMMANDS = (
    *("confirm", "edit", "forget", "import", "promote", "reaffirm", "restore", "retire", "share", "sync"),
    *("rule add", "rule unpin", "prune --erase", "save --shared", "save --supersedes"),
    *("invariant add", "invariant remove"),
    *("adopt", "everywhere", "save --everywhere", "settle", "distill --accept", "distill --reject"),
    *("accept", "uninstall"),  # these silence a warning, or switch the guards off
    *("scan --expand", "check --expand"),  # these run the project's code
)
_CWD = ("-C", "--cwd", "--cw", "--c")  # an option may be abbreviated
# A feature says where a rule holds.
_RESERVED_FOLDERS = ("rules", "events", "accepted", "runs", "features", "invariants")


def breach(hook: Hook, guard: "Json") -> str | None:
    """What the call would do that this guard forbids."""
    tool = hook.event.tool
    for glob, regex in guard["commands"].items():
        spellings = [spelling for command in tool.commands for spelling in command.spellings]
        if tool.command and set(glob) & set("|&;<>"):  # such a glob is about a whole line
            spellings.append(" ".join(tool.command.split()))
        if any(re.search(regex, spelling) for spelling in spellings):
            return f"it runs a command that matches `{glob}`"
    if not guard["paths"]:
        return None
    for path in tool.paths:
        names = _names_under(hook, path)
        for glob, regex in guard["paths"].items():
            absolute = [os.path.realpath(path).lstrip("/")] if glob.startswith(("/", "~")) else []
            matching = [name for name in [*names, *absolute] if re.search(regex, name)]
            if name := next(iter(_in_scope(hook, guard, matching)), None):
                return f"it changes {name}, which matches `{glob}`"
    return None


def _in_scope(hook: Hook, guard: "Json", names: list[str]) -> list[str]:
    """The files among `names` that the rule applies to. Only a scope that names a feature or a node needs a scan."""
    scope = guard["applies_to"]
    if not scope or not names:
        return names
    by_path = [name for name in names if any(re.search(regex, name) for regex in scope.values())]
    if by_path or all(":" not in target and set(target) & set("/*") for target in scope):
        return by_path
    from ...store.team.scope import Scope
    from ..pipeline.rescan import current

    unsure = (
        f"A rule of this project ({guard['rule']}) may cover {names[0]}, and the scan that would tell did not finish."
    )
    earlier, hook.at_deadline = hook.at_deadline, Answer(f"{unsure} Run `stellar-memory scan` first.", decision="deny")
    covers = Scope(list(scope), current(hook.project)).covers_file
    hook.at_deadline = earlier
    return list(filter(covers, names))


def _names_under(hook: Hook, path: str) -> list[str]:
    """The path's names in the project. For a folder, those of its files too: moving or deleting it changes them."""
    elsewhere = hook.name_in_other_worktree(path)
    names = [*hook.names_of(path), *filter(None, [elsewhere])]
    if names and os.path.isdir(path):
        for folder, _, files in islice(os.walk(path), _MAX_FOLDERS):
            own = [*hook.names_of(folder), *filter(None, [elsewhere and hook.name_in_other_worktree(folder)])]
            names += [f"{name}/{file}".lstrip("/") for name in own for file in ["", *files]]
    return names


def needs_a_person(hook: Hook) -> str | None:
    """What the call would do that only a person may, as words for the refusal."""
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
            name = path[max(path.find(VAULT), 0) :]
            return f"change invariants, rules, features, accepted findings, runs or events ({name})"
    return None


def our_arguments(command: "Command") -> list[str]:
    """The arguments of a `stellar-memory` command, without its global options. Empty for any other program."""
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
    for reserved in PERSON_ONLY_COMMANDS:
        verb, _, option = reserved.partition(" --")
        given = not option or any(f"--{option}".startswith(word) for word in options)  # an option may be abbreviated
        if given and verbs[: len(verb.split())] == verb.split():
            return reserved
    return None
