"""Chooses how much meaning weighs against words, on lessons that no published figure is measured on.

python benchmarks/blend.py        (needs the extra `semantic`, and downloads its model)
"""

import os
import tempfile
from pathlib import Path

from soroban_memory.store.memory import recall, saving, semantic
from soroban_memory.store.memory.model import Actor, MemoryFields
from soroban_memory.store.memory.store import Memories
from soroban_memory.store.project import Project
from soroban_memory.store.search import ranking


def main():
    lessons = [line.split(" | ") for line in Path(__file__).with_name("blend_lessons.txt").read_text().splitlines()[1:]]
    with tempfile.TemporaryDirectory() as folder:
        os.environ.setdefault("HF_HOME", str(Path.home() / ".cache/huggingface"))
        os.environ["XDG_CACHE_HOME"] = f"{folder}/cache"
        memories = Memories(Project(Path(folder, "project")))
        wanted = {}
        for title, what, *queries in lessons:
            wanted |= dict.fromkeys(queries, saving.save(memories, MemoryFields(title, what), Actor("person")).id)
        semantic.build(memories)
        for tenths in range(1, 11):
            ranking._MEANING_WEIGHT = tenths / 10
            found = {query: [hit.memory.id for hit in recall.search(memories, query)] for query in wanted}
            ranks = [1 / (ids.index(wanted[query]) + 1) for query, ids in found.items() if wanted[query] in ids]
            print(f"weight {tenths / 10:.1f}: mean reciprocal rank {sum(ranks) / len(wanted):.4f}")


if __name__ == "__main__":
    main()
