"""What is new since a person last looked, and what behaves differently for it.

The code as it was at that look is kept in the cache. Without it, only the nodes that changed are known.
"""

from ...store import cached
from ...store.history.changes import Behaved, Window, since_last_look
from ...store.project import Project
from .kept_sources import forget_sources, keep_look, look_name
from .look_ahead import Prepared, causes_of, prepared_look

_DECLARATIONS = ("type", "error", "event", "crate")


def look(project: Project, *, mark: bool = False, key: str | None = None) -> Window:
    """`mark` says that a person is looking now. `key` is that of the current graph, where the caller has it."""
    window = since_last_look(project, mark=mark)
    if window.repeated:
        until, behaviour = cached.load(project, "behaved") or (None, None)
        return window._replace(behaviour=behaviour if until == window.until else None)
    prepared = prepared_look(project, key, window.looked)
    behaviour = _behaved(project, window, prepared)
    if mark and window.looked and window.until and window.looked != window.until:
        keep_look(project, window.until, prepared and prepared["code"])
        forget_sources(project, look_name(window.looked))
        cached.save(project, "behaved", (window.until, behaviour))
    return window._replace(behaviour=behaviour)


def _behaved(project: Project, window: Window, prepared: Prepared | None) -> list[Behaved] | None:
    """The graph says which entry points run changed code. A changed type may reach any other."""
    kinds = {change.kind for change in window.changes if change.reason != "first-seen"}
    if not window.looked or kinds.isdisjoint(("function", *_DECLARATIONS)):
        return []
    if prepared:
        return prepared["behaviour"]
    from .behaviour import changes_since_kept

    functions = [change.id for change in window.changes if change.kind == "function"]
    only = functions if kinds.isdisjoint(_DECLARATIONS) else None
    comparison = changes_since_kept(project, look_name(window.looked), only=only)
    return None if comparison is None else causes_of(comparison)
