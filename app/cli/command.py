"""click's commands and groups, with what all of ours share: `-C`, `-h`, and the spellings that click lacks."""

import re
from typing import Any

import click

from ...base.text import legible
from .options import PATH, SeveralValues, folders


class Command(click.Command):
    """Its function gets `cwd` besides the declared parameters, and may return an exit code."""

    def __init__(self, *args: Any, **settings: Any) -> None:
        super().__init__(*args, **settings)
        self.params.insert(0, _cwd_option())
        self.add_help_option = False
        click.help_option("-h", "--help", help="show this help")(self)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if ctx.resilient_parsing:  # completing a line that is half typed
            return super().parse_args(ctx, args)
        try:
            rest = super().parse_args(ctx, _respelt(self, args))
        except click.UsageError as error:
            error.ctx = ctx
            raise
        # Words typed in a legacy code page could not be stored as they come. A PATH must stay byte for byte.
        for name in {each.name for each in self.params if each.type is click.STRING}:
            if value := ctx.params.get(name):
                ctx.params[name] = legible(value) if isinstance(value, str) else tuple(map(legible, value))
        return rest


class Group(Command, click.Group):
    """Hands its `-C` and `--json` on, so that they may stand before or after a subcommand's name."""

    command_class = Command

    def __init__(self, *args: Any, **settings: Any) -> None:
        super().__init__(*args, no_args_is_help=False, **settings)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, *rest = args
        command = self.get_command(ctx, name)
        if command is None and not ctx.resilient_parsing:
            from difflib import get_close_matches

            guess = "".join(f" Did you mean `{each}`?" for each in get_close_matches(name, self.list_commands(ctx), 1))
            ctx.fail(f"There is no command `{name}`.{guess}")
        if ctx.params["as_json"]:
            rest.insert(0, "--json")
        if ctx.params["cwd"] is not None:
            rest.insert(0, f"--cwd={ctx.params['cwd']}")
        return name, command, rest


def _cwd_option() -> click.Option:
    return click.Option(["-C", "--cwd"], type=PATH, metavar="DIR", shell_complete=folders, help="the project's folder")


def _respelt(command: click.Command, typed: list[str]) -> list[str]:
    """The same line as `--name=value ... -- ARGUMENTS`, which click cannot misread.

    click alone knows no abbreviation and no `--host a b`, takes `-1` or "- an item" for an option, and takes the
    option in `--what --shared` for a value.
    """
    options = {name: each for each in command.params if isinstance(each, click.Option) for name in each.opts}
    words, spelt, arguments = list(typed), list[str](), list[str]()
    while words and not (arguments and isinstance(command, click.Group)):
        word = words.pop(0)
        if word == "--":
            break
        if not _is_option(word, options):
            arguments.append(word)
            continue
        name, value = _name_and_value(word, options)
        option = options.get(name)
        if option is None:
            raise click.NoSuchOption(name, possibilities=list(options))
        if not option.is_flag:
            name = max(option.opts, key=len)
            values = _take_values(name, words, options) if value is None else [value]
            spelt += [f"{name}={each}" for each in values]
            continue
        if value is not None:
            if word.startswith("--") or not value.isalpha():
                raise click.UsageError(f"{name} takes no value.")
            words.insert(0, f"-{value}")  # the rest of a cluster, such as `-qn`
        spelt.append(name)
    return [*spelt, "--", *arguments, *words]


def _is_option(word: str, options: dict[str, click.Option]) -> bool:
    if not word.startswith("-") or re.fullmatch(r"-\d*|-\d*\.\d+", word):
        return False
    return " " not in word or _name_and_value(word, options)[0] in options


def _name_and_value(word: str, options: dict[str, click.Option]) -> tuple[str, str | None]:
    """The option's name in full, and the value that is joined to it."""
    if not word.startswith("--"):
        return word[:2], word[2:].removeprefix("=") if word[2:] else None
    name, equals, value = word.partition("=")
    matches = [name] if name in options else [each for each in options if each.startswith(name)]
    if len(matches) > 1:
        raise click.UsageError(f"{name} could be {' or '.join(matches)}.")
    return matches[0] if matches else name, value if equals else None


def _take_values(name: str, words: list[str], options: dict[str, click.Option]) -> list[str]:
    values: list[str] = []
    while words and not _is_option(words[0], options) and (not values or isinstance(options[name], SeveralValues)):
        values.append(words.pop(0))
    if not values:
        raise click.UsageError(f"{name} needs a value. One that starts with a dash is written {name}=VALUE.")
    return values
