"""Build embeddings, so that search also goes by meaning. Downloads a small model once."""

import sys
from argparse import ArgumentParser, Namespace

from ..output import show, show_json
from ..parser import add_json_flag
from ..remembering import opened

GROUP = "Upkeep"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--model", metavar="NAME_OR_FOLDER", help="another ONNX sentence model")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--dry-run", action="store_true", help="only say what would be done; downloads nothing")
    mode.add_argument("--drop", action="store_true", help="delete the embeddings and search by words alone")
    add_json_flag(parser)


def run(args: Namespace) -> None:
    from ....store.memory import semantic

    def progress(done: int, total: int) -> None:
        if sys.stderr.isatty():
            print(f"\r{done:,} of {total:,}", end="\n" * (done == total), file=sys.stderr)

    memories = opened(args)
    if args.drop:
        done = {"dropped": semantic.drop(memories)}
        sentence = "Dropped the embeddings." if done["dropped"] else "There are no embeddings."
    elif args.dry_run:
        done = semantic.status(memories)
        if args.model not in (None, done["model"]):
            done |= {"model": args.model, "built": False, "pending": done["memories"]}
        fetched = "" if done["built"] else ", downloading it if need be"
        sentence = f"Would embed {done['pending']:,} of {done['memories']:,} memories with {done['model']}{fetched}."
    else:
        done = semantic.build(memories, args.model, progress)
        sentence = f"Embedded {done['embedded']:,} of {done['memories']:,} memories with {done['model']}."
    show_json(done) if args.json else show(sentence)
