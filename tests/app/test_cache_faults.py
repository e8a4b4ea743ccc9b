"""Whatever a kill, a full disk or damage leaves in the cache, each answer is the one that a whole cache gives."""

import json
import random
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import product

import pytest

from soroban_memory.app.pipeline import following, rescan
from soroban_memory.scanner import cache as scanner_cache
from support.memories import save
from support.processes import FILL_THE_DISK, posix, seeds
from support.vaults import contents, edit
from support.versions import BANK
from support.workspaces import commit_all, workspace, write_files

QUESTIONS = [
    ("trace", "withdraw", "--all"),
    ("impact",),
    ("check", "--against", "HEAD"),
    ("invariant", "list"),
    ("history", "withdraw"),
    ("explain", "why is the fee of withdraw lower?"),
    ("explain", "who calls positive?"),
    ("symbol", "positive"),
    ("search", "shares"),
    ("list",),
]
ASK = """
import json, sys
from soroban_memory.app.cli.main import main
for words in json.load(sys.stdin):
    main(["--cwd", sys.argv[1], *words])
"""
DAMAGE = {
    "emptied": lambda raw, dice: b"",
    "cut short": lambda raw, dice: raw[: dice.randrange(len(raw) + 1)],
    "zeroed": lambda raw, dice: raw[: (at := dice.randrange(len(raw) + 1))] + bytes(len(raw) - at),
    "reworded": lambda raw, dice: raw.replace(b"withdraw", b"withdrew").replace(b"amount", b"amoumt"),
}


class Bank:
    """A project with every kind of cache, as it was before an edit and after it."""

    def __init__(self, project, cli):
        self.project, self._cli = project, cli
        write_files(project.root, workspace(BANK))
        cli("scan", "--offline")
        commit_all(project.root)
        edit(project, "* 30", "* 25")
        cli("invariant", "add", "withdraw", "--step", "1", "--why", "Or anyone takes the shares.")
        save(cli, "Shares are locked", "For three weeks.", "--anchor", "function:Bank.withdraw")
        commit_all(project.root, "Lower the fee of withdraw\n\nThe fee is lower because rivals charge less.")
        self.earlier_answers, self.earlier = self.answers(), contents(project.cache)
        edit(project, "        owner.require_auth();\n", "")
        self.expected, self.later = self.answers(), contents(project.cache)

    def answers(self):
        rescan._latest = None
        following._latest.clear()
        scanner_cache._in_memory.cache_clear()
        return [self._cli(*words).out for words in QUESTIONS]

    def leave(self, files):
        shutil.rmtree(self.project.cache)
        write_files(self.project.cache, files)

    def ask_in_a_child(self, script="", number=0):
        command = [sys.executable, "-P", "-c", script + ASK, self.project.root, str(number)]
        return subprocess.run(command, input=json.dumps(QUESTIONS), capture_output=True, text=True)


@pytest.fixture
def bank(project, cli):
    return Bank(project, cli)


def test_damaged_files_change_no_answer(bank):
    for seed, (name, damage) in product(seeds(1), DAMAGE.items()):
        dice, share = random.Random(seed), 0.5 if seed else 1
        bank.leave({path: damage(raw, dice) if dice.random() < share else raw for path, raw in bank.later.items()})
        assert bank.answers() == bank.expected, (seed, name)


def test_any_mix_of_earlier_later_and_missing_files_changes_no_answer(bank):
    """Each file is replaced in one step, so a kill at any moment leaves such a mix."""
    assert sum(old != new for old, new in zip(bank.earlier_answers, bank.expected, strict=True)) >= 5
    for seed in seeds(4):
        dice = random.Random(seed)
        chosen = {path: dice.choice([bank.earlier, bank.later] * 3 + [{}]).get(path) for path in sorted(bank.later)}
        bank.leave({path: raw for path, raw in chosen.items() if raw is not None})
        assert bank.answers() == bank.expected, seed


@posix
def test_a_full_disk_changes_no_answer(bank):
    for room in (0, 4_000):
        bank.leave(bank.earlier)
        done = bank.ask_in_a_child(FILL_THE_DISK, room)
        assert (done.stdout, "Traceback" in done.stderr) == ("".join(bank.expected), False), done.stderr
        assert bank.answers() == bank.expected


def test_readers_that_fill_the_cache_at_once_agree(bank):
    bank.leave(bank.earlier)
    with ThreadPoolExecutor(3) as pool:
        replies = list(pool.map(lambda _: bank.ask_in_a_child(), range(3)))
    assert [each.stdout for each in replies] == ["".join(bank.expected)] * 3
    assert bank.answers() == bank.expected
