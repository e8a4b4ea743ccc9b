"""The derived data behind search is whole. What is not is made again."""

from collections.abc import Iterator

from ....store.memory import recall, semantic
from ....store.memory.store import Memories
from ....store.project import Project
from ..result import Result


def check(project: Project) -> Iterator[Result]:
    memories = Memories(project)
    whole = memories.ask(lambda database: database.is_whole())
    if not whole:
        memories.rebuild()
    recall.search(memories, "index", semantic=False)  # a read mends the word index
    yield Result("indexes", "ok", f"{'Up to date' if whole else 'Damaged, and rebuilt'}, in {project.cache}")
    if semantic.file(memories).exists():
        status = semantic.status(memories)
        if not status["built"]:
            yield Result("embeddings", "warn", "The model is gone, so search goes by words alone. Run `index`.")
        elif status["pending"]:
            yield Result("embeddings", "warn", f"Memories not embedded yet: {status['pending']}. Run `index`.")
        else:
            yield Result("embeddings", "ok", f"Up to date, with {status['model']}")
