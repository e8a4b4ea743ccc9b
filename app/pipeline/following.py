"""The entry points of the sources as they are now, each followed when it is first looked up."""

from typing import TYPE_CHECKING

from ...scanner.workspace.tree import SourceTree
from ...store.project import Project
from .local import Local, local_for, local_stamp
from .scanning import sources_key

if TYPE_CHECKING:
    from ...scanner.behaviour import Behaviours

# For the next request of a watcher or a server: with what only this machine can see, and without.
_latest: "dict[bool, tuple[str, Behaviours]]" = {}


def followed(project: Project, tree: SourceTree, *, locally: bool = False) -> "Behaviours":
    """The caller holds `building`. What is followed `locally` differs between machines, so no tracked file has it."""
    from ...scanner.behaviour import Behaviours

    stamp = local_stamp(project) if locally else ""
    key, latest = f"{project.root} {sources_key(tree)} {stamp}", _latest.get(bool(stamp))
    if not latest or latest[0] != key:
        local = local_for(project, tree) if stamp else Local()
        latest = _latest[bool(stamp)] = key, Behaviours(tree, local.cache(project), local.additions)
    return latest[1]
