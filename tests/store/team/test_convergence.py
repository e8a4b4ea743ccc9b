"""Three clones do anything in any order, with clocks years apart, and end up agreeing."""

import random
import time
from contextlib import suppress
from itertools import permutations
from pathlib import Path
from types import SimpleNamespace

import pytest

from soroban_memory.store.errors import Refused
from soroban_memory.store.memory import lifecycle, model, rules, saving, sharing
from soroban_memory.store.memory.model import Actor, Guard, MemoryFields
from soroban_memory.store.team import adoption, sending, sync
from soroban_memory.store.team.pools import Pool
from support.processes import seeds

SEEDS = seeds(2)
STEPS = 70
YEAR = 365 * 86_400
ME = Actor("person", "Tester")


class Team:
    def __init__(self, first, seed, monkeypatch, pool=None):
        self.random, self.pool, self.skew = random.Random(seed), pool and Pool("pool", str(pool)), 0
        self.texts, self.count = {}, 0  # by memory: every text that was written to it through the tool
        self.clones = [first, first.clone("second"), first.clone("third")]
        # Ids break ties, so they follow the seed too.
        monkeypatch.setattr(model, "os", SimpleNamespace(urandom=random.Random(seed).randbytes))
        clock = {**vars(time), "time": lambda: 1_800_000_000 + self.skew}
        monkeypatch.setattr(model, "time", SimpleNamespace(**clock))

    def work(self):
        acts = [self.add] * 2 + [self.edit] * 5 + [self.decide] * 5 + [self.merge] * 3 + [self.settle, self.rule]
        acts += [self.sync] * 5 + [self.edit_by_hand, self.answer] if self.pool else []
        for _ in range(STEPS):
            clone, self.skew = self.random.choice(self.clones), self.random.uniform(-3 * YEAR, 3 * YEAR)
            known = clone.memories.where("1 ORDER BY id")
            with suppress(Refused):
                (self.random.choice(acts) if known else self.add)(clone, known and self.random.choice(known[:4]))

    def text(self):
        self.count += 1
        return f"The limit is {self.count}."

    def add(self, clone, _):
        text, shared = self.text(), self.random.random() < 0.5
        memory_id = saving.save(clone.memories, MemoryFields("A limit", text), ME, shared).id
        if not shared:
            sharing.share(clone.memories, memory_id, ME)
        self.texts[memory_id] = {text}

    def edit(self, clone, memory):
        text = saving.edit(clone.memories, memory.id, ME, what=self.text()).what
        self.texts[memory.id] |= {text} if memory.shared else set()

    def edit_by_hand(self, _, memory):
        file = Path(memory.path)
        file.write_text(file.read_text().replace(f"\n\n{memory.what}", f"\n\n{self.text()}"))

    def decide(self, clone, memory):
        act = self.random.choice([lifecycle.retire, lifecycle.forget])
        if undo := (memory.tombstone and lifecycle.restore) or (memory.retirement and lifecycle.reaffirm):
            act = undo if self.random.random() < 0.8 else act
        if act is lifecycle.forget:
            clone.commit()  # or it would leave the vault
        reason = [] if act is undo else [self.text()]
        after = act(clone.memories, memory.id, ME, *reason)
        record = after.tombstone if act in (lifecycle.forget, lifecycle.restore) else after.retirement
        assert ([record["reason"]] if record else []) == reason  # it follows all that it saw, whatever its clock says

    def rule(self, clone, memory):
        if memory.pinned:
            rules.unpin(clone.memories, memory.id, ME)
        else:
            text = memory.what if memory.shared and memory.title == memory.what else self.text()
            rule = rules.add(clone.memories, text, ME, Guard([self.random.choice("abc")]))
            self.texts.setdefault(rule.id, {text})

    def settle(self, clone, _=None):
        for memory in clone.memories.where("conflict ORDER BY id"):
            with suppress(Refused):  # a tombstone may refuse one of the texts
                saving.settle(clone.memories, memory.id, ME, self.random.randint(1, len(memory.conflict)))

    def merge(self, clone, _):
        other = self.random.choice([each for each in self.clones if each is not clone])
        self.pull(clone, other, self.random.choice(["--ours", "--theirs", "settle"]))

    def pull(self, clone, other, way):
        both_changed = clone.pull(other) and [
            row[3:] for row in clone.git("status", "-s").splitlines() if row[:2] in ("UU", "AA")
        ]
        if way == "settle":
            self.settle(clone)
        elif both_changed:
            clone.git("checkout", way, "--", *both_changed)
        clone.commit()

    def sync(self, clone, _=None):
        choice = sending.choose(clone.memories, "alpha", shared=self.random.random() < 0.7)
        return sync.sync(clone.memories, self.pool, ME, choice)

    def answer(self, clone, _=None):
        for offer in adoption.offers(clone.memories):
            taken = offer.kind == "update" and self.random.random() < 0.5
            (adoption.adopt if taken else adoption.decline)(clone.memories, offer.memory.id, ME)

    def spread(self):
        hub, *others = self.clones
        for other in others:
            self.pull(hub, other, "--ours")
        for other in others:
            assert other.pull(hub) == []


def beliefs(clone):
    names = ("state", "words", "version", "conflict", "guard", "shared", "created")
    return {
        memory.id: [
            *(getattr(memory, name) for name in names),
            (memory.tombstone or memory.retirement or {}).get("reason"),
        ]
        for memory in clone.memories.where("1")
    }


def assert_agreement(team):
    first, *others = team.clones
    assert [beliefs(clone) for clone in others] == [beliefs(first)] * 2
    first.forget_caches()
    assert beliefs(first) == beliefs(others[0])
    for memory_id, texts in team.texts.items():
        kept = {
            event.data["words"]["what"]
            for clone in team.clones  # what was never committed is kept only where it was written
            for event in clone.memories.events(memory_id)
            if event.shared and "words" in event.data
        }
        assert first.memories.find(memory_id)
        assert texts <= kept


@pytest.mark.parametrize("seed", SEEDS)
def test_clones_that_merge_agree_whatever_the_order(alpha, seed, monkeypatch):
    team = Team(alpha, seed, monkeypatch)
    team.work()
    results = []
    for number, (base, *rest) in enumerate(team.random.sample(list(permutations(team.clones)), 3)):
        merged = base.clone(f"order{number}")
        for other in rest:
            team.pull(merged, other, "--ours")
        results.append(
            {
                memory.id: (
                    memory.tombstone,
                    memory.retirement,
                    {each["what"] for each in memory.conflict or [memory.words]},
                )
                for memory in merged.memories.where("1")
            }
        )
    assert results[0] == results[1] == results[2]
    team.spread()
    assert_agreement(team)
    assert beliefs(alpha.clone("newcomer")) == beliefs(alpha)


@pytest.mark.parametrize("seed", SEEDS)
def test_clones_that_also_sync_agree_and_so_does_another_project(alpha, beta, pool, seed, monkeypatch):
    team = Team(alpha, seed, monkeypatch, pool)
    team.work()
    beta.sync("--pool", pool)
    for clone in team.clones:
        team.sync(clone)
    team.spread()
    team.sync(alpha)
    for step in (team.settle, team.sync, team.answer, team.sync):
        step(alpha)
    team.spread()
    for clone in team.clones:
        clone.sync("--shared")
    team.spread()
    for clone in team.clones * 2:
        summary = clone.sync()
    assert summary["sent"] == summary["received"] == summary["problems"] == []
    assert_agreement(team)
    beta.sync()
    ours = {memory.id: memory for memory in alpha.memories.where("1")}
    assert {each for each in ours if ours[each].recalled} <= {memory.id for memory in beta.memories.where("1")}
    for theirs in beta.memories.where("1"):
        memory = ours[theirs.id]
        assert memory.pinned or theirs.state == memory.state
        if memory.recalled and theirs.recalled:
            assert (theirs.words, theirs.conflict, theirs.advice) == (memory.words, [], memory.pinned)
