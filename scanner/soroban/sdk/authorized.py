"""The calls that `authorize_as_current_contract` lets other contracts make in this one's name."""

from collections.abc import Iterator

from ...flow.normal import field
from ...flow.sources import general, options
from ...flow.steps import Authorize, Invoke
from ...flow.terms import SPREAD, UNKNOWN, Carried, Const, Items, Opaque, Record, Reply, Term, make
from .clients import movement_of

_OF_A_CALL = {"contract", "fn_name", "args"}  # the fields of the SDK's `ContractContext`


def authorized_calls(step: Authorize) -> Iterator[Invoke]:
    """In general form. Entries that the source does not spell out stand for any call."""
    waiting, seen, is_spelt_out = [step.entries], {step.entries}, False
    for term in waiting:
        if isinstance(term, Record) and _OF_A_CALL.issubset(term.names):
            is_spelt_out = True
            yield from _calls(term, step.line)
            continue
        is_spelt_out |= isinstance(term, Opaque) and "CreateContract" in term.name
        inner = [term.initial, term.next or term] if isinstance(term, Carried) else term.parts()
        waiting += [each for each in dict.fromkeys(inner) if each not in seen]
        seen.update(inner)
    if not is_spelt_out and not (isinstance(step.entries, Items) and not step.entries.elements):
        yield _call(step.line, general(step.entries), None, ())


def _calls(context: Record, line: int) -> Iterator[Invoke]:
    address = general(field(context, "contract"))
    for name in options(general(field(context, "fn_name"))):
        for given in options(general(field(context, "args"))):
            is_listed = isinstance(given, Items) or (isinstance(given, Record) and not given.base)
            arguments = tuple(given.parts()) if is_listed else (make(Items, (UNKNOWN,), SPREAD),)
            yield _call(line, address, str(name.value) if isinstance(name, Const) else None, arguments)


def _call(line: int, address: Term, method: str | None, arguments: tuple[Term, ...]) -> Invoke:
    reply = make(Reply, address, method, arguments, 0, None)
    return Invoke(line, None, address, method, arguments, reply, movement_of(method, arguments), False, None)
