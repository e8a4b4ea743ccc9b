import os
import time
from contextlib import closing
from functools import partial

import pytest

from soroban_memory.app.pipeline.rescan import current
from soroban_memory.scanner.chain import rpc
from soroban_memory.scanner.model import DeploymentNode
from support.rpc import Rpc
from support.till import SOURCE
from support.workspaces import commit_all, workspace, write_files


@pytest.fixture(autouse=True)
def quick_retries(monkeypatch):
    monkeypatch.setattr(rpc, "Timeouts", partial(rpc.Timeouts, pauses=(0,)))


@pytest.fixture
def server(monkeypatch):
    """The user's testnet."""
    with closing(Rpc()) as started:
        monkeypatch.setenv("STELLAR_RPC_URL", started.url)
        yield started
        assert set(started.methods) <= {"getNetwork", "getLedgerEntries"}


class Till:
    """A committed project, whose clock is set by hand so that no test depends on the file system's."""

    def __init__(self, project):
        self.project, self._clock = project, time.time() - 100_000
        self.write({**workspace(SOURCE), ".gitignore": "target\n"})
        commit_all(project.root)

    def write(self, files):
        self._clock += 1000
        write_files(self.project.root, files)
        for name in files:
            os.utime(self.project.root / name, (self._clock, self._clock))

    def build(self, code, path="target/wasm32v1-none/release/till.wasm"):
        self.write({path: code})

    def edit(self, old, new):
        text = (self.project.root / "till/src/lib.rs").read_text()
        assert old in text
        self.write({"till/src/lib.rs": text.replace(old, new)})

    @property
    def graph(self):
        return current(self.project).graph

    @property
    def deployments(self):
        return {node.contract_id: node.data_json() for node in self.graph.of_kind(DeploymentNode)}

    @property
    def warnings(self):
        ours = (each for each in self.graph.findings if each.category in ("drift", "abi", "upgrade"))
        return sorted(each.rule for each in ours if each.severity == "warn")

    def vault_text(self):
        return {path: path.read_text() for path in self.project.vault.rglob("*") if path.is_file()}


@pytest.fixture
def till(project):
    return Till(project)
