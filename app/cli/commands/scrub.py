"""Print a text without its secrets. Exits 1 under --check if it holds any."""

import os
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ....store.errors import NotFound
from ....store.text import listed_counts, printable
from ..output import show, show_json, tell
from ..parser import add_json_flag

GROUP = "Upkeep"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="any text file, which is left as it is; - reads stdin")
    parser.add_argument("--check", action="store_true", help="print only what was found")
    add_json_flag(parser)


def run(args: Namespace) -> int:
    from ....base.text import decode
    from ....store.scrub.text import scrub

    if args.file != "-" and (os.path.isdir(args.file) or not os.path.exists(args.file)):  # a pipe will do
        raise NotFound(f"There is no file {args.file}.")
    raw = sys.stdin.buffer.read() if args.file == "-" else Path(args.file).read_bytes()
    text, counts = scrub(printable(decode(raw)))
    found = listed_counts(counts)
    if args.json:
        show_json({"total": counts.total(), "counts": counts} | ({} if args.check else {"text": text}))
    else:
        if not args.check:
            show(text.removesuffix("\n"))
        (show if args.check else tell)(f"Found: {found}." if found else "Nothing to scrub.")
    return int(args.check and bool(counts))
