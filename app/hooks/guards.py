"""Holds a tool call against the rules' guards."""

import os
import re
from itertools import islice

from .hook import Answer, Hook

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .dialects import Json

_MAX_FOLDERS = 2000


def breach(hook: Hook, guard: "Json") -> str | None:
    """What the call would do that this guard forbids."""
    tool = hook.event.tool
    for glob, regex in guard["commands"].items() if tool.command else ():
        spellings = [spelling for command in tool.commands for spelling in command.spellings]
        if set(glob) & set("|&;<>"):  # such a glob is about a whole line
            spellings.append(" ".join(tool.command.split()))
        if any(re.search(regex, spelling) for spelling in spellings):
            return f"it runs a command that matches `{glob}`"
    for path in tool.paths if guard["paths"] else ():
        names = _names_under(hook, path)
        for glob, regex in guard["paths"].items():
            absolute = [os.path.realpath(path).lstrip("/")] if glob.startswith(("/", "~")) else []
            matching = [name for name in [*names, *absolute] if re.search(regex, name)]
            if name := next(iter(_in_scope(hook, guard, matching)), None):
                return f"it changes {name}, which matches `{glob}`"
    return None


def _in_scope(hook: Hook, guard: "Json", names: list[str]) -> list[str]:
    """Only a feature or a node needs the graph."""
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
    """Moving or deleting a folder does so to all that is in it."""
    elsewhere = hook.name_in_other_worktree(path)
    names = [*hook.names_of(path), *filter(None, [elsewhere])]
    if names and os.path.isdir(path):
        for folder, _, files in islice(os.walk(path), _MAX_FOLDERS):
            own = [*hook.names_of(folder), *filter(None, [elsewhere and hook.name_in_other_worktree(folder)])]
            names += [f"{name}/{file}".lstrip("/") for name in own for file in ["", *files]]
    return names
