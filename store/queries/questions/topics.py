"""Answers to questions about a whole project or contract: what is open, what moves money, what is stored."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from ....base.data import grouped
from ....scanner.model import (
    AssetNode,
    ContractNode,
    DeploymentNode,
    ErrorNode,
    FunctionNode,
    ReadsEdge,
    StorageNode,
    TaskNode,
    TestsEdge,
    WritesEdge,
)
from ...snapshot import Snapshot
from ..authority import (
    CONSTRUCTOR,
    AuthorityRow,
    asks_no_signature,
    authority_table,
    calls_made,
    in_one_wasm,
    in_other_builds,
    setters,
    who_may_call,
)
from ..builds import may_be_open, may_upgrade
from ..findings import ranked
from ..links import ends, functions_of, links_from, links_to, touched
from ..lookup import own_contracts
from ..statements import Fact, Section, at_node, of_finding
from ..storage import TIERS, is_extended, keys_of
from ..story import findings_on, row_text, story, token_use
from ..value import may_also_move
from ..wording import bare_name, holding, key_name, label, some, upgrade_phrase

Teller = Callable[[Snapshot, list[ContractNode], str], list[Section]]
MOST_IN_FULL = 3
_WAYS = {" out": r"\b(out|leaves?|send|drain)\b", " in from": r"\b(into|enters?)\b"}


@dataclass(frozen=True)
class Topic:
    title: str
    asked_by: str  # a pattern
    tell: Teller


class Absence(Section):
    """Says that there is nothing, which is only as true as the reading of the question."""


def topics_of(question: str) -> list[Topic]:
    """`question` is in lower case, here and for each teller."""
    found = [topic for topic in TOPICS if re.search(topic.asked_by, question)]
    return [topic for topic in found if not (topic.asked_by == _SIGNED and re.search(_UNSIGNED, question))]


def _rows(snapshot: Snapshot, contracts: list[ContractNode]) -> list[AuthorityRow]:
    return [row for contract in contracts for row in authority_table(snapshot, contract.id)]


def row_fact(snapshot: Snapshot, row: AuthorityRow) -> Fact:
    return at_node(f"{label(row.function)}: {row_text(snapshot, row)}", row.function)


def _or_else(title: str, facts: list[Fact], nothing: str) -> Section:
    return Section(title, facts) if facts else Absence(title, [Fact(nothing)])


def unseen_in(snapshot: Snapshot, contracts: list[ContractNode]) -> Section:
    functions = (each for contract in contracts for each in functions_of(snapshot, contract.id))
    hidden = some(dict.fromkeys(name for function in functions for name in function.not_seen_through))
    return Section("There may be more in what is not seen through", [Fact(hidden)] if hidden else [])


def _open(snapshot: Snapshot, contracts: list[ContractNode], _: str) -> list[Section]:
    rows = _rows(snapshot, contracts)
    unsigned = [row for row in rows if asks_no_signature(row.function) or may_be_open(row.function)]
    unknown = [row for row in rows if row.function.not_seen_through and not row.function.requires_auth]
    quiet = some((label(row.function) for row in unsigned if not row.changes), 40)
    return [
        _or_else("They change something", [row_fact(snapshot, row) for row in unsigned if row.changes], "None seen."),
        Section("Not seen through", [row_fact(snapshot, row) for row in unknown]),
        Section("No write or token move seen", [Fact(quiet)] if quiet else []),
    ]


def _signers(snapshot: Snapshot, contracts: list[ContractNode], _: str) -> list[Section]:
    def by_signer(contract: ContractNode) -> list[Fact]:
        names = grouped((row.who, row.function.title) for row in authority_table(snapshot, contract.id))
        return [Fact(f"{who}: {some(titles, 30)}", contract.id) for who, titles in names.items()]

    return [Section(label(contract), by_signer(contract)) for contract in contracts]


def _value(snapshot: Snapshot, contracts: list[ContractNode], question: str) -> list[Section]:
    only = re.findall(r"mint|burn|clawback", question.lower())
    moves = [
        at_node(f"{label(row.function)}: {'; '.join(chosen)}. {row.who}", row.function)
        for row in _rows(snapshot, contracts)
        if (chosen := [move for move in row.value if not only or move.startswith(tuple(only))])
    ]
    if way := next((way for way, pattern in _WAYS.items() if re.search(pattern, question)), None):
        moves.sort(key=lambda move: way not in move.text)
    tokens = [] if only else touched(snapshot, contracts, AssetNode)
    assets = [at_node(token_use(asset, with_contract=True), asset) for asset in tokens]
    nothing = f"No entry point was seen to {' or '.join(only) or 'move'} a token through a token client."
    unseen = may_also_move(snapshot, [each for contract in contracts for each in functions_of(snapshot, contract.id)])
    return [_or_else("Moves", moves, nothing), Section("Out of sight", unseen), Section("Tokens", assets)]


def _storage(snapshot: Snapshot, contracts: list[ContractNode], question: str) -> list[Section]:
    unextended = re.search(r"(?i)\b(never|not|no|without|missing|un)\W*(\w+ )?(ttl|extend|bump)", question)
    contracts = in_one_wasm(snapshot, contracts)  # they share one storage
    keys = [key for key in keys_of(snapshot, contracts) if not (unextended and is_extended(snapshot, key))]

    def fact(key: StorageNode) -> Fact:
        owner = f"{label(snapshot.nodes[key.contract])}: " if len(contracts) > 1 else ""
        writers = some(writer.title for writer in ends(links_to(snapshot, key.id, WritesEdge))) or "no entry point"
        ttl = "TTL extended" if is_extended(snapshot, key) else "no TTL extension seen"
        return at_node(f"{owner}{key_name(key)}{holding(key)}; {ttl}; written by {writers}", key)

    fates = {"temporary": "lost on expiry", "persistent": "archived on expiry", "instance": "archived with it"}
    tiers = [tier for tier in TIERS if tier in question] or (
        ["temporary"] if re.search(_LOST, question) else TIERS[::-1]
    )
    by_tier = {tier: [fact(key) for key in keys if key.durability == tier] for tier in tiers}
    by_tier = {tier: facts for tier, facts in by_tier.items() if facts} if keys and len(tiers) > 2 else by_tier
    return [_or_else(f"{tier.capitalize()} ({fates[tier]})", facts, "None seen.") for tier, facts in by_tier.items()]


def _written(snapshot: Snapshot, contracts: list[ContractNode], _: str) -> list[Section]:
    most = 12 if len(contracts) > 3 else 60

    def by_tier(contract: ContractNode) -> list[Fact]:
        keys = [key for key in keys_of(snapshot, [contract]) if snapshot.incoming(key.id, WritesEdge)]
        names = {tier: [bare_name(key) for key in keys if key.durability == tier] for tier in TIERS}
        return [Fact(f"{tier}: {some(found, most)}", contract.id) for tier, found in names.items() if found]

    return [_or_else(label(contract), by_tier(contract), "No storage key.") for contract in contracts]


def _story_section(title: str) -> Teller:
    """One section of each contract's story."""

    def tell(snapshot: Snapshot, contracts: list[ContractNode], _: str) -> list[Section]:
        sections = ((contract, section) for contract in contracts for section in story(snapshot, contract))
        found = [Section(label(contract), section.facts) for contract, section in sections if section.title == title]
        return found or [Absence(title, [Fact("None seen.")])]

    return tell


def _errors(snapshot: Snapshot, contracts: list[ContractNode], _: str) -> list[Section]:
    def codes(error: ErrorNode) -> Fact:
        variants = (f"{variant.name} = {variant.code}" for variant in error.variants)
        return at_node(f"{error.title}: {some(variants, 60)}", error)

    return [_or_else("Raised", [codes(error) for error in touched(snapshot, contracts, ErrorNode)], "None seen.")]


def _untested(snapshot: Snapshot, contracts: list[ContractNode], _: str) -> list[Section]:
    def fact(contract: ContractNode) -> Fact:
        functions = [each for each in functions_of(snapshot, contract.id) if not each.title.startswith("__")]
        missed = [each.title for each in functions if not snapshot.incoming(each.id, TestsEdge)]
        rest = f"; not {some(missed, 30)}" if missed else ""
        return at_node(f"{label(contract)}: {len(functions) - len(missed)} of {len(functions)}{rest}", contract)

    return [Section("Entry points that a Rust test was seen to call, set-up included", [*map(fact, contracts)])]


def _contracts(_: Snapshot, contracts: list[ContractNode], __: str) -> list[Section]:
    def facts(contract: ContractNode) -> list[Fact]:
        about = at_node(f"{contract.summary or 'A contract.'} It is {upgrade_phrase(contract)}.", contract)
        entry_points = some(contract.functions, 12 if len(contracts) > 3 else 200)
        return [about, Fact(entry_points)] if entry_points else [about]

    return [Section(label(contract), facts(contract)) for contract in contracts]


def _findings(snapshot: Snapshot, contracts: list[ContractNode], _: str) -> list[Section]:
    found = {finding.id: finding for contract in contracts for finding in findings_on(snapshot, contract)}
    findings = snapshot.findings if contracts == own_contracts(snapshot) else found.values()
    facts = [of_finding(finding) for finding in ranked(findings)]
    return [_or_else("Warnings first, then notes", facts, "None. That is no proof of safety.")]


def _deployments(snapshot: Snapshot, contracts: list[ContractNode], _: str) -> list[Section]:
    linked = [node for contract in contracts for node in snapshot.deployments_of(contract)]
    nodes = snapshot.of_kind(DeploymentNode) if contracts == own_contracts(snapshot) else linked
    facts = [Fact(f"{node.title}: {node.contract_id}. {node.summary or ''}", node.id) for node in nodes]
    return [_or_else("Known", facts, "None. `stellar-memory deployment add` records one.")]


def _tasks(snapshot: Snapshot, _: list[ContractNode], __: str) -> list[Section]:
    return [_or_else("Open", [at_node(task.title, task) for task in snapshot.of_kind(TaskNode)], "None.")]


def upgrades(snapshot: Snapshot, contracts: list[ContractNode], _: str) -> list[Section]:
    rows = [row for row in _rows(snapshot, in_one_wasm(snapshot, contracts)) if may_upgrade(row.function)]
    sections = [Section(label(row.function), _upgrade(snapshot, row, len(rows) <= MOST_IN_FULL)) for row in rows]
    fixed = [label(contract) for contract in contracts if contract.upgradeable is False]
    unsure = [contract for contract in contracts if contract.upgradeable is None]
    unknown = [_unknown(contract) for contract in unsure if not contract.optional_upgrades]
    if len(fixed) == len(contracts):
        return [Absence("Nobody", [Fact(f"No entry point replaces the code of {some(fixed, 12)}.")])]
    if not rows:
        sections.append(Absence("Nobody, as far as was seen", [Fact("No entry point was seen to replace its code.")]))
    fixed_facts = [Fact(some(fixed, 12))] if fixed else []
    return [*sections, Section("Cannot replace their code", fixed_facts), Section("Cannot be told", unknown)]


def _unknown(contract: ContractNode) -> Fact:
    unseen = contract.not_seen_through
    why = f"no upgrade was seen; not seen through: {some(unseen, 3)}" if unseen else "its source is not here"
    return at_node(f"{label(contract)}: {why}", contract)


def _upgrade(snapshot: Snapshot, row: AuthorityRow, in_full: bool) -> list[Fact]:
    """With who sets the keys that it reads: they choose the signer, or the code that is staged."""
    function = row.function
    writes = some((key.title for key in row.writes), 20) or "no storage key"
    facts = [at_node(f"Who: {row.who}", function), Fact(f"Writes {writes}")]
    facts += map(Fact, in_other_builds(snapshot, function))
    if calls := calls_made(snapshot, function):
        facts.append(Fact(f"Calls {some(calls)}"))
    if function.not_seen_through:
        facts.append(Fact(f"Not seen through: {some(function.not_seen_through)}"))
    gates = {check.key for check in function.authority}
    inputs: list[str] = []
    read = ends(links_from(snapshot, function.id, ReadsEdge), StorageNode)
    for key in sorted(read, key=lambda key: key.id not in gates):
        writers = [writer for writer in setters(snapshot, key) if writer is not function]
        if in_full:
            facts += [at_node(f"{key_name(key)} is set by {each.title}: {_by_whom(each)}", each) for each in writers]
        elif writers and key.id in gates:
            facts.append(Fact(f"{key_name(key)} is set by {some(each.title for each in writers)}", key.id))
        elif writers:
            inputs.append(f"{bare_name(key)} ({some((each.title for each in writers), 2)})")
    return facts + ([Fact(f"Reads, with who sets each: {some(inputs)}")] if inputs else [])


def _by_whom(writer: FunctionNode) -> str:
    return "at deployment" if writer.title == CONSTRUCTOR else who_may_call(writer)


_UNSIGNED = (
    r"\b(any(one|body)|permissionless|un(protected|authenticated|gated|guarded))\b"
    r"|\b(no|not|without|missing|lacks?) (\w+ )?(require_)?(auth|sign)"
)
_LOST = r"\b(lost|for good|forever|permanently)\b"
_MONEY = r"\b(funds|money|tokens|assets|mint|burn|clawback)\b|\b(which|what) (token|asset)\b|\bmoves? value"
_SIGNED = (
    r"\bwho (can|may) (call|do) (what|which)|\b(require|need)\w*[ _](\w+ )?(auth|sign)"
    r"|\b(access control|authority|authori[sz]ation|permissions|roles|privileged)\b"
)
_RISKS = r"\b(findings?|warnings?|risks?|risky|vulnerab\w+|wrong|(un)?safe|secure|bugs?|problems?)\b"

UPGRADES = Topic(
    "Who can upgrade", r"\bupgrad(e|es|ed|e?able)\b|\b(replace|update|change)s? (\w+ )?(code|wasm)", upgrades
)
WRITES = Topic(
    "What the entry points write", r"(?<!points )(?<!functions )(?<!who )(?<!what )\bwrit(es?|ten)\W*$", _written
)
VALUE = Topic("What moves value", _MONEY, _value)
TOPICS = (
    UPGRADES,
    WRITES,
    Topic("Entry points that ask for no signature", _UNSIGNED, _open),
    Topic("Who may call what", _SIGNED, _signers),
    VALUE,
    Topic(
        "Storage", _LOST + r"|\b(storage|keys|ttl|expir\w+|temporary|persistent|archived|stores?|is stored)\b", _storage
    ),
    Topic("Calls", r"\bcalls? (wh\w+|each|other)|\b(cross.contract|call graph|interact)", _story_section("Calls")),
    Topic("Events", r"\bevents\b|\bemit", _story_section("Emits")),
    Topic("Errors", r"\berror(s| codes)\b", _errors),
    Topic("Tests", r"\b(un)?tested\b|\bcoverage\b", _untested),
    Topic("Contracts", r"\b(what|which|list)( the| all)? (contracts|entry points) ?(are there|exist|\W*$)", _contracts),
    Topic("Findings", _RISKS, _findings),
    Topic("Deployments", r"\b(deployed|deployments?|drift\w*|testnet|mainnet|on.chain)\b", _deployments),
    Topic("Tasks", r"\b(tasks|todos?|left to do)\b", _tasks),
)
OF_CODE = [topic for topic in TOPICS if topic is WRITES or topic.title in ("Storage", "Calls", "Events", "Errors")]
