"""What the prompt hook recalls, on lessons and prompts that its floor was not chosen on.

python benchmarks/prompts.py [-v] [--semantic]        (--semantic needs that extra, and downloads its model)
"""

import os
import sys
import tempfile
from pathlib import Path

from soroban_memory.app.hooks.steps.prompt import MAX_RECALLED
from soroban_memory.store.memory import prompted, saving, semantic
from soroban_memory.store.memory.model import Actor, MemoryFields
from soroban_memory.store.memory.store import Memories
from soroban_memory.store.project import Project


def main():
    with tempfile.TemporaryDirectory() as folder:
        os.environ.setdefault("HF_HOME", str(Path.home() / ".cache/huggingface"))
        os.environ["XDG_CACHE_HOME"] = f"{folder}/cache"
        memories, wanted, lesson = Memories(Project(Path(folder, "project"))), {}, None
        for line in Path(__file__).with_name("prompt_lessons.txt").read_text().splitlines():
            if line[0] in ">-":
                wanted[line[2:]] = lesson if line[0] == ">" else None
            elif line[0] != "#":
                title, what, tags = line.split(" | ")
                lesson = saving.save(memories, MemoryFields(title, what, tags=[tags]), Actor("person")).id
        if "--semantic" in sys.argv:
            semantic.build(memories)
        right = {True: [], False: []}
        for prompt, lesson in wanted.items():
            found = prompted.recalled(memories, prompt, MAX_RECALLED, (), thorough=True)
            is_right = lesson in [each.id for each in found] if lesson else not found
            right[bool(lesson)].append(is_right)
            if "-v" in sys.argv and not is_right:
                print(f"    {prompt!r} got {[each.title for each in found]}")
        helped, quiet = (f"{sum(each)}/{len(each)}" for each in right.values())
        print(f"the lesson came on {helped} tasks; quiet on {quiet} other prompts")


if __name__ == "__main__":
    main()
