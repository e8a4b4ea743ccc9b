"""What the header, the tabs, the breadcrumbs and the key hints say."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from ...store.queries.findings import ranked
from ...store.text import plural
from ...widgets.bar import Item, key_hint
from ...widgets.text import BAD, GOOD, HEADING, KEY, MUTED, PLAIN, STRONG, Line
from ..services.live.updates import CONFLICT, PROMOTABLE, RIVAL, UNDECIDED, WAITING
from .browser import Browser
from .delta import count_text, open_findings
from .keymap import Keymap
from .model import INACTIVE, Model
from .views.catalog import VIEWS
from .views.findings import place_name
from .views.review import reach

Sides = tuple[list[Item], list[Item]]
MAX_CRUMBS = 5
_MENUS = ("memory.new", "export.svg")  # their hints stand for the whole menu


def header(model: Model) -> Sides:
    scanned, latest = model.scanned, model.latest
    left = [Item(((f" {model.snapshot.name} ", HEADING),))]
    if scanned and scanned.commit:
        left.append(Item(((f" {scanned.commit}  ", MUTED),), rank=3))
    if model.lacks_vault:
        left.append(Item(((" no vault ", MUTED),), "scan.vault", 1))
        left.append(Item((("(cache only) ", MUTED),), "scan.vault", 5))
        left.append(Item(((model.key("scan.vault"), KEY), (" makes one ", MUTED)), "scan.vault", 2))
    if model.scanning:
        right = [
            Item(((" SCANNING ", f"reverse {KEY}"),)),
            Item(((f" {model.scanning.progress}".rstrip(), PLAIN),), rank=1),
        ]
    elif model.stale:
        shown = f", showing {scanned.at}" if scanned else ""
        cause = f"scan failed{shown}" if model.failure else model.stale.rpartition("/")[2]
        right = [Item(((" STALE ", f"reverse {BAD}"),), "view.changes"), Item(((f" {cause}", BAD),), "view.changes", 1)]
    else:
        took = f" scanned {scanned.at} in {scanned.seconds:.2f}s" if scanned and scanned.at else ""
        right = [Item(((" LIVE ", f"reverse bold {GOOD}"),), "scan.again"), Item(((took, MUTED),), rank=4)]
    if model.review.is_comparing and not model.scanning:
        right.append(Item(((" comparing…", KEY),), "view.changes", 1))
    elif model.review.caveat and not model.stale:
        right.append(Item(((" not compared", BAD),), "view.changes", 1))
    if lost := model.review.lost:
        alarm = f" {plural(len(lost), 'protection')} LOST ", f"reverse {BAD}"
        right.append(Item(((" ", PLAIN), alarm), "view.changes"))
    findings = (
        len(open_findings(model.snapshot)),
        len(latest.new),
        len(latest.fixed) + len(latest.accepted) + latest.grown + latest.unseen_findings,
    )
    edges = model.edge_count, len(latest.linked), len(latest.unlinked) + latest.unseen_edges
    for name, counts, rank in (("findings", findings, bool(lost)), ("edges", edges, 2)) if model.snapshot.nodes else ():
        line: Line = (" │ ", MUTED), (f"{name} {count_text(*counts)}", STRONG if any(counts[1:]) else PLAIN)
        right.append(Item(line, "view.changes" if any(counts[1:]) else "view.findings", rank))
    if model.undecided:
        right.append(Item(((" │ ", MUTED), (f"{model.undecided} to decide", KEY)), "view.memories", 1))
    return left, [*right, Item(((" ", PLAIN),))]


def tabs(keymap: Keymap, current: str, counts: dict[str, int | None], *, wide: bool) -> Sides:
    items, gap = list[Item](), " " if wide else ""
    for view in VIEWS.values():
        id, style = f"view.{view.id}", HEADING if view.id == current else PLAIN
        opening, closing = "[]" if view.id == current else "  "
        key = "".join(f"{key} " for key in keymap.keys(id)[:1])
        items.append(Item(((opening, style), (key, KEY), (view.title, style)), id))
        if counts[view.id] is not None:
            items.append(Item(((f" {counts[view.id]}", MUTED),), id, 1))
        items.append(Item(((closing + gap, style),), id))
    return items, []


def breadcrumbs(model: Model, browser: Browser) -> Sides:
    places = [*(past.name for past in browser.back_stack if past.name), browser.page.name or browser.view.title]
    *names, here = [name for name, _ in groupby(places)][-MAX_CRUMBS:]
    left = [Item(((f" {name} >", MUTED),), "back.go", len(names) - at + 1) for at, name in enumerate(names)]
    left.append(Item(((f" {here}", PLAIN),)))
    if browser.view.id != "changes" and (lost := model.review.lost) and lost[0].cause:
        what = f" {lost[0].cause.changes[0].reason} in {reach(model, lost[0].functions)} "
        return left, [Item((("  LOST", BAD), (what, PLAIN)), "view.changes", 1)]
    news = [("NEW", BAD if finding.severity == "warn" else STRONG, finding) for finding in ranked(model.latest.new)]
    news += [("FIXED", GOOD, finding) for finding in model.latest.fixed]
    if not news:
        return left, []
    word, style, finding = news[0]
    more = f" and {len(news) - 1} more" if len(news) > 1 else ""
    line: Line = (
        ("  last scan: ", MUTED),
        (word, style),
        (f" {finding.category} {place_name(model, finding)}{more} ", PLAIN),
    )
    return left, [Item(line, "view.changes", 1)]


def hints(keymap: Keymap, browser: Browser) -> Sides:
    """Each hint is a binding's id, a label and a rank. On a short line the highest ranks are dropped first."""
    opens = "follow" if browser.pane is browser.links else "links"
    opens = "open" if browser.single_pane and browser.pane is browser.list else opens
    opens = "follow" if browser.view.is_of_links and browser.selected_id else opens
    wanted = [("link.follow", "steps" if browser.function_to_open else opens, 0)]
    if browser.traced_function:
        wanted += [("list.unfold", "unfold", 0), ("list.fold", "fold", 1), ("steps.plumbing", "plumbing", 1)]
    is_in_code = browser.view.id == "code" or browser.view.is_of_links  # no tab leads back from there
    wanted += [("back.escape", "back", 0 if is_in_code else 2)]
    wanted += [("list.filter", "filter", 1), ("go.palette", "ask, find", 1)]
    if is_in_code:
        wanted += [("code.references", "uses", 0), ("code.callers", "callers", 0), ("code.calls", "calls", 0)]
    if browser.view.id != "code" and browser.tab != "memories":
        wanted += [("code.definition", "definition", 5) if browser.shown.line else ("code.outline", "code", 5)]
    wanted += [(id, word, 0) for id, word in _hints_for_row(browser.model, browser.selected_id)]
    if browser.model.review.at(browser.selected_id):
        wanted += [("review.read", "read", 0), ("review.memory", "memory", 0)]
    else:
        wanted += [("memory.new", "memory", 1)]
    if browser.view.id == "changes":
        wanted += [("review.base", "base", 0)]
    if browser.view.id == "memories":
        wanted += [("memory.show_inactive", "hide retired" if browser.model.show_inactive else "show retired", 3)]
    wanted += [("pane.next", "pane", 5), ("open.editor", "editor", 4), ("copy.place", "copy", 7)]
    wanted += [("export.svg", "export", 6)]

    def items(chosen: Iterable[tuple[str, str, int]]) -> Iterator[Item]:
        for id, word, rank in chosen:
            for keys in keymap.keys(id)[:1]:
                first = keys.split()[0]
                yield key_hint(first, word, f"key:{first}", rank) if id in _MENUS else key_hint(keys, word, id, rank)

    return [*items(wanted)], [*items([("help.show", "help", 0), ("app.quit", "quit", 0)])]


def _hints_for_row(model: Model, row_id: str) -> list[tuple[str, str]]:
    card = (model.cards or {}).get(row_id)
    if row_id.startswith(("step:", "storage:")):
        return [("invariant.add", "invariant")]
    if findings := model.findings_at(row_id):
        if findings[0].category == "invariant":
            return [("invariant.remove", "remove invariant")]
        is_accepted = all(each.accepted for each in findings)
        return [("finding.reopen", "reopen") if is_accepted else ("finding.accept", "accept")]
    if card and card.state in INACTIVE:
        return [("memory.bring_back", "bring back")]
    if card and card.flag in (CONFLICT, PROMOTABLE):
        return [("memory.settle", "settle") if card.flag == CONFLICT else ("memory.promote", "promote")]
    if card and card.flag == RIVAL:
        return [("memory.keep", "keep this one"), ("memory.keep_both", "both hold")]
    if card and card.flag == WAITING:
        return [("memory.keep", "keep it")]
    if model.proposal(row_id) or (card and card.flag in UNDECIDED):
        return [("memory.accept", "accept"), ("memory.decline", "decline")]
    return []
