"""Scripts, and the Wasm files that their `stellar contract deploy` commands name."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from .markdown import SUMMARY_LENGTH, shorten

_ASSIGNMENT = re.compile(r"\s*(?:(?:export|local|readonly|const|let)\s+)?(\w+)\s*(?:[:?]?=|:\s)\s*(.*)")
_VARIABLE = re.compile(r"\$\{(\w+)(?::?[-=]([^{}]*))?\}|\$\((\w+)\)|\$(\w+)|\{\{\s*(?:env\.)?(\w+)\s*\}\}")
_LOOP = re.compile(r"\s*for\s+(\w+)\s+in\s+([^;]+)")
_DEPLOY_COMMAND = re.compile(r"(?:stellar|soroban)[\"']?(?:\s+-\S+)*\s+contract\s+(deploy|install|upload)\b(.*)")
_PRINTED = re.compile(r"(?:^|[;&|]|\brun:)\s*@?(?:echo|printf|print|console\.log)\b(?:(?!\$\(|&&|;).)*$")
_WASM_OPTION = re.compile(r"--wasm[=\s]+(\S+\.wasm)\b|--package[=\s]+([\w-]+)(?:\s|$)")
_NETWORK = re.compile(r"(?:--network|\s-n)[=\s]+([a-z][\w-]*)(?:[\s)]|$)")
_MAX_LINE = 4000
_MAX_VALUES = 64


class Deploy(NamedTuple):
    wasm: str
    network: str | None
    line: int


class Script(NamedTuple):
    summary: str | None
    deploys: list[Deploy]


def is_script(path: str) -> bool:
    name = posixpath.basename(path).lower()
    is_workflow = ".github/workflows/" in path and name.endswith((".yml", ".yaml"))
    return is_workflow or name in ("makefile", "gnumakefile", "justfile") or name.endswith((".sh", ".bash", ".mk"))


def read_script(text: str) -> Script:
    opening = re.match(r"(?:#!.*\n)?\s*((?:#.*\n)+)", text)
    summary = " ".join(word for word in opening[1].split() if word.strip("#=-*")) if opening else ""
    deploys = list(_deploys(text)) if "deploy" in text and "contract" in text else []
    return Script(None if summary.startswith("#!") else shorten(summary, SUMMARY_LENGTH) or None, deploys)


def _deploys(text: str) -> Iterator[Deploy]:
    variables: dict[str, list[str]] = {}
    for number, line in _logical_lines(text):
        assignment = _ASSIGNMENT.match(line)
        uploaded: list[str] = []
        for expanded in _expand(line, variables):
            command = _DEPLOY_COMMAND.search(expanded)
            if command is None or _PRINTED.search(expanded[: command.start()]):
                continue
            options = re.split(r"\s--\s|&&|;|\|", re.sub("[\"'`]", "", command[2]))[0]
            options = options.replace("--wasm-hash", "--wasm")  # a variable that holds a hash stands for its file
            if built := _WASM_OPTION.search(options):
                network = _NETWORK.search(options)
                if command[1] == "deploy":
                    yield Deploy(built[1] or built[2], network[1] if network else None, number)
                else:
                    uploaded.append(built[1] or f"{built[2]}.wasm")
        if assignment:
            value = assignment[2].rstrip("; ")
            value = value[1:-1] if value.startswith("(") and value.endswith(")") else value
            is_output = re.search(r"\$\(\S+\s|`", value) is not None
            variables[assignment[1]] = uploaded or (["?"] if is_output else _expand(value.strip("\"'"), variables))
        elif loop := _LOOP.match(line):
            words = " ".join(_expand(loop[2], variables)).split()
            variables[loop[1]] = [word.strip("\"'") for word in words][:_MAX_VALUES]


def _logical_lines(text: str) -> Iterator[tuple[int, str]]:
    number = 1
    for line in re.split(r"(?<!\\)\n", text):
        if 0 < len(line) <= _MAX_LINE and not line.lstrip().startswith(("#", "//", "*")):
            yield number, re.sub(r"\s#\s.*", "", line.replace("\\\n", " ")).replace("[@]}", "}")
        number += line.count("\n") + 1


def _expand(text: str, variables: dict[str, list[str]]) -> list[str]:
    """`text` with its variables filled in, once for each value of a loop's. An unknown variable becomes `?`."""

    def name(found: re.Match[str]) -> str:
        return found[1] or found[3] or found[4] or found[5]

    def spell(turn: int) -> str:
        def value(found: re.Match[str]) -> str:
            values = variables.get(name(found)) or [found[2] or "?"]
            return values[turn % len(values)]

        return _VARIABLE.sub(value, text)[:_MAX_LINE]

    turns = max((len(variables.get(name(found), ())) for found in _VARIABLE.finditer(text)), default=1)
    return [spell(turn) for turn in range(turns or 1)]
