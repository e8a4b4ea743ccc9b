import json
import os
from dataclasses import dataclass
from pathlib import Path
from tempfile import mkdtemp

import pytest

from soroban_memory.app.cli.main import main
from soroban_memory.scanner.chain import networks
from soroban_memory.store.project import Project
from support.offline import sitecustomize
from support.workspaces import git


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A test is slow if it has files on disk (as with `project` and `cli`), or if Hypothesis runs it many times."""
    for item in items:
        if "tmp_path" in item.fixturenames or hasattr(item.function, "hypothesis"):
            item.add_marker(pytest.mark.slow)


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """No test sees the developer's own configuration, cache or keys."""
    folder = Path(mkdtemp(prefix="home", dir=tmp_path_factory.getbasetemp()))  # `mktemp` lists all earlier folders
    for name in list(os.environ):
        if name.startswith(("STELLAR_", "SOROBAN_", "ANTHROPIC_", "CLAUDE", "GIT_", "NO_COLOR", "CARGO_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(folder))
    for kind in ("CACHE", "CONFIG", "DATA", "STATE"):
        monkeypatch.setenv(f"XDG_{kind}_HOME", str(folder / kind.lower()))
    for who in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{who}_NAME", "Tester")
        monkeypatch.setenv(f"GIT_{who}_EMAIL", "tester@example.invalid")
    return folder


@pytest.fixture(autouse=True)
def offline(monkeypatch):
    """No test reaches a network: not by default, not through a proxy, and not from a child process."""
    monkeypatch.setattr(networks, "DEFAULT_URLS", {})
    monkeypatch.setenv("PYTHONPATH", str(Path(sitecustomize.__file__).parent), prepend=os.pathsep)
    monkeypatch.setenv("no_proxy", "*")


@pytest.fixture
def project(tmp_path):
    """An empty git repository."""
    root = tmp_path / "project"
    root.mkdir()
    git(root, "init", "-q", "-b", "main")
    return Project(root)


@dataclass
class Reply:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def cli(project, capsys):
    """Runs a command in this process, on `project` unless `cwd` is given."""

    def run(*words, cwd=None):
        code = main(["--cwd", str(cwd or project.root), *map(str, words)])
        return Reply(code, *capsys.readouterr())

    return run
