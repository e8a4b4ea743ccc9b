"""The code that anchors point at: what a name means, which names a text holds, and whether that code changed."""

import os
import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Sequence
from functools import cached_property, lru_cache
from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Protocol

from ...base.data import grouped
from ...base.text import read_text
from ..errors import Misuse, NotFound
from ..project import Project
from .events import Event
from .folders import Folders
from .model import Json, digest

if TYPE_CHECKING:  # a prompt's hook seldom needs the graph
    from ...scanner.model import Graph, Node
    from ..snapshot import Snapshot

HELPER = "helper:"  # the anchor of a Rust function that is no entry point
CONSTANT = "constant:"
FOLLOWED = ("function:", HELPER, CONSTANT)  # anchors that change with what their code does
_MAX_FILE_BYTES = 2 * 1024 * 1024
_NAMED_KINDS = ("function", "contract", "storage", "type", "error", "event", "crate", "feature", "helper", "constant")
# Stored anchors hold a digest of these fields of a node's JSON, so the list must not change.
_SHAPE = ("durability", "ledgerName", "payloadTypes", "valueType", "shape", "fields", "variants", "topic")
MAX_ANCHORS = 50
_MAX_FOUND = 12
_NAME = re.compile(r"(?<![\w/.:-])(`?)((?:\.?/)?\w[\w-]*(?:(?:::|[./:])[A-Za-z_][\w-]*)*)(\(?)")
_GENERIC_FILE_NAMES = ("mod.rs", "__init__.py", "index.ts", "index.js")


class Marked(NamedTuple):
    """An anchor as it was stored."""

    names: tuple[str, ...]  # the ids that its code had
    mark: Json
    event: Callable[[], Event | None]  # the one that took the mark
    candidates: Sequence[str] = ()  # where its code is gone: what it may have become


class Verdict(NamedTuple):
    state: str
    detail: str = ""  # what changed, or for code that is gone, its likely new id


class Judge(Protocol):
    """Follows code to tell what it does."""

    def reading(self, target: str) -> Json:
        """What a mark keeps of that. Empty if it cannot be followed."""
        ...

    def verdict(self, marked: Marked, place: str | None) -> Verdict | None:
        """`place` is where its code is now. None if there is no time to find out."""
        ...


class Code(NamedTuple):
    """How to get the graph and the list of files. Neither is asked for until an anchor needs it."""

    root: Path
    graph: "Callable[[], Graph | Snapshot] | None" = None
    files: Callable[[], Collection[str]] | None = None
    judge: "Callable[[Snapshot], Judge] | None" = None


def is_node(target: str) -> bool:
    return re.match(r"[a-z]{2,}:(?!:)", target) is not None


class CodeView:
    """The code at one moment.

    A mark is what an anchor remembers of its code: `hash` (its own), `reach` (a hash of all that it runs), `path`,
    `twins` (others with that hash), `unique` (nothing else had its name), `size`, and `now` (its id after a rename).
    `taken` adds what costs more: `does`, `text` and `by` from the judge, and a folder's `files` and `copies`.
    `seen` is its hash at the last scan, where that is another. `behind` names the crates that may hide it.
    """

    def __init__(self, code: Code) -> None:
        self._code = code
        self.root = code.root
        self.has_graph = code.graph is not None
        self.undecided: set[str] = set()  # the memories for whose anchors the judge had no time
        self._file_marks: dict[str, Json | None] = {}

    @cached_property
    def snapshot(self) -> "Snapshot":
        from ...scanner.model import Graph
        from ..snapshot import Snapshot

        graph = self._code.graph() if self._code.graph else Graph()
        return Snapshot(Project(self.root), graph) if isinstance(graph, Graph) else graph

    @cached_property
    def files(self) -> Collection[str]:
        return self._code.files() if self._code.files else ()

    @cached_property
    def judge(self) -> Judge | None:
        return self._code.judge(self.snapshot) if self._code.judge else None

    @cached_property
    def folders(self) -> Folders:
        return Folders(self.files, lambda path: (self.mark(path) or {}).get("hash", "none"))

    def taken(self, marks: dict[str, Json]) -> dict[str, Json]:
        """Marks of the code as it is now, made ready to be stored."""
        return {target: {**mark, **self.details(target)} if mark else mark for target, mark in marks.items()}

    def details(self, target: str) -> Json:
        if not is_node(target):
            return self.folders.sample(target) if os.path.isdir(self.root / target) else {}
        return self.judge.reading(target) if target.startswith(FOLLOWED) and self.judge else {}

    def may_hide(self, was: Json) -> bool:
        """Whether the code of this mark was seen through a macro or a dependency that is not seen through now."""
        return "behind" in was and not self.snapshot.graph.hiding_crates().isdisjoint(was["behind"].split())

    def holds(self, node_id: str) -> bool:
        return node_id in self._index.marks

    def mark(self, target: str) -> Json | None:
        """None if there is no such thing."""
        if not is_node(target):
            if target not in self._file_marks:
                self._file_marks[target] = self._file_mark(target)
            return self._file_marks[target]
        mark = self._index.marks.get(target)
        twins = self._with_same_hash(target, mark) if mark else []
        if target.startswith(CONSTANT):
            twins = [each for each in twins if _last_name(each) == _last_name(target)]
        if mark and twins:
            return {**mark, "twins": " ".join(twins)}
        return mark

    def locate(self, target: str, was: Json) -> str | None:
        """Where an anchor's code is now. Code that was already there under another name is not a rename."""
        written, target = target, was.get("now", target)
        for place in (target, written):  # another branch may not have the rename
            if self.mark(place) is not None and ("files" not in was or self.folders.has_files(place)):
                return place
        if "files" in was:  # ignored files may have stayed behind
            return self.folders.moved(target, was) or (target if self.mark(target) else None)
        if not is_node(target):
            return self._moved_file(target, was)
        found = [each for each in self.copies(target, was) if self._is_related(target, was, each)]
        if len(found) > 1:
            found = [each for each in found if _last_name(each) == _last_name(target)]
        if len(found) == 1:
            return found[0]
        return node.id if (node := self.snapshot.node(target)) else self._moved_helper(target, was)

    def copies(self, target: str, was: Json) -> list[str]:
        """What has the code that it had, and was not there beside it."""
        found = self._with_same_hash(target, {"hash": was.get("seen", was.get("hash", ""))})
        return [each for each in found if each not in was.get("twins", "").split()]

    def candidates(self, target: str, was: Json) -> list[str]:
        """What code that is gone may have become: others of its contract or crate, and its copies."""
        near = (each for each in self._index.marks if _same_kind(each, target) and _owner(each) == _owner(target))
        return list(dict.fromkeys([*self.copies(target, was), *near])) if target.startswith(FOLLOWED) else []

    def _is_related(self, target: str, was: Json, other: str) -> bool:
        """Equal code is not enough. It must have kept its place, or else its name and those who use it."""
        is_in_place = self._index.marks[other].get("path") == was.get("path")
        has_its_name, is_beside = _last_name(other) == _last_name(target), _owner(other) == _owner(target)
        if not target.startswith((HELPER, CONSTANT)):
            return is_beside or (has_its_name and is_in_place and _owner(target) not in self._index.owners)
        if target.startswith(CONSTANT):  # many have one value by chance
            return has_its_name and (is_beside or is_in_place)
        is_in_its_type = is_in_place and (has_its_name or other.rpartition("::")[0] == target.rpartition("::")[0])
        return is_in_its_type or (has_its_name and (is_beside or self._is_run_by(_owner(target), other)))

    def _is_run_by(self, crate: str, helper: str) -> bool:
        routines = self.snapshot.routines
        entries = {id for each in routines if HELPER + each.name == helper for id in each.reached_by}
        return any(each.name.startswith(f"{crate}::") and not entries.isdisjoint(each.reached_by) for each in routines)

    def meanings(self, name: str) -> list[str]:
        """Every node, helper or file that `name` could stand for."""
        if is_node(name):
            return [name] if name in self._index.marks else [node.id] if (node := self.snapshot.node(name)) else []
        if "/" in name or re.search(r"\.\w{1,5}$", name):
            files = [name] if name in self.files and "/" in name else self._files_ending(name)
            if files:
                return files
        found = self._index.names.get(name.replace("::", "."), set())
        return sorted(self._without_parts(found) if len(found) > 1 else found)

    def _without_parts(self, namesakes: set[str]) -> set[str]:
        """An entry point stands for its contract's event and helpers of the same name, and a key for its constant.

        It also goes before a mock's function, and before one that is known only from an imported Wasm.
        """
        from ...scanner.model import ContractNode, FunctionNode

        snapshot = self.snapshot
        functions = [node for each in namesakes if (node := snapshot.get(each, FunctionNode))]
        contracts = (snapshot.get(each.contract, ContractNode) for each in functions if each.body_hash)
        owners = {each.id for each in contracts if each and not each.test_only}
        entries = {each.id for each in snapshot.of_kind(FunctionNode) if each.contract in owners} if owners else None
        entries = entries or {each.id for each in functions}
        labels = set(map(_owner, entries))
        parts = {each for each in namesakes if each.startswith("event:") and _owner(each) in labels}
        parts |= {HELPER + each.name for each in snapshot.routines if not entries.isdisjoint(each.reached_by)}
        parts |= {each.id for each in functions} - entries
        return {each for each in namesakes - parts if not each.startswith(CONSTANT)} or namesakes

    def _files_ending(self, name: str) -> list[str]:
        same_name = self._by_file_name.get(posixpath.basename(name), ())
        return [path for path in same_name if f"/{path}".endswith(f"/{name}")]

    def _with_same_hash(self, target: str, mark: Json) -> list[str]:
        found = self._index.by_hash.get(mark.get("hash", ""), ())
        return [each for each in found if each != target and _same_kind(each, target)]

    def _moved_helper(self, target: str, was: Json) -> str | None:
        """Moved to another module and edited too, while it is the only function or constant of that name."""
        named = self._index.names.get(_last_name(target), ()) if "unique" in was else ()
        found = [each for each in named if _same_kind(each, target)]
        return found[0] if len(found) == 1 and self._is_related(target, was, found[0]) else None

    def _file_mark(self, path: str) -> Json | None:
        file = self.root / path
        if "\0" in path or not os.path.exists(file) or not file.resolve().is_relative_to(self.root):
            return None
        if path not in self.files or file.name.startswith(".env") or file.stat().st_size > _MAX_FILE_BYTES:
            return {"path": path}  # a folder, or a file that we must not open
        from ...scanner.model import code_hash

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
        if len(found) > 1:  # a copy elsewhere has less of its path
            longest = max(_shared_ending(each, path) for each in found)
            found = [each for each in found if _shared_ending(each, path) == longest > 1]
        return found[0] if len(found) == 1 else None

    @cached_property
    def _index(self) -> "_Index":
        return _index_of(self.snapshot)

    @cached_property
    def _by_file_name(self) -> dict[str, list[str]]:
        return grouped((posixpath.basename(path), path) for path in self.files)


class _Index:
    """Every node and helper, by id, by hash and by name."""

    def __init__(self, snapshot: "Snapshot") -> None:
        self._snapshot = snapshot

    @cached_property
    def marks(self) -> dict[str, Json]:
        marks = {node.id: _node_mark(node, self._snapshot.behind) for node in self._snapshot.nodes.values()}
        entries = {(mark.get("path"), _last_name(name)) for name, mark in marks.items() if name.startswith("function:")}
        helpers = [each for each in self._snapshot.routines if (each.path, _last_name(each.name)) not in entries]
        namesakes = Counter(_last_name(helper.name) for helper in helpers)
        for helper in helpers:
            unique = {"unique": "yes"} if namesakes[_last_name(helper.name)] == 1 else {}
            marks[HELPER + helper.name] = {"path": helper.path, "hash": helper.body_hash, **unique}
        namesakes = Counter(_last_name(each.name) for each in self._snapshot.constants)
        for constant in self._snapshot.constants:
            unique = {"unique": "yes"} if namesakes[_last_name(constant.name)] == 1 else {}
            marks[CONSTANT + constant.name] = {"path": constant.path, "hash": constant.value_hash, **unique}
        return marks

    @cached_property
    def owners(self) -> set[str]:
        return {_owner(each) for each in self.marks if not each.startswith((HELPER, CONSTANT))}

    @cached_property
    def by_hash(self) -> dict[str, list[str]]:
        return grouped((mark["hash"], target) for target, mark in self.marks.items() if "hash" in mark)

    @cached_property
    def names(self) -> dict[str, set[str]]:
        """`function:Payroll.pay` goes by `pay` and `Payroll.pay`."""
        found: dict[str, set[str]] = defaultdict(set)
        for target in self.marks:
            kind, _, name = target.partition(":")
            if kind in _NAMED_KINDS:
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


def _node_mark(node: "Node", behind: dict[str, list[str]]) -> Json:
    from ...scanner.model import ContractNode, FunctionNode

    if isinstance(node, FunctionNode):
        own, reach = node.body_hash, node.reach_hash
    elif isinstance(node, ContractNode):
        names = map(_last_name, node.functions)
        in_every_clone = (name for name in names if f"function:{node.id.partition(':')[2]}.{name}" not in behind)
        own, reach = digest({"functions": sorted(in_every_clone)}), None
    else:
        data = node.data_json()
        shape = {name: data[name] for name in _SHAPE if name in data}
        own, reach = digest(shape) if shape else None, None
    mark = {"path": node.path, "hash": own, "reach": reach, "behind": " ".join(behind.get(node.id, ()))}
    return {name: str(value) for name, value in mark.items() if value}


def _last_name(target: str) -> str:
    return re.split("[.:]", target)[-1]


def _owner(target: str) -> str:
    """The contract or the crate in an id, or "" if it has none."""
    owner, *rest = re.split(r"\.|::", target.partition(":")[2], maxsplit=1)
    return owner if rest else ""


def _shared_ending(one: str, other: str) -> int:
    pairs = zip(reversed(one.split("/")), reversed(other.split("/")), strict=False)
    return len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))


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
