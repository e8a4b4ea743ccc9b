"""After any edits, a scan writes the vault, graph and history that it would have written with no cache."""

import random
import re
import shutil
from pathlib import Path

import pytest

from soroban_memory.app.pipeline.rescan import last
from soroban_memory.store.history.ledger import Ledger
from soroban_memory.store.project import Project
from support.vaults import dead_links

DEMO = Path(__file__).parents[3] / "demo"
EDITS = [
    (r"\.require_auth\(\);", ".clone();"),
    (r"\n\n", "\n\n// TODO: look at `Payroll`\n\n"),
    (r"\.temporary\(\)|\.instance\(\)", ".persistent()"),
    (r"pub fn (\w+)", r"pub fn \1_2"),
    (r"pub (struct|enum) (\w+)", r"pub \1 \2Two"),
    (r"\.transfer\(", ".approve("),
    (r"mock_all_auths", "mock_auths"),
    (r"///", "/// Now"),
    (r"\}\n$", ""),
    (r"(?m)^use .*;$", ""),
]


@pytest.mark.parametrize("seed", range(2))
def test_an_incremental_scan_leaves_nothing_for_a_fresh_one_to_write(cli, tmp_path, seed):
    chance = random.Random(seed)
    project = Project(shutil.copytree(DEMO, tmp_path / "demo", ignore=shutil.ignore_patterns("target", ".stellar-*")))
    sources = sorted(project.root.rglob("*.rs"))
    cli("scan", "--offline", cwd=project.root)
    for pattern, replacement in chance.sample(EDITS, 7):
        path, found = chance.choice([(each, at) for each in sources for at in re.finditer(pattern, each.read_text())])
        path.write_text(found.string[: found.start()] + found.expand(replacement) + found.string[found.end() :])
        if cli("scan", "--offline", "--json", cwd=project.root).json["problems"]:
            path.write_text(found.string)  # last good facts rest on the past, which a fresh scan does not have
            cli("scan", "--offline", cwd=project.root)
        incremental, marks = last(project).graph, Ledger.load(project)
        shutil.rmtree(project.cache)
        marks.save(project, "marks")  # without the digests that let a scan pass over a file
        assert cli("scan", "--offline", "--json", cwd=project.root).json["filesWritten"] == 0, (pattern, path)
        assert (last(project).graph, Ledger.load(project)) == (incremental, marks)
        assert dead_links(project) == []
