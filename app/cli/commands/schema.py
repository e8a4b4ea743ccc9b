"""The commands that describe the command line, to a program and to a shell."""

from inspect import cleandoc
from typing import Any

import click
from click.shell_completion import shell_complete

from ....store.errors import NotFound
from .. import completers
from ..command import Command
from ..options import json_option
from ..output import show_json
from ..root import COMMANDS, COMPLETE_VARIABLE, PROGRAM, load, root


@click.command(cls=Command)
@click.argument("command", nargs=-1, shell_complete=completers.words(*COMMANDS), help="such as `save` or `rule add`")
@json_option
def schema(cwd: str | None, command: tuple[str, ...], as_json: bool) -> None:
    """Print a command's parameters as JSON, or every command's."""
    if not command:
        show_json({"commands": [_describe(name, load(name)) for name in COMMANDS]})
        return
    name, *actions = " ".join(command).split() or [""]
    if name not in COMMANDS:
        raise NotFound(f"There is no command `{name}`. See `stellar-memory --help`.")
    found = load(name)
    for action in actions:
        if not (isinstance(found, click.Group) and action in found.commands):
            raise NotFound(f"`{name}` has no action `{action}`.")
        name, found = f"{name} {action}", found.commands[action]
    show_json(_describe(name, found))


def _describe(name: str, command: click.Command) -> dict[str, Any]:
    parameters = [_parameter(each) for each in command.params if each.expose_value]
    found: dict[str, Any] = {"command": name, "description": cleandoc(command.help or ""), "parameters": parameters}
    if isinstance(command, click.Group):
        found["actions"] = [_describe(f"{name} {word}", action) for word, action in command.commands.items()]
    return found


def _parameter(parameter: click.Parameter) -> dict[str, Any]:
    is_flag = isinstance(parameter, click.Option) and parameter.is_flag
    found: dict[str, Any] = {
        "name": max(parameter.opts, key=len),
        "type": "boolean" if is_flag else "integer" if parameter.type.name == "integer" else "string",
        "required": parameter.required,
        "repeatable": parameter.multiple or parameter.nargs == -1,
        "help": parameter.help,
    }
    if choices := parameter.type.to_info_dict().get("choices"):
        found["choices"] = list(choices)
    if parameter.default and isinstance(parameter.default, str | int):
        found["default"] = parameter.default
    return found


@click.command(cls=Command)
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]), help="bash must be 4.4 or later")
def completion(cwd: str | None, shell: str) -> int:
    """Print the script that makes Tab complete commands, options and names.

    Add `eval "$(stellar-memory completion bash)"` to ~/.bashrc, the same with zsh to ~/.zshrc after compinit, or
    `stellar-memory completion fish | source` to ~/.config/fish/config.fish.
    """
    return shell_complete(root, {}, PROGRAM, COMPLETE_VARIABLE, f"{shell}_source")
