"""A tool call, whatever the host calls the tool: the commands that it runs and the files that it changes."""

import json
import os
import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .shell import Command


_EDITING = ("write", "edit", "create", "replace", "patch", "delete", "remove", "move", "rename", "insert", "append")
_PATHS = ("file_path", "path", "notebook_path", "target_file", "absolute_path", "relative_path", "dir_path", "file")
_MORE_PATHS = ("files", "paths", "file_paths", "edits", "replacements", "source", "destination", "old_path", "new_path")
_PATCHED = (
    r"(?m)^[ \t]*\*\*\* (?:(?:Add|Update|Delete|Move) File|Move to): *(.+)"
    r"|^--- \"?(?:a/)?([^\t\n\"]++).*\n\+\+\+ \"?(?:b/)?([^\t\n\"]+)"
    r"|^rename (?:from|to) (.+)"
)
_TRIALS = {"--check", "--dry-run"}
_MAX_PATCH_BYTES = 2 * 1024 * 1024


class Fields:
    """A payload whose fields may be missing, of the wrong type, or spelt another host's way."""

    def __init__(self, value: object) -> None:
        if isinstance(value, str) and value.lstrip().startswith("{"):  # some hosts send an object as JSON text
            try:
                value = json.loads(value, strict=False)
            except (ValueError, RecursionError):
                value = None
        members: dict[str, object] = value if isinstance(value, dict) else {}  # pyright: ignore[reportUnknownVariableType]
        self._members = {_plain(name): member for name, member in members.items() if member is not None}

    def __bool__(self) -> bool:
        return bool(self._members)

    def get(self, *names: str) -> object:
        """The first that is there. `session_id` also finds `sessionId`."""
        return next((self._members[name] for name in map(_plain, names) if name in self._members), None)

    def text(self, *names: str) -> str:
        return next((value for value in map(self.get, names) if value and isinstance(value, str)), "")

    def number(self, *names: str) -> float | None:
        values = (value for value in map(self.get, names) if not isinstance(value, bool))
        return next((value for value in values if isinstance(value, int | float)), None)

    def items(self, *names: str) -> list[object]:
        """The values of all of these, with lists flattened."""
        found: list[object] = []
        for value in map(self.get, names):
            found += value if isinstance(value, list) else [] if value is None else [value]  # pyright: ignore[reportUnknownVariableType]
        return found


def _plain(name: str) -> str:
    return name.replace("_", "").lower()


class ToolCall:
    def __init__(self, payload: Fields, cwd: str) -> None:
        self.name = payload.text("tool_name")
        self.id = payload.text("tool_use_id", "tool_call_id")
        self._raw = payload.get("tool_input", "tool_args")
        self.arguments = Fields(self._raw)
        self.command = ""  # the shell line, if it is a shell tool
        self.commands: list[Command] = []
        self.paths: list[str] = []  # absolute; what it writes, moves or deletes
        if any(verb in self.name.lower() for verb in _EDITING):
            self._read_edit(cwd)
        else:
            self._read_shell(cwd)
        self.paths = list(dict.fromkeys(os.path.normpath(path) for path in self.paths if "\0" not in path))
        self.in_background = self.arguments.get("run_in_background", "is_background", "background") is True

        response = self.response = payload.get("tool_response", "tool_result", "tool_output", "result")
        result = Fields(response)
        streams = ("stdout", "stderr", "output", "text_result_for_llm", "llm_content", "error")
        self.output = "\n".join(filter(None, [*map(result.text, streams), payload.text("error", "error_message")]))
        self.output = self.output or (response if isinstance(response, str) else "")
        codes = result.number("exit_code"), Fields(result.get("metadata")).number("exit")
        self.exit_code = next((code for code in codes if code is not None), None)  # few hosts give one
        reported = payload.get("error", "error_message") or result.get("error") or payload.text("status") == "error"
        self.failed = bool(reported or self.exit_code)

    def _read_edit(self, cwd: str) -> None:
        if self.arguments.text("command") == "view":
            return
        names: list[str] = []
        for item in self.arguments.items(*_PATHS, *_MORE_PATHS):
            names.append(item if isinstance(item, str) else Fields(item).text(*_PATHS))
        if not any(names) or "patch" in self.name.lower():
            texts = [self._raw, *self.arguments.items("command", "patch", "patch_text", "input", "diff")]
            names += [name for text in texts if isinstance(text, str) for name in _patched(text)]
        self.paths = [os.path.join(cwd, _local(name)) for name in names if name]

    def _read_shell(self, cwd: str) -> None:
        words = [word for word in self.arguments.items("command", "cmd") if isinstance(word, str)]
        if not words:
            return
        from .shell import commands

        self.command = words[0] if len(words) == 1 else " ".join(map(_quoted, words))
        folder = self.arguments.text("workdir", "cwd", "working_directory", "dir_path", "directory")
        self.commands = commands(self.command.replace("\0", ""), os.path.join(cwd, folder.replace("\0", "")))
        for command in self.commands:
            self.paths += command.changed_paths()
        patching = [each for each in self.commands if each.applies_patch and not _TRIALS & set(each.arguments)]
        if patching:
            mentioned = {each.path(word): None for each in self.commands for word in _operands(each)}
            patches = [self.command, *(word for each in patching for word in each.arguments)]
            names = {name: None for patch in [*patches, *map(_patch_file, mentioned)] for name in _patched(patch)}
            for command in {each.folder: each for each in patching}.values():
                self.paths += map(command.path, names)


def _quoted(word: str) -> str:
    import shlex

    return shlex.quote(word)


def _operands(command: "Command") -> list[str]:
    inputs = [target for operator, target in command.redirects if operator == "<"]
    return inputs + command.arguments if command.applies_patch or command.program == "cat" else []


def _patch_file(path: str) -> str:
    if not os.path.isfile(path) or not os.access(path, os.R_OK) or os.path.basename(path).startswith(".env"):
        return ""
    with open(path, encoding="utf-8", errors="replace") as file:
        return file.read(_MAX_PATCH_BYTES)


def _patched(patch: str) -> list[str]:
    names = [name.strip() for found in re.findall(_PATCHED, patch) for one in found for name in one.split(" -> ")]
    return [name for name in names if name and name != "/dev/null"]


def _local(name: str) -> str:
    if name.startswith("file://"):
        from urllib.parse import unquote

        name = unquote(name.removeprefix("file://"))
    return os.path.expanduser(name.replace("\\", "/").replace("\0", ""))
