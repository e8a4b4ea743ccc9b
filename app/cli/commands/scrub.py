import os
import sys
from pathlib import Path

import click

from ....base.text import decode
from ....store.errors import NotFound
from ....store.scrub import scrub
from ....store.text import listed_counts, printable
from ..command import Command
from ..options import PATH, json_option
from ..output import show, show_json, tell


@click.command(cls=Command)
@click.argument("file", type=PATH, help="any text file, which is left as it is; - reads stdin")
@click.option("--check", is_flag=True, help="print only what was found")
@json_option
def scrub_command(cwd: str | None, file: str, check: bool, as_json: bool) -> int:
    """Print a text without its secrets. Exits 1 under --check if it holds any."""
    if file != "-" and (os.path.isdir(file) or not os.path.exists(file)):  # a pipe will do
        raise NotFound(f"There is no file {file}.")
    raw = sys.stdin.buffer.read() if file == "-" else Path(file).read_bytes()
    text, counts = scrub(printable(decode(raw)))
    summary = f"Found: {listed_counts(counts)}." if counts else "Nothing to scrub."
    if as_json:
        show_json({"total": counts.total(), "counts": counts} | ({} if check else {"text": text}))
    elif check:
        show(summary)
    else:
        show(text.removesuffix("\n"))
        tell(summary)
    return 1 if check and counts else 0
