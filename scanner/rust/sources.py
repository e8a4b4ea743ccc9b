"""Summarises Rust files, each once for as long as it stays the same. One that does not parse keeps its last items."""

import hashlib
import pickle
import re
from collections.abc import Iterator
from typing import NamedTuple

from ...base.text import decode
from ..cache import Cache
from ..model import Problem
from ..parallel import map_in_parallel
from ..workspace.tree import MAX_FILE_BYTES, SourceTree
from .additions import NO_ADDITIONS, Additions
from .cfg import conditions_in
from .items import Function, Impl, Item, ModuleItem, Origin, Trait
from .summarise import summarise
from .syntax import parse_product, text_of
from .syntax_errors import error_line

_BLANK_LINES = re.compile(r"\n\n+")


class FileSummary(NamedTuple):
    stamp: str
    content: str  # a digest of its code, which inline tests do not enter
    shape: str  # the same without functions' text and line numbers: all that names and builds can depend on
    items: bytes  # pickled, since each crate that includes the file needs a copy of its own
    problem: Problem | None = None
    is_good: bool = True  # the items come from text that parsed


class Sources:
    def __init__(self, tree: SourceTree, cache: Cache, additions: Additions = NO_ADDITIONS) -> None:
        self.tree, self.cache, self.additions = tree, cache, additions
        self._summaries: dict[str, FileSummary] = {}
        self._unclaimed: dict[str, list[Item]] = {}

    def items(self, path: str) -> tuple[list[Item], Problem | None]:
        summary = self.summary(path)
        return self._unclaimed.pop(path, None) or pickle.loads(summary.items), summary.problem

    def summary(self, path: str) -> FileSummary:
        if path not in self._summaries:
            summary: FileSummary | None = self.cache.get(f"file {path}")
            if summary is None or summary.stamp != self.tree.stamps[path]:
                summary = self._read(path, summary)
                self.cache.put(f"file {path}", summary)
            self._summaries[path] = summary
        return self._summaries[path]

    def prepare(self, paths: list[str]) -> None:
        """Summarise on all cores the files that are likely to be asked for."""
        largest_first = sorted(paths, key=self.tree.size, reverse=True)
        self._summaries.update(map_in_parallel(self.summary, largest_first))

    def _read(self, path: str, earlier: FileSummary | None) -> FileSummary:
        if self.tree.size(path) > MAX_FILE_BYTES:
            message = f"{path} is over {MAX_FILE_BYTES >> 20} MiB and was not read. Split it."
            return self._refused(path, Problem("limit", path, message))
        try:
            summary, line = self._summarise(path, self.tree.read(path))
            if line is None:
                return summary
            if not (earlier and earlier.is_good) and (committed := self.tree.committed(path)):
                earlier = self._summarise(path, committed)[0]
        except RecursionError:
            return self._refused(path, too_deep(path))
        kept = earlier if earlier and earlier.is_good else summary
        shown = "its last good facts are shown" if kept.is_good else "its facts may be incomplete"
        message = f"{path}:{line} does not parse, so {shown}. Mend it and scan again."
        marks = _digest(summary.content + kept.content), _digest(message + kept.shape)
        return FileSummary(summary.stamp, *marks, kept.items, Problem("syntax", path, message, line), kept.is_good)

    def _summarise(self, path: str, data: bytes) -> tuple[FileSummary, int | None]:
        """With the line of the first syntax error."""
        # rustc ends no line at a lone CR, so what follows one in a `//` comment is no code.
        source = decode(re.sub(rb"\r(?![\n\0])", b" ", data) if b"\n" in data else data)
        root = parse_product(source)
        items = summarise(root, Origin(path), keep_text=bool(self.additions.macro_crates))
        text = "\n" * root.start_point[0] + text_of(root)
        marks = _digest(text.rstrip()), _digest(_shape(text, items))
        summary = FileSummary(self.tree.stamps[path], *marks, pickle.dumps(items, -1), None, not root.has_error)
        if summary.is_good and path not in self._summaries:
            self._unclaimed[path] = items
        return summary, error_line(source) if root.has_error else None

    def _refused(self, path: str, problem: Problem) -> FileSummary:
        mark = _digest(problem.message)
        return FileSummary(self.tree.stamps[path], mark, mark, pickle.dumps([]), problem, False)


def _shape(text: str, items: list[Item]) -> str:
    pieces: list[str] = []
    end = 0
    for function in _functions(items):
        start = text.find(function.source, end)
        if start >= 0:
            pieces += text[end:start], f"{function.name} {function.public} {function.has_body} {function.takes_self}"
            pieces += conditions_in(function.source)
            end = start + len(function.source)
    return _BLANK_LINES.sub("\n", "".join(pieces) + text[end:])


def _functions(items: list[Item]) -> Iterator[Function]:
    for item in items:
        if isinstance(item, Function):
            yield item
        elif isinstance(item, Impl | Trait | ModuleItem):
            yield from _functions(item.items or [])


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:24]


def missing_module(declaration: ModuleItem, expected: str) -> Problem:
    path, line = declaration.origin[:2]
    cause = f"{path}:{line} declares `mod {declaration.name}`, but {expected} is missing or ignored by git"
    return Problem("syntax", path, f"{cause}, so its facts are unknown. Restore the file, or remove that line.", line)


def too_deep(path: str, line: int | None = None) -> Problem:
    place = f"{path}:{line}" if line else path
    message = f"{place} nests, branches or expands too far to follow, and was skipped. Simplify it."
    return Problem("limit", path, message, line)
