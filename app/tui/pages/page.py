"""A page, and the parts that pages of every kind are built from."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from ....base.secrets.redact import redact_file
from ....base.text import decode
from ....scanner.model import Node
from ....scanner.workspace.tree import MAX_FILE_BYTES
from ....scanner.workspace.visibility import is_skipped_file
from ....store.errors import Failure
from ....store.files import inside
from ....widgets.blocks import Block, Paragraph, Source
from ....widgets.panes import Row
from ....widgets.text import MUTED, PLAIN
from ..model import Model
from ..names import short_place

MAX_LINES = 150


@dataclass(frozen=True)
class Page:
    name: str
    blocks: Sequence[Block] = ()
    links: Sequence[Row] = ()  # a row's id is where it leads; after a newline may come what to show for it
    path: str | None = None  # for the editor
    line: int | None = None
    node_id: str | None = None  # what a new memory is anchored to
    preview: Sequence[Block] = ()  # for the few lines under a narrow list, if not the first of `blocks`


def link_to(model: Model, relation: str, node: Node) -> Row:
    cells = (f"→ {relation}", MUTED), (model.names.of(node), PLAIN)
    return Row(node.id, cells, ((short_place(node.path, node.line), MUTED),))


def source(model: Model, path: str, first: int, last: int, marked: Collection[int] = ()) -> list[Block]:
    """Lines of a file in the project, as it is on disk now. A path is untrusted, as a cloned vault can supply it."""
    try:
        file = inside(model.project.root, path)
        if is_skipped_file(file.resolve().as_posix()) or not file.is_file() or file.stat().st_size > MAX_FILE_BYTES:
            return [Paragraph(f"{path} is gone, or is not a file to show.", MUTED)]
        text = redact_file(path, decode(file.read_bytes()))
    except (Failure, OSError, ValueError):
        return [Paragraph(f"{path} cannot be read.", MUTED)]
    if "\0" in text:
        return []
    first = max(first, 1)
    code = text.removesuffix("\n").split("\n")[first - 1 : last]
    rest = f"… and {len(code) - MAX_LINES} more lines: {model.key('open.editor')} opens the file."
    shown = Source(path, first, tuple(code[:MAX_LINES]), frozenset(marked))
    return [shown, Paragraph(rest, MUTED)] if len(code) > MAX_LINES else [shown]


def source_around(model: Model, path: str, line: int, context: int = 2) -> list[Block]:
    return source(model, path, line - context, line + context, [line])
