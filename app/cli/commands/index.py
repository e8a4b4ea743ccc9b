import sys

import click

from ....store.errors import Misuse
from ....store.memory import semantic
from ..command import Command
from ..memories import memories_in
from ..options import PATH, json_option
from ..output import show_result


@click.command(cls=Command)
@click.option("--model", type=PATH, metavar="NAME_OR_FOLDER", help="another ONNX sentence model")
@click.option("--dry-run", is_flag=True, help="only say what would be done; downloads nothing")
@click.option("--drop", is_flag=True, help="delete the embeddings and search by words alone")
@json_option
def index(cwd: str | None, model: str | None, dry_run: bool, drop: bool, as_json: bool) -> None:
    """Build embeddings, so that search also goes by meaning. Downloads a small model once."""
    if dry_run and drop:
        raise Misuse("Give either --dry-run or --drop.")
    memories = memories_in(cwd)
    if drop:
        done = {"dropped": semantic.drop(memories)}
        sentence = "Dropped the embeddings." if done["dropped"] else "There are no embeddings."
    elif dry_run:
        done = semantic.status(memories)
        if model not in (None, done["model"]):
            done |= {"model": model, "built": False, "pending": done["memories"]}
        fetched = "" if done["built"] else ", downloading it if need be"
        sentence = f"Would embed {done['pending']:,} of {done['memories']:,} memories with {done['model']}{fetched}."
    else:
        done = semantic.build(memories, model, _show_progress)
        sentence = f"Embedded {done['embedded']:,} of {done['memories']:,} memories with {done['model']}."
    show_result(done, sentence, as_json)


def _show_progress(done: int, total: int) -> None:
    if sys.stderr.isatty():
        print(f"\r{done:,} of {total:,}", end="\n" if done == total else "", file=sys.stderr)
