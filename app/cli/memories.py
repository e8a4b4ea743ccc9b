"""What the memory commands share: their options, the store, the person who acts, and their replies."""

import os
import re
import sys
from collections.abc import Callable, Sequence
from typing import Any, TypedDict, TypeVar

import click

from ...base.progress import Progress
from ...base.text import decode
from ...scanner.model import CATEGORIES
from ...store.errors import Misuse
from ...store.locate import find_project
from ...store.memory import present, sharing
from ...store.memory.blind_spots import mistakes
from ...store.memory.globs import alternatives, rooted
from ...store.memory.model import KINDS, RECALLED, STATES, Actor, Guard, Json, Memory, kind_named
from ...store.memory.permissions import person
from ...store.memory.store import Memories
from ...store.text import plural
from ..services.memories import open_memories
from .completers import Completer, completer
from .options import files, from_root, glob_from_root
from .output import ProgressLine, require_consent, should_ask, show_result, tell

_MOST_PROBLEMS = 5
_Function = TypeVar("_Function", bound=Callable[..., Any])


class KindChoice(click.Choice[str]):
    def normalize_choice(self, choice: object, ctx: click.Context | None) -> str:
        return kind_named(str(choice))


class FieldOptions(TypedDict):
    title: str | None
    what: str | None
    learned: str | None
    kind: str | None
    tags: str | None
    task_type: str | None
    anchor: tuple[str, ...]


class GuardOptions(TypedDict):
    deny_path: tuple[str, ...]
    deny_command: tuple[str, ...]
    applies_to: tuple[str, ...]
    forbid_finding: tuple[str, ...]


def memory_ids(states: Sequence[str] = RECALLED) -> Completer:
    return completer(lambda project: [(each.id, each.title) for each in open_memories(project).listed(states)])


def id_argument(states: Sequence[str] = STATES) -> Callable[[_Function], _Function]:
    """Completion offers the memories that are in these states."""
    return click.argument("id", shell_complete=memory_ids(states), help="the memory's id, or the start of it")


def _all_of(*options: Callable[[_Function], _Function]) -> Callable[[_Function], _Function]:
    def decorate(function: _Function) -> _Function:
        for option in reversed(options):
            function = option(function)
        return function

    return decorate


def field_options(*, required: bool) -> Callable[[_Function], _Function]:
    anchor = "code that it is about; repeatable"
    return _all_of(
        click.option("--title", required=required, help="one line, at most 200 characters"),
        click.option("--what", required=required, help="what happened or holds; - reads stdin"),
        click.option("--learned", help="what to do next time"),
        click.option("--kind", type=KindChoice(KINDS), help="the kind of memory (a new one is a fact)"),
        click.option("--tags", metavar="A,B", help="tags, with commas between"),
        click.option("--task-type", metavar="X", help="the kind of work that it helps with"),
        click.option("--anchor", multiple=True, metavar="NODE_OR_PATH", shell_complete=files, help=anchor),
    )


def guard_options(function: _Function) -> _Function:
    def repeatable(name: str, meaning: str, **settings: Any) -> Callable[[_Function], _Function]:
        return click.option(name, multiple=True, help=f"{meaning}; repeatable", **settings)

    return _all_of(
        repeatable("--deny-path", "block an agent's edits to these paths", metavar="GLOB", shell_complete=files),
        repeatable("--deny-command", "block these shell commands", metavar="GLOB"),
        repeatable("--applies-to", "where the rule holds (default: everywhere)", metavar="GLOB_NODE_OR_FEATURE"),
        repeatable("--forbid-finding", "forbid new findings of this category", type=click.Choice(CATEGORIES)),
    )(function)


kind_option = click.option("--kind", type=KindChoice(KINDS), help="only this kind")
as_of_option = click.option("--as-of", metavar="DATE", help="what was believed then (UTC; a date means its end)")


def given_fields(cwd: str | None, options: FieldOptions) -> Json:
    """Those that were given, under the names that `MemoryFields` has."""
    fields: Json = dict(options)
    if options["what"] == "-":
        fields["what"] = decode(sys.stdin.buffer.read())
    if options["tags"] is not None:
        fields["tags"] = [options["tags"]]
    if anchors := fields.pop("anchor"):
        fields["anchors"] = [from_root(cwd, each) for each in anchors if each]
    return {name: value for name, value in fields.items() if value is not None}


def given_guard(cwd: str | None, options: GuardOptions) -> Guard | None:
    from ..services.rules import known_files

    project = find_project(cwd)
    root = project.root
    denied: list[str] = []
    for glob in options["deny_path"]:
        denied += [glob] if os.path.exists(root / glob) else alternatives(glob)
    paths = [rooted(glob_from_root(cwd, each), root) for each in denied]
    scope = [rooted(glob_from_root(cwd, each), root) for each in options["applies_to"]]
    # Read as one command, a list would block nothing. `--features a,b` is no list.
    if listed := [each for each in options["deny_command"] if re.search(r"\*,|(?<!\[), *[^\s,]+ +[^\s*-]|, ", each)]:
        raise Misuse(f"`{listed[0]}` looks like several commands. Repeat --deny-command for each; `[,]` is a comma.")
    guard = Guard(paths, list(options["deny_command"]), scope, list(options["forbid_finding"]))
    if (paths or scope) and (wrong := mistakes(root, guard, known_files(project))):
        raise Misuse(wrong[0].sentence)
    return None if guard == Guard() else guard


def memories_in(cwd: str | None) -> Memories:
    memories = open_memories(find_project(cwd))
    memories.progress = progress_line()
    return memories


def progress_line() -> Progress:
    """For long work on memories, such as making their cache again. It clears itself as each step ends."""
    line = ProgressLine()
    return lambda what, done, total: line(what, done, total) if done < total else line.clear()


def current_user(memories: Memories) -> Actor:
    return person(memories.project.root)


def consent_to_share(copy: str, yes: bool, as_json: bool) -> None:
    """`copy` is the text that others will read."""
    if should_ask(yes) or not as_json:
        tell(f"{copy}\n{sharing.WARNING}")
    if should_ask(yes):
        require_consent("Share it?", "Nothing was shared.")


def show_change(memory: Memory, status: str, sentence: str, as_json: bool, **extra: object) -> None:
    """The reply to a change of one memory."""
    if memory.everywhere and status in ("retired", "forgotten"):
        sentence += f" Your other projects still recall it, until `everywhere {memory.id} --undo`."
    show_result({**present.summary(memory), "status": status, "message": sentence, **extra}, sentence, as_json)


def tell_problems(memories: Memories, as_json: bool) -> list[Json]:
    """Warns of the files that could not be read as a memory, and returns them for the JSON."""
    problems = memories.problems()
    if not as_json:
        for path, message in problems[:_MOST_PROBLEMS]:
            tell(f"warning: {path}: {message}.")
        if len(problems) > _MOST_PROBLEMS:
            tell(f"warning: {plural(len(problems) - _MOST_PROBLEMS, 'more problem')}. `doctor` lists them.")
    return [{"path": path, "message": message} for path, message in problems]
