"""Deciding on proposals, offers and conflicts, and browsing features and runs."""

import subprocess
import sys

import pytest

from soroban_memory.app.pipeline.rescan import current
from soroban_memory.app.services.live.memory_feed import review
from soroban_memory.scanner.model import Run
from soroban_memory.store.lineage.runs import Runs
from soroban_memory.store.memory import saving
from soroban_memory.store.memory.model import MemoryFields
from soroban_memory.store.memory.permissions import agent
from soroban_memory.store.memory.store import Memories
from soroban_memory.store.team import adoption, distill
from support.team import Clone, new_pool
from support.till import SOURCE
from support.tui import run_app, till_app
from support.workspaces import workspace, write_files

pytestmark = pytest.mark.anyio
EPISODES = [
    "The oracle price was stale, so the quote was refused.",
    "The quote was refused because the oracle price was stale.",
    "A stale oracle price got the quote refused.",
]


@pytest.fixture
def episodes(project):
    store = Memories(project)
    for number, what in enumerate(EPISODES):
        entry = MemoryFields("Stale oracle price refuses the quote", what, kind="episode", run=f"run_{number:016}")
        saving.save(store, entry, agent(), anyway=True)
    return store


@pytest.fixture
def alpha(tmp_path, cli):
    return Clone.new(tmp_path / "alpha", cli)


@pytest.fixture
def beta(tmp_path, cli, alpha):
    """A second project, whose rule has reached alpha through a pool."""
    beta, pool = Clone.new(tmp_path / "beta", cli), new_pool(tmp_path)
    beta.rule = beta("rule", "add", "Leave audited code alone", "--deny-path", "audited/**")["id"]
    beta.sync("--rules", "--pool", pool)
    alpha.sync("--pool", pool)
    return beta


async def test_a_proposal_shows_its_evidence_and_becomes_a_fact_only_on_yes(project, episodes):
    async with run_app(till_app(project)) as tui:
        await tui.press("4")
        assert "1 to decide" in tui.screen and distill.proposals(episodes)[0].why in tui.screen
        assert tui.screen.count("→ drawn from") == 3
        await tui.press(*"ma", "enter")
        assert episodes.count(kind="fact") == 0
        await tui.press(*"may")
        assert "PROPOSED" not in tui.screen and "to decide" not in tui.screen and "from distilled" in tui.screen
    assert [fact.origin for fact in episodes.listed(kind="fact")] == ["distilled"]


async def test_a_declined_proposal_does_not_come_back(project, episodes):
    async with run_app(till_app(project)) as tui:
        await tui.press(*"4mdy")
        tui.app.apply(review(tui.app.model.snapshot))
        await tui.press()
        assert "PROPOSED" not in tui.screen
    assert (distill.proposals(episodes), episodes.count()) == ([], 3)


async def test_a_pools_rule_shows_its_origin_and_guard_before_it_is_adopted(alpha, beta):
    async with run_app(till_app(alpha.project)) as tui:
        await tui.press("4")
        assert "to adopt" in tui.screen and "from pool:pool/beta" in tui.screen
        await tui.press(*"ma")
        assert "audited/**" in tui.screen.partition("═ Adopt ═")[2] and alpha.memories.get(beta.rule).state == "active"
        await tui.press("y")
        assert "> RULE" in tui.screen and "to decide" not in tui.screen
    assert [rule["deny_paths"] for rule in alpha("rule", "list")["rules"]] == [["audited/**"]]


async def test_an_offer_that_changes_while_it_is_read_is_not_adopted(alpha, beta):
    beta("edit", beta.rule, "--what", "Touch nothing at all.")
    beta.sync()
    async with run_app(till_app(alpha.project)) as tui:
        await tui.press(*"4ma")
        subprocess.run([sys.executable, "-m", "soroban_memory.app", "-C", alpha.root, "sync"], check=True)
        await tui.press("y")
        assert "It changed while you were reading" in tui.screen
        await tui.press("escape", *"mdy")
    assert alpha("rule", "list")["rules"] == [] and adoption.offers(alpha.memories) == []


async def test_a_rule_that_its_project_withdrew_is_lifted_by_a_person(alpha, beta):
    alpha("adopt", beta.rule)
    beta("rule", "unpin", beta.rule)
    beta.sync()
    alpha.sync()
    async with run_app(till_app(alpha.project)) as tui:
        await tui.press("4")
        assert "withdrew this rule" in tui.screen
        await tui.press(*"may")
    assert alpha("rule", "list")["rules"] == []


async def test_a_conflict_shows_both_versions_and_is_settled_by_number(alpha):
    lesson = alpha.share()
    mate = alpha.clone("mate")
    alpha("edit", lesson, "--what", "The cap is fifty.")
    mate("edit", lesson, "--what", "The cap is ninety.")
    alpha.pull(mate)
    second = alpha.memories.get(lesson).conflict[1]["what"]
    async with run_app(till_app(alpha.project)) as tui:
        await tui.press("4")
        assert all(text in tui.screen for text in ("conflict", "is fifty", "is ninety", "m c settle")), tui.screen
        await tui.press(*"mc", "enter", "enter")
        assert alpha.memories.get(lesson).conflict
        await tui.press(*"mc2y")
        assert "Version 1" not in tui.screen
    assert (alpha.memories.get(lesson).what, alpha.memories.get(lesson).conflict) == (second, [])


async def test_one_key_settles_two_memories_that_conflict_and_one_undoes_it(project):
    memories = Memories(project)
    old, new = (saving.save(memories, MemoryFields(f"The fee is {n} bps", "Agreed."), agent()).id for n in (30, 50))
    async with run_app(till_app(project)) as tui:
        await tui.press("4")
        assert all(text in tui.screen for text in ("an older one says: The fee is 30", "! keep this one")), tui.screen
        await tui.press("!")
        assert (memories.get(old).retirement["superseded_by"], "May conflict" in tui.screen) == (new, False)
        await tui.press("u", "y")
        assert (memories.get(old).state, "May conflict" in tui.screen) == ("active", True)
        await tui.press("=")
        assert (memories.get(old).state, "conflict" in tui.screen) == ("active", False)


async def test_one_key_lets_a_waiting_memory_into_recall(project, cli):
    memories = Memories(project)
    cli("forget", saving.save(memories, MemoryFields("Swap fees round down", "Always."), agent()).id)
    new = saving.save(memories, MemoryFields("Swap fees round up", "Always."), agent()).id
    async with run_app(till_app(project)) as tui:
        await tui.press("4")
        assert all(text in tui.screen for text in ("Waits for you", "Swap fees round down")), tui.screen
        await tui.press("!")
    assert memories.get(new).waiting == ""


async def test_a_feature_leads_to_its_run_and_the_run_to_its_lesson_and_back(project):
    write_files(project.root, workspace(SOURCE))
    write_files(project.vault, {"features/selling.md": "---\nentry_points: [Till.sell]\n---\n# Selling goods\n"})
    lesson = saving.save(Memories(project), MemoryFields("Prices are in cents", "Not in lumens."), agent()).id
    sell = ["function:Till.sell"]
    run = Run(f"run_{1:016}", task="Round the takings", functions=sell, entry_points=sell, lessons=[lesson])
    Runs(project).save(run)

    async def follow(text):
        at = next(at for at, row in enumerate(tui.app.browser.links.rows) if text in row.cells[-1][0])
        await tui.press("enter", *"j" * at, "enter")

    async with run_app(till_app(project, current(project).graph)) as tui:
        await tui.press(*":selling goods", "enter")
        assert tui.app.browser.selected_id == "feature:selling" and "inferred" in tui.screen
        await follow("Round the takings")
        assert '"Prices are in cents"' in tui.screen
        await follow("Prices are in cents")
        assert tui.app.browser.selected_id == lesson
        await follow("Round the takings")
        assert tui.app.browser.selected_id == f"run:{run.id}"
