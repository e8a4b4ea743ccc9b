"""For a contract's page: who can replace its code, and who signs for each entry point."""

from ....scanner.model import Node
from ....store.queries.authority import (
    AuthorityRow,
    asks_no_signature,
    authority_row,
    authority_table,
    calls_made,
    in_other_builds,
    setters,
)
from ....store.queries.builds import may_upgrade
from ....store.queries.links import functions_of
from ....store.queries.wording import some
from ....widgets.blocks import Block, Fields, Heading, Paragraph
from ....widgets.ink import ACCENT, NOTE, PLAIN, QUIET, STRONG, WARN, Line, Span, prose
from ..model import Model


def who_can_upgrade(model: Model, node: Node) -> list[Block]:
    upgrading = [function for function in functions_of(model.snapshot, node.id) if may_upgrade(function)]
    entries = tuple(_upgrade(model, authority_row(model.snapshot, function)) for function in upgrading)
    return [Heading("Who can upgrade it"), Fields(entries)] if entries else []


def authority(model: Model, node: Node) -> list[Block]:
    """Those that only answer a question, for anyone, share a line."""
    table = authority_table(model.snapshot, node.id) if node.kind == "contract" else []
    idle = [row.function.title for row in table if _only_answers(model, row)]
    acting = sorted((row for row in table if row.function.title not in idle), key=lambda row: not row.changes)
    blocks: list[Block] = [Heading("Authority", "who signs, what is written and moved")] if table else []
    blocks += [Fields(tuple(_entry(model, row) for row in acting))] if acting else []
    return blocks + ([Paragraph(f"No signature, write or call seen in {some(idle, 200)}", QUIET)] if idle else [])


def _upgrade(model: Model, row: AuthorityRow) -> tuple[Span, tuple[Line, ...]]:
    """Whoever can set the signer's key can upgrade too."""
    name, lines = _entry(model, row)
    unseen = row.function.data.get("notSeenThrough")
    lines += () if row.writes else ((("no write was seen", QUIET),),)
    lines += (((f"not seen through: {some(unseen, 3)}", WARN),),) if unseen else ()
    gates = dict.fromkeys(check.get("key", "") for check in row.function.data.get("authority", ()))
    for key in filter(None, map(model.snapshot.nodes.get, gates)):
        if writers := some(writer.title for writer in setters(model.snapshot, key)):
            lines += (((model.names.of(key, key), ACCENT), (" is set by ", QUIET), (writers, PLAIN)),)
    return name, lines


def _only_answers(model: Model, row: AuthorityRow) -> bool:
    acts = row.changes or row.function.data.get("deploys") or calls_made(model.snapshot, row.function)
    depends_on_the_build = {"features", "underFeatures"} & row.function.data.keys()
    return asks_no_signature(row.function) and not acts and not depends_on_the_build


def _entry(model: Model, row: AuthorityRow) -> tuple[Span, tuple[Line, ...]]:
    written = some(model.names.of(key, row.function) for key in row.writes)
    called = some(calls_made(model.snapshot, row.function), 4)
    lines: list[Line] = [prose(row.who)]
    lines += [(("replaces the code", NOTE),)] if row.upgrades else []
    lines += [(("writes ", QUIET), (written, ACCENT))] if written else []
    lines += [(("calls ", QUIET), (called, PLAIN))] if called else []
    lines += [(("moves ", WARN), *prose(move)) for move in row.value]
    lines += map(prose, in_other_builds(model.snapshot, row.function))
    return (row.function.title, STRONG), tuple(lines)
