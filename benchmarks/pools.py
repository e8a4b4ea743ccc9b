"""Sync with a large local pool, and distill over many episodes, as ratios to reading the same store afresh.

python benchmarks/pools.py [MEMORIES]      (default: 2000; processor time, git's included)
"""

import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from soroban_memory.store.memory.markdown import render
from soroban_memory.store.memory.model import Actor, MemoryFields, new_id, timestamp
from soroban_memory.store.memory.store import Memories
from soroban_memory.store.project import Project
from soroban_memory.store.team import distill, sending
from soroban_memory.store.team.pools import Pool
from soroban_memory.store.team.sync import sync

RANDOM = random.Random(1)
WORDS = ["".join(RANDOM.choices("abcdefghiklmnoprstuvw", k=RANDOM.randint(4, 9))) for _ in range(5000)]
ME = Actor("person", "benchmark")


def timed(work):
    start = sum(os.times()[:4])
    result = work()
    return sum(os.times()[:4]) - start, result


def repository(path, *flags):
    subprocess.run(["git", "init", "-q", *flags, path], check=True)
    return path


def main(folder, count):
    os.environ["XDG_CACHE_HOME"] = str(folder / "cache")
    pool = Pool("pool", str(repository(folder / "pool", "--bare")))
    sender, receiver = (Memories(Project(repository(folder / name))) for name in ("sender", "receiver"))
    sender.places.folders["shared"].mkdir(parents=True)
    for _ in range(count):
        title, what = (" ".join(RANDOM.choices(WORDS, k=size)) for size in (6, 40))
        entry = MemoryFields(title, what, kind="episode", id=new_id("nod"), created=timestamp())
        (sender.places.folders["shared"] / f"{entry.id}.md").write_text(render(entry))
    base, _ = timed(sender.count)
    print(f"{count:,} memories; reading them afresh: {base:.2f} s")
    steps = {
        "publish all": lambda: sync(sender, pool, ME, sending.choose(sender, "sender", shared=True)).sent,
        "receive all": lambda: sync(receiver, pool, ME).received,
        "nothing to send": lambda: sync(sender, pool, ME).sent,
        "nothing to receive": lambda: sync(receiver, pool, ME).received,
        "distill": lambda: distill.proposals(receiver),
    }
    for name, step in steps.items():
        seconds, results = timed(step)
        print(f"{name}: {seconds / base:.2f}x ({seconds:.2f} s, {len(results):,} results)")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), int(sys.argv[1]) if len(sys.argv) > 1 else 2000)
