"""Asks the person before what cannot be taken back."""

import sys
from argparse import ArgumentParser, Namespace

from ...store.errors import Refused
from .output import tell


def add_yes(parser: ArgumentParser) -> None:
    parser.add_argument("-y", "--yes", action="store_true", help="do not ask")


def should_ask(args: Namespace) -> bool:
    """Off a terminal, the command itself is the consent."""
    return sys.stdin.isatty() and not args.yes


def require_consent(question: str, otherwise: str) -> None:
    print(f"{question} [y/N] ", end="", file=sys.stderr, flush=True)
    if sys.stdin.readline().strip().lower() not in ("y", "yes"):
        raise Refused(otherwise)


def consent_to_share(args: Namespace, copy: str) -> None:
    """`copy` is the text that others will read."""
    from ...store.memory.sharing import WARNING

    if should_ask(args) or not args.json:
        tell(f"{copy}\n{WARNING}")
    if should_ask(args):
        require_consent("Share it?", "Nothing was shared.")
