"""A digest of all the source that an entry point rests on, made without following it.

A function's `reach_hash` covers the bodies that it runs. Macros, types and manifests lie outside those, so the rest
of its crate and of that crate's dependencies enters too. An edit of another entry point's body leaves it alone.
"""

import re
from collections.abc import Iterator
from functools import cache, cached_property
from posixpath import dirname

from ...base.data import grouped, reached
from ...base.text import decode
from ...scanner.model import ContractNode, CrateNode, DependsOnEdge, FunctionNode, Routine
from ...scanner.model.hashes import code_hash
from ...scanner.workspace.tree import MAX_FILE_BYTES, SourceTree
from ...store import cached
from ...store.snapshot import Snapshot
from .stamps import code_stamp, digest

_TESTS = re.compile(r"(?m)^#\[cfg\(test\)\]\nmod \w+ \{\n(?:(?:[ \t].*)?\n)*+\}\s*\Z")  # as rustfmt ends a file
_KEPT_FILES = 5000  # digests that this use did not need, since invariants and anchors ask about different crates


class CodeDigests:
    def __init__(self, snapshot: Snapshot, tree: SourceTree) -> None:
        self._snapshot, self._tree = snapshot, tree
        self._earlier: dict[str, str] = cached.load(snapshot.project, "declarations") or {}
        self._files: dict[str, str] = {}  # digests, by all that they depend on
        self._of_file = cache(self._declarations)

    def of(self, function: FunctionNode) -> str:
        run = [each for each in self._snapshot.routines if function.id in each.reached_by]
        bodies = sorted(f"{each.name} {each.body_hash} {sorted(each.calls)}" for each in run)
        own = function.body_hash or "", function.reach_hash or ""
        contract = self._snapshot.get(function.contract, ContractNode)
        return digest([*own, *bodies, self._of_file(contract and (contract.path or ""))])

    def of_helper(self, name: str) -> str:
        run = list(self._by_name.get(name, ()))
        places = [self._of_file(each.path) for each in run]
        run += [each for callee in reached([name], self._callees) for each in self._by_name.get(callee, ())]
        return digest([*sorted(f"{each.name} {each.body_hash} {sorted(each.calls)}" for each in run), *places])

    def of_constant(self, name: str) -> str:
        """It may call a `const fn`, which is a body like any other where an entry point runs it too."""
        paths = [each.path for each in self._snapshot.constants if each.name == name]
        return digest([*map(self._of_file, paths), *self._const_functions])

    def keep(self) -> None:
        if self._files.keys() - self._earlier.keys():
            older = [each for each in self._earlier.items() if each[0] not in self._files][-_KEPT_FILES:]
            self._earlier = dict(older) | self._files
            cached.save(self._snapshot.project, "declarations", self._earlier)

    def _callees(self, name: str) -> list[str]:
        return [callee for each in self._by_name.get(name, ()) for callee in each.calls]

    @cached_property
    def _by_name(self) -> dict[str, list[Routine]]:
        return grouped((each.name, each) for each in self._snapshot.routines)

    @cached_property
    def _const_functions(self) -> list[str]:
        paths = (path for path in self._routines if path in self._tree.stamps and b"const fn" in self._tree.read(path))
        return sorted(each.body_hash for path in paths for each in self._routines[path])

    def _declarations(self, path: str | None) -> str:
        """Those that the code of one file can name."""
        folders = ("",) if path is None else tuple(self._folders(path))
        paths = (path for path in self._tree.stamps if self._matters(path, folders))
        return digest(sorted(map(self._outside_bodies, paths)))

    def _matters(self, path: str, folders: tuple[str, ...]) -> bool:
        """A `#[path]` module may lie outside its crate's folder, and a manifest may inherit from one above."""
        if path.endswith("Cargo.toml"):
            above = path.removesuffix("Cargo.toml")
            return any(folder.startswith(above) for folder in folders)
        is_claimed = path.startswith(self._all_folders) and not path.startswith(folders)
        return path.endswith(".rs") and not is_claimed and self._tree.size(path) <= MAX_FILE_BYTES

    def _folders(self, path: str) -> Iterator[str]:
        crates = [each for each in self._snapshot.of_kind(CrateNode) if path.startswith(_folder(each))]
        for crate in crates:
            yield _folder(crate)
            needed = (edge.target for edge in self._snapshot.outgoing(crate.id, DependsOnEdge) if not edge.dev)
            crates += [each for id in needed if (each := self._snapshot.get(id, CrateNode)) and each not in crates]

    @cached_property
    def _all_folders(self) -> tuple[str, ...]:
        return tuple(map(_folder, self._snapshot.of_kind(CrateNode)))

    @cached_property
    def _routines(self) -> dict[str, list[Routine]]:
        return grouped((each.path, each) for each in self._snapshot.routines)

    def _outside_bodies(self, path: str) -> str:
        spans = sorted({(each.line, each.end_line) for each in self._routines.get(path, ())})
        key = digest([code_stamp("scanner"), path, self._tree.stamps[path], repr(spans)])
        if key not in self._files:
            self._files[key] = self._earlier.get(key) or self._hash(path, spans)
        return self._files[key]

    def _hash(self, path: str, spans: list[tuple[int, int]]) -> str:
        """The first and last line of a function may hold other code too, so they stay."""
        inner = {line for first, last in spans for line in range(first + 1, last)}
        lines = decode(self._tree.read(path)).split("\n")
        rest = [line for number, line in enumerate(lines, 1) if number not in inner]
        return code_hash(_TESTS.sub("", "\n".join(rest))) if path.endswith(".rs") else digest(" ".join(rest).split())


def _folder(crate: CrateNode) -> str:
    return f"{dirname(crate.path or '')}/".lstrip("/")
