"""Reads docs, decisions, scripts and tasks."""

import hashlib
import posixpath
import re
from typing import NamedTuple

from ..cache import Cache
from ..model import DecisionNode, DocNode, Node, Problem, ScriptNode, source
from ..workspace.per_file import PerFile, too_large
from ..workspace.tree import MAX_FILE_BYTES, SourceTree
from . import comments
from .markdown import Mention, Page, mentions, read_page, without_code
from .scripts import Deploy, is_script, read_script
from .tasks import Task, checkbox_tasks, comment_tasks, task_nodes

_SYNTAX = {
    "rs": comments.RUST,
    **dict.fromkeys(("md", "mdx", "markdown"), comments.MARKUP),
    **dict.fromkeys(("ts", "tsx", "js", "jsx", "mjs", "cjs"), comments.SCRIPT),
    **dict.fromkeys(("toml", "py"), comments.HASH),
}
# Their checkboxes are forms to fill in, not the project's open work.
_TEMPLATE = re.compile(r"(?:issue|pull_request|merge_request)_template|(?:^|/)template\.md$", re.I)
# Other people's files, and our own instructions to agents.
_FOREIGN = re.compile(r"(?:^|/)(?:vendor|dist|\.next|\.yarn)/|\.min\.js$|^\.\w+/(?:agents|skills|rules)/stellar-")


class Piece(NamedTuple):
    """A doc, a decision, a script or a task."""

    node: Node
    mentions: tuple[Mention, ...] = ()
    links: tuple[tuple[str, int], ...] = ()  # Rust files, with the line that links to each
    deploys: tuple[Deploy, ...] = ()


class Prose(NamedTuple):
    pieces: list[Piece]
    problems: list[Problem]


def read_prose(tree: SourceTree, cache: Cache) -> Prose:
    files, found = PerFile(tree, cache, "prose", _pieces), Prose([], [])
    for path in tree.stamps:
        syntax = _syntax(path)
        if syntax is None or _FOREIGN.search(path):
            continue
        if tree.size(path) <= MAX_FILE_BYTES:
            found.pieces.extend(files[path])
        elif syntax is not comments.SCRIPT:  # JavaScript of that size is a bundle
            found.problems.append(too_large(path))
    files.save()
    return found


def _syntax(path: str) -> re.Pattern[str] | None:
    return _SYNTAX.get(path.rpartition(".")[2].lower()) or (comments.HASH if is_script(path) else None)


def _pieces(path: str, text: str) -> list[Piece]:
    syntax = _syntax(path) or comments.HASH
    if syntax is comments.MARKUP:
        page, prose = read_page(path, text), without_code(text)
        tasks = [] if _TEMPLATE.search(path) else sorted([*checkbox_tasks(prose), *comment_tasks(prose, syntax)])
        node = _page_node(path, page, _digest(text))
        return [Piece(node, tuple(page.mentions), tuple(page.links.items())), *_tasks(path, tasks)]
    pieces = _tasks(path, comment_tasks(text, syntax))
    runs_cli = not path.endswith((".rs", ".toml")) and re.search(r"[`\"'](?:stellar|soroban) contract deploy\b", text)
    if is_script(path) or (runs_cli and re.search("child_process|subprocess|execa|zx", text)):
        script, name = read_script(text), posixpath.basename(path)
        node = ScriptNode(
            f"script:{path}", name, path, None, script.summary, [source(path)], content_hash=_digest(text)
        )
        pieces.append(Piece(node, deploys=tuple(script.deploys)))
    return pieces


def _tasks(path: str, tasks: list[Task]) -> list[Piece]:
    return [Piece(node, tuple(mentions(task.text))) for node, task in zip(task_nodes(path, tasks), tasks, strict=True)]


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]


def _page_node(path: str, page: Page, digest: str) -> Node:
    name, origin = posixpath.basename(path), [source(path)]
    if page.is_decision:
        title = page.heading or name
        return DecisionNode(
            f"decision:{path}", title, path, None, page.summary, origin, status=page.status, content_hash=digest
        )
    return DocNode(f"doc:{path}", name, path, None, page.summary, origin, heading=page.heading, content_hash=digest)
