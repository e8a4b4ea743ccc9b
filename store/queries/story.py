"""A node's story: what is known of it, section by section, each fact with its place in the source."""

from collections.abc import Iterable

from ...base.data import grouped
from ...base.features import label_words
from ...scanner.model import (
    AccessEdge,
    AssetNode,
    CallsEdge,
    ContractNode,
    DeploymentNode,
    DerivesFromEdge,
    Edge,
    EmitsEdge,
    ErrorCode,
    ErrorNode,
    EventNode,
    ExtendsEdge,
    FeatureNode,
    Finding,
    FunctionNode,
    IncludesEdge,
    ModifiedEdge,
    Node,
    RaisesEdge,
    ReadsEdge,
    RunNode,
    ServedEdge,
    StorageNode,
    TaskNode,
    TestNode,
    TypeNode,
    WritesEdge,
)
from ...scanner.model.base import BULLET
from ..snapshot import Snapshot
from ..text import plural
from .authority import (
    AuthorityRow,
    asks_no_signature,
    authority_table,
    calls_made,
    gated_by,
    in_other_builds,
    setters,
    signer_keys,
    who_may_call,
)
from .builds import differences, only_built
from .deployments import describe
from .findings import ranked
from .invariants import INVARIANTS, invariant_facts
from .links import Link, calls_to, functions_of, links, links_from, links_to, touched
from .lookup import side_role
from .statements import Fact, Section, at_link, at_node, of_finding
from .storage import keys_of, lifetime, type_held
from .tests import tested_by, tests_in
from .value import (
    address_origin,
    may_also_move,
    movements,
    possibly,
    raised_at,
    raisers,
    unidentified_calls,
    value_moved,
)
from .wording import (
    event_text,
    full_label,
    holding,
    key_name,
    label,
    one_line,
    sharing_phrase,
    short_id,
    signature,
    some,
    upgrade_phrase,
    variant_text,
)

Chapters = dict[str, list[Fact]]
_MOST_ITEMS = 12
_CONTEXT = ("deployed as", "deployed by", "tested by", "documented in", "mentioned in", "part of", "modified by")


def story(snapshot: Snapshot, node: Node) -> list[Section]:
    """Only the sections that have something to say."""
    chapters: Chapters = {"About": _caveats(node), INVARIANTS: invariant_facts(snapshot, node)}
    own = _own_chapters(snapshot, node)
    for title, facts in (own or _plain(node)).items():
        chapters.setdefault(title, []).extend(facts)
    chapters["About"] += _builds(node, chapters["About"])
    if isinstance(node, TestNode):
        chapters["Test functions"] = tests_in(snapshot, node)
    chapters["Findings"] = [of_finding(finding) for finding in ranked(findings_on(snapshot, node))]
    for link in links(snapshot, node.id):
        if (not own or link.label in _CONTEXT) and not (link.label == "tested by" and isinstance(node, FunctionNode)):
            chapters.setdefault(link.label.capitalize(), []).append(at_link(link_label(link), link))
    return [Section(title, facts) for title, facts in chapters.items() if facts]


def findings_on(snapshot: Snapshot, node: Node) -> list[Finding]:
    """Its own; for a contract those of its parts; for a function also those on a key whose story runs through it."""
    parts: list[Node] = [node]
    if isinstance(node, ContractNode):
        parts += [*functions_of(snapshot, node.id), *snapshot.deployments_of(node)]
        parts += [part for kind in (StorageNode, AssetNode, ErrorNode) for part in touched(snapshot, [node], kind)]
    found = [finding for part in parts for finding in snapshot.findings_of(part.id)]
    if isinstance(node, FunctionNode):
        on_keys = (f for key in snapshot.targets(node.id, ReadsEdge, WritesEdge) for f in snapshot.findings_of(key.id))
        found += [f for f in on_keys if any(step.path == node.path and node.spans(step.line) for step in f.evidence)]
    return found


def row_text(snapshot: Snapshot, row: AuthorityRow) -> str:
    """One line of the authority table."""
    effects = ["Replaces the code"] if row.upgrades else []
    if row.writes:
        effects.append(f"Writes {some(map(key_name, row.writes))}")
    if row.value:
        effects.append(f"Moves value: {'; '.join(row.value)}")
    if calls := calls_made(snapshot, row.function):
        effects.append(f"Calls {some(calls, 4)}")
    return ". ".join([row.who, *effects, *in_other_builds(snapshot, row.function)])


def _caveats(node: Node) -> list[Fact]:
    stale = "Its file is absent or does not parse: these are its last good facts."
    return [Fact(stale)] if node.stale else []


def _builds(node: Node, about: list[Fact]) -> list[Fact]:
    needed = label_words(node.label)
    lines = [] if any(needed in fact.text for fact in about) else [only_built(node)]
    return [Fact(f"{text}.") for text in lines + differences(node) if text]


def _function(snapshot: Snapshot, function: FunctionNode) -> Chapters:
    unseen = function.not_seen_through
    calls = links_from(snapshot, function.id, CallsEdge)
    about = [at_node(signature(function), function)]
    about += map(Fact, _doc_lines(function.summary, 400))
    if function.inherited:
        about.append(Fact(f"Its body is the default of the trait {function.inherited}."))
    if function.upgrades:
        about.append(Fact("It replaces this contract's code."))
    if function.deploys:
        about.append(Fact("It deploys a contract."))
    return {
        "About": about,
        "Who may call it": _who(snapshot, function),
        "Reads": _accesses(links_from(snapshot, function.id, ReadsEdge)),
        "Writes": _accesses(links_from(snapshot, function.id, WritesEdge)),
        "Extends": _named(links_from(snapshot, function.id, ExtendsEdge)),
        "Calls": [*map(_call, calls), *_unidentified([function])],
        "Moves": [at_link(move, link) for move, link in value_moved(snapshot, function)]
        + may_also_move(snapshot, [function]),
        "Emits": [
            at_link(_emitted(link.node, link.edge), link) for link in links_from(snapshot, function.id, EmitsEdge)
        ],
        "Raises": [fact for link in links_from(snapshot, function.id, RaisesEdge) for fact in _raised(link)],
        "Called by": [at_link(possibly(link) + label(link.node), link) for link in calls_to(snapshot, function)],
        "Tested by": tested_by(snapshot, function),
        "Not seen through": [Fact(f"{some(unseen, 20)}: may also sign or touch storage")] if unseen else [],
    }


def _who(snapshot: Snapshot, function: FunctionNode) -> list[Fact]:
    """In a sentence; then where any further party signs, and who can change the keys that decide it."""
    if not (checks := function.authority):
        return [Fact(who_may_call(function))]
    first = checks[0].path, checks[0].line
    facts = [Fact(who_may_call(function), checks[0].key, *first)]
    further = {(check.path, check.line): check for check in checks}
    facts += [Fact(f"The check of `{check.who}`", check.key, *at) for at, check in further.items() if at != first]
    for key in signer_keys(snapshot, function):
        writers = some(writer.title for writer in setters(snapshot, key)) or "no entry point"
        facts.append(Fact(f"{key_name(key)} is set by {writers}", key.id))
    return facts


def _named(found: Iterable[Link[Edge]]) -> list[Fact]:
    return [at_link(label(link.node), link) for link in found]


def _accesses(found: Iterable[Link[AccessEdge]]) -> list[Fact]:
    """One fact for each key or function at the other end, whatever the number of verbs."""
    facts: list[Fact] = []
    for same in grouped((link.node.id, link) for link in found).values():
        link, verbs = same[0], some((link.edge.note or link.edge.kind).replace("`", "") for link in same)
        text = f"{label(link.node)}: {verbs}"
        if isinstance(link.edge, WritesEdge):
            text += "" if any(each.edge.always for each in same) else ", on some paths"
            text += f". {who_may_call(link.node)}" if isinstance(link.node, FunctionNode) else ""
        facts.append(at_link(text, link))
    return facts


def _call(link: Link[CallsEdge]) -> Fact:
    methods = some(link.edge.methods, 20)
    origin = f" ({address_origin(link.edge)})" if link.outgoing else ""
    return at_link(possibly(link) + label(link.node) + (f": {methods}" if methods else "") + origin, link)


def _unidentified(functions: list[FunctionNode]) -> list[Fact]:
    """One fact for each place that an address comes from."""
    facts: list[Fact] = []
    for origin, calls in unidentified_calls(functions).items():
        methods = some((call.method or "any method" for call in calls), 20)
        facts.append(Fact(f"An unidentified contract: {methods} ({origin})", None, calls[0].path, calls[0].line))
    return facts


def _emitted(event: Node, edge: EmitsEdge) -> str:
    return event_text(event, edge) if isinstance(event, EventNode) else event.title


def _raised(link: Link[RaisesEdge]) -> list[Fact]:
    codes = {each.name: each.code for each in link.node.variants} if isinstance(link.node, ErrorNode) else {}
    told = {name: f"{name} = {codes[name]}" if name in codes else name for name in link.edge.variants}
    return [at_link(f"{link.node.title}: {told[name]}", placed) for name, placed in raised_at(link)]


def _contract(snapshot: Snapshot, contract: ContractNode) -> Chapters:
    table = authority_table(snapshot, contract.id)
    about = [at_node(f"Contract of the crate {contract.crate}" if contract.crate else "Contract", contract)]
    if side_role(contract):
        about.append(Fact(f"It is {side_role(contract)}."))
    about += _plain(contract)["About"] + [Fact(f"Its code: {upgrade_phrase(contract)}")]
    if contract.shares_wasm_with:
        about.append(Fact(sharing_phrase(contract), contract.shares_wasm_with[0]))
    if contract.unseen_exports:
        about.append(Fact(f"It may export more functions, from {some(contract.unseen_exports)}."))
    if contract.implements_traits:
        about.append(Fact(f"Implements {some(contract.implements_traits, 20)}"))
    functions = [row.function for row in table]
    acting = [row for row in table if row.changes or not _is_open(row.function)]
    others = some((row.function.title for row in table if row not in acting), 200)
    acting.sort(key=lambda row: not row.changes)
    rows = [at_node(f"{row.function.title}: {row_text(snapshot, row)}", row.function) for row in acting]
    return {
        "About": about,
        "Entry points": rows + ([Fact(f"No signature, write or token move seen in: {others}")] if others else []),
        "Storage": [at_node(_typed(key), key) for key in keys_of(snapshot, [contract])],
        "Calls": [*map(_call, links_from(snapshot, contract.id, CallsEdge)), *_unidentified(functions)],
        "Called by": [
            _call(link) for link in links_to(snapshot, contract.id, CallsEdge) if isinstance(link.node, FunctionNode)
        ],
        "Tokens": [at_node(token_use(asset), asset) for asset in touched(snapshot, [contract], AssetNode)],
        "Emits": [at_node(event_text(event), event) for event in touched(snapshot, [contract], EventNode)],
        "Raises": [at_node(error.title, error) for error in touched(snapshot, [contract], ErrorNode)],
    }


def _is_open(function: FunctionNode) -> bool:
    does_more = function.deploys or function.unknown_calls or function.features or function.under_features
    return asks_no_signature(function) and not does_more


def _typed(key: StorageNode) -> str:
    return key.title + holding(key)


def token_use(asset: AssetNode, with_contract: bool = False) -> str:
    name = full_label(asset) if with_contract else asset.title
    return f"{name}: {some(asset.methods, 20)} ({address_origin(asset)})"


def _key(snapshot: Snapshot, key: StorageNode) -> Chapters:
    payload = key.payload_types
    about = [at_node(_typed(key) + (f", one for each ({', '.join(payload)})" if payload else ""), key)]
    if (held := type_held(snapshot, key)) and held.fields:
        about.append(Fact(f"Its fields: {some(map(str, held.fields), 30)}", held.id))
    return {
        "About": about,
        "Lifetime": [Fact(lifetime(snapshot, key))],
        "Written by": _accesses(links_to(snapshot, key.id, WritesEdge)),
        "Decides who may call": [at_node(label(function), function) for function in gated_by(snapshot, key)],
        "Read by": _accesses(links_to(snapshot, key.id, ReadsEdge)),
        "Extended by": _named(links_to(snapshot, key.id, ExtendsEdge)),
    }


def _asset(snapshot: Snapshot, asset: AssetNode) -> Chapters:
    calls = [link for link in links_to(snapshot, asset.id, CallsEdge) if isinstance(link.node, FunctionNode)]
    return {
        "About": [at_node(token_use(asset), asset)],
        "Moves": [
            at_link(f"{label(call.node)}: {move}. {who_may_call(call.node)}", link)
            for call in calls
            if isinstance(call.node, FunctionNode)
            for move, link in movements(asset, call)
        ],
        "Called by": [_call(link) for link in calls],
    }


def _event(snapshot: Snapshot, event: EventNode) -> Chapters:
    def emitter(link: Link[EmitsEdge]) -> Fact:
        own = "" if link.edge.topics is None else f": {event_text(event, link.edge)}"
        return at_link(label(link.node) + own, link)

    return {
        "About": [at_node(event_text(event), event), *_plain(event)["About"]],
        "Emitted by": [*map(emitter, links_to(snapshot, event.id, EmitsEdge))],
    }


def _error_variant(error: ErrorNode, variant: ErrorCode, raised_by: list[str]) -> Fact:
    raised = f"raised by {some(raised_by, 12)}" if raised_by else "no entry point was seen to raise it"
    line = error.lines.get(variant.name)
    return Fact(f"{variant.name} = {variant.code}: {raised}", None, error.path if line else None, line)


def _error(snapshot: Snapshot, error: ErrorNode) -> Chapters:
    about = [at_node(f"Errors of the crate {error.crate or 'unknown'}", error), *_plain(error)["About"]]
    if error.deployed_mismatch:
        about.append(Fact(error.deployed_mismatch))
    by_variant = raisers(snapshot, error)
    variants = [_error_variant(error, each, by_variant.get(each.name, [])) for each in error.variants]
    return {"About": about, "Variants": variants}


def _type(snapshot: Snapshot, type_: TypeNode) -> Chapters:
    users = [node for node in snapshot.nodes.values() if type_.id in node.used_types.values()]
    return {
        **_plain(type_),
        "Variants": [Fact(variant_text(variant)) for variant in type_.variants or ()],
        "Used by": [at_node(full_label(user), user) for user in users if user is not type_],
    }


def _doc_lines(summary: str | None, most: int) -> list[str]:
    """Its opening, then each item of its list."""
    opening, *items = (summary or "").split(f"{BULLET} ")
    lines = [opening, *(f"{BULLET} {item}" for item in items[:_MOST_ITEMS])]
    more = [f"and {len(items) - _MOST_ITEMS} more in its doc comment"] if len(items) > _MOST_ITEMS else []
    return [one_line(line, most) for line in lines if line] + more


def _plain(node: Node) -> Chapters:
    body = node.body if isinstance(node, TaskNode) else None
    about = [*_doc_lines(node.summary, 600), *([one_line(body, 600)] if body else [])]
    if isinstance(node, ContractNode | DeploymentNode):
        about += describe(node)
    fields = [Fact(str(each)) for each in node.fields or ()] if isinstance(node, TypeNode) else []
    return {"About": [Fact(text) for text in dict.fromkeys(about)], "Fields": fields}


def link_label(link: Link[Edge]) -> str:
    return label(link.node) + (" (inferred)" if link.is_inferred else "")


def _feature(snapshot: Snapshot, feature: FeatureNode) -> Chapters:
    parts = links_from(snapshot, feature.id, IncludesEdge)
    missing = [Fact(f"It names {name}, which is no entry point now.") for name in feature.unresolved]
    return {
        "About": [at_node(feature.summary or "A feature", feature), *missing],
        "Entry points": [at_node(label(p.node), p.node) for p in parts if not p.is_inferred],
        "Paths": [Fact(glob) for glob in feature.paths],
        "Reaches (inferred)": [at_node(full_label(p.node), p.node) for p in parts if p.is_inferred],
        "Runs": _runs(links_to(snapshot, feature.id, ServedEdge)),
    }


def _run(snapshot: Snapshot, run: RunNode) -> Chapters:
    record, modified = run.run, links_from(snapshot, run.id, ModifiedEdge)
    about = [
        run.summary,
        record.task and f'Asked: "{one_line(record.task, 300)}"',
        record.commit and f"Began at {record.commit[:8]} on {record.branch or 'no branch'}",
        record.model and f"Model: {record.model}",
        "" if record.cost is None else f"Cost: ${record.cost:.2f}",
        f"{plural(len(record.rules), 'rule')} in force" if record.rules else "",
        "It is shared." if record.shared else "It is personal.",
    ]
    helpers = [Fact(short_id(each)) for each in record.functions if not each.startswith("function:")]
    blocks = record.blocks
    return {
        "About": [Fact(text) for text in about if text],
        "Violations": [Fact(f"{each.rule}: {each.evidence}", each.rule) for each in record.violations],
        "Blocked": [Fact(f"{plural(blocks.count(rule), 'call')} by {rule}", rule) for rule in dict.fromkeys(blocks)],
        "Served": [at_node(link.node.title, link.node) for link in links_from(snapshot, run.id, ServedEdge)],
        "Modified": [at_node(label(link.node), link.node) for link in modified if not link.edge.note] + helpers,
        "Affected": [at_node(label(link.node), link.node) for link in modified if link.edge.note],
        "Files": [Fact(file) for file in record.files],
        "Tests": [
            Fact(f"{test.command}: {test.result}" + ("" if test.final else ", before its last edit"))
            for test in record.tests
        ],
        "Lessons": [Fact(lesson, lesson) for lesson in record.lessons],
        "Derives from": _runs(links_from(snapshot, run.id, DerivesFromEdge)),
        "Carried on by": _runs(links_to(snapshot, run.id, DerivesFromEdge)),
    }


def _runs(found: Iterable[Link[Edge]]) -> list[Fact]:
    return [Fact(f'"{link.node.title}" {link.node.summary}', link.node.id) for link in found]


def _own_chapters(snapshot: Snapshot, node: Node) -> Chapters | None:
    """None for a kind that has no story of its own."""
    match node:
        case FunctionNode():
            return _function(snapshot, node)
        case ContractNode():
            return _contract(snapshot, node)
        case StorageNode():
            return _key(snapshot, node)
        case AssetNode():
            return _asset(snapshot, node)
        case ErrorNode():
            return _error(snapshot, node)
        case EventNode():
            return _event(snapshot, node)
        case TypeNode():
            return _type(snapshot, node)
        case FeatureNode():
            return _feature(snapshot, node)
        case RunNode():
            return _run(snapshot, node)
        case _:
            return None
