"""Whether anchored code still does what it did. Each answer is worked out once, and kept in the user's cache.

While no source changes, an answer costs one read of that cache. After an edit, only code that the edit can touch is
followed again (anchor_verdicts.py), which is imported only then.
"""

from collections.abc import Callable
from functools import cached_property
from math import inf
from time import monotonic
from typing import TYPE_CHECKING

from ...store import cached
from ...store.memory.code import Marked, Verdict
from ...store.memory.model import Json
from ...store.snapshot import Snapshot

if TYPE_CHECKING:
    from .anchor_verdicts import Verdicts

_FILE = "anchor-states"


class BehaviourJudge:
    def __init__(self, snapshot: Snapshot, latest: Callable[[], Snapshot], patience: float = inf) -> None:
        """`latest` gives the graph of the files as they are, which `snapshot` may lag behind.

        After `patience` seconds, it gives only the verdicts that are already known.
        """
        self._snapshot, self._latest, self._until = snapshot, latest, monotonic() + patience
        self._known: dict[str, tuple[str, str]] = {}
        self._readings: dict[str, Json] = {}

    def reading(self, target: str) -> Json:
        if monotonic() >= self._until:  # the TUI keeps one for long, and the files may have changed
            vars(self).pop("_verdicts", None)
            self._readings.clear()
        if target not in self._readings:
            found = self._readings[target] = self._verdicts.reading(target)
            if found:
                self._keep(_key(target, found), Verdict("current"))
        return self._readings[target]

    def verdict(self, marked: Marked, place: str | None) -> Verdict | None:
        key = _key(place or f"gone {marked.names[0]}", marked.mark)
        if key not in self._known:
            self._load()
        if key in self._known:
            return Verdict(*self._known[key])
        if monotonic() >= self._until:
            return None
        found = self._verdicts.of(marked, place) if place else self._verdicts.of_gone(marked)
        self._keep(key, found)
        return found

    def _load(self) -> None:
        kept = cached.load(self._snapshot.project, _FILE)
        self._known |= kept[1] if kept and kept[0] == self._snapshot.version else {}

    def _keep(self, key: str, verdict: Verdict) -> None:
        self._load()
        if self._verdicts.snapshot.version == self._snapshot.version and key not in self._known:
            self._known[key] = verdict.state, verdict.detail
            cached.save(self._snapshot.project, _FILE, (self._snapshot.version, self._known))

    @cached_property
    def _verdicts(self) -> "Verdicts":
        from .anchor_verdicts import Verdicts

        return Verdicts(self._latest())


def _key(place: str, mark: Json) -> str:
    return f"{place} {mark.get('does') or mark.get('hash')}"
