"""Names for shell completion. They come from the last scan: pressing Tab never starts one."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

import click

from ...scanner.model import FunctionNode
from ...store.errors import Failure
from ...store.locate import find_project
from ...store.project import Project
from ...store.text import printable
from ..pipeline.rescan import last
from .options import files

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

Names = Iterable[tuple[str, str]]  # each with a description
Completer = Callable[[click.Context, click.Parameter, str], "list[CompletionItem]"]


def completer(names: Callable[[Project], Names]) -> Completer:
    """Makes a parameter's `shell_complete` from a function that lists a project's names."""

    def complete(ctx: click.Context, param: click.Parameter, typed: str) -> "list[CompletionItem]":
        from click.shell_completion import CompletionItem

        try:
            found = dict(names(find_project(ctx.params["cwd"])))
        except (Failure, OSError):  # a message would land in the middle of the line being typed
            return []
        # The names come from the repository, and bash inserts them unquoted.
        return [
            CompletionItem(name, help=" ".join(printable(description).split())[:80])
            for name, description in found.items()
            if name.startswith(typed) and all(letter.isalnum() or letter in "_.:/-" for letter in name)
        ]

    return complete


@completer
def functions(project: Project) -> Names:
    """As `Payroll.pay`."""
    snapshot = last(project)
    return [(node.id.partition(":")[2], node.path or "") for node in snapshot.of_kind(FunctionNode)] if snapshot else []


@completer
def findings(project: Project) -> Names:
    snapshot = last(project)
    return [(finding.id, finding.message) for finding in snapshot.findings] if snapshot else []


@completer
def invariants(project: Project) -> Names:
    snapshot = last(project)
    return [(each.id, each.statement) for each in snapshot.invariants] if snapshot else []


def functions_or_files(ctx: click.Context, param: click.Parameter, typed: str) -> "list[CompletionItem]":
    return functions(ctx, param, typed) or files(ctx, param, typed)


def words(*known: str) -> Callable[[click.Context, click.Parameter, str], list[str]]:
    """For a value that its command checks by itself."""
    return lambda ctx, param, typed: [word for word in known if word.startswith(typed)]
