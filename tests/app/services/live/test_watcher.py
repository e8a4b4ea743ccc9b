"""The real child process, on real files."""

import asyncio
import os
from contextlib import aclosing, asynccontextmanager

import pytest

from soroban_memory.app.services.live.updates import Failed, MemoriesChanged, Scanned, Settled
from soroban_memory.app.services.live.watcher import Watcher
from soroban_memory.store.project import Project
from support.memories import save
from support.till import SOURCE
from support.tui import TIMEOUT
from support.workspaces import commit_all, git, workspace, write_files

pytestmark = pytest.mark.anyio
PRICES = "prices/src/lib.rs"


@pytest.fixture
def till(project):
    write_files(project.root, {**workspace(SOURCE), ".gitignore": "target\n"})
    commit_all(project.root)
    return project


class Watched:
    def __init__(self, watcher, updates):
        self.watcher, self._updates = watcher, updates
        self.failures = []

    async def next(self, kind, holds=lambda _: True):
        async with asyncio.timeout(TIMEOUT):
            while not (isinstance(update := await anext(self._updates), kind) and holds(update)):
                self.failures += [update] * isinstance(update, Failed)
        return update

    async def shows(self, node_id):
        return await self.next(Scanned, lambda update: update.snapshot and node_id in update.snapshot.nodes)


@asynccontextmanager
async def watched(project, **options):
    watcher = Watcher(project, **options)
    async with aclosing(watcher.updates()) as updates:
        yield Watched(watcher, updates)


def priced_by(name):
    return workspace(SOURCE)[PRICES].replace("fn price", f"fn {name}")


async def test_saves_of_every_kind_are_seen(till):
    path = till.root / PRICES
    async with watched(till) as live:
        await live.shows("function:Prices.price")
        for name in ("by_rename", "by_rename_again"):
            path.with_suffix(".tmp").write_text(priced_by(name))
            os.replace(path.with_suffix(".tmp"), path)
            await live.shows(f"function:Prices.{name}")

        path.write_text(priced_by("in_place"))
        await live.shows("function:Prices.in_place")

        write_files(till.root, {"docs/deep/plan.md": "# Plan\n"})
        await live.shows("doc:docs/deep/plan.md")
        write_files(till.root, {"docs/deep/more.md": "# More\n"})
        await live.shows("doc:docs/deep/more.md")
    assert live.failures == []


async def test_a_branch_switch_and_a_commit_are_seen(till):
    git(till.root, "switch", "-qc", "other")
    git(till.root, "rm", "-rq", "prices")
    commit_all(till.root)
    async with watched(till, picture_only=True) as live:
        assert (await live.shows("contract:Till")).commit.startswith("other@")
        git(till.root, "switch", "-q", "main")
        assert (await live.shows("contract:Prices")).commit.startswith("main@")
        (till.root / PRICES).write_text(priced_by("in_a_folder_that_came_back"))
        await live.shows("function:Prices.in_a_folder_that_came_back")
        commit_all(till.root)
        head = git(till.root, "rev-parse", "HEAD")[:7]
        await live.next(Scanned, lambda update: update.commit == f"main@{head}")
    assert live.failures == [] and not till.vault.exists()


async def test_a_child_that_dies_is_replaced_and_one_that_is_left_ends(till):
    async with watched(till) as live:
        await live.shows("function:Prices.price")
        live.watcher.child.kill()
        assert "started again" in (await live.next(Failed)).message
        (till.root / PRICES).write_text(priced_by("meanwhile"))
        await live.shows("function:Prices.meanwhile")
        child = live.watcher.child
    assert child.returncode is not None


async def test_a_scan_that_fails_says_why_and_the_next_save_mends_it(till, cli):
    cli("scan", "--offline")
    async with watched(till) as live:
        await live.next(Settled)
        settings = (till.vault / "config.toml").read_text()
        (till.vault / "config.toml").write_text("[project")
        assert "config.toml" in (await live.next(Failed)).message
        (till.vault / "config.toml").write_text(settings)
        (till.root / PRICES).write_text(priced_by("mended"))
        await live.shows("function:Prices.mended")


async def test_after_the_first_list_only_changed_memories_are_sent(till, cli):
    first = save(cli)
    async with watched(till) as live:
        whole = await live.next(MemoriesChanged)
        assert ([card.id for card in whole.cards], whole.gone) == ([first], None)
        second = save(cli, "Oracle prices go stale", "Read the timestamp beside each price.")
        news = await live.next(MemoriesChanged, lambda update: update.cards)
        assert ([card.id for card in news.cards], news.gone) == ([second], set())
        (till.personal / "memories" / f"{first}.md").unlink()
        await live.next(MemoriesChanged, lambda update: update.gone == {first})


async def test_a_setting_keeps_the_vault_as_it_is(till):
    write_files(till.vault, {"config.toml": "[tui]\nwrite_vault = false\n"})
    async with watched(till) as live:
        await live.next(Settled)
        live.watcher.request("scan")
        await live.next(Scanned)
    assert os.listdir(till.vault) == ["config.toml"]


async def test_nothing_is_written_in_a_folder_with_no_contract(tmp_path):
    write_files(tmp_path, {"letter.md": "# Dear reader\n"})
    async with watched(Project(tmp_path)) as live:
        live.watcher.request("look")
        await live.next(Settled, lambda update: update.looked)
    assert os.listdir(tmp_path) == ["letter.md"]
