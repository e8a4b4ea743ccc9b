"""Open work: TODO comments and unticked checkboxes."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from ..model import Node, TaskNode, source
from .comments import comment_lines
from .markdown import plain, shorten

TITLE_LENGTH = 90
BODY_LENGTH = 1000
_MARKERS = ("TODO", "FIXME", "HACK", "XXX")
_MARKER = re.compile(r"@?(TODO|FIXME|HACK|XXX)\b(?:\s*\([^()]*\))?[\s:!-]*(.*)")
_CHECKBOX = re.compile(r"^[ \t>]*(?:[-*+]|\d+[.)])[ \t]+\[ \][ \t]+(\S.*(?:\n[ \t]+(?![-*+]\s|\d+[.)]\s)\S.*)*)", re.M)


class Task(NamedTuple):
    line: int
    marker: str  # TODO, FIXME, HACK, XXX or checkbox
    text: str


def comment_tasks(text: str, syntax: re.Pattern[str]) -> list[Task]:
    """A task runs on through the comment lines under it, until an empty one or commented-out code."""
    if not any(marker in text for marker in _MARKERS):
        return []
    tasks: list[Task] = []
    continues_at = None
    for comment in comment_lines(text, syntax):
        if found := _MARKER.match(comment.text):
            tasks.append(Task(comment.line, found[1], found[2]))
            continues_at = None if comment.after_code else comment.line + 1
        elif comment.line == continues_at and not comment.after_code and _is_sentence(comment.text):
            tasks[-1] = tasks[-1]._replace(text=f"{tasks[-1].text} {comment.text}".strip()[:BODY_LENGTH])
            continues_at = comment.line + 1
    return tasks


def checkbox_tasks(prose: str) -> Iterator[Task]:
    line, counted = 1, 0
    for found in _CHECKBOX.finditer(prose) if "[ ]" in prose else ():
        line, counted = line + prose.count("\n", counted, found.start()), found.start()
        yield Task(line, "checkbox", plain(found[1]))


def task_nodes(path: str, tasks: list[Task]) -> Iterator[Node]:
    """An id comes from the task's words, so it survives edits above it and a rewrap."""
    seen = Counter[str]()
    for task in tasks:
        text = " ".join(task.text.split()) or task.marker
        digest = hashlib.sha256(text.encode(errors="replace")).hexdigest()[:8]
        seen[digest] += 1
        name = digest if seen[digest] == 1 else f"{digest}-{seen[digest]}"
        title = shorten(text, TITLE_LENGTH)
        body, origin = shorten(text, BODY_LENGTH) if title != text else None, [source(path, task.line)]
        yield TaskNode(f"task:{path}#{name}", title, path, task.line, None, origin, marker=task.marker, body=body)


def _is_sentence(text: str) -> bool:
    return bool(text) and not text.endswith((";", "{", "}", "(")) and not text.startswith(("#[", "stellar-memory:"))
