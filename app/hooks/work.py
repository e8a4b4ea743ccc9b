"""Notes in the conversation's log what a tool call did: edits, tests, and memories saved or cited."""

import re

from ...store.conversations.digest import digest
from .guards import our_arguments
from .hook import Hook
from .tool_call import ToolCall

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .shell import Command

_MEMORY_ID = r"nod_[0-9A-Za-z_-]{1,64}"
_LONGEST_COMMAND = 200
_RUNNERS = (
    r"cargo (\+\S+ )?(test|t|nextest (run|r))|(python[\d.]* -m )?pytest|vitest|jest|mocha|(go|deno) test"
    r"|(npm|pnpm|yarn|bun) (run )?(t|test\S*)|(make|just) (.* )?test\S*"
)
_RUNS_NONE = {"--no-run", "--list", "--help", "-h", "--version", "--collect-only", "--co", "--dry-run"}
_FAILED = (
    r"(?m)^test result: FAILED|^error: (test (run )?failed|could not compile|\d+ targets? failed)|^error\[E\d+\]"
    r"|\b[1-9]\d* (failed|failing)\b|^(--- )?FAIL\b|^make(\[\d+\])?: \*\*\*|\b[1-9]\d* errors? in \d"
)
_PASSED = r"(?m)\b[1-9]\d* (passed|passing)\b|^ok[ \t]+\S+[ \t]"


def note_work(hook: Hook) -> list[str]:
    """The files that the call changed. Nothing, the second time that a host reports it."""
    tool, conversation = hook.event.tool, hook.conversation
    files = hook.changed_files()
    tests = tests_run(tool, reports_failures=hook.dialect.reports_failures)
    saved, cited = _arguments_of(tool, "save"), _arguments_of(tool, "cite")
    if not (files or tests or saved or cited) or not hook.is_first():
        return []
    if files:
        conversation.add("edited", files=files)
    if hook.event.subagent and any(map(is_code, files)):
        hook.note("delegated")
    if tests:
        from ...store.scrub import scrub

        conversation.add("tested", command=scrub(tests[0][:2000]).text[:_LONGEST_COMMAND], result=tests[1])
    if saved and not tool.failed:
        if "session_summary" in saved:
            conversation.add("summarised")
        if found := re.search(_MEMORY_ID, str(tool.response)):
            conversation.add("learned", id=found[0])
    if not tool.failed and not re.search("unhelpful|untrue", cited) and (found := re.search(_MEMORY_ID, cited)):
        conversation.add("cited", id=found[0])
    if saved or cited:
        digest(hook.project)  # now, rather than before the next tool
    return files


def is_code(file: str) -> bool:
    return file.endswith((".rs", "Cargo.toml"))


def _arguments_of(tool: ToolCall, verb: str) -> str:
    """Empty unless the call is `mem_<verb>`, or our command of that name."""
    if tool.name.endswith(f"mem_{verb}"):
        return " ".join([verb, *map(tool.arguments.text, ("id", "kind", "verdict"))])
    return next((" ".join(words) for words in map(our_arguments, tool.commands) if words[:1] == [verb]), "")


def tests_run(tool: ToolCall, *, reports_failures: bool) -> tuple[str, str] | None:
    """The tests that a call ran. A pipe hides an exit code, so the runner's own words come first.

    The command, and `passed`, `failed` or `unknown`. If the host `reports_failures`, its silence is a pass.
    """
    found = [command for command in tool.commands if _is_test(command)]
    if not found:
        return None
    output = re.sub(r"\x1b\[[0-9;]*m", "", tool.output)
    is_last = found[-1] is tool.commands[-1] and not tool.command.rstrip().endswith("&")
    # Cargo always counts its tests, so its silence means a wrong flag or a filter that matched nothing.
    has_status = is_last and not (found[-1].program == "cargo" and output.strip()) and not tool.in_background
    is_alone = all(command is found[-1] or command.program == "cd" for command in tool.commands)
    if re.search(_FAILED, output) or (has_status and is_alone and tool.failed):
        result = "failed"
    elif tool.failed or any(command.program == "head" for command in tool.commands):
        result = "unknown"
    elif re.search(_PASSED, output) or (has_status and (tool.exit_code == 0 or reports_failures)):
        result = "passed"
    else:
        result = "unknown"
    return " && ".join(dict.fromkeys(map(_command_line, found))), result


def _command_line(command: "Command") -> str:
    return " ".join([command.program, *command.arguments])


def _is_test(command: "Command") -> bool:
    words = _command_line(command)
    might_be = any(hint in words for hint in ("test", "cargo", "jest", "mocha", " t"))  # spares compiling the pattern
    is_dry_run = command.program in ("make", "just") and "-n" in command.arguments
    runs_none = is_dry_run or _RUNS_NONE & set(command.arguments)
    return might_be and not runs_none and bool(re.match(f"({_RUNNERS})( |$)", words))
