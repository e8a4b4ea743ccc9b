"""Which tool calls ran tests, and how they ended. A pipe hides an exit code, so the runner's own words come first."""

import re

from .tool_call import ToolCall

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .command import Command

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


def tests_run(tool: ToolCall, *, reports_failures: bool) -> tuple[str, str] | None:
    """The command, and `passed`, `failed` or `unknown`. A host that `reports_failures` vouches for the other calls."""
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
    return " && ".join(dict.fromkeys(map(_spelt, found))), result


def _spelt(command: "Command") -> str:
    return " ".join([command.program, *command.arguments])


def _is_test(command: "Command") -> bool:
    words = _spelt(command)
    might_be = any(hint in words for hint in ("test", "cargo", "jest", "mocha", " t"))  # spares compiling the pattern
    runs_none = _RUNS_NONE & set(command.arguments) or (
        command.program in ("make", "just") and "-n" in command.arguments
    )
    return might_be and not runs_none and bool(re.match(f"({_RUNNERS})( |$)", words))
