"""From what a writer typed to anchors: the ones given, and the names in the text that can mean only one thing."""

import os
import posixpath
import re

from ..errors import Misuse, NotFound
from .code import CodeView, is_node
from .model import Json

MAX_ANCHORS = 50
_MAX_FOUND = 12
_NAME = re.compile(r"(?<![\w/.:-])(`?)((?:\.?/)?\w[\w-]*(?:(?:::|[./:])[A-Za-z_][\w-]*)*)(\(?)")
_GENERIC_FILE_NAMES = ("mod.rs", "__init__.py", "index.ts", "index.js")


def given(view: CodeView, names: list[str]) -> dict[str, Json]:
    """The marks of the anchors that a writer named, by target."""
    if len(names) > MAX_ANCHORS:
        raise Misuse(f"A memory takes at most {MAX_ANCHORS} anchors. Name a folder or a contract instead.")
    return {target: view.mark(target) or {} for target in (_target(view, name.strip()) for name in names)}


def found_in(view: CodeView, text: str) -> dict[str, Json]:
    """A plain word is never taken for a name: `pay` counts in backticks, as pay() or as Payroll::pay."""
    marks: dict[str, Json] = {}
    for found in _NAME.finditer(text):
        name = found[2].removeprefix("./")
        looks_like_code = found[1] or found[3] or re.search(r"[_./:]|[a-z][A-Z]", name)
        mid_sentence = name[0].isupper() and re.search(r"[\w,] $", text[max(found.start() - 2, 0) : found.start()])
        if (looks_like_code or mid_sentence) and name not in _GENERIC_FILE_NAMES and len(marks) < _MAX_FOUND:
            meanings = view.meanings(name)
            if len(meanings) == 1 and (looks_like_code or meanings[0].startswith("contract:")):
                marks[meanings[0]] = view.mark(meanings[0]) or {}
    return marks


def _target(view: CodeView, name: str) -> str:
    if not is_node(name):
        path = os.path.relpath(os.path.realpath(name), view.root) if os.path.isabs(name) else name
        name = posixpath.normpath(re.sub(r":\d+(?:[:-]\d+)?$|\(\)$", "", path.replace("\\", "/")))
        if name == ".." or name.startswith("../"):
            raise Misuse("An anchor must lie inside the project.")
        if view.mark(name) is not None:
            return name
    elif not view.has_graph:
        return name
    meanings = view.meanings(name)
    if len(meanings) > 1:
        raise Misuse(f"`{name}` could be {', '.join(meanings[:6])}. Anchor to one of them.", candidates=meanings[:20])
    if not meanings:
        close = "".join(f" Did you mean {each}?" for each in view.snapshot.suggestions(name, 1))
        raise NotFound(f"No node or file is called `{name}`, so nothing was saved.{close} `explain WORDS` finds ids.")
    return meanings[0]
