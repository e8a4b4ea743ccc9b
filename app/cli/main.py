"""Parses the command line and imports only the command that was asked for."""

import gc
import importlib
import os
import sys

TYPE_CHECKING = False  # importing `typing` would cost every hook several milliseconds
if TYPE_CHECKING:
    from argparse import ArgumentParser
    from types import ModuleType

GROUPS = ("Look", "Scan", "Remember", "Curate", "Agents", "Upkeep")
DEFAULT_COMMAND = "tui"
# They end soon after making a great many objects, so collecting garbage would only cost time.
BRIEF_COMMANDS = ("scan", "check", "status", "resume")


def command_names() -> list[str]:
    files = os.listdir(os.path.join(os.path.dirname(__file__), "commands"))
    return sorted(name[:-3].rstrip("_") for name in files if name.endswith(".py") and not name.startswith("_"))


def command_module(name: str) -> "ModuleType":
    return importlib.import_module(f"{__package__}.commands.{'import_' if name == 'import' else name}")


def command_parser(name: str) -> "ArgumentParser":
    from .parser import Parser, add_cwd

    module = command_module(name)
    parser = Parser(prog=f"stellar-memory {name}", description=module.__doc__)
    add_cwd(parser)
    module.configure(parser)
    return parser


def run_command(name: str, words: list[str]) -> int:
    from .parser import make_legible

    args = command_parser(name).parse_args(words)
    make_legible(args)
    return command_module(name).run(args) or 0


def overview() -> str:
    lines = ["usage: stellar-memory [-C DIR] [COMMAND] [OPTIONS]", "", "With no command, opens the TUI."]
    modules = {name: command_module(name) for name in command_names()}
    for group in GROUPS:
        members = {name: module for name, module in modules.items() if group == module.GROUP}
        lines += [
            "",
            group,
            *(f"  {name:<12}{str(module.__doc__).splitlines()[0]}" for name, module in members.items()),
        ]
    return "\n".join([*lines, "", "`stellar-memory COMMAND --help` lists a command's options."])


def main(argv: list[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    if sys.stdout.errors in ("strict", "surrogateescape") and (reconfigure := getattr(sys.stdout, "reconfigure", None)):
        reconfigure(errors="replace")  # a console may lack a character that a source file has
    brief = argv is None and _split(words)[0] in BRIEF_COMMANDS
    if brief:
        gc.disable()
    try:
        return _run(words)
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the flush at exit fails again
        return 0
    except Exception as error:
        from ...store.errors import Failure
        from .output import as_failure, report_failure

        if isinstance(error, OSError):
            error = as_failure(error)
        if not isinstance(error, Failure):
            raise
        report_failure(error, as_json="--json" in words)
        return error.exit_code
    finally:
        if brief:
            gc.freeze()  # Python collects on its way out, enabled or not


def _run(words: list[str]) -> int:
    name, rest = _split(words)
    if name in ("-V", "--version"):
        from importlib.metadata import version

        print(version("soroban-memory"))
        return 0
    if name == "help" and rest and rest[0] in command_names():
        name, rest = rest[0], ["--help"]
    if name in ("-h", "--help", "help"):
        print(overview())
        return 0
    if name == "hook" and not {"-h", "--help"} & set(rest):
        from ..hooks.main import main as hook

        return hook(rest)
    name = "mcp" if name == "--mcp" else name
    if name not in command_names():
        from .parser import unknown_command

        raise unknown_command(name, command_names())
    return run_command(name, rest)


def _split(words: list[str]) -> tuple[str, list[str]]:
    """The command, and every other word: `--cwd` and `--json` may stand before it."""
    at = 0
    while at < len(words) and words[at].startswith(("-C", "--cwd", "--json")):
        at += 2 if words[at] in ("-C", "--cwd") else 1
    if at >= len(words):
        return DEFAULT_COMMAND, words
    before = [word for word in words[:at] if word != "--json"]  # `rule` and its kin take it after their action
    return words[at], before + words[at + 1 :] + ["--json"] * (len(before) < at)
