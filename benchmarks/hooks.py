"""Whole hook processes, each as a multiple of `python -c pass`, in a copy of the demo with many memories.

Usage: python benchmarks/hooks.py [MEMORIES] [--cpu]      (default 5000; --cpu counts CPU time, for a busy machine)

An editable install slows the bare interpreter too, which flatters the ratios: measure an installed build.
Exits 1 if a before-tool case passes 5x or a prompt case 15x.
"""

import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from soroban_memory.store.memory.markdown import render
from soroban_memory.store.memory.model import MemoryFields, new_id, timestamp
from soroban_memory.store.project import Project

PROGRAM = str(Path(sys.executable).with_name("stellar-memory"))
ROUNDS = 15
MARKS = {"before-tool": 5, "prompt": 15}
PLAIN, ANCHORED = "notes.txt", "payout.ts"


def fill(root, count):
    shutil.copytree(Path(__file__).parent.parent / "demo", root, ignore=shutil.ignore_patterns("target"))
    subprocess.run(["git", "init", "-q", root], check=True)
    chance = random.Random(1)
    common = ["the", "contract", "storage", "admin", "token", "test", "payment", "key", "ledger", "error", "fix"]
    words = common + ["".join(chance.choices("bcdfglmnprstaeiou", k=7)) for _ in range(8000)]
    weights = [1 / rank for rank in range(1, len(words) + 1)]
    folder = Project(root).personal / "memories"
    folder.mkdir(parents=True)
    for number in range(count):
        title, what = (" ".join(chance.choices(words, weights, k=length)) for length in (7, 40))
        entry = MemoryFields(title, what, id=new_id("nod"), author="agent", created=timestamp())
        entry.anchors = [f"web/{number % 500}.ts"] if number % 3 == 0 else []
        (folder / f"{entry.id}.md").write_text(render(entry))
    (root / "web").mkdir(exist_ok=True)
    for file in [ANCHORED, *(f"web/{number}.ts" for number in range(500))]:
        (root / file).write_text("export {}\n")
    commands = [["scan", "--offline"]]
    for number in range(5):
        commands.append(["rule", "add", f"Vendored copy {number} is audited", "--deny-path", f"vendor/{number}/**"])
        commands.append(["rule", "add", f"People run step {number}", "--deny-command", f"make release-{number}*"])
    commands.append(
        ["save", "--title", "Salary rounding favours the treasury", "--what", "Always.", "--anchor", ANCHORED]
    )
    for command in [*commands, ["search", "salary"]]:
        subprocess.run([PROGRAM, *command], cwd=root, check=True, capture_output=True)


def edit(path):
    return {"tool_name": "Edit", "tool_input": {"file_path": path, "old_string": "a", "new_string": "b"}}


def shell(line):
    return {"tool_name": "Bash", "tool_input": {"command": line}}


# The event, its payload, and what the answer must hold ("" for no answer).
CASES = {
    "an edit, no objection": ("before-tool", edit(PLAIN), ""),
    "a command, no objection": ("before-tool", shell("cargo test --workspace 2>&1 | tail -20"), ""),
    "an edit, blocked": ("before-tool", edit("vendor/4/lib.rs"), "is audited"),
    "a command, blocked": ("before-tool", shell("cd web && make release-4"), "People run"),
    "a person's command": ("before-tool", shell("stellar-memory forget nod_1"), "only a person"),
    "an edit, memories shown": ("before-tool", edit(ANCHORED), "Salary rounding"),
    "nothing relevant": ("prompt", {"prompt": "please bump the copyright year in every header"}, ""),
    "a memory recalled": ("prompt", {"prompt": "how does the salary rounding work?"}, "Salary rounding"),
    "common words": ("prompt", {"prompt": "fix the storage key error in the token contract test"}, None),
    "a command": ("after-tool", shell("cargo test"), ""),
    "the briefing": ("start", {"source": "startup"}, "is audited"),
}


def clock():
    if "--cpu" not in sys.argv:
        return time.perf_counter()
    import resource

    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def timed(command, root, payload=""):
    began = clock()
    ran = subprocess.run(command, cwd=root, input=payload, capture_output=True, text=True, check=True)
    return clock() - began, ran.stdout


def save_another(root):
    title = f"Salary rounding {new_id('case')}"
    timed([PROGRAM, "save", "--title", title, "--what", "Always.", "--anchor", ANCHORED], root)


def change_the_file(root):
    (root / ANCHORED).write_text(f"export const {new_id('v')} = 1\n")


# The anchored case again, where the start has not quoted the memory as it now is.
LATE = {
    "no start was sent": {"started": False},
    "saved since the start": {"meanwhile": save_another},
    "file changed mid-turn": {"meanwhile": change_the_file},
}


def measure(root, event, fields, expected, started=True, meanwhile=None):
    """Each run is a new, started conversation, so nothing is skipped as already shown. The first warms the caches."""
    bare, hooks = [], []
    for _ in range(ROUNDS + 1):
        talk = {"session_id": new_id("talk"), "cwd": str(root)}
        if event != "start" and started:
            timed([PROGRAM, "hook", "claude", "start"], root, json.dumps(talk))
        if meanwhile:
            meanwhile(root)
        payload = json.dumps({**talk, **fields})
        bare.append(timed([sys.executable, "-c", "pass"], root)[0])
        seconds, answer = timed([PROGRAM, "hook", "claude", event], root, payload)
        hooks.append(seconds)
        if expected is not None and (expected not in answer or (answer and not expected)):
            sys.exit(f"{event} gave the wrong answer: {answer!r}")
    return statistics.median(hooks[1:]), statistics.median(bare[1:])


def main():
    missed = False
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_CACHE_HOME"] = f"{scratch}/cache"
        root = Path(scratch, "project")
        fill(root, next((int(word) for word in sys.argv[1:] if word.isdecimal()), 5000))
        cases = [(name, case, {}) for name, case in CASES.items()]
        cases += [(name, CASES["an edit, memories shown"], how) for name, how in LATE.items()]
        for name, (event, fields, expected), how in cases:
            hook, bare = measure(root, event, fields, expected, **how)
            over = hook / bare > MARKS.get(event, float("inf"))
            missed |= over
            print(f"{event:<12}{name:<26}{hook * 1000:6.0f} ms {hook / bare:5.1f}x{'  over the mark' * over}")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
