"""A project's builds and deployments, each tied to its contract, and the commit that each build was made from."""

from collections.abc import Callable, Collection
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from ....base import git
from ....base.text import decode
from ....scanner.cache import Cache
from ....scanner.chain.builds import Build, Builds
from ....scanner.chain.deployments import GLOBAL_ALIAS, Deployment, contract_named, find_deployments
from ....scanner.chain.places import Places
from ....scanner.model import ContractNode, Graph, Json, Problem
from ....store.deployments.storage import DeploymentFiles
from ....store.errors import Failure
from ....store.project import Project


class Inventory:
    def __init__(
        self,
        project: Project,
        graph: Graph,
        files: Collection[str],
        watch: Callable[[Path | str], object] = lambda _: None,
        old_index: Json | None = None,
    ) -> None:
        self.project, self.graph = project, graph
        self.places = Places(project.root, files, watch)
        self.stored = DeploymentFiles(project, old_index)
        # It holds pickles, which a repository must never be able to supply.
        self.cache = Cache(None if self.places.holds(project.cache) else project.cache / "wasm")
        self.builds = Builds(self.places, graph, self.cache)
        self.problems: list[Problem] = self.stored.problems

    @cached_property
    def deployments(self) -> list[Deployment]:
        for folder in self.stored.folders():
            self.places.watch(folder)
        return find_deployments(self.stored.listed(), self.places, self.graph, self.problems)

    def observation(self, deployment: Deployment) -> Json:
        return self.stored.observation(deployment.network, deployment.contract_id)

    def named_contract(self, deployment: Deployment) -> ContractNode | None:
        name = deployment.contract or deployment.alias
        return contract_named(self.graph, name) if name else None

    def contract(self, deployment: Deployment, observed: Json) -> ContractNode | None:
        """The contract that a person named, else the one with the deployed Wasm, else the one that the alias names."""
        named = self.named_contract(deployment)
        if named and deployment.contract:
            return named
        hashes = {observed.get("wasmHash"), *(build.wasm.hash for build in self.builds_of(deployment, None))} - {None}
        contracts = self.graph.of_kind(ContractNode) if hashes else []
        built = [node for node in contracts if hashes & self._hashes(node)]
        return built[0] if len(built) == 1 else named

    def builds_of(self, deployment: Deployment, contract: ContractNode | None) -> list[Build]:
        if deployment.wasm:
            return self.builds.named(deployment.wasm, contract)
        return (self.builds.of(contract) or self.builds.imported(contract)) if contract else []

    def _hashes(self, contract: ContractNode) -> set[str]:
        return {build.wasm.hash for build in self.builds.of(contract) or self.builds.imported(contract)}

    def is_foreign(self, deployment: Deployment, contract: ContractNode | None, observed: Json) -> bool:
        """Whether a global alias only shares a name with our contract: under half of their functions are the same."""
        if deployment.origin != GLOBAL_ALIAS or contract is None:
            return False
        if "interface" not in observed:
            return observed.get("status") == "asset-contract"
        deployed = {function["name"] for function in observed["interface"]["functions"]} - {"__constructor"}
        ours = set(contract.functions) - {"__constructor"}
        return 2 * len(deployed & ours) < min(len(deployed), len(ours))


def record_builds(inventory: Inventory) -> None:
    """Notes which commit each local build was made from: HEAD, if it is newer than its unedited sources."""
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
    """A tracked Wasm file never counts: its date is that of the checkout."""
    exported = {function["name"] for function in build.wasm.interface["functions"]}
    fits = exported.issuperset(contract.functions)
    return fits and not build.older_than_source and build.path not in inventory.places.files
