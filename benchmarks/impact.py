"""Holds `impact` against git's own hunks, on the latest commits of a repository that change Rust.

Usage: python benchmarks/impact.py REPOSITORY [COMMITS]      (default 30)

An entry point is expected when a hunk changes more than comments, layout or visibility in a function that it runs.
Both sides use the scanner's call graph, so this checks how changes are found and followed, and not that graph.
Exits 1 if an expected entry point is missing.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from soroban_memory.app.services.lineage.diff import diff
from soroban_memory.store.errors import Misuse
from soroban_memory.store.project import Project


def git(root, *words):
    return subprocess.run(["git", "-C", root, *words], capture_output=True, text=True, errors="replace").stdout


def code(lines):
    return re.sub(r"\bpub\b(\(\w+\))?|[\s,]", "", "".join(line.partition("//")[0] for line in lines))


def expected(root, commit, change):
    """Judged function by function, as a formatter may spread one edit over several hunks."""
    found = set()
    for file in (name for name in change.files if name.endswith(".rs")):
        patch = git(root, "diff", "-U0", "--no-renames", f"{commit}~", commit, "--", file)
        removed, added = {}, {}
        for start, body in re.findall(r"(?ms)^@@ \S+ \+(\d+)[^\n]*\n(.*?)(?=^@@ |\Z)", patch):
            lines = body.split("\n")
            removed[int(start)] = [line[1:] for line in lines if line.startswith("-")]
            added |= dict(enumerate((line[1:] for line in lines if line.startswith("+")), int(start)))
        old = {(each.name, each.path): each for each in change.before.routines}
        was = git(root, "show", f"{commit}~:./{file}").split("\n")
        now = git(root, "show", f"{commit}:./{file}").split("\n")
        for routine in (each for each in change.after.routines if each.path == file):
            span, earlier = range(routine.line, routine.end_line + 1), old.get((routine.name, file))
            if earlier and any(line in added or line in removed for line in span):
                texts = code(was[earlier.line - 1 : earlier.end_line]), code(now[span[0] - 1 : span[-1]])
                found.update(routine.reached_by if texts[0] != texts[1] else ())
            elif not earlier and all(line in added for line in span):
                found.update(routine.reached_by)
    return found


def main():
    root = Path(sys.argv[1])
    commits = git(root, "log", "--no-merges", "--format=%h", f"-{sys.argv[2] if sys.argv[2:] else 30}", "--", "*.rs")
    totals = dict.fromkeys(("commits", "expected", "missing", "further"), 0)
    with tempfile.TemporaryDirectory() as cache:
        os.environ["XDG_CACHE_HOME"] = cache
        for commit in commits.split():
            try:
                change = diff(Project(root), f"{commit}~..{commit}")
            except Misuse as error:
                print(commit, error)
                continue
            wanted, given = expected(root, commit, change), set(change.entry_points)
            removed = given - change.after.nodes.keys()
            missing, further = sorted(wanted - given), sorted(given - wanted - removed)
            for name, count in zip(totals, (1, len(wanted), len(missing), len(further)), strict=True):
                totals[name] += count
            for label, ids in (("missing", missing), ("further", further)):
                if ids:
                    print(commit, label, len(ids), *ids[:3], *{change.through_declarations.get(i, "") for i in ids})
    print(", ".join(f"{count} {name}" for name, count in totals.items()))
    return int(totals["missing"] > 0)


if __name__ == "__main__":
    sys.exit(main())
