"""A contract's books: what an entry point adds to or takes from stored numbers, and the tokens that it moves."""

from typing import NamedTuple

from ...flow.effects import Effect
from ...flow.sources import given_in, is_given, sources, sources_of
from ...flow.steps import Invoke, Movement, Read, Step, Write
from ...flow.terms import THIS, Term, is_a
from ...soroban.contract import Contract, Entry, per_contract, per_entry
from .amounts import Addends, addends
from .parties import is_ours
from .places import Place, parts_of, tested_parts
from .updates import updates_of


class Posting(NamedTuple):
    """A stored number becomes its old value, more or less something."""

    write: Effect[Write]
    account: Place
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
    shifted = (each for write in entry.writes if write.lowers or write.raises for each in updates_of(entry, write))
    changes = ((each, [part for sign, amount in each.shifts for part in addends(amount, sign)]) for each in shifted)
    return [Posting(update.write, update.place, change) for update, change in changes if change]


@per_entry
def openings(entry: Entry) -> list[Posting]:
    """The caller's amounts that go into a new record, which is paid out with no further step and nobody's approval."""
    fresh = (each for each in entry.writes if each.exact.value and each.step.slot not in sources(each.exact.value))
    given = (
        Posting(write, each.place, [(1, each.value)])
        for write in fresh
        if given_in(write.step.value or THIS) and sources(write.step.slot.key)
        for each in updates_of(entry, write)
        if each.place.path and each.value and is_given(each.value) and is_a(each.value, "i128", "u128")
    )
    return [each for each in given if _is_due_at_once(entry, each.account)]


def _is_due_at_once(opener: Entry, account: Place) -> bool:
    contract, key = opener.contract, account.key
    paid = redemption(contract, account)
    if not paid or not all(each is opener or payouts(each) for each, _ in contract.writers[key]):
        return False
    asked = {each.place(contract).key for each in tested_parts(paid.entry) if sources(each.load.slot.key)}
    asked.update(each for who in paid.entry.signers for each in contract.keys_in(who))
    return asked <= {key} and all(each.step.movement for each in paid.entry.of(Invoke))


def accounts_in(contract: Contract, value: Term) -> list[Place]:
    """The stored numbers that it may be, or be a later state of."""
    return [part.place(contract) for _, first in addends(value)[:1] for part in parts_of(first)]


def steps_of(entry: Entry, posting: Posting, text: str) -> list[tuple[Effect[Step], str]]:
    """The write, after the read of its old value."""
    write = posting.write
    reads = [each for each in entry.of(Read) if each.step.slot is write.step.slot and each.position < write.position]
    return [*((each, f"`{posting.account}` is read") for each in reads[-1:]), (write, text)]


@per_contract
def redemption(contract: Contract, account: Place) -> Redemption | None:
    """What is paid out as it goes down is a balance, whatever else is paid as it goes up."""
    found = filter(None, (_redemptions(entry).get(account) for entry in contract.entries))
    return max(found, key=lambda each: each.sign, default=None)


@per_entry
def _redemptions(entry: Entry) -> dict[Place, Redemption]:
    found: dict[Place, Redemption] = {}
    received = {each.token for each in receipts(entry)}
    own = (each for each in payouts(entry) if each.movement.sender is THIS)
    for payout in (each for each in own if each.token not in received):  # those are fees or change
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
