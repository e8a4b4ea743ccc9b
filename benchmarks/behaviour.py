"""Replays a repository's history through the behaviour diff, or times `impact` against the rescan that it includes.

Usage: python benchmarks/behaviour.py replay REPOSITORY [COMMITS [SKIP]]      (default 100; prints each cause)
       python benchmarks/behaviour.py time REPOSITORY FILE OLD NEW            (replaces OLD by NEW in FILE, and back)

A replay takes each commit against its first parent, and exits 1 if one raises. `time` wants a clean, throw-away clone,
and exits 1 if `impact` takes over twice the CPU time of the rescan.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import traceback
from collections import Counter
from pathlib import Path

from soroban_memory.app.pipeline.behaviour import changes
from soroban_memory.store.project import Project

ROUNDS = 3


def replay(root, count=100, skip=0):
    words = ["log", "--format=%h %s", f"-{count}", f"--skip={skip}", "--min-parents=1"]
    log = subprocess.run(["git", "-C", root, *words], capture_output=True, text=True, check=True).stdout
    totals = Counter(crashes=0)
    for commit, _, subject in (line.partition(" ") for line in log.splitlines()):
        totals["commits"] += 1
        try:
            found = changes(Project(root), f"{commit}~", commit)
        except Exception:
            totals["crashes"] += 1
            print(commit, traceback.format_exc())
            continue
        totals.update(causes=len(found.causes), lost=sum(each.lost for each in found.causes))
        totals.update({"commits with a change": bool(found.changes), "commits that do not parse": bool(found.unread)})
        for cause in found.causes:
            print("{} {}\n  {}:{} reaches {}".format(commit, subject, *cause.edit, cause.reach))
            print(*(f"    {'LOST ' * each.lost}{each.summary}" for each in cause.told), sep="\n", flush=True)
    print(", ".join(f"{number} {name}" for name, number in totals.items()))
    return totals["crashes"] > 0


def timed(root, file, old, new):
    def seconds(*words):
        start = sum(os.times()[2:4])
        subprocess.run(
            [sys.executable, "-m", "soroban_memory.app", "-C", root, *words], capture_output=True, check=True
        )
        return sum(os.times()[2:4]) - start

    path, scan = root / file, ("scan", "--offline")
    text, times = path.read_text(), {scan: [], ("impact", "--json"): []}
    assert old in text
    seconds(*scan), seconds("impact")
    for kept in Path(os.environ["XDG_CACHE_HOME"]).rglob("code-*"):
        kept.unlink()  # the last look's, or the scan's time would include preparing `resume`
    try:
        for _ in range(ROUNDS):
            for command, taken in times.items():
                path.write_text(text.replace(old, new, 1))
                taken.append(seconds(*command))
                path.write_text(text)
                seconds(*scan)
    finally:
        path.write_text(text)
    rescan, impact = map(statistics.median, times.values())
    print(f"rescan {rescan:.2f} s, impact {impact:.2f} s of CPU: {impact / rescan:.2f} times")
    return impact > 2 * rescan


def main():
    mode, root, *rest = sys.argv[1:]
    with tempfile.TemporaryDirectory() as cache:
        os.environ["XDG_CACHE_HOME"] = cache
        return int({"replay": replay, "time": timed}[mode](Path(root).resolve(), *rest))


if __name__ == "__main__":
    sys.exit(main())
