"""The code that anchors point at: what a name means, which names a text holds, and whether that code changed."""

import os
import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

from ...base.data import grouped
from ...base.text import read_text
from ...scanner.model import ContractNode, FunctionNode, Graph, Node, code_hash
from ..errors import Misuse, NotFound
from ..project import Project
from ..snapshot import Snapshot
from .model import Json, digest

HELPER = "helper:"  # the anchor of a Rust function that is no entry point
_MAX_FILE_BYTES = 2 * 1024 * 1024
_NAMED_KINDS = ("function", "contract", "storage", "type", "error", "event", "crate", "feature")
# Stored anchors hold a digest of these fields of a node's JSON, so the list must not change.
_SHAPE = ("durability", "ledgerName", "payloadTypes", "valueType", "shape", "fields", "variants", "topic")
MAX_ANCHORS = 50
_MAX_FOUND = 12
_NAME = re.compile(r"(?<![\w/.:-])(`?)((?:\.?/)?\w[\w-]*(?:(?:::|[./:])[A-Za-z_][\w-]*)*)(\(?)")
_GENERIC_FILE_NAMES = ("mod.rs", "__init__.py", "index.ts", "index.js")


class Code(NamedTuple):
    """How to get the graph and the list of files. Neither is asked for until an anchor needs it."""

    root: Path
    graph: Callable[[], Graph | Snapshot] | None = None
    files: Callable[[], Collection[str]] | None = None


def is_node(target: str) -> bool:
    return re.match(r"[a-z]{2,}:(?!:)", target) is not None


class CodeView:
    """The code at one moment.

    A mark is what an anchor remembers of its code: `hash` (its own), `reach` (a hash of all that it runs), `path`,
    `twins` (others with that hash), `unique` (nothing else had its name), `size`, and `now` (its id after a rename).
    """

    def __init__(self, code: Code) -> None:
        self._code = code
        self.root = code.root
        self.has_graph = code.graph is not None
        self._file_marks: dict[str, Json | None] = {}

    @cached_property
    def snapshot(self) -> Snapshot:
        graph = self._code.graph() if self._code.graph else Graph()
        return Snapshot(Project(self.root), graph) if isinstance(graph, Graph) else graph

    @cached_property
    def files(self) -> Collection[str]:
        return self._code.files() if self._code.files else ()

    def holds(self, node_id: str) -> bool:
        return node_id in self._index.marks

    def mark(self, target: str) -> Json | None:
        """None if there is no such thing."""
        if not is_node(target):
            if target not in self._file_marks:
                self._file_marks[target] = self._file_mark(target)
            return self._file_marks[target]
        if (mark := self._index.marks.get(target)) and (twins := self._with_same_hash(target, mark)):
            return {**mark, "twins": " ".join(twins)}
        return mark

    def locate(self, target: str, was: Json) -> str | None:
        """Where an anchor's code is now. Code that was already there under another name is not a rename."""
        written, target = target, was.get("now", target)
        for place in (target, written):  # another branch may not have the rename
            if self.mark(place) is not None:
                return place
        if not is_node(target):
            return self._moved_file(target, was)
        found = [each for each in self._with_same_hash(target, was) if each not in was.get("twins", "").split()]
        if len(found) > 1:
            found = [each for each in found if _last_name(each) == _last_name(target)]
        if len(found) == 1:
            return found[0]
        return node.id if (node := self.snapshot.node(target)) else self._moved_helper(target, was)

    def meanings(self, name: str) -> list[str]:
        """Every node, helper or file that `name` could stand for."""
        if is_node(name):
            return [name] if name in self._index.marks else [node.id] if (node := self.snapshot.node(name)) else []
        if "/" in name or re.search(r"\.\w{1,5}$", name):
            files = [name] if name in self.files and "/" in name else self._files_ending(name)
            if files:
                return files
        return sorted(self._index.names.get(name.replace("::", "."), ()))

    def _files_ending(self, name: str) -> list[str]:
        same_name = self._by_file_name.get(posixpath.basename(name), ())
        return [path for path in same_name if f"/{path}".endswith(f"/{name}")]

    def _with_same_hash(self, target: str, mark: Json) -> list[str]:
        found = self._index.by_hash.get(mark.get("hash", ""), ())
        return [each for each in found if each != target and _same_kind(each, target)]

    def _moved_helper(self, target: str, was: Json) -> str | None:
        """Moved to another module and edited too, while it is the only function of that name."""
        found = self._index.names.get(_last_name(target), ()) if target.startswith(HELPER) and "unique" in was else ()
        return next(iter(found)) if len(found) == 1 else None

    def _file_mark(self, path: str) -> Json | None:
        file = self.root / path
        if "\0" in path or not os.path.exists(file) or not file.resolve().is_relative_to(self.root):
            return None
        if path not in self.files or file.name.startswith(".env") or file.stat().st_size > _MAX_FILE_BYTES:
            return {"path": path}  # a folder, or a file that we must not open
        text = read_text(file)
        hashed = code_hash(text) if path.endswith(".rs") else digest("".join(text.split()))
        mark = {"path": path, "hash": hashed, "size": str(file.stat().st_size)}
        return {**mark, "unique": "yes"} if len(self._by_file_name[file.name]) == 1 else mark

    def _moved_file(self, path: str, was: Json) -> str | None:
        size = int(was["size"]) if was.get("size", "").isdecimal() else 0
        namesakes = self._by_file_name.get(posixpath.basename(path), [])
        alike = [each for each in self.files if each.endswith(posixpath.splitext(path)[1])] if size else []
        near = [each for each in alike if abs(_size(self.root / each) - size) <= size / 4]
        same = [each for each in near if (self.mark(each) or {}).get("hash") == was.get("hash")]
        found = same or (namesakes if "unique" in was else [])
        return found[0] if len(found) == 1 else None

    @cached_property
    def _index(self) -> "_Index":
        return _index_of(self.snapshot)

    @cached_property
    def _by_file_name(self) -> dict[str, list[str]]:
        return grouped((posixpath.basename(path), path) for path in self.files)


class _Index:
    """Every node and helper, by id, by hash and by name."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot

    @cached_property
    def marks(self) -> dict[str, Json]:
        marks = {node.id: _node_mark(node) for node in self._snapshot.nodes.values()}
        entries = {(mark.get("path"), _last_name(name)) for name, mark in marks.items() if name.startswith("function:")}
        helpers = [each for each in self._snapshot.routines if (each.path, _last_name(each.name)) not in entries]
        namesakes = Counter(_last_name(helper.name) for helper in helpers)
        for helper in helpers:
            unique = {"unique": "yes"} if namesakes[_last_name(helper.name)] == 1 else {}
            marks[HELPER + helper.name] = {"path": helper.path, "hash": helper.body_hash, **unique}
        return marks

    @cached_property
    def by_hash(self) -> dict[str, list[str]]:
        return grouped((mark["hash"], target) for target, mark in self.marks.items() if "hash" in mark)

    @cached_property
    def names(self) -> dict[str, set[str]]:
        """`function:Payroll.pay` goes by `pay` and `Payroll.pay`."""
        found: dict[str, set[str]] = defaultdict(set)
        for target in self.marks:
            kind, _, name = target.partition(":")
            if kind in _NAMED_KINDS or target.startswith(HELPER):
                parts = re.sub(r"\(.*", "", name).replace("::", ".").split(".")
                for start in range(len(parts)):
                    found[".".join(parts[start:])].add(target)
        return found


_index_of = lru_cache(maxsize=1)(_Index)  # a server asks about one graph again and again


def _size(path: Path) -> int:
    try:
        return path.stat().st_size
    except OSError:  # deleted since the files were listed
        return 0


def _node_mark(node: Node) -> Json:
    if isinstance(node, FunctionNode):
        own, reach = node.body_hash, node.reach_hash
    elif isinstance(node, ContractNode):
        own, reach = digest({"functions": sorted(map(_last_name, node.functions))}), None
    else:
        data = node.data_json()
        shape = {name: data[name] for name in _SHAPE if name in data}
        own, reach = digest(shape) if shape else None, None
    mark = {"path": node.path, "hash": own, "reach": reach}
    return {name: str(value) for name, value in mark.items() if value}


def _last_name(target: str) -> str:
    return re.split("[.:]", target)[-1]


def _same_kind(one: str, other: str) -> bool:
    return one.partition(":")[0] == other.partition(":")[0]


def given_marks(view: CodeView, names: list[str]) -> dict[str, Json]:
    """The marks of the anchors that a writer named, by target."""
    if len(names) > MAX_ANCHORS:
        raise Misuse(f"A memory takes at most {MAX_ANCHORS} anchors. Name a folder or a contract instead.")
    return {target: view.mark(target) or {} for target in (_given_target(view, name.strip()) for name in names)}


def marks_in_text(view: CodeView, text: str) -> dict[str, Json]:
    """A plain word is never taken for a name: `pay` counts in backticks, as pay() or as Payroll::pay."""
    marks: dict[str, Json] = {}
    for found in _NAME.finditer(text):
        name = found[2].removeprefix("./")
        looks_like_code = found[1] or found[3] or re.search(r"[_./:]|[a-z][A-Z]", name)
        mid_sentence = name[0].isupper() and re.search(r"[\w,] $", text[max(found.start() - 2, 0) : found.start()])
        if (looks_like_code or mid_sentence) and name not in _GENERIC_FILE_NAMES and len(marks) < _MAX_FOUND:
            meanings = view.meanings(name)
            if len(meanings) == 1 and (looks_like_code or meanings[0].startswith("contract:")):
                marks[meanings[0]] = view.mark(meanings[0]) or {}
    return marks


def _given_target(view: CodeView, name: str) -> str:
    if not is_node(name):
        path = os.path.relpath(os.path.realpath(name), view.root) if os.path.isabs(name) else name
        name = posixpath.normpath(re.sub(r":\d+(?:[:-]\d+)?$|\(\)$", "", path.replace("\\", "/")))
        if name == ".." or name.startswith("../"):
            raise Misuse("An anchor must lie inside the project.")
        if view.mark(name) is not None:
            return name
    elif not view.has_graph:
        return name
    meanings = view.meanings(name)
    if len(meanings) > 1:
        raise Misuse(f"`{name}` could be {', '.join(meanings[:6])}. Anchor to one of them.", candidates=meanings[:20])
    if not meanings:
        close = "".join(f" Did you mean {each}?" for each in view.snapshot.suggestions(name, 1))
        raise NotFound(f"No node or file is called `{name}`, so nothing was saved.{close} `explain WORDS` finds ids.")
    return meanings[0]
