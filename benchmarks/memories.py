"""Search and save in a large store, as ratios to a bare Whoosh query and to an empty store.

python benchmarks/memories.py [MEMORIES] [EVENTS] [FOLDER]      (default: 50000 500000; a FOLDER is kept and reused)

The project is the demo. One memory in ten is anchored to a function, and one in two hundred is forgotten.
"""

import itertools
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from importlib.util import find_spec
from pathlib import Path

from whoosh import index, query

from soroban_memory.app.services.memories import open_memories
from soroban_memory.scanner.model import FunctionNode
from soroban_memory.store.memory import lifecycle, present, recall, saving
from soroban_memory.store.memory.events import Event
from soroban_memory.store.memory.markdown import render
from soroban_memory.store.memory.model import Actor, MemoryFields, new_id, timestamp
from soroban_memory.store.project import Project
from soroban_memory.store.search.words import terms

RANDOM = random.Random(1)
WORDS = ["".join(RANDOM.choices("abcdefghiklmnoprstuvw", k=RANDOM.randint(4, 9))) for _ in range(20_000)]
ZIPF = list(itertools.accumulate(1 / (rank + 50) for rank in range(len(WORDS))))  # as prose is, less function words
ME = Actor("person", "benchmark")


def words(count, source=RANDOM):
    return " ".join(source.choices(WORDS, cum_weights=ZIPF, k=count))


def fresh_words(count):
    return words(count, random.Random())


def made(root, memory_count, event_count):
    """Written as `save` and `cite` would, without waiting for the disk each time."""
    if root.exists():
        return Project(root)
    shutil.copytree(Path(__file__).parents[1] / "demo", root, ignore=shutil.ignore_patterns("target"))
    subprocess.run(["git", "init", "-q", root], check=True)
    memories = open_memories(Project(root))
    view = memories.view
    marks = [{node.id: view.mark(node.id)} for node in view.snapshot.of_kind(FunctionNode)]
    folder = memories.places.folders["personal"]
    folder.mkdir(parents=True)
    ids, counter = [new_id("nod") for _ in range(memory_count)], itertools.count(1)
    with memories.places.log.open("w") as log:

        def record(subject, kind, **data):
            log.write(Event(new_id("evt"), subject, kind, next(counter), timestamp(), str(ME), data).line())

        for number, each in enumerate(ids):
            mark = RANDOM.choice(marks) if number % 10 == 0 else {}
            title, what = words(RANDOM.randint(3, 9)), words(RANDOM.randint(10, 58))
            entry = MemoryFields(title, what, anchors=list(mark), id=each, author=str(ME), created=timestamp())
            (folder / f"{each}.md").write_text(render(entry))
            record(each, "saved", words=entry.words, marks=mark)
        for each in ids[1::200]:
            record(each, "forgotten")
        for _ in range(next(counter), event_count + 1):
            record(RANDOM.choice(ids), "cited", verdict="useful")
    return memories.project


def clocks():
    children = os.times()
    return time.perf_counter(), time.process_time() + children.children_user + children.children_system


def milliseconds(action, *arguments):
    """On the wall, and of CPU."""
    start = clocks()
    action(*arguments)
    return [(now - then) * 1000 for now, then in zip(clocks(), start, strict=True)]


def medians(rows):
    return map(statistics.median, zip(*rows, strict=True))


def compare(name, ours, floor, cases):
    """Turn about. On a busy machine go by CPU: a short task often escapes the wait that a longer one gets."""
    wall, cpu, base_wall, base_cpu = medians(milliseconds(ours, each) + milliseconds(floor, each) for each in cases)
    print(f"{name}: {wall / base_wall:.2f}x ({wall:.1f} ms); CPU {cpu / base_cpu:.2f}x ({cpu:.1f} ms)", flush=True)


def command(project, *arguments):
    program = [sys.executable, "-m", "soroban_memory.app", "-C", project.root]
    subprocess.run([*program, *arguments], check=True, capture_output=True)


def searches(project):
    """Each comparison has queries of its own, so that it finds nothing in memory from the one before."""
    memories = open_memories(project)
    searcher = index.open_dir(next(project.cache.glob("memories-*.whoosh"))).searcher()

    def search(text):
        recall.search(memories, text)

    def reply(text):
        with memories.reading():
            present.results(memories, recall.search(memories, text))

    def bare(text):
        return [*map(dict, searcher.search(query.Or([query.Term("terms", each) for each in terms(text)])))]

    mixed = [words(RANDOM.randint(1, 8)) for _ in range(200)]
    compare("warm search of 1 to 8 words, against bare Whoosh", search, bare, mixed[:100])
    compare("  the whole reply, with anchors held against the work tree", reply, bare, mixed[100:])
    for length in (1, 2, 4, 8):
        compare(f"  search of {length} words", search, bare, [words(length) for _ in range(40)])


def main(memory_count, event_count, folder):
    os.environ["XDG_CACHE_HOME"] = str(folder / "cache")
    large, empty = made(folder / "large", memory_count, event_count), made(folder / new_id("empty"), 0, 0)
    start = time.process_time()
    recall.search(open_memories(large), "first")
    print(f"first search, which builds the cache if there is none: {time.process_time() - start:.1f} s of CPU")
    searches(large)

    def both(name, action, rounds):
        compare(f"{name}, against an empty store", lambda _: action(large), lambda _: action(empty), range(rounds))

    both("save", lambda each: saving.save(open_memories(each), MemoryFields(fresh_words(6), fresh_words(34)), ME), 20)
    both("save command", lambda each: command(each, "save", "--title", fresh_words(6), "--what", fresh_words(34)), 7)
    one = {each: open_memories(each).listed(limit=1)[0].id for each in (large, empty)}
    both("cite", lambda each: lifecycle.cite(open_memories(each), one[each], ME), 20)
    both("get command", lambda each: command(each, "get", one[each]), 5)
    for arguments in (["list"], ["context"], ["search", words(4)]):
        both(f"{arguments[0]} command", lambda each, arguments=arguments: command(each, *arguments), 5)
    if find_spec("numpy"):  # it comes with [semantic]
        vector_search(memory_count)


def vector_search(count):
    import numpy

    from soroban_memory.store.search.embedder import Vectors

    rows, vectors = numpy.random.default_rng(1).random((count, 384), numpy.float32), Vectors()
    vectors.put((str(number), row.tobytes()) for number, row in enumerate(rows))
    wall, cpu = medians(milliseconds(vectors.cosines, row, 50, []) for row in rows[:20])
    print(f"exact vector search: {wall:.1f} ms; CPU {cpu:.1f} ms")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        given = [*sys.argv[1:], *["50000", "500000", scratch][len(sys.argv) - 1 :]]
        main(int(given[0]), int(given[1]), Path(given[2]))
