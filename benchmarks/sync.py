"""How `sync --shared` to a local pool grows with the memories, and the sync that receives them.

python benchmarks/sync.py [MEMORIES...]      (default: 1000 5000; processor time of whole commands, git's included)
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from memories import ME, command, milliseconds, words

from soroban_memory.store.memory.events import Event
from soroban_memory.store.memory.markdown import render
from soroban_memory.store.memory.model import MemoryFields, new_id, timestamp
from soroban_memory.store.memory.places import Places
from soroban_memory.store.memory.withheld import first_version
from soroban_memory.store.project import Project


def repository(path, *flags):
    subprocess.run(["git", "init", "-q", *flags, path], check=True)
    return path


def with_shared(root, count):
    """Written as `save --shared` would, without waiting for the disk each time."""
    project = Project(repository(root))
    command(project, "init")
    places = Places(project)
    for folder in (places.folders["shared"], places.folders["events"], places.log.parent):
        folder.mkdir(parents=True, exist_ok=True)
    with places.log.open("a") as log:
        for _ in range(count):
            entry = MemoryFields(words(6), words(34), id=new_id("nod"), author=str(ME), created=timestamp())
            saved = Event(new_id("evt"), entry.id, "saved", 1, timestamp(), str(ME), {"words": entry.words}, True)
            personal, tracked = first_version(saved)
            log.write(personal.line())
            places.event_file(tracked).write_text(tracked.file_text())
            (places.folders["shared"] / f"{entry.id}.md").write_text(render(entry))
    command(project, "list")
    return project


def measured(folder, count):
    pool, sender = repository(folder / "pool", "--bare"), with_shared(folder / "sender", count)
    receiver = Project(repository(folder / "receiver"))
    steps = {"send": (sender, "--shared"), "receive": (receiver,), "nothing new": (sender, "--shared")}
    return {
        name: milliseconds(command, project, "sync", "--pool", pool, "--yes", *flags)[1] / 1000
        for name, (project, *flags) in steps.items()
    }


def main(folder, counts):
    os.environ["XDG_CACHE_HOME"], os.environ["XDG_DATA_HOME"] = str(folder / "cache"), str(folder / "data")
    first = {}
    for count in counts:
        seconds = measured(folder / str(count), count)
        first = first or seconds
        steps = (f"{name} {each / first[name]:.1f}x ({each:.1f} s)" for name, each in seconds.items())
        print(f"{count:,} memories, {count / counts[0]:.0f}x: {', '.join(steps)}", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), [*map(int, sys.argv[1:])] or [1000, 5000])
