"""A project's builds and deployments, each tied to its contract."""

from collections.abc import Callable, Collection
from functools import cached_property
from pathlib import Path

from ....scanner.cache import Cache
from ....scanner.chain.builds import Build, Builds
from ....scanner.chain.deployments import GLOBAL_ALIAS, Deployment, contract_named, find_deployments
from ....scanner.chain.places import Places
from ....scanner.model import ContractNode, Graph, Json, Problem
from ....store.deployments.storage import DeploymentFiles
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

    def seen(self, deployment: Deployment) -> Json:
        return self.stored.observation(deployment.network, deployment.contract_id)

    def named_contract(self, deployment: Deployment) -> ContractNode | None:
        name = deployment.contract or deployment.alias
        return contract_named(self.graph, name) if name else None

    def contract(self, deployment: Deployment, seen: Json) -> ContractNode | None:
        """The one that a person named; else the one whose build it is; else the one that its alias names."""
        named = self.named_contract(deployment)
        if named and deployment.contract:
            return named
        hashes = {seen.get("wasmHash"), *(build.wasm.hash for build in self.builds_of(deployment, None))} - {None}
        contracts = self.graph.of_kind(ContractNode) if hashes else []
        built = [node for node in contracts if hashes & self._hashes(node)]
        return built[0] if len(built) == 1 else named

    def builds_of(self, deployment: Deployment, contract: ContractNode | None) -> list[Build]:
        if deployment.wasm:
            return self.builds.named(deployment.wasm, contract)
        return (self.builds.of(contract) or self.builds.imported(contract)) if contract else []

    def _hashes(self, contract: ContractNode) -> set[str]:
        return {build.wasm.hash for build in self.builds.of(contract) or self.builds.imported(contract)}

    def is_foreign(self, deployment: Deployment, contract: ContractNode | None, seen: Json) -> bool:
        """A global alias with one of our names, whose code shows that it is another project's."""
        if deployment.origin != GLOBAL_ALIAS or contract is None:
            return False
        if "interface" not in seen:
            return seen.get("status") == "asset-contract"
        deployed = {function["name"] for function in seen["interface"]["functions"]} - {"__constructor"}
        ours = set(contract.functions) - {"__constructor"}
        return 2 * len(deployed & ours) < min(len(deployed), len(ours))
