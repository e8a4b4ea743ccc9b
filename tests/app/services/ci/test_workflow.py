import json
import re

import pytest
import yaml

from soroban_memory.app.cli.root import load
from soroban_memory.app.services.ci.workflow import pinned_source, write_workflow
from soroban_memory.store.project import Project


def test_findings_block_offline_and_drift_never_blocks(project):
    jobs = yaml.safe_load(write_workflow(project).read_text())["jobs"]
    scripts = {name: "\n".join(step.get("run", "") for step in job["steps"]) for name, job in jobs.items()}
    assert jobs["drift"]["continue-on-error"] is True
    assert "continue-on-error" not in jobs["findings"]
    assert "scan --offline" in scripts["findings"]
    assert "--against" in scripts["findings"]
    assert "--fail-on" not in scripts["findings"]
    assert [job["steps"][0]["with"]["submodules"] for job in jobs.values()] == ["recursive", "recursive"]
    for script in scripts.values():
        assert re.findall(r"pip install (\S{9})", script) == ['"${SOURCE']
        for name, rest in re.findall(r'stellar-memory --cwd "\$PROJECT" (\w+)([^|>\n]*)', script):
            load(name).make_context(name, rest.split())


def test_an_existing_workflow_is_left_alone(project):
    path = write_workflow(project)
    path.write_text("mine")
    assert write_workflow(project) is None
    assert path.read_text() == "mine"


def test_a_nested_project_gets_its_workflow_at_the_root(project):
    (project.root / "on chain").mkdir()
    path = write_workflow(Project(project.root / "on chain"))
    assert path == project.root / ".github/workflows/stellar-memory-on-chain.yml"
    assert yaml.safe_load(path.read_text())["env"]["PROJECT"] == "on chain"


@pytest.mark.parametrize(
    ("url", "source"),
    [
        ("https://git.example/a/b.git", "git+https://git.example/a/b.git@abc123"),
        ("https://me:" + "pw@git.example/a/b", "git+https://git.example/a/b@abc123"),
        ("file:///home/me/b", None),
        ("https://git.example/a'b", None),
    ],
)
def test_only_a_reachable_url_is_pinned_and_never_its_password(url, source):
    assert pinned_source(json.dumps({"url": url, "vcs_info": {"vcs": "git", "commit_id": "abc123"}})) == source
