"""Times a rescan after one edit, with a project's invariants and without them.

Usage: python benchmarks/invariants.py REPOSITORY FILE OLD NEW

REPOSITORY is a throw-away clone that has invariants. `{}` in NEW stands for a number, so that no edit comes twice.
"""

import statistics
import subprocess
import sys
import time
from pathlib import Path

ROUNDS = 5


def main(root, file, old, new):
    source, folder, aside = Path(root, file), Path(root, ".stellar-memory/invariants"), Path(root, ".git/invariants")
    text, times = source.read_text(), {True: [], False: []}

    def scan():
        start = time.perf_counter()
        subprocess.run(["stellar-memory", "-C", root, "scan", "--offline"], check=True, capture_output=True)
        return time.perf_counter() - start

    for number in range(2 * ROUNDS):
        with_them = number % 2 == 0
        if not with_them:
            folder.rename(aside)
        try:
            scan()
            source.write_text(text.replace(old, new.replace("{}", str(number + 2)), 1))
            times[with_them].append(scan())
        finally:
            source.write_text(text)
            if not with_them:
                aside.rename(folder)
    ratio = statistics.median(times[True]) / statistics.median(times[False])
    print(f"With {len(list(folder.iterdir()))} invariants a rescan takes {ratio:.2f} times as long.")


if __name__ == "__main__":
    main(*sys.argv[1:])
