"""The node of an entry point."""

import re
from collections.abc import Iterator
from functools import lru_cache

from ...flow.sources import is_given
from ...flow.steps import Deploy, Invoke, Sign, Unseen, Upgrade
from ...flow.terms import is_a
from ...model import AuthCheck, AuthSubject, NamedType, code_hash, source
from ...rust.items import Function
from ..authority import Authority, Gates
from ..contract import Entry
from ..preconditions import preconditions
from ..results import Referral
from ..wording import who_must_sign
from .declarations import type_ids
from .hidden import hidden_by

_NAME = re.compile(r"\bfn(?:\s|//.*|/\*(?s:.*?)\*/)+(?:r#)?\w+")
_REMEMBERED = 8192  # the watcher lives for days


@lru_cache(_REMEMBERED)
def body_hash(function: Function) -> str:
    guards = [
        f"{each.path[-1]}({each.arguments})"
        for each in function.attributes
        if each.path[0] not in ("doc", "allow", "inline")
    ]
    return _hash("".join(guards) + _NAME.split(function.source, 1)[-1])


_hash = lru_cache(_REMEMBERED)(code_hash)


def describe_function(entry: Entry, gates: Gates) -> None:
    contract, function, body = entry.contract, entry.export.function, entry.found.signature
    authority, inherited = gates.authority(entry), entry.export.inherited
    in_library = function.module.crate.is_library
    node = entry.node
    node.summary = entry.export.doc or entry.export.comment or None
    node.summary_from = "comment" if node.summary and not entry.export.doc else None
    node.provenance = [source(*entry.site)]
    node.contract = contract.node.id
    node.params = [NamedType(each.name, each.written) for each in body.parameters]
    node.returns = body.written_returns
    node.types = type_ids([body.returns, *(each.type for each in body.parameters)], contract.directory.labels)
    node.complete = not entry.all(Unseen)
    unless_seen = None if entry.of(Unseen) else False
    node.requires_auth = bool(entry.signers) or unless_seen
    node.auth_subjects = _subjects(entry)
    node.authority = [_auth_check(entry, each) for each in authority]
    node.auth_summary = _summary(entry, authority, gates)
    ungated = (each for each in entry.writes if not gates.is_closed(entry, each.guards))
    node.open_writes = sorted({contract.key_id(entry.key(each)) for each in ungated})
    node.upgrades = bool(entry.of(Upgrade)) or unless_seen
    node.deploys = bool(entry.of(Deploy)) or unless_seen
    node.not_seen_through = sorted({effect.step.name for effect in entry.all(Unseen)})
    node.hidden_by = hidden_by(entry)
    node.inherited = inherited.name if inherited else None
    node.end_line = entry.site.line if in_library else function.end_line
    node.body_hash = body_hash(function)
    node.reach_hash = code_hash(
        " ".join(sorted([*map(body_hash, entry.found.calls), *map(_hash, entry.found.constant_texts)]))
    )


def _subjects(entry: Entry) -> list[AuthSubject]:
    subjects: list[AuthSubject] = []
    for effect in entry.of(Sign):
        origin, key = entry.contract.origin(effect.step.signer)
        expression = f"#[{effect.attribute}]" if effect.attribute else entry.contract.describe(effect.step.signer)
        origin = "guard-macro" if effect.attribute else origin
        subject = AuthSubject(
            expr=expression, origin=origin, key=key and key.name, for_args=effect.step.arguments is not None
        )
        subjects += [] if subject in subjects else [subject]
    return subjects


def _auth_check(entry: Entry, authority: Authority) -> AuthCheck:
    key = authority.key and entry.contract.key_id(authority.key)
    path, line = authority.site
    return AuthCheck(
        kind=authority.kind,
        who=authority.who,
        key=key,
        against=authority.against,
        all_of=[list(each) for each in authority.all_of] or None,
        always=authority.always,
        one_of=authority.one_of,
        path=path,
        line=line,
    )


def referrals(entry: Entry) -> Iterator[Referral]:
    """Where the entry point needs no signature of its own, its callees' are worth telling."""
    if any(each.kind != "unknown" for each in entry.node.authority) or entry.signers or entry.is_hook:
        return
    for effect in entry.of(Invoke):
        for at, passed in enumerate(effect.step.arguments):
            if is_given(passed) and is_a(passed, "Address"):
                asked = Authority("callee", entry.contract.describe(passed), None, effect.always, effect.site)
                for _, callee in entry.contract.directory.callees(effect.step.client, effect.step.method):
                    yield Referral(entry.node.id, callee, at, _auth_check(entry, asked))


def _summary(entry: Entry, authority: list[Authority], gates: Gates) -> str:
    if entry.is_hook:
        when = "once, at deployment" if entry.name == "__constructor" else "to check a signature"
        return f"Only the host calls it: {when}."
    if not authority:
        *earlier, last = preconditions(entry) or [""]
        listed = f"{', '.join(earlier)} and {last}" if earlier else last
        only_when = listed and f", but it takes effect only when {listed}"
        if gates.first_time_guard(entry):
            return f"Anyone may call it, once{only_when}."
        once = "; only the first call changes anything" if gates.acts_once(entry) else ""
        return f"Anyone may call it{only_when}{once}."
    if not entry.signers and authority[0].kind == "unknown":
        return f"It is not known who may call it: `{authority[0].who}` was not seen through."
    return who_must_sign(entry.node.authority)
