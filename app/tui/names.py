"""The shortest names that still tell nodes apart. A pane is narrow, and `DataKey::` would fill a quarter of it."""

import re
from collections import defaultdict
from functools import cached_property
from pathlib import PurePosixPath

from ...scanner.model import ContractNode, FunctionNode, Node, StorageNode
from ...store.queries.wording import bare_name, key_name, place, short_id
from ...store.snapshot import Snapshot


def short_place(path: str | None, line: int | None) -> str:
    return place(PurePosixPath(path).name, line) if path else ""


class Names:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot

    def of(self, node: Node, beside: Node | None = None) -> str:
        """`Payroll.pay`; or `pay`, beside Payroll or a part of it."""
        if isinstance(node, ContractNode):
            return self._contracts.get(node.id, node.title)
        own = self._keys.get(node.id, node.title) if isinstance(node, StorageNode) else node.title
        owner = node.contract if isinstance(node, FunctionNode | StorageNode) else None
        if not owner or (beside and owner in (beside.id, beside.owner)):
            return own
        return f"{self._contracts.get(owner, short_id(owner))}.{own}"

    def of_id(self, node_id: str, beside: Node | None = None) -> str:
        """The node may be one that was removed."""
        node = self._snapshot.nodes.get(node_id)
        return self.of(node, beside) if node else short_id(node_id)

    @cached_property
    def _contracts(self) -> dict[str, str]:
        """Contracts with one name get the words in which their crates' names differ: `Pool (stableswap)`."""
        by_name = defaultdict[str, dict[str, list[str]]](dict)
        for contract in self._snapshot.of_kind(ContractNode):
            crate, _, name = short_id(contract.id).rpartition(".")
            by_name[name][contract.id] = re.split("[-_]", crate)
        names: dict[str, str] = {}
        for name, crates in by_name.items():
            common = set[str].intersection(*map(set, crates.values()))
            marks = {id: "-".join(word for word in words if word not in common) for id, words in crates.items()}
            if len(set(marks.values())) == len(marks):
                names |= {id: f"{name} ({mark})" if mark else name for id, mark in marks.items()}
            else:
                names |= {id: short_id(id) for id in crates}
        return names

    @cached_property
    def _keys(self) -> dict[str, str]:
        """A key's enum, and then its tier, is added only if its contract has another key of that name."""
        by_name = defaultdict[tuple[str, str], list[StorageNode]](list)
        for key in self._snapshot.of_kind(StorageNode):
            by_name[key.contract, bare_name(key)].append(key)
        names: dict[str, str] = {}
        for (_, bare), keys in by_name.items():
            distinct = len(set(map(key_name, keys))) == len(keys)
            names |= {key.id: bare if len(keys) == 1 else key_name(key) if distinct else key.title for key in keys}
        return names
