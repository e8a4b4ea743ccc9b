"""Random histories, held against a model that is simple enough to be read as the specification."""

import random
import shutil
from dataclasses import dataclass, field

import pytest

from soroban_memory.store.errors import Refused
from soroban_memory.store.memory import backup, lifecycle, maintenance, past, recall, rules, saving, sharing
from soroban_memory.store.memory.model import STATES, Actor, Guard, MemoryFields, timestamp
from soroban_memory.store.memory.store import Memories
from soroban_memory.store.project import Project
from support.workspaces import commit_all

ME = Actor("person", "Ada")


@dataclass
class Expected:
    texts: list[str]
    verdicts: list[str] = field(default_factory=list)
    retired: bool = False
    forgotten: bool = False
    confirmed: bool = False
    pinned: bool = False
    blocks: bool = False
    shared: bool = False

    @property
    def state(self):
        return "forgotten" if self.forgotten else "retired" if self.retired else "promoted" if self.pinned else "active"

    @property
    def streak(self):
        return next((at for at, each in enumerate(reversed(self.verdicts)) if each != "useful"), len(self.verdicts))


def steps(memories, memory_id, now, chance):
    """Each action, with whether it is allowed and what it changes."""
    live, binding = now.state in ("active", "promoted"), now.state == "promoted" and now.blocks
    text, verdict, guard = fresh_word(chance), chance.choice(["unhelpful", "untrue"]), chance.choice([[], ["src/**"]])
    good = ["useful"] * chance.choice([1, 10, 11])

    def act(action, *more, **named):
        return lambda: action(memories, memory_id, ME, *more, **named)

    def forget():
        commit_all(memories.project.root)  # or it would leave the vault
        act(lifecycle.forget)()

    return [
        (lambda: [act(lifecycle.cite)() for _ in good], not now.forgotten, {"verdicts": now.verdicts + good}),
        (act(lifecycle.cite, verdict), not now.forgotten, {"verdicts": [*now.verdicts, verdict]}),
        (act(saving.edit, what=text), True, {"texts": [*now.texts, text]}),
        (act(lifecycle.confirm), live and not now.confirmed, {"confirmed": True}),
        (act(lifecycle.confirm, undo=True), now.confirmed, {"confirmed": False}),
        (act(lifecycle.retire, "why"), live and not binding and not now.confirmed, {"retired": True}),
        (act(lifecycle.reaffirm), now.retired, {"retired": False}),
        (forget, not now.forgotten and not binding, {"forgotten": True}),
        (act(lifecycle.restore), now.forgotten, {"forgotten": False}),
        (act(sharing.share), live and not now.shared, {"shared": True}),
        (
            act(rules.promote, Guard(guard)),
            now.state == "active" and now.streak > 10,
            {"pinned": True, "shared": True, "blocks": bool(guard)},
        ),
        (act(rules.unpin), now.pinned, {"pinned": False}),
    ]


def fresh_word(chance):
    return "".join(chance.choices("bcdfghjklmnpqrtvwxz", k=12))


def check(memories, memory_id, expected):
    memory = memories.get(memory_id)
    told = ("state", "streak", "confirmed", "shared")
    assert [getattr(memory, name) for name in told] == [getattr(expected, name) for name in told]
    assert (memory.what, memory.citations) == (expected.texts[-1], len(expected.verdicts))
    kept = {each["words"]["what"] for each in past.history(memories, memory) if "words" in each}
    assert kept == set(expected.texts)
    for text in expected.texts[-2:]:
        is_recalled = text == memory.what and expected.state in ("active", "promoted")
        assert [hit.memory.id for hit in recall.search(memories, text)] == [memory_id] * is_recalled


@pytest.mark.parametrize("seed", range(4))
def test_any_history_gives_the_expected_state_and_can_be_rebuilt(project, tmp_path, monkeypatch, seed):
    monkeypatch.setattr("os.fsync", lambda _: None)
    chance, memories, model, moments = random.Random(seed), Memories(project), {}, []
    for text in (fresh_word(chance), fresh_word(chance)):
        model[saving.save(memories, MemoryFields(fresh_word(chance), text), ME).id] = Expected([text])
    for _ in range(90):
        memory_id, expected = chance.choice(list(model.items()))
        choices = steps(memories, memory_id, expected, chance)
        action, allowed, changes = chance.choices(choices, [3 if each[1] else 1 for each in choices])[0]
        if allowed:
            action()
            vars(expected).update(changes)
        else:
            with pytest.raises(Refused):
                action()
        check(memories, memory_id, expected)
        moments.append((timestamp(), memory_id, expected.state, expected.texts[-1]))
    for when, memory_id, *believed in moments:
        then = past.one(memories, memory_id, when)
        assert [then.state, then.what] == believed
    before = memories.listed(STATES)
    maintenance.compact(memories)
    assert memories.listed(STATES) == before
    lines = memories.places.log.read_text().splitlines(True) * 2  # merging is a set union
    memories.places.log.write_text("".join(chance.sample(lines, len(lines))))
    shutil.rmtree(project.cache)
    assert memories.listed(STATES) == before
    backup.write_backup(memories, tmp_path / "backup")
    shutil.copytree(project.vault, tmp_path / "clone" / project.vault.name)
    other = Memories(Project(tmp_path / "clone"))
    backup.import_backup(other, tmp_path / "backup", ME)
    for memory_id, expected in model.items():
        check(other, memory_id, expected)
