"""argparse, with misuse reported like every other failure."""

import re
from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError, HelpFormatter, Namespace
from typing import Any, NoReturn, cast

from ...base.text import legible
from ...store.errors import Misuse

_ON_DISK = ("cwd", "file", "folder", "model", "out", "pool", "wasm")  # the system needs these byte for byte


class Parser(ArgumentParser):
    def __init__(self, **options: Any) -> None:
        """Help has a fixed width: asking the terminal imports shutil, on every run."""
        super().__init__(formatter_class=lambda prog: HelpFormatter(prog, width=100), **options)

    def error(self, message: str) -> NoReturn:
        if found := re.fullmatch(r"argument \S*?(--[\w-]+): expected one argument", message):
            message += f". A value that starts with a dash is written {found[1]}=VALUE"
        raise Misuse(f"{message}. See `{self.prog} --help`.")


def make_legible(args: Namespace) -> None:
    """Words typed in a legacy code page could not be stored as they come."""
    for name, value in vars(args).items():
        if name not in _ON_DISK and isinstance(value, str):
            setattr(args, name, legible(value))
        elif name not in _ON_DISK and isinstance(value, list):
            setattr(args, name, [legible(each) for each in cast("list[str]", value)])


def count(text: str) -> int:
    """Bounded, since a database or a slice takes no number beyond 64 bits."""
    if not (text.isdecimal() and len(text) < 10 and int(text)):
        raise ArgumentTypeError(f"`{text[:40]}` is not a whole number above 0 and below a billion")
    return int(text)


def add_cwd(parser: ArgumentParser, *, inherited: bool = False) -> None:
    """An action's is `inherited`: left out, it must not undo the one before the action."""
    parser.add_argument(
        "-C", "--cwd", metavar="DIR", default=SUPPRESS if inherited else None, help="the project's folder"
    )


def add_json_flag(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")


def unknown_command(name: str, known: list[str]) -> Misuse:
    from difflib import get_close_matches

    guess = "".join(f" Did you mean `{close}`?" for close in get_close_matches(name, known, 1))
    return Misuse(f"There is no command `{name}`.{guess} See `stellar-memory --help`.")
