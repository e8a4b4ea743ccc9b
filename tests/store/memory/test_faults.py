"""No acknowledged memory is lost, whatever happens."""

import errno
import json
import os
import random
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from soroban_memory.store.memory import lifecycle, log_reader, places, recall, saving
from soroban_memory.store.memory.model import Actor, MemoryFields
from soroban_memory.store.memory.store import Memories
from support.memories import TITLE, WHAT, by_hand, found, get, listed, save
from support.processes import FILL_THE_DISK, kill_count, posix, seeds

KILLS = kill_count(6)

PREAMBLE = """
import os, signal, sys
from soroban_memory.app.cli.main import main
def run(*words):
    return main(["--cwd", sys.argv[1], *words])
"""
WRITER = """
print(flush=True)
sys.stdin.read()
for number in range(6):
    assert run("save", "--title", f"Lesson {sys.argv[2]} {number}", "--what", "Learned in a crowd") == 0
    assert run("cite", sys.argv[3]) == run("search", "crowd") == 0
    assert run("save", "--title", f"Common {number}", "--what", "Everyone saves this") in (0, 5)
"""
# Dies after its Nth call into the file system or SQLite, so that no kill is wasted on start-up.
VICTIM = """
from soroban_memory.store.memory import saving
left = int(sys.argv[2])
def count(frame, event, called):
    global left
    if event == "c_return" and called.__name__ in ("open", "write", "flush", "fsync", "replace", "execute", "unlink"):
        if not (left := left - 1):
            os.kill(os.getpid(), signal.SIGKILL)
sys.setprofile(count)
for number in range(99):
    shared = ["--shared"] * (number % 2)
    run("save", "--title", f"Lesson {sys.argv[3]} {number}", "--what", "Learned under fire", *shared)
    sys.stdout.flush()
    if number == 1:
        run("search", "nothing")
"""
FULL_DISK = f"""{FILL_THE_DISK}
assert run("search", "refunds") == 0
sys.exit(run("save", "--title", "Fees round up", "--what", "Otherwise dust trades are free."))
"""


def start(script, project, *arguments):
    command = [sys.executable, "-P", "-c", PREAMBLE + script, project.root, *map(str, arguments)]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def test_eight_processes_save_and_cite_at_once_and_nothing_is_lost(cli, project):
    cited = save(cli)
    shutil.rmtree(project.cache)
    writers = [start(WRITER, project, number, cited) for number in range(8)]
    for writer in writers:
        writer.stdout.readline()
    with ThreadPoolExecutor(8) as pool:
        errors = [err for _, err in pool.map(subprocess.Popen.communicate, writers)]
    assert [each.returncode for each in writers] == [0] * 8, errors
    titles = [f"Lesson {who} {number}" for who in range(8) for number in range(6)]
    titles += [TITLE, *(f"Common {number}" for number in range(6))]
    for _ in ("from the cache that they shared", "from files and events"):
        assert sorted(each["title"] for each in listed(cli)) == sorted(titles)
        assert (get(cli, cited)["useful"], len(found(cli, "crowd", "--limit", 99))) == (48, 48)
        assert {each["version"] for each in listed(cli)} == {1}
        shutil.rmtree(project.cache)


def test_threads_share_one_store(project):
    memories, me = Memories(project), Actor("agent")

    def work(number):
        memory_id = saving.save(memories, MemoryFields(f"Lesson {number}", "Learned on a thread"), me).id
        lifecycle.cite(memories, memory_id, me)
        return memory_id in [hit.memory.id for hit in recall.search(memories, f"lesson {number}", 2)]

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(work, range(16)))
    assert [each.useful for each in memories.listed()] == [1] * 16


@posix
def test_kill_9_during_save_loses_nothing_that_was_acknowledged(cli, project):
    chance, acknowledged = random.Random(9), set()
    for number in range(KILLS):
        victim = start(VICTIM, project, chance.randint(1, 700), number)
        out, err = victim.communicate()
        assert victim.returncode == -signal.SIGKILL, err
        acknowledged |= {line[6:-1] for line in out.splitlines() if line.startswith("Saved")}
        held = cli("list", "--json").json
        ids = {each["id"] for each in held["memories"]}
        assert (acknowledged - ids, held["problems"]) == (set(), [])
        assert {hit.memory.id for hit in recall.search(Memories(project), "fire", 10**6)} == ids
    assert len(acknowledged) > KILLS
    assert cli("doctor").code == 0


@posix
@pytest.mark.parametrize(("room", "code"), [(0, 1), (100, 1), (450, 1), (5000, 0)])
@pytest.mark.parametrize("cached", [True, False])
def test_on_a_full_disk_search_works_and_save_is_truthful(cli, project, room, code, cached):
    memory_id = save(cli)
    cached or shutil.rmtree(project.cache)
    process = start(FULL_DISK, project, room)
    out, err = process.communicate()
    assert (process.returncode, memory_id in out, "Free some space" in err) == (code, True, bool(code)), err
    assert len(found(cli, "fees")) == (not code)
    assert cli("cite", memory_id).code == 0
    assert (get(cli, memory_id)["useful"], cli("list").err) == (1, "")


def test_an_edit_that_cannot_be_logged_does_not_happen(cli, monkeypatch):
    memory_id = save(cli)

    def refuse(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("soroban_memory.store.memory.storage.append", refuse)
    assert cli("edit", memory_id, "--what", "Other words").code == 1
    assert (get(cli, memory_id)["what"], get(cli, memory_id)["version"]) == (WHAT, 1)


def test_a_read_only_store_is_read_and_says_why_it_cannot_be_written(cli, project, monkeypatch):
    memory_id = save(cli)
    by_hand(project, "Fees round up.")
    shutil.rmtree(project.cache)

    def refuse(*_, **__):  # permissions would not stop root
        raise OSError(errno.EROFS, "Read-only file system")

    monkeypatch.setattr(os, "mkdir", refuse)
    monkeypatch.setattr("pathlib.Path.mkdir", refuse)
    assert (found(cli, "refunds"), len(found(cli, "fees")), TITLE in cli("context").out) == ([memory_id], 1, True)
    for words in (["save", "--title", "New", "--what", "Text"], ["cite", memory_id], ["forget", memory_id]):
        reply = cli(*words)
        assert (reply.code, "Read-only file system" in reply.err) == (1, True)


DAMAGE = {
    "deleted": None,
    "emptied": lambda raw: b"",
    "cut": lambda raw: raw[: len(raw) // 2],
    "zeroed": lambda raw: raw[:4096] + bytes(len(raw[4096:])),
    "random": lambda raw: random.Random(1).randbytes(len(raw)),
    "one word": lambda raw: raw.replace(b"ombudsman", b"ombudsmen"),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_cache_is_rebuilt_silently(cli, project, damage):
    cli("cite", save(cli))
    cli("forget", save(cli, "Refunds take a week", "Banks are slow."))
    for words in (["search", "refunds"], ["list", "--all"]):
        before = cli(*words)
        for path in (each for each in project.cache.rglob("*") if each.is_file()):
            path.write_bytes(DAMAGE[damage](path.read_bytes())) if DAMAGE[damage] else path.unlink()
        assert cli(*words) == before
    assert cli("save", "--title", TITLE, "--what", WHAT).code == 5


def test_a_torn_line_in_the_log_spoils_no_other(cli, project):
    memory_id = save(cli)
    with (project.personal / "events.jsonl").open("a") as log:
        log.write('{"format":1,"id":"evt_to')
    assert cli("cite", memory_id).code == 0
    assert (get(cli, memory_id)["useful"], "line 2 was passed over" in cli("list").err) == (1, True)


def test_no_command_reads_the_log_or_the_files_again(cli, project, monkeypatch):
    memory_id = save(cli)
    for number in range(20):
        cli("cite", save(cli, f"Lesson {number}", "Some text"))
    parsed, parse_event, parse = [], log_reader.parse_event, places.parse
    monkeypatch.setattr(log_reader, "parse_event", lambda line: parsed.append(line) or parse_event(line))
    monkeypatch.setattr(places, "parse", lambda text: parsed.append(text) or parse(text))
    for words in (
        *(["list"], ["search", "lesson"], ["search", "lesson", "--as-of", "2999-01-01"], ["get", memory_id]),
        *(["context"], ["validate"], ["retired"], ["prune"], ["compact"], ["doctor"], ["rule", "list"]),
    ):
        assert (cli(*words).code, parsed) == (0, [])
    cli("cite", memory_id)
    save(cli, "One more", "Its own text")
    assert len(parsed) == 3


ODD = [
    None,
    True,
    -1,
    2**70,
    1.5,
    "",
    "\ud800",
    "../../x",
    "a\0b",
    "function:\ud800",
    "x" * 5000,
    [],
    [[]],
    {},
    {"a": 1},
]


def mutated(value, chance):
    """With one part replaced, at any depth."""
    if not isinstance(value, dict) or not value or chance.random() < 0.15:
        return chance.choice(ODD)
    name = chance.choice(list(value))
    if chance.random() < 0.15:
        return {str(chance.choice(ODD)) if each == name else each: value[each] for each in value}
    return value | {name: mutated(value[name], chance)}


@pytest.mark.parametrize("seed", seeds(4))
def test_fuzzed_events_and_front_matter_spoil_no_other_memory(cli, project, seed):
    (project.root / "policy.md").write_text("Be kind.")
    bystander = save(cli, "Fees round up", "Otherwise dust trades are free.")
    target = save(cli, TITLE, WHAT, "--anchor", "policy.md")
    for words in (["cite"], ["edit", "--learned", "Ask."], ["retire", "--reason", "old"], ["reaffirm"], ["confirm"]):
        assert cli(words[0], target, *words[1:]).code == 0
    log, chance = project.personal / "events.jsonl", random.Random(seed)
    events = [each for each in map(json.loads, log.read_text().splitlines()) if each["subject"] == target]
    events += [events[0] | {"type": each} for each in ("anchored", "anchor_ended", "published", "erased", "observed")]
    front = {
        "kind": "fact",
        "tags": ["a"],
        "anchors": ["policy.md"],
        "created": "2030",
        "deny_paths": ["x"],
        "run": "r",
    }
    for step in range(6):
        for number in range(8):
            line = json.dumps(
                mutated(chance.choice(events) | {"id": f"evt_{step}_{number}", "lamport": 9 + step}, chance)
            )
            by_hand(project, line, f"{step}-{number}.json", "events") if number % 2 else append(log, line)
        append(log, json.dumps(chance.choice(events))[: chance.randrange(200)])
        fields = mutated(front, chance)
        fields = "".join(
            f"{json.dumps(k)}: {json.dumps(v)}\n" for k, v in (fields if isinstance(fields, dict) else {}).items()
        )
        by_hand(
            project, f"---\n{fields}---\nRefunds by hand {step}", f"{step}.md", chance.choice(["memories", "rules"])
        )
        for words in (
            ["list", "--all"],
            ["search", "refunds"],
            ["context"],
            ["validate"],
            ["get", target, "--history"],
        ):
            assert cli(*words).code == 0
        assert found(cli, "fees") == [bystander]
    assert cli("list", "--as-of", "2999-01-01").code == cli("backup", project.root / "backup").code == 0


def append(log, line):
    with log.open("a") as file:
        file.write(line + "\n")
