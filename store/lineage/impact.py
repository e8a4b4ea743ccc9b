"""What a change reaches, what is known about that, and which tests to run first."""

import posixpath
import shlex
from dataclasses import dataclass, field

from ...base.data import grouped, reached
from ...scanner.model import (
    CallsEdge,
    ContractNode,
    CrateNode,
    DeploymentNode,
    FeatureNode,
    Finding,
    FunctionNode,
    IncludesEdge,
    Json,
    Node,
    ReadsEdge,
    StorageNode,
    TestNode,
    TestsEdge,
    WritesEdge,
    only,
    without_none,
)
from ..memory import rules
from ..memory.store import Memories
from ..queries.findings import ranked
from ..queries.links import callees
from ..queries.lookup import caveats
from ..queries.tests import Test, tests_of
from ..queries.wording import key_name, short_id, some
from ..snapshot import Snapshot
from .behaviour import Review
from .change import Change, binds
from .history import anchored_to, briefs
from .subject import Subject

_MOST_TEST_FUNCTIONS = 3  # of one file
_BUILD_FILES = ("Cargo.toml", "Cargo.lock")


@dataclass
class Impact:
    """Each list holds rows of plain data, most telling first."""

    base: str
    files: list[str]
    behaviour: Review = field(default_factory=Review)
    entry_points: list[Json] = field(default_factory=list[Json])
    callers: list[Json] = field(default_factory=list[Json])
    declarations: list[Json] = field(default_factory=list[Json])
    keys: list[Json] = field(default_factory=list[Json])
    deployments: list[Json] = field(default_factory=list[Json])
    features: list[Json] = field(default_factory=list[Json])
    rules: list[Json] = field(default_factory=list[Json])
    memories: list[Json] = field(default_factory=list[Json])
    new_findings: list[Json] = field(default_factory=list[Json])
    tests: list[Json] = field(default_factory=list[Json])
    untested: list[str] = field(default_factory=list[str])
    notes: list[str] = field(default_factory=list[str])

    @property
    def contracts(self) -> list[str]:
        return list(dict.fromkeys(row["contract"] for row in self.entry_points))

    def to_json(self) -> Json:
        return {**vars(self), "behaviour": self.behaviour.to_json(), "contracts": self.contracts}


def assess(change: Change, memories: Memories, breakages: list[Finding], behaviour: Review) -> Impact:
    """`breakages` are what an upgrade across the change would break."""
    after, found = change.after, Impact(change.base, change.files, behaviour)
    found.entry_points = [_entry_point(change, each) for each in change.entry_points]
    # Only callers that are still there, through calls of either side: one to a removed function is now broken.
    calling = reached(change.entry_points, _callers(after, change.before).get)
    calling = {caller: called for caller, called in calling.items() if caller in after.nodes}
    found.callers = [{**_function(after, caller), "calls": called} for caller, called in calling.items()]
    found.declarations = [_row(node) for node in change.declarations]
    found.keys = _keys(change)
    contracts = set(found.contracts)
    found.deployments = [
        {**_row(node), "network": node.network, "contractId": node.contract_id}
        for node in after.of_kind(DeploymentNode)
        if node.contract in contracts
    ]
    found.features = [_feature(change, feature) for feature in change.features]
    findings = {each.id: each for each in [*behaviour.findings, *breakages, *change.new_findings]}
    found.new_findings = [finding.to_json() for finding in ranked(findings.values())]
    found.tests = _tests(change, list(calling))
    live = [row["id"] for row in found.entry_points if row["change"] != "removed" and not row.get("testOnly")]
    found.untested = [each for each in live if not after.incoming(each, TestsEdge) and ".__" not in each]
    with memories.reading():
        binding = [rule for rule in rules.in_force(memories) if binds(rule, change)]
        known = anchored_to(memories, sorted(change.nodes), Subject("", paths=change.files))
        found.rules = briefs(memories, binding)
        found.memories = briefs(memories, (memory for memory in known if memory.state != "promoted"))
        found.rules += briefs(memories, (each for each in known if each.state == "promoted" and each not in binding))
    found.notes = [*caveats(after), *_unknowns(change)]
    if unread := behaviour.comparison.unread:
        found.notes.append(f"Behaviour was not compared where it rests on {some(unread)}, which could not be read.")
    return found


def _callers(*snapshots: Snapshot) -> dict[str, list[str]]:
    """For each entry point, those of other contracts that call it."""
    return grouped(
        (callee, caller)
        for snapshot in snapshots
        for caller in dict.fromkeys(edge.source for edge in only(CallsEdge, snapshot.edges))
        if caller.startswith("function:")
        for callee in callees(snapshot, caller)
    )


def _row(node: Node) -> Json:
    place = {"contract": node.owner or None, "path": node.path, "line": node.line}
    return without_none({"id": node.id, "title": node.title, **place})


def _function(snapshot: Snapshot, function: str) -> Json:
    row = _row(snapshot.nodes[function])
    contract = snapshot.get(row["contract"], ContractNode)
    return row | ({"testOnly": True} if contract and contract.test_only else {})


def _entry_point(change: Change, entry: str) -> Json:
    old, new = change.before.get(entry, FunctionNode), change.after.get(entry, FunctionNode)
    row = _function(change.after if new else change.before, entry)
    row["change"] = "added" if not old else "removed" if not new else "indirect"
    if old and new:
        through = [*change.code.through.get(entry, ()), *filter(None, [change.through_declarations.get(entry)])]
        if entry in change.code.functions:
            row["change"] = "edited"
        if through:
            row["through"] = through
        if old.auth_summary != new.auth_summary:
            row["authority"] = {"was": old.auth_summary, "now": new.auth_summary}
    return row


def _keys(change: Change) -> list[Json]:
    rows: dict[str, Json] = {}
    for snapshot in (change.after, change.before):
        for edge in (edge for each in change.entry_points for edge in snapshot.outgoing(each, ReadsEdge, WritesEdge)):
            if key := snapshot.get(edge.target, StorageNode):
                row = rows.setdefault(key.id, {**_row(key), "key": key_name(key), "written": False})
                if isinstance(edge, WritesEdge) and not row["written"]:
                    row["written" if snapshot is change.after else "noLongerWritten"] = True
    for key, row in rows.items():
        if key not in change.before.nodes or key not in change.after.nodes:
            row["change"] = "added" if key in change.after.nodes else "removed"
    return sorted(rows.values(), key=lambda row: ("noLongerWritten" not in row, not row["written"]))


def _feature(change: Change, feature: FeatureNode) -> Json:
    edges = [*change.before.outgoing(feature.id, IncludesEdge), *change.after.outgoing(feature.id, IncludesEdge)]
    included = {edge.target: edge for edge in edges if edge.target in change.entry_points}.values()
    files = list(filter(Subject(feature.id, globs=feature.paths).holds, change.files))
    named = [edge.target for edge in included if not edge.inferred]
    is_direct = files or any(each in change.code.functions for each in named)
    return {**_row(feature), "entryPoints": [e.target for e in included], "files": files, "inferred": not is_direct}


def _tests(change: Change, calling: list[str]) -> list[Json]:
    """Those of the edited functions, then of all that is affected, then of its callers."""
    after, edited = change.after, set(change.code.functions)
    changed = (node for node in after.of_kind(TestNode) if node.path in change.files)
    covering: dict[str, list[str]] = {node.id: [] for node in changed}
    functions: dict[str, list[Test]] = {}
    direct: dict[str, set[str]] = {}
    for entry in sorted([*change.entry_points, *calling], key=lambda each: each not in edited):
        node = after.get(entry, FunctionNode)
        tests = tests_of(after, node) if node else []
        for file in dict.fromkeys(each.file.id for each in tests) or [
            each.id for each in after.sources(entry, TestsEdge)
        ]:
            covering.setdefault(file, []).append(entry)  # by shared set-up only where no test does more
        for test in tests:
            functions.setdefault(test.file.id, []).append(test)
            direct.setdefault(test.file.id, set()).update([] if test.case.through else [entry])

    def urgency(test: str) -> tuple[object, ...]:
        covered = set(covering[test])
        is_changed = after.nodes[test].path in change.files
        reach = len(direct.get(test, set()) & edited), len(covered & edited), len(covered.difference(calling))
        return not is_changed, *(-each for each in reach), -len(covered), test

    def first_functions(test: str) -> list[Json]:
        by_name: dict[str, Json] = {}
        for each in functions.get(test, ()):
            by_name.setdefault(each.case.name, each.to_json())
        return list(by_name.values())[:_MOST_TEST_FUNCTIONS]

    rows: list[Json] = [{**_row(after.nodes[test]), "covers": covering[test]} for test in sorted(covering, key=urgency)]
    rows = [row | {"functions": first_functions(row["id"])} for row in rows]
    return [row | without_none({"command": _command(change, row["path"])}) for row in rows]


def _command(change: Change, file: str) -> str | None:
    crates = {posixpath.dirname(node.path or ""): node for node in change.after.of_kind(CrateNode)}
    folder = max((each for each in crates if not each or file.startswith(f"{each}/")), key=len, default=None)
    if folder is None:
        return None
    words = ["cargo", "test", "-p", crates[folder].title]
    if "" not in crates and not (change.after.project.root / "Cargo.toml").exists():
        words[2:] = ["--manifest-path", f"{folder}/Cargo.toml"]
    within, _, name = file.removeprefix(folder).lstrip("/").removesuffix(".rs").partition("/")
    return shlex.join(words + (["--test", name] if within == "tests" and "/" not in name else []))


def _unknowns(change: Change) -> list[str]:
    notes: list[str] = []
    if manifests := [file for file in change.files if file.endswith(_BUILD_FILES)]:
        others = f" and {len(manifests) - 1} more of Cargo's files" if manifests[1:] else ""
        notes.append(f"{manifests[0]}{others} changed. What another version of a dependency does is not seen.")
    names = {short_id(entry).rpartition(".")[2] for entry in change.entry_points}
    unsure = [
        short_id(node.id)
        for node in change.after.of_kind(FunctionNode)
        if any(call.method in names for call in node.unknown_calls)
    ]
    if unsure:
        notes.append(f"These call a changed name on an unidentified contract, so may be callers: {some(unsure)}.")
    return notes
