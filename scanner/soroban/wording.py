"""An entry point's authority as one sentence, and the names of roles and topics."""

from ..flow.terms import Const, Tagged, Term
from ..model import AuthCheck
from ..rust.items import Variant

_CLAUSES = {
    "stored": "the stored `{who}` must sign",
    "role": "`{who}` must sign, and is checked against {roles}",
    "own": "`{who}` must sign, and acts for itself",
    "signer": "`{who}` must sign, but can be any address",
    "self": "the contract itself must sign",
    "callee": "a contract that it calls asks `{who}` to sign",
    "proof": "a signature by `{who}` is verified",
    "unknown": "a signature is required, but who may give it was not traced",
    "unchecked": "`{who}` must sign, and code that was not seen through may restrict who that can be",
}
_PARTIES = {
    "stored": "the stored `{who}`",
    "role": "`{who}` (checked against {roles})",
    "own": "`{who}` (for itself)",
    "signer": "`{who}` (any address)",
    "self": "the contract itself",
    "unknown": "someone who was not traced",
    "unchecked": "`{who}` (whom unseen code may check)",
}


def who_must_sign(checks: list[AuthCheck]) -> str:
    def told(check: AuthCheck, forms: dict[str, str]) -> str:
        same = (each for each in checks if each.against and (each.kind, each.who) == (check.kind, check.who))
        ways = dict.fromkeys(each.checked_against() for each in same)
        roles = (", or " if any(each.all_of for each in checks) else " or ").join(ways)
        form = forms["unchecked" if check.kind == "unknown" and check.against else check.kind]
        return form.format(who=check.who, roles=roles or "another contract or a fixed address")

    def clause(check: AuthCheck) -> str:
        if check.one_of is None:
            return ("" if check.always else "on some paths ") + told(check, _CLAUSES)
        parties = list(dict.fromkeys(told(each, _PARTIES) for each in checks if each.one_of == check.one_of))
        return f"either {' or '.join(parties)} must sign" if parties[1:] else told(check, _CLAUSES)

    text = "; ".join(dict.fromkeys(map(clause, checks)))
    return f"{text[0].upper()}{text[1:]}."


def name_of(term: Term) -> str:
    """Of a variant, a symbol or a string. Empty for any other value."""
    if isinstance(term, Tagged) and isinstance(term.tag, Variant):
        return term.tag.name
    return term.value if isinstance(term, Const) and isinstance(term.value, str) else ""
