"""What code that we could not read may be doing, going by what it is shown."""

from ...flow.sources import is_given, leaves
from ...flow.steps import Unseen
from ...flow.terms import Record, Term, is_a
from ...rust.items import Foreign, Struct
from ...soroban.contract import Contract, Entry


def may_hide_a_gate(entry: Entry) -> bool:
    return not all(_only_sends_a_value(each.step, entry.contract) for each in entry.of(Unseen))


def _only_sends_a_value(call: Unseen, contract: Contract) -> bool:
    """A derived method of a value that was built for it, as an event is. It is shown nobody who could be a role."""
    value, *rest = call.arguments or (None,)
    if not (isinstance(value, Record) and value.type and not value.base and all(is_a(each, "Env") for each in rest)):
        return False
    kind = value.type.head
    if not isinstance(kind, Struct) or kind is contract.declared.struct or not kind.attribute("derive"):
        return False
    # A type that has other methods out of sight may keep what it is shown, and load it again.
    methods = {each.step.name for entry in contract.entries for each in entry.all(Unseen) if _is_of(each.step, kind)}
    shown = [each for each in leaves(value) if contract.is_a(each, "Address", "MuxedAddress")]
    return bool(value.values) and methods == {call.name} and all(map(is_given, shown))


def _is_of(call: Unseen, kind: Struct) -> bool:
    return getattr(call.owner, "head", None) is kind


def may_be_gated_by_a_library(entry: Entry) -> bool:
    """A library can be the gate only if it learns who may pass, or is a macro, which can write anything."""
    if not all(each.step.follows or _is_a_library_call(each.step, entry.contract) for each in entry.of(Unseen)):
        return True
    return any(who in entry.signers or not _is_kept(entry, who) for who in addresses_shown(entry))


def addresses_shown(entry: Entry) -> list[Term]:
    """To unseen code."""
    parts = (each for call in entry.of(Unseen) for argument in call.step.arguments for each in leaves(argument))
    return [each for each in parts if entry.contract.is_a(each, "Address", "MuxedAddress")]


def _is_kept(entry: Entry, who: Term) -> bool:
    return any(who in leaves(each) for each in entry.kept)


def _is_a_library_call(call: Unseen, contract: Contract) -> bool:
    """A function of an absent crate, as against a macro, or code of the project's own that we lost track of."""
    crate = Foreign((call.name.partition("::")[0],))
    crates = contract.declared.struct.module.crate.closure()
    return "::" in call.name and any(crate in each.externs.values() for each in crates)
