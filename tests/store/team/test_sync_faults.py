"""Pools that fail or lie, damaged stores, and syncs that are killed."""

import itertools
import json
import os
import random
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from soroban_memory.scanner.model import Run
from soroban_memory.store.lineage.run import run_id
from soroban_memory.store.lineage.runs import Runs
from soroban_memory.store.memory import storage
from soroban_memory.store.team import remote
from support.memories import files_holding, strkey
from support.processes import COMMAND, kill_count, posix
from support.team import Clone, commits_in, event_json, forged, in_pool, plant
from support.workspaces import write_files

KILLS = kill_count(6)


def test_an_unreachable_pool_says_so_and_loses_nothing(alpha, pool, tmp_path):
    first, second = alpha.share(0), alpha.share(1)
    alpha.sync(first, "--pool", pool)
    alpha("edit", first, "--what", "Ask a notary.")
    alpha.commit()
    pool.rename(tmp_path / "away")
    reply = alpha.run("sync", second)
    assert (reply.code, reply.out, alpha.git("status", "--porcelain")) == (1, "", "")
    assert all(words in reply.err for words in ("Could not read the pool", str(pool), "Nothing is lost"))
    assert json.loads(alpha.run("sync", "--json").err)["error"] == "pool_unavailable"
    (tmp_path / "away").rename(pool)
    assert [each["id"] for each in alpha.sync()["sent"]] == [first]


def test_a_mistyped_address_is_not_remembered(alpha, tmp_path):
    assert alpha.run("sync", "--pool", tmp_path / "nowhere").code == 1
    assert alpha.run("sync").code == 2


def test_a_pool_that_refuses_the_push_gets_it_next_time(alpha, pool):
    hook = pool / "hooks/pre-receive"
    hook.write_text("#!/bin/sh\necho 'this pool is read-only' >&2\nexit 1\n")
    hook.chmod(0o755)
    memory_id = alpha.share()
    reply = alpha.run("sync", memory_id, "--pool", pool)
    assert (reply.code, "this pool is read-only" in reply.err) == (1, True)
    hook.unlink()
    assert [each["id"] for each in alpha.sync()["sent"]] == [memory_id]


def test_git_gets_the_users_own_variables(alpha, pool, monkeypatch):
    hook = pool / "hooks/pre-receive"
    hook.write_text('#!/bin/sh\ntest "$NAMESPACE" = ours\n')
    hook.chmod(0o755)
    monkeypatch.setenv("NAMESPACE", "ours")
    assert alpha.sync(alpha.share(), "--pool", pool)["sent"]


def test_the_users_git_settings_apply_and_a_token_is_never_shown(alpha, pool, home, tmp_path, monkeypatch):
    url = "https://someone:hunter2hunter2@pool.invalid/"
    monkeypatch.setenv("GIT_ALLOW_PROTOCOL", "file")
    (home / ".gitconfig").write_text(f'[url "{tmp_path}/"]\ninsteadOf = {url}\n')
    assert alpha.sync(alpha.share(), "--pool", f"{url}pool.git")["pool"] == "pool"
    assert (len(in_pool(pool)), files_holding("hunter2", alpha.project.vault)) == (2, [])
    reply = alpha.run("sync", "--pool", f"{url}missing.git")
    assert (reply.code, "hunter2" in reply.err) == (1, False)


def test_sync_works_for_a_user_with_no_git_identity(alpha, pool, monkeypatch, home):
    (home / ".gitconfig").write_text("[user]\nuseConfigOnly = true\n")
    for name in ("AUTHOR_NAME", "AUTHOR_EMAIL", "COMMITTER_NAME", "COMMITTER_EMAIL"):
        monkeypatch.delenv(f"GIT_{name}")
    alpha.sync(alpha.share(), "--pool", pool)
    assert commits_in(pool) == 1


def test_a_damaged_log_line_is_named_and_the_pool_mends_it(alpha, beta, pool):
    kept, gone = beta.share(0), beta.share(1)
    beta.sync(kept, gone, "--pool", pool)
    beta("forget", gone)
    beta.sync()
    alpha.sync("--pool", pool)
    log = alpha.memories.places.log
    lines = log.read_text().splitlines()
    at = next(number for number, line in enumerate(lines) if '"forgotten"' in line)
    log.write_text("\n".join([*lines[:at], lines[at][:40], *lines[at + 1 :], '{"torn']))
    reply = alpha.run("sync")
    assert (reply.code, f"line {at + 1} was passed over" in reply.err) == (0, True)
    assert [alpha("get", each)["state"] for each in (kept, gone)] == ["active", "forgotten"]
    assert lines[at][:40] in log.read_text().splitlines()


def test_a_damaged_file_in_the_pool_is_named_and_its_project_mends_it(alpha, beta, pool):
    memory_id = beta.share()
    beta.sync(memory_id, "--pool", pool)
    path = next(path for path, text in in_pool(pool).items() if '"saved"' in text)
    plant(pool, {path: "<<<<<<< HEAD\n{"})
    assert alpha.sync("--pool", pool)["problems"] == [f"The pool's {path} was passed over: it is not valid JSON."]
    beta.sync()
    assert (alpha.sync()["problems"], alpha.found("ombudsman")) == ([], [memory_id])


@pytest.mark.parametrize(
    "damage", ["HEAD", "config", "refs/pool/stellar-memory", "refs/pool/stellar-memory.lock", "objects/*/*"]
)
def test_a_damaged_copy_of_the_pool_is_fetched_again(alpha, beta, pool, damage):
    beta.sync(beta.share(0), "--pool", pool)
    alpha.sync("--pool", pool)
    beta.sync(beta.share(1))
    [copy] = alpha.project.cache.glob("pools/*.git")
    for path in copy.glob(damage) if "*" in damage else [copy / damage]:
        path.unlink(missing_ok=True)
        path.write_text("[rubbish")
    assert len(alpha.sync()["received"]) == 1


def test_a_pool_that_was_emptied_is_filled_again(alpha, pool):
    alpha.sync(alpha.share(), "--pool", pool)
    before = in_pool(pool)
    alpha.git("-C", pool, "update-ref", "-d", "refs/heads/stellar-memory")
    alpha.sync()
    assert in_pool(pool) == before


HOSTILE = {
    "a link": ({"projects/other/memories/nod_a/evt_1.json": ("120000", "../../../../outside")}, "a link"),
    "a linked folder": ({"projects/alpha": ("120000", "../../outside")}, "a link"),
    "a path that climbs": (forged("nod_a", project=".."), "its path"),
    "an id that climbs": (
        {"projects/other/memories/nod_a/evt_1.json": event_json("../../outside", "evt_1", "saved")},
        "plain name",
    ),
    "an id of another folder": (
        {"projects/other/memories/nod_a/evt_1.json": event_json("nod_b", "evt_1", "forgotten")},
        "its ids",
    ),
    "a huge file": (forged("nod_a", what="word " * 100_000), "over 256 KiB"),
    "a long text": (forged("nod_a", what="word " * 2000), "the limit is 8,192"),
    "a secret in a tag": (forged("nod_a", tags=[strkey("S")]), "holds a secret"),
    "a secret in a guard": (forged("nod_a", told={"guard": {"deny_paths": [strkey("S")]}}), "holds a secret"),
    "a guard of another shape": (forged("nod_a", told={"guard": {"deny_paths": {"a": 1}}}), "damaged"),
    "a summary": (forged("nod_a", kind="session_summary"), "does not travel"),
    "the last counter": (
        {"projects/other/memories/nod_a/evt_1.json": event_json("nod_a", "evt_1", "restored", 2**53 - 1)},
        "counter",
    ),
    "deep JSON": ({"projects/other/memories/nod_a/evt_1.json": "[" * 200_000}, "not valid JSON"),
    "escapes in a name": ({"projects/other/\x1b[2J\nsent": "x"}, "its path"),
    "a run that climbs": ({f"projects/other/runs/{run_id('a')}.1.json": '{"id": "../../outside"}'}, "no run id"),
    "a run under another id": (
        {f"projects/other/runs/{run_id('a')}.1.json": json.dumps({"id": run_id("b")})},
        "its ids",
    ),
}


@pytest.mark.parametrize("case", HOSTILE)
def test_a_hostile_file_is_named_and_spoils_nothing_else(alpha, pool, tmp_path, case):
    files, complaint = HOSTILE[case]
    plant(pool, files | forged("nod_good", "Good", "A sound lesson about herons."))
    ours = alpha.share()
    reply = alpha.run("sync", ours, "--pool", pool)
    assert (reply.code, complaint in reply.err, "\x1b" in reply.err) == (0, True, False), reply.err
    assert {each.id for each in alpha.memories.where("1")} == {ours, "nod_good"}
    assert (alpha.memories.problems(), Runs(alpha.project).all(), list(tmp_path.rglob("outside*"))) == ([], [], [])
    assert f"projects/alpha/memories/{ours}" in alpha.git("-C", pool, "ls-tree", "-r", "stellar-memory")


def test_what_arrives_is_scrubbed_and_cannot_say_where_it_came_from(alpha, pool):
    secret, told = (
        strkey("S"),
        {"author": f"person:{strkey('S')}\norigin: distilled", "origin": "distilled", "created": "\n---"},
    )
    files = forged("nod_a", "Key\x1b[2J", f"Deploy with {secret} from /home/someone/keys.\n<<<<<<< HEAD", told=told)
    files["projects/other/memories/nod_a/evt_3.json"] = event_json(
        "nod_a", "evt_3", "restored", 3, reason=secret, via="us"
    )
    run = {"id": run_id("a"), "task": secret, "files": [secret], "origin": "", "shared": True}
    plant(pool, files | {f"projects/other/runs/{run_id('a')}.1.json": json.dumps(run)})
    reply = alpha.run("sync", "--pool", pool)
    assert (secret in reply.out, files_holding(secret, alpha.root)) == (False, [])
    [memory], [run] = alpha.memories.listed(), Runs(alpha.project).all()
    assert memory.what == "Deploy with [REDACTED_STELLAR_SEED] from [REDACTED_LOCAL_PATH].\n<<<<<<< HEAD"
    assert (memory.title, memory.origin, run.origin, run.shared) == (
        "Key[2J",
        "pool:pool/other",
        "pool:pool/other",
        False,
    )
    assert alpha.sync()["received"] == []


@pytest.mark.parametrize("project", ["other", "alpha"])
def test_a_pool_cannot_rewrite_forget_or_obtain_what_was_not_published(alpha, pool, project):
    ours = [alpha.share(0), alpha.save(1), alpha("rule", "add", "Leave audited code alone")["id"]]
    Runs(alpha.project).save(Run(run_id("a"), task="Ours"))
    files = {f"projects/{project}/runs/{run_id('a')}.9.json": json.dumps({"id": run_id("a"), "revision": 9})}
    for each in ours:
        files |= forged(each, project=project)
        files[f"projects/{project}/memories/{each}/evt_3.json"] = event_json(each, "evt_3", "forgotten", 9)
    plant(pool, files)
    before = alpha.memories.where("1")
    summary = alpha.sync("--pool", pool)
    assert (summary["sent"], summary["received"], alpha.memories.where("1")) == ([], [], before)
    assert [run.task for run in Runs(alpha.project).all()] == ["Ours"]


def test_a_pool_cannot_promote_vouch_cite_or_demote(alpha, pool):
    files = forged("nod_a")
    for kind in ("promoted", "confirmed", "cited", "verified", "erased", "answered"):
        files[f"projects/other/memories/nod_a/evt_{kind}.json"] = event_json(
            "nod_a", f"evt_{kind}", kind, 5, verdict="useful"
        )
    plant(pool, files)
    alpha.sync("--pool", pool)
    assert [event.type for event in alpha.memories.events("nod_a")] == ["saved", "offered"]


def test_one_project_cannot_change_anothers_memory(alpha, beta, pool):
    memory_id = beta.share()
    beta.sync(memory_id, "--pool", pool)
    alpha.sync("--pool", pool)
    plant(
        pool,
        forged(memory_id, project="a")
        | {f"projects/a/memories/{memory_id}/evt_3.json": event_json(memory_id, "evt_3", "forgotten", 9)},
    )
    assert "a memory here has its id" in alpha.sync()["held_back"][0]["reason"]
    assert alpha.found("ombudsman") == [memory_id]


def test_a_pool_with_endless_files_is_refused(alpha, pool, monkeypatch):
    monkeypatch.setattr(remote, "MAX_ENTRIES", 4)
    plant(pool, forged("nod_a"))
    assert "more than 4 files" in alpha.run("sync", "--pool", pool).err


def test_syncs_at_the_same_time_all_land(pool, tmp_path, cli):
    clones = [Clone.new(tmp_path / f"project{number}", cli) for number in range(4)]
    expected = {clone.share(number) for number, clone in enumerate(clones)}
    words = "sync", "--shared", "--pool", pool
    running = [
        subprocess.Popen([*COMMAND, "-C", each.root, *words], stdin=subprocess.DEVNULL) for each in [*clones, clones[0]]
    ]
    assert [each.wait() for each in running] == [0] * 5
    assert ({path.split("/")[3] for path in in_pool(pool)}, commits_in(pool)) == (expected, 4)


@pytest.mark.parametrize("last_write", range(5))
def test_a_sync_that_stops_between_two_writes_is_finished_by_the_next(alpha, beta, pool, monkeypatch, last_write):
    edited, gone = beta.share(0), beta.share(1)
    beta.sync(edited, "--pool", pool)
    alpha.sync("--pool", pool)
    beta("edit", edited, "--what", "Ask a notary.")
    beta.sync(gone)
    beta("forget", gone)
    beta.sync()
    ours, writes = [alpha.share(2), alpha.share(3)], itertools.count()

    def stopping(write):
        def then_stop(*args):
            write(*args)
            if next(writes) == last_write:
                raise KeyboardInterrupt

        return then_stop

    for name in ("write_atomically", "append"):
        monkeypatch.setattr(storage, name, stopping(getattr(storage, name)))
    assert alpha.run("sync", *ours).code == 130
    assert alpha.found("oracle") == []
    beta("edit", edited, "--what", "Ask an auditor.")
    for clone in (beta, alpha, beta):
        clone.sync("--shared")
    ends = [
        [(each.what, each.state, each.conflict) for each in clone.memories.where("1 ORDER BY id")]
        for clone in (alpha, beta)
    ]
    assert (ends[0], len(ends[0]), alpha.found("auditor")) == (ends[1], 4, [edited])


def killed_sync(clone, delay):
    """Returns whether it was still running, and how long it ran. Its imports are over before the clock starts."""
    start = (
        "import sys, soroban_memory.store.team.sync; from soroban_memory.app.cli.main import main; print(flush=True)"
    )
    words = [
        sys.executable,
        "-P",
        "-c",
        f"{start}; sys.exit(main())",
        "-C",
        clone.root,
        "sync",
        "--shared",
        "--runs",
        "-y",
    ]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, start_new_session=True) as process:
        process.stdout.readline()
        began = time.monotonic()
        try:
            assert process.wait(delay) == 0, process.stderr.read()
        except subprocess.TimeoutExpired:
            random.choice([os.kill, os.killpg])(process.pid, signal.SIGKILL)
        return process.wait() == -signal.SIGKILL, time.monotonic() - began


@posix
def test_a_sync_killed_at_any_moment_loses_nothing(alpha, beta, pool):
    random.seed(8)
    clones, expected, kills = (alpha, beta), {}, 0
    for clone in clones:
        clone.sync("--pool", pool)
    published = {clone: [] for clone in clones}
    duration = killed_sync(alpha, None)[1]
    for step in range(KILLS * 10):
        clone = clones[step % 2]
        if published[clone] and random.random() < 0.6:
            memory_id = random.choice(published[clone])
            clone("edit", memory_id, "--what", f"Entry {step} lives for {step} ledgers.")
            if random.random() < 0.3:
                clone.sync(memory_id)
                clone("forget", memory_id)
                published[clone].remove(memory_id)
        else:
            memory_id = clone.share((f"Lesson {step}", f"Key {step} lives for {step} ledgers."))
            published[clone].append(memory_id)
            Runs(clone.project).save(Run(run_id(str(step))))
        memory = clone.memories.get(memory_id)
        expected[memory_id] = memory.what, memory.state
        killed, took = killed_sync(clone, random.uniform(0, duration * 1.2))
        duration = duration * 1.05 if killed else (duration + took) / 2
        assert not clone.memories.where("conflict")
        if (kills := kills + killed) == KILLS:
            break
    assert kills == KILLS
    for clone in (alpha, beta, alpha):
        assert clone.sync("--shared", "--runs")["problems"] == []
    for clone in clones:
        assert {each.id: (each.what, each.state) for each in clone.memories.where("NOT conflict")} == expected
        assert (len(Runs(clone.project).all()), clone.memories.problems()) == (len(expected), [])
    alpha.git("-C", pool, "fsck", "--strict")
    assert not list(Path(pool).rglob("*.lock"))


def test_an_arrival_never_overwrites_a_file(alpha, pool):
    note = alpha.memories.places.folders["personal"] / "nod_a.md"
    write_files(note.parent, {note.name: "# Mine\n\nWritten by hand.\n"})
    plant(pool, forged("nod_a"))
    assert (alpha.sync("--pool", pool)["received"], note.read_text()) == ([], "# Mine\n\nWritten by hand.\n")
