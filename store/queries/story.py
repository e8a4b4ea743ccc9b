"""A node's story: what is known of it, section by section, each fact with its place in the source."""

from collections.abc import Callable

from ...base.features import label_of, label_words
from ...scanner.model import Finding, Json, Node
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
    who_may_call,
)
from .builds import differences, only_built
from .deployments import describe
from .findings import ranked
from .links import Link, calls_to, functions_of, links, links_from, links_to, touched
from .lookup import side_role
from .statements import Fact, Section, at_link, at_node, of_finding
from .storage import fields_held, keys_of, lifetime
from .value import address_origin, movements, possibly, raisers, unidentified_calls, value_moved
from .wording import (
    full_label,
    holding,
    key_name,
    label,
    one_line,
    short_id,
    signature,
    some,
    upgrade_phrase,
    variant_text,
)

Chapters = dict[str, list[Fact]]
_CONTEXT = ("deployed as", "deployed by", "tested by", "documented in", "mentioned in", "part of", "modified by")


def story(snapshot: Snapshot, node: Node) -> list[Section]:
    """Only the sections that have something to say."""
    chapters: Chapters = {"About": _caveats(node)}
    tell = _TELLERS.get(node.kind)
    for title, facts in (tell(snapshot, node) if tell else _plain(node)).items():
        chapters.setdefault(title, []).extend(facts)
    chapters["About"] += _builds(node, chapters["About"])
    chapters["Findings"] = [of_finding(finding) for finding in ranked(findings_on(snapshot, node))]
    for link in links(snapshot, node.id):
        if not tell or link.label in _CONTEXT:
            chapters.setdefault(link.label.capitalize(), []).append(at_link(link_label(link), link))
    return [Section(title, facts) for title, facts in chapters.items() if facts]


def findings_on(snapshot: Snapshot, node: Node) -> list[Finding]:
    """Its own; for a contract those of its parts; for a function also those on a key whose story runs through it."""
    parts = [node]
    if node.kind == "contract":
        parts += functions_of(snapshot, node.id) + snapshot.targets(node.id, "deployed_as")
        parts += [part for kind in ("storage", "asset", "error") for part in touched(snapshot, [node], kind)]
    found = [finding for part in parts for finding in snapshot.findings_of(part.id)]
    if node.kind == "function":
        body = range(node.line or 0, node.data.get("endLine", 0) + 1)
        on_keys = (f for key in snapshot.targets(node.id, "reads", "writes") for f in snapshot.findings_of(key.id))
        found += [f for f in on_keys if any(step.path == node.path and step.line in body for step in f.evidence)]
    return found


def row_text(snapshot: Snapshot, row: AuthorityRow) -> str:
    """One line of the authority table."""
    effects = ["Replaces the code"] if row.upgrades else []
    effects += [f"Writes {some(map(key_name, row.writes))}"] if row.writes else []
    effects += [f"Moves value: {'; '.join(row.value)}"] if row.value else []
    effects += [f"Calls {some(calls, 4)}"] if (calls := calls_made(snapshot, row.function)) else []
    return ". ".join([row.who, *effects, *in_other_builds(snapshot, row.function)])


def _caveats(node: Node) -> list[Fact]:
    stale = "Its file is absent or does not parse: these are its last good facts."
    return [Fact(stale)] if node.data.get("stale") else []


def _builds(node: Node, about: list[Fact]) -> list[Fact]:
    needed = label_words(label_of(node.data))
    told = [] if any(needed in fact.text for fact in about) else [only_built(node)]
    return [Fact(f"{text}.") for text in told + differences(node) if text]


def _function(snapshot: Snapshot, function: Node) -> Chapters:
    data, unseen = function.data, function.data.get("notSeenThrough")
    calls = links_from(snapshot, function.id, "calls")
    about = [at_node(signature(function), function)]
    about += [Fact(one_line(function.summary, 400))] if function.summary else []
    about += [Fact(f"Its body is the default of the trait {data['inherited']}.")] if data.get("inherited") else []
    about += [Fact("It replaces this contract's code.")] if data.get("upgrades") else []
    about += [Fact("It deploys a contract.")] if data.get("deploys") else []
    return {
        "About": about,
        "Who may call it": _who(snapshot, function),
        "Reads": _accesses(links_from(snapshot, function.id, "reads")),
        "Writes": _accesses(links_from(snapshot, function.id, "writes")),
        "Extends": _named(links_from(snapshot, function.id, "extends")),
        "Calls": [*map(_call, calls), *_unidentified([function])],
        "Moves": [at_link(move, link) for move, link in value_moved(snapshot, function)],
        "Emits": _named(links_from(snapshot, function.id, "emits")),
        "Raises": [at_link(_raised(link), link) for link in links_from(snapshot, function.id, "raises")],
        "Called by": [at_link(possibly(link) + label(link.node), link) for link in calls_to(snapshot, function)],
        "Not seen through": [Fact(f"{some(unseen, 20)}: may also sign or touch storage")] if unseen else [],
    }


def _at(entry: Json) -> tuple[str | None, int | None]:
    return entry.get("path"), entry.get("line")


def _who(snapshot: Snapshot, function: Node) -> list[Fact]:
    """In a sentence; then where any further party signs, and who can change the keys that decide it."""
    checks: list[Json] = function.data.get("authority") or [{}]
    facts = [Fact(who_may_call(function), checks[0].get("key"), *_at(checks[0]))]
    further = {_at(check): check for check in checks if _at(check) != _at(checks[0])}
    facts += [Fact(f"The check of `{check['who']}`", check.get("key"), *at) for at, check in further.items()]
    for key in filter(None, map(snapshot.nodes.get, dict.fromkeys(check.get("key", "") for check in checks))):
        writers = some(writer.title for writer in setters(snapshot, key)) or "no entry point"
        facts.append(Fact(f"{key_name(key)} is set by {writers}", key.id))
    return facts


def _named(found: list[Link]) -> list[Fact]:
    return [at_link(label(link.node), link) for link in found]


def _accesses(found: list[Link]) -> list[Fact]:
    """One fact for each key or function at the other end, whatever the number of verbs."""
    by_end: dict[str, list[Link]] = {}
    for link in found:
        by_end.setdefault(link.node.id, []).append(link)
    facts: list[Fact] = []
    for same in by_end.values():
        link, verbs = same[0], some((link.edge.note or link.edge.kind).replace("`", "") for link in same)
        text = f"{label(link.node)}: {verbs}"
        if link.edge.kind == "writes":
            text += "" if any(each.edge.data.get("always", True) for each in same) else ", on some paths"
            text += "" if link.outgoing else f". {who_may_call(link.node)}"
        facts.append(at_link(text, link))
    return facts


def _call(link: Link) -> Fact:
    methods = some(link.edge.data.get("methods", ()), 20)
    origin = f" ({address_origin(link.edge.data)})" if link.outgoing and "addressOrigin" in link.edge.data else ""
    return at_link(possibly(link) + label(link.node) + (f": {methods}" if methods else "") + origin, link)


def _unidentified(functions: list[Node]) -> list[Fact]:
    """One fact for each place that an address comes from."""
    facts: list[Fact] = []
    for origin, calls in unidentified_calls(functions).items():
        methods = some((call.get("method", "any method") for call in calls), 20)
        facts.append(Fact(f"An unidentified contract: {methods} ({origin})", None, *_at(calls[0])))
    return facts


def _raised(link: Link) -> str:
    codes = {variant["name"]: variant["code"] for variant in link.node.data.get("variants", ())}
    variants = [f"{name} = {codes[name]}" if name in codes else name for name in link.edge.data.get("variants", ())]
    return link.node.title + (f": {', '.join(variants)}" if variants else "")


def _contract(snapshot: Snapshot, contract: Node) -> Chapters:
    data, table = contract.data, authority_table(snapshot, contract.id)
    about = [at_node(f"Contract of the crate {data['crate']}" if "crate" in data else "Contract", contract)]
    about += [Fact(f"It is {side_role(contract)}.")] if side_role(contract) else []
    about += _plain(contract)["About"] + [Fact(f"Its code: {upgrade_phrase(contract)}")]
    about += [Fact(f"Implements {some(data['implementsTraits'], 20)}")] if data.get("implementsTraits") else []
    functions = [row.function for row in table]
    acting = [row for row in table if row.changes or not _is_open(row.function)]
    others = some((row.function.title for row in table if row not in acting), 200)
    acting.sort(key=lambda row: not row.changes)
    rows = [at_node(f"{row.function.title}: {row_text(snapshot, row)}", row.function) for row in acting]
    return {
        "About": about,
        "Entry points": rows + ([Fact(f"No signature, write or token move seen in: {others}")] if others else []),
        "Storage": [at_node(_typed(key), key) for key in keys_of(snapshot, [contract])],
        "Calls": [*map(_call, links_from(snapshot, contract.id, "calls")), *_unidentified(functions)],
        "Called by": [_call(link) for link in links_to(snapshot, contract.id, "calls") if link.node.kind == "function"],
        "Tokens": [at_node(token_use(asset), asset) for asset in touched(snapshot, [contract], "asset")],
        "Emits": [at_node(event.title, event) for event in touched(snapshot, [contract], "event")],
        "Raises": [at_node(error.title, error) for error in touched(snapshot, [contract], "error")],
    }


def _is_open(function: Node) -> bool:
    return (
        asks_no_signature(function)
        and not {"deploys", "unknownCalls", "features", "underFeatures"} & function.data.keys()
    )


def _typed(key: Node) -> str:
    return key.title + holding(key)


def token_use(asset: Node, with_contract: bool = False) -> str:
    name = full_label(asset) if with_contract else asset.title
    return f"{name}: {some(asset.data.get('methods', ()), 20)} ({address_origin(asset.data)})"


def _key(snapshot: Snapshot, key: Node) -> Chapters:
    payload = key.data.get("payloadTypes")
    about = [at_node(_typed(key) + (f", one for each ({', '.join(payload)})" if payload else ""), key)]
    if fields := fields_held(snapshot, key):
        told = some(("{name}: {type}".format(**field) for field in fields), 30)
        about.append(Fact(f"Its fields: {told}", key.data["types"][key.data["valueType"]]))
    return {
        "About": about,
        "Lifetime": [Fact(lifetime(snapshot, key))],
        "Written by": _accesses(links_to(snapshot, key.id, "writes")),
        "Decides who may call": [at_node(label(function), function) for function in gated_by(snapshot, key)],
        "Read by": _accesses(links_to(snapshot, key.id, "reads")),
        "Extended by": _named(links_to(snapshot, key.id, "extends")),
    }


def _asset(snapshot: Snapshot, asset: Node) -> Chapters:
    calls = [link for link in links_to(snapshot, asset.id, "calls") if link.node.kind == "function"]
    return {
        "About": [at_node(token_use(asset), asset)],
        "Moves": [
            at_link(f"{label(link.node)}: {move}. {who_may_call(link.node)}", link)
            for call in calls
            for move, link in movements(asset, call)
        ],
        "Called by": [_call(link) for link in calls],
    }


def _error_variant(variant: Json, raised_by: list[str]) -> Fact:
    told = f"raised by {some(raised_by, 12)}" if raised_by else "no entry point was seen to raise it"
    return Fact(f"{variant['name']} = {variant['code']}: {told}")


def _error(snapshot: Snapshot, error: Node) -> Chapters:
    about = [at_node(f"Errors of the crate {error.data.get('crate', 'unknown')}", error), *_plain(error)["About"]]
    about += [Fact(error.data["deployedMismatch"])] if error.data.get("deployedMismatch") else []
    by_variant = raisers(snapshot, error)
    variants = [_error_variant(each, by_variant.get(each["name"], [])) for each in error.data.get("variants", ())]
    return {"About": about, "Variants": variants}


def _type(snapshot: Snapshot, type_: Node) -> Chapters:
    users = [node for node in snapshot.nodes.values() if type_.id in node.data.get("types", {}).values()]
    return {
        **_plain(type_),
        "Variants": [Fact(variant_text(variant)) for variant in type_.data.get("variants", ())],
        "Used by": [at_node(full_label(user), user) for user in users if user is not type_],
    }


def _plain(node: Node) -> Chapters:
    about = [one_line(text, 600) for text in (node.summary, node.data.get("body")) if text]
    if node.kind in ("contract", "deployment"):
        about += describe(node)
    fields = [Fact("{name}: {type}".format(**field)) for field in node.data.get("fields", ())]
    return {"About": [Fact(text) for text in dict.fromkeys(about)], "Fields": fields}


def link_label(link: Link) -> str:
    return label(link.node) + (" (inferred)" if link.edge.data.get("inferred") else "")


def feature_chapters(snapshot: Snapshot, feature: Node) -> dict[str, list[Fact]]:
    parts = links_from(snapshot, feature.id, "includes")
    missing = [Fact(f"It names {name}, which is no entry point now.") for name in feature.data["unresolved"]]
    return {
        "About": [at_node(feature.summary or "A feature", feature), *missing],
        "Entry points": [at_node(label(p.node), p.node) for p in parts if not p.edge.data.get("inferred")],
        "Paths": [Fact(glob) for glob in feature.data["paths"]],
        "Reaches (inferred)": [at_node(full_label(p.node), p.node) for p in parts if p.edge.data.get("inferred")],
        "Runs": _runs(links_to(snapshot, feature.id, "served")),
    }


def run_chapters(snapshot: Snapshot, run: Node) -> dict[str, list[Fact]]:
    data, modified = run.data, links_from(snapshot, run.id, "modified")
    about = [
        run.summary,
        "task" in data and f'Asked: "{one_line(data["task"], 300)}"',
        "commit" in data and f"Began at {data['commit'][:8]} on {data.get('branch', 'no branch')}",
        "model" in data and f"Model: {data['model']}",
        "cost" in data and f"Cost: ${data['cost']:.2f}",
        "rules" in data and f"{plural(len(data['rules']), 'rule')} in force",
        "It is shared." if data["shared"] else "It is personal.",
    ]
    helpers = [Fact(short_id(each)) for each in data.get("functions", ()) if not each.startswith("function:")]
    blocks: list[str] = data.get("blocks", [])
    return {
        "About": [Fact(text) for text in about if isinstance(text, str)],
        "Violations": [
            Fact(f"{each['rule']}: {each['evidence']}", each["rule"]) for each in data.get("violations", ())
        ],
        "Blocked": [Fact(f"{plural(blocks.count(rule), 'call')} by {rule}", rule) for rule in dict.fromkeys(blocks)],
        "Served": [at_node(link.node.title, link.node) for link in links_from(snapshot, run.id, "served")],
        "Modified": [at_node(label(link.node), link.node) for link in modified if not link.edge.note] + helpers,
        "Affected": [at_node(label(link.node), link.node) for link in modified if link.edge.note],
        "Files": [Fact(file) for file in data.get("files", ())],
        "Tests": [
            Fact(f"{test['command']}: {test['result']}" + ("" if test["final"] else ", before its last edit"))
            for test in data.get("tests", ())
        ],
        "Lessons": [Fact(lesson, lesson) for lesson in data.get("lessons", ())],
        "Derives from": _runs(links_from(snapshot, run.id, "derives_from")),
        "Carried on by": _runs(links_to(snapshot, run.id, "derives_from")),
    }


def _runs(found: list[Link]) -> list[Fact]:
    return [Fact(f'"{link.node.title}" {link.node.summary}', link.node.id) for link in found]


_TELLERS: dict[str, Callable[[Snapshot, Node], Chapters]] = {
    "function": _function,
    "contract": _contract,
    "storage": _key,
    "asset": _asset,
    "error": _error,
    "type": _type,
    "feature": feature_chapters,
    "run": run_chapters,
}
