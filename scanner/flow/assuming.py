"""What a condition comes to if some entries hold known values."""

from collections.abc import Mapping

from .arithmetic import compare
from .normal import all_of, any_of, choice, field, is_op, is_variant, negate, payload, tagged
from .sources import general
from .terms import NONE, UNTOUCHED, Choice, Field, Is, Load, Op, Payload, Slot, Term, remembered


def assuming(condition: Term, held: Mapping[Slot, Term | None], earlier: dict[Term, Term] | None = None) -> Term:
    """`held` has what each slot holds when the call starts, or None. Calculations on those values stay as they are.

    `earlier` keeps the work for further conditions under the same `held`.
    """
    done = {} if earlier is None else earlier

    def put_in(term: Term) -> Term:
        if term not in done:
            done[term] = term if held.keys().isdisjoint(_slots_read(term)) else rebuilt(term)
        return done[term]

    def rebuilt(term: Term) -> Term:
        match term:
            case Load() if term.version is UNTOUCHED and isinstance(slot := general(term.slot), Slot) and slot in held:
                return NONE if (value := held[slot]) is None else tagged("Some", value)
            case Is():
                return is_variant(put_in(term.value), term.tag)
            case Payload():
                return payload(put_in(term.whole), term.tag, term.position) if changes(term.whole) else term
            case Field():
                return field(put_in(term.whole), term.name) if changes(term.whole) else term
            case Choice() if any(map(changes, term.parts())):
                return choice(*map(put_in, term.parts()))
            case Op(operator="not"):
                return negate(put_in(term.operands[0]))
            case Op(operator="and" | "or"):
                return (all_of if term.operator == "and" else any_of)(map(put_in, term.operands))
            case Op(operator="==" | "!=" | "<" | "<=") if any(map(changes, term.operands)):
                return compare(term.operator, *map(put_in, term.operands))
            case _:
                return term

    def changes(term: Term) -> bool:
        return put_in(term) is not term

    return put_in(condition)


@remembered
def _slots_read(term: Term) -> frozenset[Term]:
    """Those that `assuming` may find in it, so that it can pass over the rest."""
    if type(term) is Load:
        return frozenset([general(term.slot)])
    is_rebuilt = type(term) in (Is, Payload, Field, Choice) or is_op(term, "not", "and", "or", "==", "!=", "<", "<=")
    return frozenset[Term]().union(*map(_slots_read, term.parts() if is_rebuilt else ()))
