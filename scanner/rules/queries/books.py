"""A contract's books: what an entry point adds to or takes from stored numbers, and the tokens that it moves."""

from collections.abc import Iterator
from typing import NamedTuple

from ...flow.digests import digest
from ...flow.effects import Effect
from ...flow.normal import is_op, sides_of
from ...flow.sources import slots_of, sources_of
from ...flow.steps import Invoke, Movement, Read, Step, Write
from ...flow.terms import THIS, Carried, Choice, Field, Load, Op, Payload, Record, Slot, Tagged, Term, remembered
from ...soroban.contract import Contract, Entry, per_entry
from ...soroban.keys import Key
from .amounts import Addends, addends
from .parties import is_ours

Fields = tuple[str, ...]
_OF_THEIR_FIRST = ("+", "-", "at", "lookup", "put", "set_at", "convert", "as", "saturate")


class Account(NamedTuple):
    """A number in storage, whoever's it is."""

    key: Key
    fields: Fields

    def __str__(self) -> str:
        return ".".join((self.key.short, *self.fields))


class Posting(NamedTuple):
    """A stored number becomes its old value, more or less something."""

    write: Effect[Write]
    account: Account
    old: Term
    change: Addends

    @property
    def sign(self) -> int:
        """1 for a credit, -1 for a debit."""
        return self.change[0][0]

    @property
    def amount(self) -> Term:
        """Before any fee or bonus."""
        return self.change[0][1]


class Payment(NamedTuple):
    call: Effect[Invoke]
    movement: Movement  # in exact terms

    @property
    def amount(self) -> Term:
        return self.movement.amount

    @property
    def token(self) -> Term:
        return self.call.step.address


class Redemption(NamedTuple):
    """An entry point pays out the contract's tokens for what an account holds, or lends them against it."""

    entry: Entry
    payout: Payment
    sign: int  # of the postings that entitle to more: 1 for a balance, -1 for a debt


@per_entry
def payments(entry: Entry) -> list[Payment]:
    return [Payment(call, call.exact.movement) for call, _ in entry.movements if call.exact.movement]


def payouts(entry: Entry) -> list[Payment]:
    """The contract's own tokens go to someone else."""
    return [each for each in payments(entry) if is_ours(each.movement) and each.movement.recipient not in (None, THIS)]


def receipts(entry: Entry) -> list[Payment]:
    """Someone else gives up tokens, to whomever."""
    return [each for each in payments(entry) if each.movement.sender and not is_ours(each.movement)]


def mints(entry: Entry) -> list[Payment]:
    return [each for each in payments(entry) if each.movement.method == "mint"]


@per_entry
def postings(entry: Entry) -> list[Posting]:
    found: list[Posting] = []
    for write in (each for each in entry.writes if each.lowers or each.raises):
        for fields, value in _numbers_in(write.exact.value, ()):
            parts, place = addends(value), (digest(write.exact.slot), fields)
            olds = (each for each in parts if each[0] > 0 and place in [(digest(s), f) for s, f in places(each[1])])
            if (old := next(olds, None)) and len(parts) > 1:
                parts.remove(old)
                found.append(Posting(write, Account(entry.key(write), fields), old[1], parts))
    return found


def _numbers_in(value: Term | None, fields: Fields) -> Iterator[tuple[Fields, Term]]:
    """Each thing that a written value may put into a field or a row."""
    for side in sides_of(value) if value else ():
        if isinstance(side, Record):
            for name, part in side.fields.items():
                yield from _numbers_in(part, (*fields, name))
        elif isinstance(side, Op) and side.operator in ("put", "set_at"):
            yield from _numbers_in(side.operands[-1], fields)
            yield from _numbers_in(side.operands[0], fields)
        elif isinstance(side, Tagged) and side.tag == "Some":
            yield from _numbers_in(side.payload[0], fields)
        else:
            yield fields, side


@remembered
def places(value: Term) -> list[tuple[Slot, Fields]]:
    """The stored numbers that it may be, or be a later state of."""
    match value:
        case Load():
            return [(value.slot, ())]
        case Field():
            return [(slot, (*fields, value.name)) for slot, fields in places(value.whole)]
        case Payload():
            return places(value.whole)
        case Carried():
            return places(value.initial)
        case Choice():
            return list(dict.fromkeys(place for side in sides_of(value) for place in places(side)))
        case Op() if is_op(value, *_OF_THEIR_FIRST):
            return places(value.operands[0])
        case _:
            return []


def accounts_in(contract: Contract, value: Term) -> list[Account]:
    return [Account(contract.key(each), fields) for slot, fields in places(value) for each in slots_of(slot)]


def steps_of(entry: Entry, posting: Posting, text: str) -> list[tuple[Effect[Step], str]]:
    """The write, after the read of its old value."""
    write = posting.write
    reads = [each for each in entry.of(Read) if each.step.slot is write.step.slot and each.position < write.position]
    return [*((each, f"`{posting.account}` is read") for each in reads[-1:]), (write, text)]


def redemption(contract: Contract, account: Account) -> Redemption | None:
    """What is paid out as it goes down is a balance, whatever else is paid as it goes up."""
    found = filter(None, (_redemptions(entry).get(account) for entry in contract.entries))
    return max(found, key=lambda each: each.sign, default=None)


@per_entry
def _redemptions(entry: Entry) -> dict[Account, Redemption]:
    found: dict[Account, Redemption] = {}
    received = {each.token for each in receipts(entry)}
    for payout in (each for each in payouts(entry) if each.token not in received):  # those are fees or change
        for posting in postings(entry):
            if sources_of([posting.amount]) & sources_of([payout.amount]):
                found.setdefault(posting.account, Redemption(entry, payout, -posting.sign))
        for sign, part in addends(payout.amount):
            for account in accounts_in(entry.contract, part):
                found.setdefault(account, Redemption(entry, payout, sign))
    return found


@per_entry
def amounts(entry: Entry) -> list[tuple[Effect[Step], Term, str]]:
    """What it pays and what it books, each with its words."""
    found: list[tuple[Effect[Step], Term, str]] = [(each.call, each.amount, "a payment") for each in payments(entry)]
    for posting in postings(entry):
        found += [(posting.write, part, f"a change to `{posting.account}`") for _, part in posting.change]
    return found
