"""The tracked list of deployments, and what was last seen of each. One file a deployment, so branches merge."""

import hashlib
import json
import os
import re
from pathlib import Path

from ...base.atomic import write_atomically
from ...base.merge_copies import is_merge_copy
from ...scanner.model import Json, Problem, without_none
from ..encoding import conforms
from ..errors import Refused
from ..files import inside
from ..lock import locked
from ..project import Project
from ..text import now
from .formats import VERSION, Built, Listed, Observed, OldEdge, OldNode, Versioned

MAX_BYTES = 8 * 1024 * 1024
_CHANGES_EVERY_READ = ("at", "ledger", "liveUntil")


class DeploymentFiles:
    """A file that cannot be used is skipped, left as it is, and noted in `problems`."""

    def __init__(self, project: Project, old_index: Json | None = None) -> None:
        """The deployments of `old_index` count as listed until `take_over` stores them."""
        self._old = old_deployments(old_index or {})
        self._project = project
        self._tracked = project.vault / "deployments"
        self._personal = project.personal / "deployments"
        self.problems: list[Problem] = []

    def folders(self) -> list[Path]:
        """Those whose files can change a graph."""
        return [self._tracked, self._tracked / "observed", self._personal / "observed"]

    def listed(self) -> list[Json]:
        """Each entry, with its own path in `file`."""
        entries = ((path, self._read(path, Listed)) for path in _json_files(self._tracked))
        old = [(self._entry_path(entry), entry) for entry, _ in self._old if not self._entry_path(entry).exists()]
        return [entry | {"file": self._name(path)} for path, entry in (*entries, *old) if entry]

    def take_over(self) -> None:
        for entry, seen in self._old:
            if not self._entry_path(entry).exists():
                if seen:
                    self.record(entry["network"], entry["contractId"], seen, shared=True)
                self.add(entry)

    def add(self, entry: Json) -> None:
        self._write(self._entry_path(entry), entry)

    def remove(self, entry: Json) -> None:
        with locked(self._project):
            paths = self._project.root / entry["file"], *self._observed(entry["network"], entry["contractId"])
            for path in paths:
                self._guarded(path).unlink(missing_ok=True)

    def shared_observation(self, network: str, contract_id: str) -> Json:
        old = (seen for entry, seen in self._old if (entry["network"], entry["contractId"]) == (network, contract_id))
        return self._read(self._observed(network, contract_id)[0], Observed) or next(old, Json())

    def observation(self, network: str, contract_id: str) -> Json:
        """The newer of this clone's and the team's; empty if the chain was never asked."""
        shared = self.shared_observation(network, contract_id)
        own = self._read(self._observed(network, contract_id)[1], Observed)
        own_at = own.get("failure", own).get("at", "")
        return shared if not own or own_at < shared.get("at", "") <= now() else own

    def record(self, network: str, contract_id: str, observation: Json, *, shared: bool) -> None:
        """The tracked copy is rewritten only when the deployment itself has changed."""
        tracked, own = self._observed(network, contract_id)
        with locked(self._project):
            self._write(own, observation)
            if shared and _without_volatile(self._read(tracked, Observed)) != _without_volatile(observation):
                self._write(tracked, observation)

    def built_commits(self) -> dict[str, str]:
        """The commit that each Wasm hash is known to have been built from."""
        return self._read(self._personal / "built.json", Built).get("commits", {})

    def record_built(self, commits: dict[str, str]) -> None:
        with locked(self._project):
            self._write(self._personal / "built.json", {"commits": commits | self.built_commits()})

    def _entry_path(self, entry: Json) -> Path:
        return self._tracked / _file_name(entry["network"], entry["contractId"])

    def _observed(self, network: str, contract_id: str) -> tuple[Path, Path]:
        name = _file_name(network, contract_id)
        return self._tracked / "observed" / name, self._personal / "observed" / name

    def _guarded(self, path: Path) -> Path:
        if path.is_relative_to(self._project.vault):
            return inside(self._project.root, self._name(path))
        return path

    def _name(self, path: Path) -> str:
        root = self._project.root
        return path.relative_to(root).as_posix() if path.is_relative_to(root) else str(path)

    def _write(self, path: Path, content: Json) -> None:
        with locked(self._project):
            write_atomically(self._guarded(path), json.dumps({"version": VERSION, **content}, indent=1) + "\n")

    def _read(self, path: Path, shape: type) -> Json:
        if not os.path.lexists(path):
            return {}
        try:
            if not self._guarded(path).is_file() or path.stat().st_size > MAX_BYTES:
                raise ValueError("not a plain file of a usable size")
            content = json.loads(path.read_bytes())
        except (OSError, ValueError, RuntimeError, Refused):
            content = None
        if conforms(content, Versioned) and content and content["version"] > VERSION:
            cause = "was written by a newer stellar-memory. Upgrade to read it."
        elif content and conforms(content, shape):
            return {key: value for key, value in content.items() if key != "version"}
        else:
            cause = "is damaged, or is a link that leaves the project. Mend it, or delete it."
        problem = Problem("config", self._name(path), f"{self._name(path)} {cause}")
        if problem not in self.problems:
            self.problems.append(problem)
        return {}


def _without_volatile(observation: Json) -> Json:
    return {key: value for key, value in observation.items() if key not in _CHANGES_EVERY_READ}


def _file_name(network: str, contract_id: str) -> str:
    if not re.fullmatch(r"[a-z0-9_-]{1,40}", network):
        network = "network-" + hashlib.sha256(network.encode(errors="replace")).hexdigest()[:8]
    return f"{network}.{re.sub(r'[^A-Z0-9]', '', contract_id)[:56]}.json"


def _json_files(folder: Path) -> list[Path]:
    paths = folder.glob("*.json") if os.path.isdir(folder) else ()
    return sorted(path for path in paths if not is_merge_copy(path.name))


def old_deployments(old_index: Json) -> list[tuple[Json, Json]]:
    """Each as an entry of the list, with what was last seen of it."""
    edges = [edge for edge in old_index.get("edges") or () if conforms(edge, OldEdge)]
    contracts = {edge["to"]: edge["from"].removeprefix("contract:") for edge in edges if edge["kind"] == "deployed_as"}
    found: list[tuple[Json, Json]] = []
    for node in old_index.get("nodes") or ():
        if conforms(node, OldNode) and node.get("kind") == "deployment":
            data = node["data"]
            names = without_none({"alias": data.get("alias"), "contract": contracts.get(node["id"])})
            seen = {"wasmHash": data.get("onChainWasmHash"), "at": node.get("lastChanged"), "meta": data.get("meta")}
            seen = {key: value for key, value in seen.items() if conforms({key: value}, Observed)}
            entry = {"network": data["network"], "contractId": data["contractId"], **names}
            found.append((entry, {"status": "live", **seen} if "wasmHash" in seen else {}))
    return found
