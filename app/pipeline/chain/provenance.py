"""Notes which commit each local build was made from, while that can still be told."""

from contextlib import suppress

from ....base import git
from ....base.text import decode
from ....scanner.chain.builds import Build
from ....scanner.model import ContractNode
from ....store.errors import Failure
from .inventory import Inventory


def record_builds(inventory: Inventory) -> None:
    """A build counts as HEAD's when it is newer than its sources, and they are as committed."""
    known = inventory.stored.built_commits()
    unplaced = [
        (contract, build)
        for contract in inventory.graph.of_kind(ContractNode)
        if not contract.external
        for build in inventory.builds.of(contract)
        if build.wasm.hash not in known and _is_current(inventory, contract, build)
    ]
    if not unplaced or inventory.project.git_dir is None:
        return

    from ....scanner.workspace.commit import CommitTree, UnknownRef

    for path in git.head_files(inventory.project.root):  # committing changes no source file
        inventory.places.watch(path)
    with suppress(UnknownRef, OSError, Failure):  # no commit yet, or a read-only clone
        head = CommitTree(inventory.project.root, "HEAD")

        def is_committed(path: str) -> bool:
            if path not in head.stamps:
                return path.endswith("Cargo.lock")
            return decode(head.read(path)) == decode((inventory.project.root / path).read_bytes())

        placed = [build for contract, build in unplaced if all(map(is_committed, inventory.builds.sources(contract)))]
        if placed:
            inventory.stored.record_built({build.wasm.hash: head.commit for build in placed})


def _is_current(inventory: Inventory, contract: ContractNode, build: Build) -> bool:
    """The date of a file that came with the clone says nothing."""
    exported = {function["name"] for function in build.wasm.interface["functions"]}
    fits = exported.issuperset(contract.functions)
    return fits and not build.older_than_source and build.path not in inventory.places.files
