"""What a command prints and asks. Results go to stdout; progress, questions and errors go to stderr."""

import os
import re
import sys
import time

from ...store.errors import Failure, Refused
from ...store.text import printable

_QUIET_SECONDS = 0.5
_PROGRESS_WIDTH = 40
_PLACE = re.compile(r"  \[[^\[\]]+\]$")


def show(text: str) -> None:
    print(printable(text))


def show_json(data: object) -> None:
    import json  # a scan that finds no change needs none

    print(json.dumps(data, indent=2))


def show_result(data: object, text: str, as_json: bool) -> None:
    if as_json:
        show_json(data)
    else:
        show(text)


def tell(text: str) -> None:
    print(printable(text), file=sys.stderr)


def as_failure(error: OSError) -> Failure:
    return Failure(f"{error}. Check the path, its permissions and the free space.")


def report_failure(failure: Failure, *, as_json: bool) -> None:
    """An error quotes its input, and that may be a secret pasted in the wrong place."""
    import json

    from ...base.secrets.redact import redact, redact_data

    tell(json.dumps(redact_data(failure.to_json())) if as_json else f"error: {redact(str(failure))}")


def should_ask(yes: bool) -> bool:
    """Off a terminal, the command itself is the consent."""
    return sys.stdin.isatty() and not yes


def require_consent(question: str, otherwise: str) -> None:
    print(f"{question} [y/N] ", end="", file=sys.stderr, flush=True)
    if sys.stdin.readline().strip().lower() not in ("y", "yes"):
        raise Refused(otherwise)


def show_outline(text: str) -> None:
    """In a terminal, long lines wrap under their own start and places are dimmed. A pipe gets whole lines."""
    text = printable(text)
    if sys.stdout.isatty():
        from shutil import get_terminal_size

        colour = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
        text = for_terminal(text, max(get_terminal_size().columns, 40), colour=colour)
    print(text)


def for_terminal(text: str, width: int, *, colour: bool) -> str:
    from textwrap import wrap

    def styled(code: int, words: str) -> str:
        return f"\x1b[{code}m{words}\x1b[0m" if colour and words else words

    lines = text.split("\n")
    shown: list[str] = []
    for line, below in zip(lines, [*lines[1:], ""], strict=True):
        place = found[0] if (found := _PLACE.search(line)) else ""
        hanging = " " * (_indent(line) + 4 if _indent(line) else 0)
        body = line.removesuffix(place)
        folded = wrap(body, width, subsequent_indent=hanging, break_long_words=False, break_on_hyphens=False) or [""]
        fits = len(folded[-1]) + len(place) <= width
        if _indent(below) > _indent(line):
            folded = [styled(1, each) for each in folded]
        if place:
            folded[-1] += styled(2, place) if fits else f"\n{hanging}{styled(2, place.lstrip())}"
        shown += folded
    return "\n".join(shown)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


class ProgressLine:
    """Shown only once the work has turned out to be long. A forked worker may draw it.

    A terminal gets one line that is redrawn, and a log a line every few seconds.
    """

    def __init__(self) -> None:
        self._terminal = sys.stderr.isatty()
        self._first = self._due = time.monotonic() + (_QUIET_SECONDS if self._terminal else 4 * _QUIET_SECONDS)

    def __call__(self, what: str, done: int, total: int) -> None:
        if time.monotonic() < self._due:
            return
        self._due = time.monotonic() + (0.1 if self._terminal else 3)
        line = f"{what}: {done} of {total}" if total else what
        print(f"\r{line:<{_PROGRESS_WIDTH}}" if self._terminal else f"{line}\n", end="", file=sys.stderr, flush=True)

    def __enter__(self) -> "ProgressLine":
        return self

    def __exit__(self, *_: object) -> None:
        self.clear()

    def clear(self) -> None:
        if self._terminal and time.monotonic() >= self._first:
            print(f"\r{'':<{_PROGRESS_WIDTH}}\r", end="", file=sys.stderr, flush=True)
