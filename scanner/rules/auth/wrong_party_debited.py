"""Someone's balance goes down without their consent."""

from collections.abc import Iterator

from ....base.data import grouped
from ...flow.effects import Effect
from ...flow.facts import LISTED
from ...flow.queries import before
from ...flow.sources import caller_controls, given_in, is_given, lowered, sources, sources_of
from ...flow.steps import Invoke, Movement, Row, Step, Write
from ...flow.terms import THIS, Slot, Term
from ...model import Rule
from ...soroban.contract import Entry, per_entry
from ..queries.backing import has_an_account
from ..queries.harms import Harm, names
from ..queries.parties import (
    actors,
    consents,
    given_addresses,
    is_address,
    is_allowed_by,
    is_called,
    is_paid,
    owners,
    pays_only_a_fee,
)
from ..queries.stranger import Stranger
from ..queries.values import answers, dictated
from ..queries.writes import is_appended_to, places_of
from . import open_payout

RULE = Rule(
    "wrong-party-debited",
    "auth",
    "warn",
    "The party that is debited does not sign",
    "An entry under one address is lowered by an amount that the caller picks, or that address's allowance to this "
    "contract is spent, while nobody or somebody else signs.",
    "Call `require_auth()` on the address that is debited, or spend an allowance that it gave to the signer.",
)
REPLACES = ("self-granted-allowance",)
EXAMPLE = """
  pub fn transfer(env: Env, from: Address, to: Address, amount: i128) {
-     to.require_auth();
+     from.require_auth();
      assert!(amount >= 0);
      let held: i128 = env.storage().persistent().get(&Key::Balance(from.clone())).unwrap_or(0);
      env.storage().persistent().set(&Key::Balance(from), &(held - amount));
      let had: i128 = env.storage().persistent().get(&Key::Balance(to.clone())).unwrap_or(0);
      env.storage().persistent().set(&Key::Balance(to), &(had + amount));
  }
"""


def check(stranger: Stranger) -> Iterator[Harm]:
    entry = stranger.entry
    for call, movement in stranger.movements:
        owner = movement.sender
        if movement.signer is THIS and owner and is_given(owner) and _is_pulled(entry, call, movement, owner):
            yield _debit(entry, call, [owner], "tokens")
    yield from (harm for write in stranger.writes for harm in _names_a_payer(stranger, write))
    credits = [each.step for each in stranger.writes if each.raises]
    debits = [(write, named) for write in stranger.writes for named in _debited(entry, write, credits)]
    debited = {owner for _, named in debits for owner in named}
    for write, named in sorted(debits, key=lambda each: -len(each[1])):  # a user's share of a pool, before its total
        if _is_taken(entry, write, named, debited):
            yield (debit := _debit(entry, write, named, f"`{entry.key(write).short}`"))
            yield from (
                each._replace(rule=RULE, follows=write, words=debit.deed) for each in _paid_out(stranger, write)
            )


def _is_pulled(entry: Entry, call: Effect[Invoke], movement: Movement, owner: Term) -> bool:
    """An allowance to this contract is not the owner's leave for every charge. A subscription of theirs is."""
    if consents(entry, call, owner) or _takes_a_loan_back(entry, call, movement, owner):
        return False
    if any(each and caller_controls(each) for each in (movement.amount, movement.recipient)):
        return True
    return not (has_an_account(entry, owner, movement.amount) or call.guards.holds(owner, LISTED) or answers(call))


def _takes_a_loan_back(entry: Entry, call: Effect[Invoke], movement: Movement, owner: Term) -> bool:
    """The owner is first sent these tokens and called, so it can refuse by failing."""
    earlier = [each.step for each in entry.of(Invoke) if each.always and before(each, call)]
    sent = (each.movement for each in earlier if each.movement and each.address is call.step.address)
    is_lent = any(each.recipient is owner and given_in(movement.amount) <= given_in(each.amount) for each in sent)
    is_asked = any(each.address is owner and not each.is_tried for each in earlier)
    return is_lent and is_asked and movement.recipient is THIS


def _names_a_payer(stranger: Stranger, write: Effect[Write]) -> Iterator[Harm]:
    """An address goes on record without its consent, and its allowance is later spent on that record's word."""
    entry, gates = stranger.entry, stranger.gates
    for who in (each for each in dictated(write) if is_address(each) and not consents(entry, write, each)):
        places = [gates.place_of(each) for each in places_of(write, [who]) if not gates.is_role(each)]
        for other in stranger.readers(write) if places and sources(write.step.slot.key) else ():
            pulls = (each for _, each in other.movements if each.signer is THIS and each.sender not in (None, THIS))
            is_pulled = any(each.sender and gates.place_of(each.sender) in places for each in pulls)
            # Only the record's own parties may have to sign for that.
            if is_pulled and all(entry.contract.keys_in(each) == [entry.key(write)] for each in other.signers):
                deed = f"name a payer in `{entry.key(write).short}`"
                yield Harm(RULE, write, deed, f", any {names(entry, [who])}, whose allowance `{other.name}` spends")


def _paid_out(stranger: Stranger, write: Effect[Write]) -> Iterator[Harm]:
    """The payout of what was debited has the same cause."""
    debited = sources(write.step.value or write.step.slot)
    paying = [call for call, movement in stranger.movements if sources(movement.amount) & debited]
    return (each for each in open_payout.check(stranger) if each.effect in paying)


def _debited(entry: Entry, write: Effect[Write], credits: list[Write]) -> Iterator[list[Term]]:
    """The addresses in the key of an entry, or of a map's row, that is lowered at the caller's word."""
    slot = write.step.slot
    if owners(entry, slot) and write.lowers and _is_lowered(slot, write.step.value):
        yield owners(entry, slot)
    rows = (each for each in _written_rows(entry).get(slot, ()) if _is_lowered(slot, each.value))
    yield from filter(None, (given_addresses(each.key) for each in rows))
    if owners(entry, slot) and _goes_to_another(entry, write, credits):
        yield owners(entry, slot)


@per_entry
def _written_rows(entry: Entry) -> dict[Term, list[Row]]:
    """By the entry that holds their map."""
    return grouped((slot, each.step) for each in entry.of(Row) if each.step.value for slot in sources(each.step.table))


def _is_lowered(slot: Slot, value: Term | None) -> bool:
    return value is not None and caller_controls(value) and slot in lowered(value) and not is_appended_to(value)


def _goes_to_another(entry: Entry, write: Effect[Write], credits: list[Write]) -> bool:
    """The entry is lowered or emptied, and the same key goes up for another given address."""
    slot, value = write.step.slot, write.step.value
    if not write.lowers and value and sources(value):
        return False
    namesakes = (each for each in credits if entry.contract.key(each.slot) == entry.key(write))
    others = [each for each in namesakes if owners(entry, each.slot) not in ([], owners(entry, slot))]
    return bool(others) and (write.lowers or slot in sources_of(each.value for each in others))


def _is_taken(entry: Entry, write: Effect[Write], named: list[Term], debited: set[Term]) -> bool:
    if any(consents(entry, write, each) or is_allowed_by(entry, write, each) for each in named):
        return False
    if all(is_called(entry, each) for each in named):
        return False  # a total for one asset, not someone's balance
    if actors(entry, write) and ((is_paid(entry, write) and not pays_only_a_fee(entry)) or answers(write)):
        return False  # a liquidation, or a repayment for someone else
    return debited.isdisjoint(actors(entry, write))


def _debit(entry: Entry, effect: Effect[Step], named: list[Term], what: str) -> Harm:
    signers = names(entry, actors(entry, effect))
    how = f" by signing as {signers}" if signers else ""
    return Harm(RULE, effect, f"spend the {what}", f" of any {names(entry, named)}{how}")
