"""The first search after the cache was deleted, against another release. Processor time of the whole command.

python benchmarks/rebuild.py OTHER_PROGRAM [MEMORIES...]      (default: 5000 50000; each memory has ten events)
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from memories import made, milliseconds, words


def seconds(program, project, cache):
    shutil.rmtree(cache, ignore_errors=True)
    command = [*program, "-C", project.root, "search", words(2)]
    return milliseconds(lambda: subprocess.run(command, check=True, capture_output=True))[1] / 1000


def main(folder, other, counts):
    cache = folder / "cache"
    os.environ["XDG_CACHE_HOME"] = str(cache)
    for count in counts:
        project = made(folder / str(count), count, 10 * count)
        theirs, ours = (
            seconds(each, project, cache) for each in ([other], [sys.executable, "-m", "soroban_memory.app"])
        )
        print(
            f"{count:,} memories: {theirs / ours:.2f} times as fast ({ours:.1f} s against {theirs:.1f} s)", flush=True
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), sys.argv[1], [*map(int, sys.argv[2:])] or [5000, 50000])
