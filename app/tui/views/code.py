"""All the Rust code by file, one symbol's references, and its call trees. They have no tabs: keys open them."""

from collections.abc import Iterator, Sequence
from functools import partial

from ....scanner.model.symbols import Symbol
from ....store.queries.code import Branch, Code, Reference
from ....store.queries.code_search import is_test_support
from ....store.queries.wording import label, place
from ....widgets.panes import Row
from ....widgets.text import ACCENT, MUTED, NOTE, PLAIN, STRONG, Span
from ..model import Model
from ..names import short_place
from .view import View

MAX_DEPTH = 12
_KEYWORDS = {"helper": "fn", "constant": "const", "alias": "type", "variant": ""}


def keyword(symbol: Symbol) -> str:
    return _KEYWORDS.get(symbol.kind, symbol.kind)


def site_id(path: str, line: int) -> str:
    return f"site:{place(path, line)}"


def not_ready(model: Model) -> str | None:
    return model.code_failure or (None if model.code else "Reading the code…")


def _outline(model: Model) -> list[Row]:
    if not (code := model.code):
        return []
    rows: dict[str, Row] = {}
    for symbol in sorted(code.index.symbols, key=partial(is_test_support, code)):
        file = f"file:{symbol.path}"
        rows.setdefault(file, Row(file, ((symbol.path, STRONG),)))
        name, errors = f"{keyword(symbol)} {symbol.label}".strip(), (each.target for each in code.uses(symbol))
        words = " ".join([symbol.summary, *(each.name for each in errors if each.kind == "variant")])
        rows[symbol.id] = Row(symbol.id, ((name, PLAIN),), ((_about(code, symbol), MUTED),), file, words)
    return list(rows.values())


def _about(code: Code, symbol: Symbol) -> str:
    if symbol.value is not None:
        return f"= {symbol.value}"
    return "entry point" if symbol.kind == "helper" and code.nodes_of(symbol) else ""


def _references(code: Code, symbol: Symbol) -> Iterator[Row]:
    references = code.references(symbol)
    groups = {
        "Called by": [_use_row(code, each) for each in references if each.how != "mention"],
        "Used by": [_use_row(code, each) for each in references if each.how == "mention"],
        "Have its name, unresolved": [Row(s.id, ((code.title(s), PLAIN),)) for s in code.possible_callers(symbol)],
        "Entry points that reach it": [Row(each.id, ((label(each), PLAIN),)) for each in code.entry_points(symbol)],
    }
    if not references:
        yield Row(f"\nnone\n{symbol.id}", (("No use was seen, tests aside.", MUTED),))
    for title, rows in groups.items():
        if rows:
            group = Row(f"\n{title}\n{symbol.id}", ((title, STRONG),), ((str(len(rows)), MUTED),))
            yield from (group, *{row.id: row._replace(parent=group.id) for row in rows}.values())


def _crossing(call: Reference) -> Span:
    return {"contract call": "external", "possible contract call": "maybe"}.get(call.how, ""), NOTE


def _use_row(code: Code, use: Reference) -> Row:
    aside = _crossing(use), (short_place(use.path, use.line), ACCENT)
    return Row(f"{use.user.id}\n{site_id(use.path, use.line)}", ((code.title(use.user), PLAIN),), aside)


def _tree(code: Code, root: Symbol, *, upwards: bool) -> Iterator[Row]:
    """A caller's page is the line that calls, and a callee's is its definition."""

    def below(branches: Sequence[Branch], parent: Row) -> Iterator[Row]:
        for branch in branches:
            symbol, call = branch.symbol, branch.call
            shown = site_id(call.path, call.line) if upwards else symbol.id
            name = code.title(symbol) + (" …" if branch.is_cut else "")
            aside = (_about(code, symbol), MUTED), _crossing(call), (short_place(call.path, call.line), ACCENT)
            id = "\n".join([symbol.id, call.user.id, call.target.id, shown])
            yield (row := Row(id, ((name, PLAIN),), aside, parent.id))
            yield from below(branch.branches, row)

    branches = code.call_tree(root, MAX_DEPTH, upwards=upwards)
    yield (top := Row(root.id, ((code.title(root), STRONG),)))
    yield from below(branches, top)
    if not branches:
        yield Row(f"\nnone\n{root.id}", (("No call was seen, tests aside.", MUTED),), parent=top.id)


AROUND = {
    "references": ("References to", _references),
    "calls": ("Calls made by", partial(_tree, upwards=False)),
    "callers": ("Callers of", partial(_tree, upwards=True)),
}


def view_around(kind: str, symbol_id: str) -> View:
    title, lister = AROUND[kind]
    name = "::".join(symbol_id.partition(":")[2].split("::")[-2:])

    def rows(model: Model) -> list[Row]:
        symbol = model.code.symbols.get(symbol_id) if model.code else None
        return list(lister(model.code, symbol)) if model.code and symbol else []

    def folded(model: Model) -> set[str]:
        """Callers are few, so that tree starts open."""
        return {row.id for row in rows(model) if row.parent} if kind == "calls" else set()

    def empty(model: Model) -> str:
        return not_ready(model) or f"{name} is no longer there."

    return View(f"{kind}:{symbol_id}", f"{title} {name}", rows, lambda _: None, empty, folded, is_of_links=True)


VIEW = View("code", "Code", _outline, lambda _: None, lambda model: not_ready(model) or "No Rust code was found.")
