"""What the header, the tabs, the trail and the key hints say."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from ...store.queries.findings import ranked
from ...widgets.bar import Item, key_hint
from ...widgets.ink import BAD, GOOD, HEADING, KEY, PLAIN, QUIET, STRONG, Line
from ..live.cards import CONFLICT, PROMOTABLE, UNDECIDED
from .browser import Browser
from .delta import count_text, open_findings
from .keymap import Keymap
from .model import INACTIVE, Model
from .views.catalog import VIEWS
from .views.findings import place_name

Sides = tuple[list[Item], list[Item]]
MOST_CRUMBS = 5
_MENUS = ("memory.new", "export.svg")  # their hints stand for the whole menu


def header(model: Model) -> Sides:
    scanned, latest = model.scanned, model.latest
    left = [Item(((f" {model.snapshot.name} ", HEADING),))]
    left += [Item(((f" {scanned.commit}  ", QUIET),), rank=3)] if scanned and scanned.commit else []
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
        right = [Item(((" LIVE ", f"reverse bold {GOOD}"),), "scan.again"), Item(((took, QUIET),), rank=4)]
    findings = len(open_findings(model.snapshot)), len(latest.new), len(latest.fixed) + len(latest.accepted)
    edges = model.edge_count, len(latest.linked), len(latest.unlinked)
    for name, counts, rank in (("findings", findings, 0), ("edges", edges, 2)) if model.snapshot.nodes else ():
        line: Line = (" │ ", QUIET), (f"{name} {count_text(*counts)}", STRONG if any(counts[1:]) else PLAIN)
        right.append(Item(line, "view.changes" if any(counts[1:]) else "view.findings", rank))
    if model.undecided:
        right.append(Item(((" │ ", QUIET), (f"{model.undecided} to decide", KEY)), "view.memories", 1))
    return left, [*right, Item(((" ", PLAIN),))]


def tabs(keymap: Keymap, current: str, counts: dict[str, int | None], *, wide: bool) -> Sides:
    items, gap = list[Item](), " " * wide
    for view in VIEWS.values():
        id, style = f"view.{view.id}", HEADING if view.id == current else PLAIN
        opening, closing = "[]" if view.id == current else "  "
        key = "".join(f"{key} " for key in keymap.keys(id)[:1])
        items.append(Item(((opening, style), (key, KEY), (view.title, style)), id))
        items += [] if counts[view.id] is None else [Item(((f" {counts[view.id]}", QUIET),), id, 1)]
        items.append(Item(((closing + gap, style),), id))
    return items, []


def trail(model: Model, browser: Browser) -> Sides:
    places = [*(there.name for there in browser.trail.behind if there.name), browser.page.name or browser.view.title]
    *names, here = [name for name, _ in groupby(places)][-MOST_CRUMBS:]
    left = [Item(((f" {name} >", QUIET),), "back.go", len(names) - at + 1) for at, name in enumerate(names)]
    left.append(Item(((f" {here}", PLAIN),)))
    news = [("NEW", BAD if finding.severity == "warn" else STRONG, finding) for finding in ranked(model.latest.new)]
    news += [("FIXED", GOOD, finding) for finding in model.latest.fixed]
    if not news:
        return left, []
    word, style, finding = news[0]
    more = f" and {len(news) - 1} more" if len(news) > 1 else ""
    line: Line = (
        ("  last scan: ", QUIET),
        (word, style),
        (f" {finding.category} {place_name(model, finding)}{more} ", PLAIN),
    )
    return left, [Item(line, "view.changes", 1)]


def hints(keymap: Keymap, browser: Browser) -> Sides:
    """Each is an action, its word, and its rank: the highest ranks go first when the line is short."""
    opens = "follow" if browser.pane is browser.links else "links"
    wanted = [("link.follow", "open" if browser.single and browser.pane is browser.list else opens, 0)]
    wanted += [("back.escape", "back", 2), ("list.filter", "filter", 1), ("go.palette", "go to", 1)]
    wanted += [(id, word, 0) for id, word in _for_subject(browser.model, browser.subject)]
    wanted += [("memory.new", "memory", 1)]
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


def _for_subject(model: Model, subject: str) -> list[tuple[str, str]]:
    card = (model.cards or {}).get(subject)
    if finding := model.finding(subject.removeprefix("finding:")):
        return [("finding.reopen", "reopen") if finding.accepted else ("finding.accept", "accept")]
    if card and card.state in INACTIVE:
        return [("memory.bring_back", "bring back")]
    if card and card.flag in (CONFLICT, PROMOTABLE):
        return [("memory.settle", "settle") if card.flag == CONFLICT else ("memory.promote", "promote")]
    if model.proposal(subject) or (card and card.flag in UNDECIDED):
        return [("memory.accept", "accept"), ("memory.decline", "decline")]
    return []
