"""What is new since a person last looked, and what behaves differently for it.

The code as it was at that look is kept in the cache. Without it, only the nodes that changed are known.
"""

from ...store import cached
from ...store.history.changes import Behaved, Window, since_last_look
from ...store.project import Project


def look(project: Project, *, mark: bool = False) -> Window:
    """`mark` says that a person is looking now."""
    window = since_last_look(project, mark=mark)
    if window.repeated:
        until, behaviour = cached.load(project, "behaved") or (None, None)
        return window._replace(behaviour=behaviour if until == window.until else None)
    behaviour = _behaved(project, window)
    if mark and window.looked and window.until and window.looked != window.until:
        from .kept_sources import forget_sources, keep_look, look_name

        keep_look(project, window.until)
        forget_sources(project, look_name(window.looked))
        cached.save(project, "behaved", (window.until, behaviour))
    return window._replace(behaviour=behaviour)


def _behaved(project: Project, window: Window) -> list[Behaved] | None:
    """The graph says which entry points run changed code. A changed type may reach any other."""
    kinds = {change.kind for change in window.changes if change.reason != "first-seen"}
    if not window.looked or kinds.isdisjoint(("function", "type", "error", "event", "crate")):
        return []
    from .behaviour import changes_since_kept
    from .kept_sources import look_name

    functions = [change.id for change in window.changes if change.kind == "function"]
    only = functions if kinds.isdisjoint(("type", "error", "event", "crate")) else None
    if (comparison := changes_since_kept(project, look_name(window.looked), only=only)) is None:
        return None
    return [
        Behaved(summary=cause.summary, lost=cause.lost, functions=cause.functions, place="{}:{}".format(*cause.edit))
        for cause in comparison.causes
    ]
