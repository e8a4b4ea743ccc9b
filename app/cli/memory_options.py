"""The options that several memory commands take, and reading them back."""

import os
import sys
from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from ...store.errors import Misuse
from ...store.locate import find_project
from .parser import add_json_flag
from .paths import from_root, glob_from_root

if TYPE_CHECKING:
    from ...store.memory.model import Guard, Json


def add_id(parser: ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="the memory's id, or the start of it")
    add_json_flag(parser)


def add_kind(parser: ArgumentParser, meaning: str = "only this kind") -> None:
    from ...store.memory.model import KINDS, kind_named

    parser.add_argument("--kind", type=kind_named, choices=KINDS, help=meaning)


def add_as_of(parser: ArgumentParser) -> None:
    parser.add_argument("--as-of", metavar="DATE", help="what was believed then (UTC; a date means its end)")


def add_fields(parser: ArgumentParser, *, required: bool) -> None:
    parser.add_argument("--title", required=required, help="one line, at most 200 characters")
    parser.add_argument("--what", required=required, metavar="TEXT", help="what happened or holds; - reads stdin")
    parser.add_argument("--learned", metavar="TEXT", help="what to do next time")
    add_kind(parser, "the kind of memory (a new one is a fact)")
    parser.add_argument("--tags", metavar="A,B", help="tags, with commas between")
    parser.add_argument("--task-type", metavar="X", help="the kind of work that it helps with")
    parser.add_argument("--anchor", action="append", metavar="NODE_OR_PATH", help="code that it is about; repeatable")


def given_fields(args: Namespace) -> "Json":
    what = args.what
    if what == "-":
        from ...base.text import decode

        what = decode(sys.stdin.buffer.read())
    fields = {"title": args.title, "what": what, "learned": args.learned, "kind": args.kind}
    fields |= {"tags": None if args.tags is None else [args.tags], "task_type": args.task_type}
    fields |= {"anchors": None if args.anchor is None else [from_root(args, each) for each in args.anchor if each]}
    return {name: value for name, value in fields.items() if value is not None}


def add_guard(parser: ArgumentParser) -> None:
    from ...scanner.model import CATEGORIES

    for flag, name, meaning in (
        ("--deny-path", "GLOB", "block an agent's edits to these paths"),
        ("--deny-command", "GLOB", "block these shell commands"),
        ("--applies-to", "GLOB_NODE_OR_FEATURE", "where the rule holds (default: everywhere)"),
    ):
        parser.add_argument(flag, action="append", default=[], metavar=name, help=f"{meaning}; repeatable")
    meaning = "forbid new findings of this category; repeatable"
    parser.add_argument("--forbid-finding", action="append", default=[], choices=CATEGORIES, help=meaning)


def given_guard(args: Namespace) -> "Guard | None":
    from ...store.memory.blind_spots import mistakes
    from ...store.memory.globs import alternatives, rooted
    from ...store.memory.model import Guard
    from ..services.rules import known_files

    project = find_project(args.cwd)
    root = project.root
    denied = [
        each for glob in args.deny_path for each in ([glob] if os.path.exists(root / glob) else alternatives(glob))
    ]
    paths, scope = ([rooted(glob_from_root(args, each), root) for each in globs] for globs in (denied, args.applies_to))
    guard = Guard(paths, args.deny_command, scope, args.forbid_finding)
    if (paths or scope) and (wrong := mistakes(root, guard, known_files(project))):
        raise Misuse(wrong[0].sentence)
    return None if guard == Guard() else guard
