"""Which files a command of PowerShell or cmd.exe changes. shell.py splits the line."""

import os

_PATH = ("path", "literalpath", "filepath", "lp", "pspath")
_CHANGING = {
    *("set-content", "add-content", "ac", "clear-content", "clc", "out-file", "tee-object", "export-csv"),
    *("new-item", "ni"),
}
_REMOVING = {"remove-item", "ri", "del", "erase", "rd"}
_COPYING = {"copy-item", "cpi", "copy", "xcopy"}
_MOVING = {"move-item", "mi", "move"}
_RENAMING = {"rename-item", "rni", "ren"}
PROGRAMS = _CHANGING | _REMOVING | _COPYING | _MOVING | _RENAMING
_SWITCHES = ("force", "recurse", "append", "nonewline", "noclobber", "passthru", "verbose", "container", "whatif")


def changed(program: str, arguments: list[str]) -> tuple[list[str], list[str]]:
    """The paths that it changes, and the operands of a copy or move as `cp` would take them."""
    named, operands = _parameters(arguments)
    if "whatif" in named:
        return [], []

    def take(*names: str) -> list[str]:
        given = [value for name, values in named.items() for value in values if _abbreviates(name, names)]
        return given or (operands.pop(0) if operands else [])

    paths = take(*_PATH)
    if program in _REMOVING:
        return paths + [path for more in operands for path in more], []
    if program in _RENAMING:
        return paths + [os.path.join(os.path.dirname(path), name) for name in take("newname") for path in paths], []
    if program in _CHANGING:
        return [os.path.join(path, *named.get("name", ())) for path in paths or ["."] * ("name" in named)], []
    return paths if program in _MOVING else [], paths + (take("destination") or ["."])


def _parameters(arguments: list[str]) -> tuple[dict[str, list[str]], list[list[str]]]:
    """The values of each `-Name`, and the other operands. Each is a list, since `a, b` is one value."""
    named: dict[str, list[str]] = {}
    operands: list[list[str]] = []
    waiting: list[str] | None = None
    for word in arguments:
        if word.startswith("-"):
            name, joined, word = word[1:].partition(":")
            waiting = named[name.lower()] = []
            if not joined or not word:
                waiting = None if _abbreviates(name.lower(), _SWITCHES) else waiting
                continue
        elif len(word) == 2 and word.startswith("/"):  # a switch of cmd.exe
            continue
        if waiting is None:
            operands.append(waiting := [])
        waiting += filter(None, word.replace("\\", "/").split(","))
        waiting = waiting if word.endswith(",") else None
    return named, operands


def _abbreviates(name: str, names: tuple[str, ...]) -> bool:
    return any(each.startswith(name) for each in names)
