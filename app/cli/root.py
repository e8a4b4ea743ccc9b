"""The list of commands, and the group that imports only the one that was asked for."""

import os
from importlib import import_module

import click

from ...base.collector import collector_paused
from ...store.errors import Misuse
from .command import Group
from .options import json_option

PROGRAM = "stellar-memory"
COMPLETE_VARIABLE = "_STELLAR_MEMORY_COMPLETE"

SECTIONS = {
    "Look": "chart demo explain export graph history impact report resume status symbol trace tui ui",
    "Scan": "accept check deployment init invariant scan",
    "Remember": "cite context edit everywhere get list save search validate",
    "Curate": "adopt confirm distill feature forget forgotten promote reaffirm restore retire retired rule settle "
    "share sync",
    "Agents": "hook install mcp sessions uninstall",
    "Upkeep": "backup compact completion doctor import index prune schema scrub",
}
COMMANDS = sorted(" ".join(SECTIONS.values()).split())
# A command is in commands/NAME.py, or in one of these modules with others that need the same imports.
_GROUPED = {
    "carry": "backup import",
    "check": "accept",
    "code": "chart symbol",
    "install": "uninstall",
    "lifecycle": "cite confirm forget forgotten reaffirm restore retire retired",
    "proposals": "adopt distill",
    "recall": "context get list search",
    "save": "edit",
    "scan": "resume",
    "schema": "completion",
    "share": "promote",
    "upkeep": "compact index prune validate",
}
MODULES = {name: module for module, names in _GROUPED.items() for name in names.split()}
DAILY = (
    ("scan", "read the project and update its vault"),
    ("resume", "catch up on what changed"),
    ('explain "who can upgrade this?"', "ask about the code"),
    ("trace pay", "see what an entry point does, step by step"),
    ("check --against main", "fail on new findings, as CI does"),
    ("impact main", "see what this branch affects"),
    ('save --title Fees --what "In stroops"', "remember what you learned"),
    ("search fees", "find it again"),
    ("install --host claude", "connect a coding agent"),
)


def load(name: str) -> click.Command:
    with collector_paused():
        module = import_module(f".commands.{MODULES.get(name, name)}", __package__)
    return next(each for each in vars(module).values() if isinstance(each, click.Command) and each.name == name)


class LazyGroup(Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted([*COMMANDS, *self.commands])

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return load(cmd_name) if cmd_name in COMMANDS else self.commands.get(cmd_name)

    def format_help(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """One screen, written from the tables above so that no command is imported."""
        self.format_usage(ctx, formatter)
        self.format_help_text(ctx, formatter)
        with formatter.section("Every day"):
            formatter.write_dl(DAILY, col_max=40)
        with formatter.section("All commands"):
            formatter.write_dl(list(SECTIONS.items()))
        click.Command.format_options(self, ctx, formatter)
        formatter.write_paragraph()
        formatter.write_text(f"`{PROGRAM} help COMMAND` explains one, and `help --all` says what each does.")


@click.group(PROGRAM, cls=LazyGroup, subcommand_metavar="[COMMAND] [ARGS]...")
@json_option
@click.version_option(
    None, "-V", "--version", package_name="soroban-memory", message="%(version)s", help="print the version"
)
def root(cwd: str | None, as_json: bool) -> None:
    """A persistent memory for Stellar/Soroban projects. With no command, opens the TUI."""


def _command_names(ctx: click.Context, param: click.Parameter, typed: str) -> list[str]:
    return [name for name in COMMANDS if name.startswith(typed)]


@root.command("help")
@click.argument("command", nargs=-1, shell_complete=_command_names, help="such as `save` or `rule add`")
@click.option("--all", "every", is_flag=True, help="say in a line what each command does")
@click.option("--json", is_flag=True, hidden=True, expose_value=False)
@click.pass_context
def help_command(ctx: click.Context, cwd: str | None, command: tuple[str, ...], every: bool) -> None:
    """Explain a command, or list them."""
    if every:
        formatter = ctx.make_formatter()
        for section, names in SECTIONS.items():
            with formatter.section(section):
                formatter.write_dl([(f"{name:<10}", (load(name).help or "").split("\n")[0]) for name in names.split()])
        print(formatter.getvalue(), end="")
        return
    ctx = ctx.find_root()
    for name in command:
        if isinstance(ctx.command, click.Group) and (found := ctx.command.get_command(ctx, name)):
            ctx = click.Context(found, ctx, name)
    print(ctx.get_help())


def run(words: list[str]) -> int:
    """In place of click's `main`, which prints errors its own way and exits 1 on Ctrl+C or a closed pipe."""
    if request := os.environ.get(COMPLETE_VARIABLE):
        from click.shell_completion import shell_complete

        return shell_complete(root, {}, PROGRAM, COMPLETE_VARIABLE, request)
    try:
        with root.make_context(PROGRAM, words, max_content_width=100) as ctx:
            return root.invoke(ctx) or 0
    except click.exceptions.Exit as stop:
        return stop.exit_code
    except click.UsageError as error:
        message = error.format_message()
        end = "" if message.endswith((".", "?", "?)")) else "."
        raise Misuse(f"{message}{end} See `{error.ctx.command_path if error.ctx else PROGRAM} --help`.") from error
