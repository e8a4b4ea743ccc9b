"""Which nodes a question names. Where several have one name, the words around it decide."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from ....scanner.model import (
    NODE_KINDS,
    ContractNode,
    ErrorCode,
    ErrorNode,
    EventNode,
    FunctionNode,
    Node,
    StorageNode,
    TypeNode,
    only,
)
from ...snapshot import Snapshot
from ..links import touched
from ..lookup import own_contracts, side_role
from .words import is_plain, spelt_as_code, words

PARTS = ("function", "storage", "error", "event", "type")
_FILLER = ("soroban", "stellar", "contract")
Role = Literal["place", "actor", "state"] | None

_LONGEST_NAME = 10  # words
_KIND_WORDS = {"key": "storage", "struct": "type", "method": "function"} | {kind: kind for kind in PARTS}
_ARTICLES = ("the", "a", "an", "this", "that", "our")
_BEFORE: dict[Role, str] = {
    "place": r"in|of|on|from|upgrades?",
    "actor": r"do|does|would|will|calls?|calling",
    "state": r"(change|set|write|update|modify|read|store)s?",
}
_OBJECT = r"(writes|reads|calls|uses|changes|sets|updates|modifies|emits|call) \w+"  # a name, however plain
_ABOUT_STATE = re.compile(r"(?i)\b(chang|set|writ|updat|modif|stor|replac|expir|ttl|can the|who is|\w+ reads)")


@dataclass
class Candidates:
    """The nodes that one name may mean."""

    parts: list[Node] = field(default_factory=list[Node])
    contracts: list[ContractNode] = field(default_factory=list[ContractNode])  # by their whole name, or their crate's
    nicknamed: list[ContractNode] = field(default_factory=list[ContractNode])  # by a piece of it, such as "router"


def joined(text: str) -> str:
    return "".join(words(text))


def names(snapshot: Snapshot) -> dict[str, Candidates]:
    index: dict[str, Candidates] = defaultdict(Candidates)
    for node in snapshot.of_kind(*(NODE_KINDS[kind] for kind in PARTS)):
        for name in set(map(joined, _spellings(node))):
            index[name].parts.append(node)
    for contract in snapshot.of_kind(ContractNode):
        crate = contract.crate
        spellings = contract.title, contract.title.removesuffix("Contract"), crate
        for name in set(map(joined, (*spellings, re.sub(r"^soroban.|.contract$", "", crate)))):
            index[name].contracts.append(contract)
    for contract in own_contracts(snapshot):
        for name in _pieces(contract.title) | _pieces(contract.crate):
            index[name].nicknamed.append(contract)
    return {name: candidates for name, candidates in index.items() if name}


def ends_with(contract: ContractNode, name: str) -> bool:
    """A `LiquidityPoolRouter` is a router, and no pool."""
    return joined(contract.title.removesuffix("Contract")).endswith(name)


def _spellings(part: Node) -> list[str]:
    if isinstance(part, StorageNode):
        return [part.key, part.key.rpartition("::")[2], part.key.removesuffix("_KEY"), part.ledger_name]
    variants = part.variants if isinstance(part, ErrorNode) else ()
    topics = [part.topic] if isinstance(part, EventNode) else []
    return [part.title, *topics, *(variant.name for variant in variants)]


def _pieces(name: str) -> set[str]:
    kept = [word for word in words(name) if word not in _FILLER]
    return {"".join(kept[start:end]) for start in range(len(kept)) for end in range(start + 1, len(kept) + 1)}


@dataclass
class Mentions:
    contracts: list[ContractNode] = field(default_factory=list[ContractNode])
    parts: list[Node] = field(default_factory=list[Node])  # functions, keys, errors, events and types
    namesakes: list[Node] = field(default_factory=list[Node])  # the parts, and those of other kinds with their names
    actors: list[Node] = field(default_factory=list[Node])  # those that stand where only a function can: "does pay"
    variants: list[str] = field(default_factory=list[str])  # of the errors among them
    codes: list[str] = field(default_factory=list[str])  # of errors, as `#7`
    is_ambiguous: bool = False  # a word that was taken for a part may mean a contract
    is_pinned: bool = False  # a contract is named as the place to look in
    part_words: list[str] = field(default_factory=list[str])  # the words that named the parts
    other_words: list[str] = field(default_factory=list[str])  # those that name nothing, and are no part of asking


@dataclass(frozen=True)
class _Mention:
    name: str
    span: range  # among the question's words
    candidates: Candidates
    role: Role = None


def mentions(snapshot: Snapshot, question: str) -> Mentions:
    asked = words(question)[:200]
    kinds = {_KIND_WORDS[stem] for word in asked if (stem := word.removesuffix("s")) in _KIND_WORDS}
    quoted = [part for name in spelt_as_code(question) for part in name.split(".")]
    quoted += re.findall(r"(?i)\bdoes (\S+) (?:work|do)\b", question)
    forced = {*map(joined, quoted), "".join(asked)} - {"it", "this", "that"}
    index, joints = names(snapshot), _joints(question)
    found = list(_longest_names(index, asked, joints, forced))
    if re.fullmatch(_OBJECT, " ".join(asked[-2:])) and not any(each.span.stop == len(asked) for each in found):
        found = list(_longest_names(index, asked, joints, {*forced, asked[-1]}))

    of_parts = _coded_errors(snapshot, question)
    named = Mentions(codes=[mention.name for mention in of_parts])
    last: tuple[int, list[ContractNode]] = (-1, [])  # where the latest contract's name ended, and whom it meant
    for mention in found:
        candidates = mention.candidates
        both = [each for each in last[1] if each in candidates.contracts + candidates.nicknamed]
        if mention.span.start == last[0] and both:  # "the stableswap pool"
            named.contracts = [each for each in named.contracts if each in both or each not in last[1]]
            last = mention.span.stop, both
        elif meant := _contracts_meant(snapshot, mention, question, kinds if len(found) == 1 else set()):
            named.contracts += [each for each in meant if each not in named.contracts]
            last = mention.span.stop, meant
        else:
            of_parts.append(mention)

    named.is_pinned = any(mention.role == "place" and mention not in of_parts for mention in found)
    for mention in of_parts:
        nodes = _within(snapshot, mention.candidates.parts, named.contracts)
        if not (nodes or named.is_pinned):  # "who can deploy a pool?" asks of the factory
            nodes = [node for node in _own(snapshot, mention.candidates.parts) if isinstance(node, FunctionNode)]
        named.is_ambiguous |= any(ends_with(each, mention.name) for each in mention.candidates.nicknamed)
        named.actors += only(FunctionNode, nodes) if mention.role == "actor" else []
        named.namesakes += [node for node in nodes if node not in named.namesakes]
        nodes = [node for node in nodes if node.kind in kinds] or _likeliest(nodes, mention.role, question)
        named.parts += [node for node in nodes if node not in named.parts]
        variants = (variant for node in nodes if isinstance(node, ErrorNode) for variant in node.variants)
        named.variants += [variant.name for variant in variants if mention.name in _variant_names(variant)]
        (named.part_words if nodes else named.other_words).extend(asked[at] for at in mention.span)
    taken = {at for mention in found for at in mention.span}
    left = ((at, word) for at, word in enumerate(asked) if at not in taken)
    named.other_words += [word for at, word in left if not is_plain(word) or {at, at + 1} & joints]
    return named


def _joints(question: str) -> set[int]:
    """Where two words meet inside an identifier: `set_shares` does not name the key `Shares`."""
    joints: set[int] = set()
    for name in re.finditer(r"\w*(_|[a-z][A-Z])\w*", question):
        first = len(words(question[: name.start()]))
        joints.update(range(first + 1, first + len(words(name[0]))))
    return joints


def _longest_names(
    index: dict[str, Candidates], asked: list[str], joints: set[int], forced: set[str]
) -> Iterator[_Mention]:
    start = 0
    while start < len(asked):
        for end in range(min(len(asked), start + _LONGEST_NAME), start, -1):
            typed = "".join(asked[start:end])
            name = typed if typed in index else typed.removesuffix("s")
            is_a_name = name in index and joints.isdisjoint((start, end))
            if is_a_name and (typed in forced or not all(map(is_plain, asked[start:end]))):
                yield _Mention(name, range(start, end), index[name], _role(asked, start, end))
                start = end - 1
                break
        start += 1


def _role(asked: list[str], start: int, end: int) -> Role:
    if {"contract", "contracts"} & set(asked[end - 1 : end + 1]) or asked[end : end + 1] == ["upgradeable"]:
        return "place"
    before = next((word for word in reversed(asked[:start]) if word not in _ARTICLES), "")
    if before in ("do", "does", "can") and asked[start - 1] in _ARTICLES:  # a function's name takes no article
        return "place"
    if before in ("of", "on", "in") and asked[start - 1] in ("a", "an"):  # "the fee of a swap" names no contract
        return None
    return next((role for role, pattern in _BEFORE.items() if re.fullmatch(pattern, before)), None)


def _contracts_meant(snapshot: Snapshot, mention: _Mention, question: str, kinds: set[str]) -> list[ContractNode]:
    """Empty where the name means a function, a key or another part."""
    candidates = mention.candidates
    parts = [part for part in candidates.parts if not _is_mock_or_external(snapshot, part)]
    whole = [contract for contract in candidates.contracts if not side_role(contract)]
    heads = [contract for contract in candidates.nicknamed if ends_with(contract, mention.name)]
    other_kinds = {"actor": {"function"}, "state": {"storage"}}.get(mention.role or "", set[str]()) | kinds
    if mention.role != "place" and any(part.kind in other_kinds for part in parts):
        return []
    if whole:
        return whole
    if mention.role != "place" and _spells_a_key(question, parts):
        return []
    if mention.role in ("place", "actor") or not parts:
        return heads or candidates.nicknamed or ([] if parts else candidates.contracts)
    return heads if len(heads) == 1 and not any(isinstance(part, FunctionNode) for part in parts) else []


def _variant_names(variant: ErrorCode) -> tuple[str, str]:
    return joined(variant.name), f"#{variant.code}"


def _coded_errors(snapshot: Snapshot, question: str) -> list[_Mention]:
    """As the host prints them, `Error(Contract, #7)`, or as people do, "error 7"."""

    def having(code: str) -> list[Node]:
        errors = snapshot.of_kind(ErrorNode)
        return [e for e in errors if any(code in _variant_names(variant) for variant in e.variants)]

    codes = [f"#{code}" for code in re.findall(r"(?i)(?:#|\berror\s+|\bcode\s+)(\d+)\b", question)]
    return [_Mention(code, range(0), Candidates(having(code))) for code in codes]


def _within(snapshot: Snapshot, nodes: list[Node], contracts: list[ContractNode]) -> list[Node]:
    if not contracts:
        return _own(snapshot, nodes)
    ids, crates = {contract.id for contract in contracts}, {contract.crate for contract in contracts if contract.crate}
    reached = {node.id for kind in (ErrorNode, EventNode) for node in touched(snapshot, contracts, kind)}
    return [node for node in nodes if node.owner in ids or node.id in reached or node.crate_name in crates] or [
        node for node in nodes if isinstance(node, TypeNode)
    ]


def _own(snapshot: Snapshot, parts: list[Node]) -> list[Node]:
    """The project's own before a mock's."""
    return [part for part in parts if not _is_mock_or_external(snapshot, part)] or parts


def _is_mock_or_external(snapshot: Snapshot, part: Node) -> bool:
    owner = snapshot.get(part.owner, ContractNode)
    return bool(owner and side_role(owner))


def _likeliest(nodes: Sequence[Node], role: Role, question: str) -> Sequence[Node]:
    """`admin` can be a getter, a key and an event. What is changed or stored is the key; else the function."""
    about_state = role != "actor" and _ABOUT_STATE.search(question)
    order = ("storage", *PARTS) if about_state or _spells_a_key(question, nodes) else PARTS
    return next((found for kind in order if (found := [node for node in nodes if node.kind == kind])), nodes)


def _spells_a_key(question: str, nodes: Sequence[Node]) -> bool:
    """Whether it has the name of a key among `nodes`, with that name's own capitals."""
    key_names = (key.key.rpartition("::")[2] for key in only(StorageNode, nodes))
    return any(name != name.lower() and name in re.findall(r"\w+", question) for name in key_names)
