"""An impact as sections of facts, and as Markdown fit for a pull request."""

import re
from collections.abc import Iterable

from ...base.data import grouped
from ...scanner.model import Json
from ..queries.statements import Fact, Section
from ..queries.wording import short_id, some
from ..text import plural, printable
from ..vault.markdown import code
from .history import lesson_fact
from .impact import Impact

MOST_NAMES = 12  # in one line
MOST_TESTS = 3
_CUT_AFTER = {
    "Tests to run first": 8 + MOST_TESTS,
    "Memories": 10,
    "New findings": 25,
    "Files": 15,
}  # contracts are never cut
_SPAN = re.compile(r"`([^`]+)`")
# A forge finds mentions and references after it has undone escapes and entities. Only code is left alone.
_LIVE = re.compile(r"@|#\S|://|www\.|\bgh-\d|(?<!\w)[!&%~$][\w\"]", re.IGNORECASE)
_WORD = re.compile(r"(?<!\S)([(\"']*)(\S+?)([).,:;?\"']*)(?!\S)")
_MARKUP = {ord(each): f"&#{ord(each)};" for each in "[]\\&"} | {ord("<"): "&lt;"}


def headline(impact: Impact) -> str:
    since = f" since {impact.base[:8]}" if impact.base else ""
    if not impact.files and not impact.entry_points:
        return f"Nothing has changed{since}." if since else "No entry point is affected."
    files = f"{plural(len(impact.files), 'file')} changed{since}" if since else "A change to this"
    if not (impact.entry_points or impact.behaviour.comparison.changes):
        return f"{files}: no entry point is affected."
    reach = f"{plural(len(impact.entry_points), 'entry point')} of {plural(len(impact.contracts), 'contract')}"
    warnings = sum(each["severity"] == "warn" and "accepted" not in each for each in impact.new_findings)
    affected = f"{files}: {reach} affected" + (f", {plural(warnings, 'new warning')}." if warnings else ".")
    if impact.behaviour.comparison.changes:
        return f"{impact.behaviour.headline()} {affected}"
    were_compared = all(
        row["change"] in ("edited", "indirect") and "testOnly" not in row for row in impact.entry_points
    )
    return f"{affected} None behaves differently." if since and were_compared and not impact.notes else affected


def sections(impact: Impact) -> list[Section]:
    told = {each.id for each in impact.behaviour.findings}
    found = {
        "New findings": [_finding(each) for each in impact.new_findings if each["id"] not in told],
        "Who may call": [_authority(row) for row in impact.entry_points if "authority" in row],
        "Features": [_feature(row) for row in impact.features],
        "Entry points": [_entry_points(name, rows) for name, rows in _grouped(impact.entry_points).items()],
        "Calling contracts": [_callers(name, rows) for name, rows in _grouped(impact.callers).items()],
        "Types, errors and events": [_at(code(row["title"]), row) for row in impact.declarations],
        "Storage keys": [_keys(name, rows) for name, rows in _grouped(impact.keys).items()],
        "Deployments": [Fact(f"{row['title']}: {code(row['contractId'])}", row["id"]) for row in impact.deployments],
        "Rules": [lesson_fact(each) for each in impact.rules],
        "Memories": [lesson_fact(each) for each in impact.memories],
        "Tests to run first": _first_tests(impact.tests)
        + [_tests(*each) for each in _grouped(impact.tests, "command").items()],
        "Not seen in any test": [Fact(_names(map(short_id, impact.untested)))] if impact.untested else [],
        "Files": [Fact(code(file)) for file in impact.files] if impact.base else [],
        "Not known": [Fact(note) for note in impact.notes],
    }
    return [Section(title, facts) for title, facts in found.items() if facts]


def markdown(impact: Impact) -> str:
    lines = ["## Impact", "", headline(impact) + (" This may be incomplete: see the end." if impact.notes else "")]
    if changes := impact.behaviour.markdown():
        lines += ["", "### What behaves differently", "", *changes]
    for section in sections(impact):
        shown = section.facts[: _CUT_AFTER.get(section.title)]
        lines += ["", f"### {section.title}", ""]
        lines += [f"- {inert(fact.text)}" + (f" ({code(fact.place)})" if fact.place else "") for fact in shown]
        if len(shown) < len(section.facts):
            lines.append(f"- and {len(section.facts) - len(shown)} more")
    return "\n".join(lines)


def _grouped(rows: list[Json], field: str = "contract") -> dict[str, list[Json]]:
    mocks_last = sorted(rows, key=lambda row: bool(row.get("testOnly")))
    return grouped((row.get(field, ""), row) for row in mocks_last)


def _names(names: Iterable[str], most: int = MOST_NAMES) -> str:
    return some(map(code, names), most)


def _at(text: str, row: Json) -> Fact:
    return Fact(text, row["id"], row.get("path"), row.get("line"))


def _finding(finding: Json) -> Fact:
    standing = "accepted" if "accepted" in finding else finding["severity"]
    text = f"{standing} {code(finding['rule'])}: {finding['message']}"
    return Fact(text, finding.get("nodeId"), finding.get("path"), finding.get("line"))


def _authority(row: Json) -> Fact:
    return _at(f"{code(short_id(row['id']))}. Before: {row['authority']['was']} Now: {row['authority']['now']}", row)


def _feature(row: Json) -> Fact:
    through = _names([*map(short_id, row["entryPoints"]), *row["files"]], 4)
    return Fact(f"{row['title']}: {through}" + (" (inferred from what it runs)" if row["inferred"] else ""), row["id"])


def _of_contract(contract: str, rows: list[Json], text: str) -> Fact:
    role = " (test only)" if rows[0].get("testOnly") else ""
    return Fact(f"{code(short_id(contract))}{role}: {text}", contract)


def _entry_points(contract: str, rows: list[Json]) -> Fact:
    parts: list[str] = []
    for change in ("removed", "added", "edited", "indirect"):
        if changed := [row for row in rows if row["change"] == change]:
            names = _names(row["title"] for row in changed)
            causes = _names(("::".join(short_id(c).split("::")[-2:]) for r in changed for c in r.get("through", ())), 4)
            indirect = f"{names} through {causes or 'a constant, or which function is called'}"
            parts.append(indirect if change == "indirect" else f"{change} {names}")
    return _of_contract(contract, rows, "; ".join(parts))


def _callers(contract: str, rows: list[Json]) -> Fact:
    called = _names((short_id(row["calls"]) for row in rows), 4)
    return _of_contract(contract, rows, f"{_names(row['title'] for row in rows)}, calling {called}")


def _keys(contract: str, rows: list[Json]) -> Fact:
    groups: dict[str, list[str]] = {
        verb: [] for verb in ("added", "removed", "no longer writes", "writes", "only reads")
    }
    for row in rows:
        use = "no longer writes" if row.get("noLongerWritten") else "writes" if row["written"] else "only reads"
        groups[row.get("change") or use].append(row["key"])
    parts = [f"{verb} {_names(keys)}" for verb, keys in groups.items() if keys]
    return _of_contract(contract, rows, "; ".join(parts))


def _first_tests(rows: list[Json]) -> list[Fact]:
    """Single test functions, which are quicker to run than the suites that follow them."""
    found = [(row, test) for row in rows for test in row["functions"] if "command" in test][:MOST_TESTS]
    return [Fact(code(test["command"]), row["id"], row["path"], test.get("line")) for row, test in found]


def _tests(command: str, rows: list[Json]) -> Fact:
    covered = [short_id(each) for row in rows for each in row["covers"]]
    why = f"{'calls' if len(rows) == 1 else 'call'} {_names(covered, 3)}" if covered else "(part of the change)"
    files = _names((row["path"] for row in rows), 3)
    return Fact(f"{code(command)}: {files} {why}" if command else f"{files} {why}", rows[0]["id"])


def inert(text: str) -> str:
    """Text from a repository, made safe for a pull request: it notifies no one, and links and loads nothing.

    On one line. Code spans stay as they are.
    """
    parts = _SPAN.split(" ".join(printable(text).split()))
    return "".join(f"`{part}`" if at % 2 else _WORD.sub(_word, part.replace("`", "'")) for at, part in enumerate(parts))


def _word(found: re.Match[str]) -> str:
    before, word, after = found.groups()
    return f"{before}`{word}`{after}" if _LIVE.search(found[0]) else found[0].translate(_MARKUP)
