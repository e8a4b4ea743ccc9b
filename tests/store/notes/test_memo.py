"""Whatever changes in a graph, the vault and the history end as they would have with nothing remembered."""

import copy
import json
import random
import shutil
from pathlib import Path

import pytest
from msgspec import structs

from soroban_memory.scanner.model import (
    CallsEdge,
    DocNode,
    FunctionNode,
    MentionsEdge,
    Rule,
    StorageNode,
    TestNode,
    TokenFlow,
    only,
    source,
)
from soroban_memory.scanner.scan import scan
from soroban_memory.scanner.workspace.disk import DiskTree
from soroban_memory.store import cached
from soroban_memory.store.history import ledger, log
from soroban_memory.store.notes import lineless, writer
from soroban_memory.store.notes.render import Renderer
from soroban_memory.store.project import Project
from support.vaults import contents, payroll, write_vault

DEMO = Path(__file__).parents[3] / "demo"
RULE = Rule("r", "ttl", "warn", "Title", "Why", "Fix")
ODD = ["a", "a b", "a!", 'a"', "A", "a\\", "é", "a\udc80", "a\n", '","kind":"', "\x1f", "~"]


@pytest.fixture(scope="module")
def demo():
    return scan(DiskTree(DEMO), "demo")


def changes(graph, sections, chance):
    """Each changes one thing, in place."""
    node, other = chance.sample(list(graph.nodes.values())[1:], 2)
    function, key = chance.choice(graph.of_kind(FunctionNode)), chance.choice(graph.of_kind(StorageNode))
    edge, call = chance.choice(graph.edges), chance.choice(only(CallsEdge, graph.edges))
    word, name = f"w{chance.randrange(1000)}", chance.choice(ODD)

    def add_page():
        page = graph.add(DocNode(f"doc:{name}", name, chance.choice([node.path, f"{word}.md"])))
        graph.edges += [MentionsEdge(page.id, node.id), MentionsEdge(other.id, page.id)]

    def remove():
        del graph.nodes[node.id]
        if chance.random() < 0.7:
            graph.edges = [each for each in graph.edges if node.id not in (each.source, each.target)]

    def move_nothing():
        for each in only(CallsEdge, graph.edges):
            each.flows = None if each.source == call.source else each.flows

    return [
        add_page,
        remove,
        move_nothing,
        lambda: setattr(call, "flows", [TokenFlow(method="transfer", direction="out")]),
        lambda: setattr(call, "methods", [function.title]),
        lambda: setattr(node, "title", word),
        lambda: setattr(node, "path", other.path),
        lambda: setattr(node, "line", chance.randrange(99)),
        lambda: setattr(function, "auth_summary", word),
        lambda: setattr(function, "body_hash", word),
        lambda: setattr(function, "types", {"T": other.id}),
        lambda: setattr(key, "key", word),
        lambda: setattr(key, "contract", function.contract),
        lambda: setattr(edge, "note", word),
        lambda: setattr(edge, "target", node.id),
        lambda: setattr(edge, "features", [word]),
        lambda: setattr(edge, "provenance", [source(f"{word}.rs")]),
        lambda: setattr(next(iter(graph.nodes.values())), "summary", word),
        lambda: [setattr(each, "command", word) for each in graph.of_kind(TestNode)],
        lambda: graph.add(structs.replace(node, id=node.id + "-")),  # whose note would have the same path
        lambda: graph.edges.remove(edge),
        lambda: graph.findings.append(RULE.finding(chance.choice([node, key]), word)),
        lambda: graph.findings and graph.findings.pop(),
        lambda: sections.update({node.id: word}),
        sections.clear,
    ]


@pytest.mark.parametrize("seed", range(4))
def test_remembering_changes_nothing_that_is_written(project, demo, tmp_path, monkeypatch, seed):
    chance, graph, sections = random.Random(seed), copy.deepcopy(demo), {}
    remembering, forgetting = project, Project(shutil.copytree(project.root, tmp_path / "other" / project.root.name))
    count = len(changes(graph, sections, chance))
    for step, which in enumerate([0, *chance.sample(range(count), count)]):
        changes(graph, sections, chance)[which]()
        monkeypatch.setattr(log, "now", lambda step=step: f"2026-01-01T00:00:{step:02}Z")
        cached.remove(forgetting, "vault")
        if (marks := ledger.folder(forgetting) / "marks.json").exists():
            ledger.Ledger.load(forgetting).save(forgetting, "marks")  # as the last release wrote it
            assert "files" not in json.loads(marks.read_bytes())
        for each in (remembering, forgetting):
            write_vault(each, graph, sections)
        assert contents(remembering.vault) == contents(forgetting.vault), which
        assert ledger.Ledger.load(remembering) == ledger.Ledger.load(forgetting)
        assert log.scans(remembering) == log.scans(forgetting)


def test_an_edit_renders_only_the_notes_that_show_it(project, demo, monkeypatch):
    graph, rendered, render = copy.deepcopy(demo), [], Renderer.render
    write_vault(project, graph)
    monkeypatch.setattr(
        Renderer, "render", lambda self, node, text: rendered.append(node.id) or render(self, node, text)
    )
    graph.nodes["function:Payroll.pay"].auth_summary = "The admin."
    write_vault(project, graph)
    assert sorted(rendered) == ["contract:Payroll", "function:Payroll.pay", "project:demo"]


@pytest.mark.parametrize("left_behind", ["vault", "notes"])
def test_a_scan_that_was_killed_before_it_saved_a_cache_misleads_no_later_one(project, left_behind):
    write_vault(project, payroll())
    before, kept = contents(project.vault), cached.load(project, left_behind)
    write_vault(project, payroll(summary="Pays late"))
    cached.save(project, left_behind, kept)
    write_vault(project, payroll())
    assert contents(project.vault) == before


@pytest.mark.parametrize("damage", [(b"\n", b"\r\n"), (b'"project:project"', b'"project:tcejorp"')])
def test_an_index_that_something_else_changed_is_written_whole(project, damage):
    write_vault(project, payroll(body="b2"))
    expected = (index := project.vault / "index.json").read_bytes()
    write_vault(project, payroll())
    index.write_bytes(index.read_bytes().replace(*damage))
    write_vault(project, payroll(body="b2"))
    assert index.read_bytes() == expected


def test_notes_are_the_same_however_few_are_made_or_copied_at_a_time(project, demo, monkeypatch):
    write_vault(project, demo)
    expected = contents(project.vault)
    for folder in (project.vault, project.cache):
        shutil.rmtree(folder)
    for module, name in ((writer, "BATCH"), (writer, "ROUND"), (lineless, "_MOST_COPIES")):
        monkeypatch.setattr(module, name, 3)
    assert write_vault(project, demo).written == len(demo.nodes) + 1
    assert contents(project.vault) == expected
