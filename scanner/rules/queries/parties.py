"""The addresses in one entry point: whose entries it touches, who agrees to the call, and who pays."""

from ...flow.effects import Effect
from ...flow.facts import DEBITED, HANDED, PAID, SIGNED, SIGNS, Guards
from ...flow.sources import given_in, in_order, is_calculated, is_given, is_trusted, leaves, sources, stored_in
from ...flow.steps import Invoke, Movement, Step, Write
from ...flow.terms import THIS, Slot, Term, is_a, remembered
from ...soroban.contract import Entry, per_entry
from .values import carries, is_a_question


def is_address(term: Term) -> bool:
    return is_a(term, "Address", "MuxedAddress")


@remembered
def given_addresses(key: Term) -> list[Term]:
    return [leaf for leaf in leaves(key) if is_given(leaf) and is_address(leaf)]


def owners(entry: Entry, slot: Slot) -> list[Term]:
    """The given addresses in an entry's key."""
    return _owners(entry)[slot]


@per_entry
def _owners(entry: Entry) -> dict[Slot, list[Term]]:
    named = {slot: given_addresses(slot.key) or _mixed_into(slot.key) for slot in entry.slots}
    for slot in [each for each in named if not named[each]]:  # a record saved under one of its own fields
        same = (
            [
                each
                for each in named
                if each in stored_in(slot.key) and entry.contract.key(each) == entry.contract.key(slot)
            ]
            if stored_in(slot.key)
            else []
        )
        named[slot] = [owner for each in same for owner in named[each]]
    return named


def _mixed_into(key: Term) -> list[Term]:
    """The addresses that a key is calculated from, by a hash or by a type that we do not have."""
    return in_order(
        {each for leaf in leaves(key) if is_calculated(leaf) for each in given_in(leaf) if is_address(each)}
    )


def entries_of(entry: Entry, who: Term) -> list[Slot]:
    """The entries under this address that the call reads or writes."""
    return _entries(entry).get(who, [])


@per_entry
def _entries(entry: Entry) -> dict[Term, list[Slot]]:
    found: dict[Term, list[Slot]] = {}
    for slot, named in _owners(entry).items():
        for who in dict.fromkeys(named):
            found.setdefault(who, []).append(slot)
    return found


def is_on_record(entry: Entry, who: Term) -> bool:
    return bool(entries_of(entry, who) or entry.rows_of(who))


def is_called(entry: Entry, address: Term) -> bool:
    """It is a contract, such as a token, and not a person."""
    return any(call.step.address is address for call in entry.all(Invoke))


def has_a_part(entry: Entry, who: Term) -> bool:
    """Something is written or sent that names this address."""
    values = [each for call in entry.of(Invoke) for each in call.step.arguments]
    return any(carries(each, who) for each in (*values, *entry.kept))


def actors(entry: Entry, effect: Effect[Step]) -> list[Term]:
    """The addresses that sign, here or for a token, on the way to this effect."""
    return [who for who in _may_act(entry) if effect.guards.holds(who, SIGNS, DEBITED)]


@per_entry
def _may_act(entry: Entry) -> list[Term]:
    return list(dict.fromkeys([*entry.signers, *(each.signer for _, each in entry.movements if each.signer)]))


def consents(entry: Entry, effect: Effect[Step], who: Term) -> bool:
    guards = effect.guards
    return signs(guards, who) or guards.holds(who, DEBITED) or (guards.holds(who, HANDED) and _is_handed(entry, who))


def signs(guards: Guards, who: Term) -> bool:
    """On every way it signs, or is the same address as one that does."""

    def signs_on(way: Guards) -> bool:
        return way.holds(who, SIGNS) or any(way.holds(each, SIGNS) for each in way.equals.get(who, ()))

    if guards.holds(who, SIGNS):
        return True
    return SIGNED in guards and (signs_on(guards) or any(all(map(signs_on, ways)) for ways in guards.ways))


def is_allowed_by(entry: Entry, effect: Effect[Step], owner: Term) -> bool:
    """An entry under both the owner and a signer is an allowance."""
    keys = [each.key for each in entries_of(entry, owner)] + [each.step.key for each in entry.rows_of(owner)]
    return any(who in leaves(key) for who in actors(entry, effect) for key in keys)


def _is_handed(entry: Entry, who: Term) -> bool:
    """It is passed to a contract that may ask it to sign, as one that only answers a question would not."""
    return any(who in leaves(each) for call in orders(entry) for each in call.arguments)


@per_entry
def orders(entry: Entry) -> list[Invoke]:
    """The calls that tell another contract, which is no token, to do something."""
    calls = (each.step for each in entry.of(Invoke) if not each.step.token and not each.step.holder)
    return [call for call in calls if not call.movement and not is_a_question(entry, call)]


def has_a_stake(entry: Entry, effect: Effect[Step]) -> bool:
    """The caller pays, or signs for an entry of their own: this is a user's business, not an administrator's."""
    return is_paid(entry, effect) or any(
        is_on_record(entry, who) or _is_handed(entry, who) for who in actors(entry, effect)
    )


def is_paid(entry: Entry, effect: Effect[Step]) -> bool:
    """A payment may be skipped where its amount is zero, so one on any path counts."""
    return PAID in effect.guards or bool(payments(entry))


def pays_only_a_fee(entry: Entry) -> bool:
    """What the caller pays is fixed or a setting: it is the same whatever they ask for."""
    decided = [each for _, movement in payments(entry) for each in sources(movement.amount)]
    return bool(payments(entry)) and all(isinstance(each, Slot) and not sources(each.key) for each in decided)


@per_entry
def payments(entry: Entry) -> list[tuple[Effect[Invoke], Movement]]:
    """The movements by which someone other than the contract gives tokens up."""

    def is_a_payment(movement: Movement) -> bool:
        if movement.method == "clawback":
            return movement.sender in entry.signers
        return movement.signer is not None and movement.sender is not None and not is_ours(movement)

    return [(call, movement) for call, movement in entry.movements if is_a_payment(movement)]


def is_ours(movement: Movement) -> bool:
    """The contract spends its own tokens, or what a stored address has allowed it."""
    return movement.signer is THIS and movement.sender is not None and is_trusted(movement.sender)


def pays(entry: Entry, who: Term) -> list[Movement]:
    return [movement for _, movement in entry.movements if movement.recipient is who]


def holds_no_rights_at(entry: Entry, call: Effect[Invoke]) -> bool:
    """A contract that keeps no state, and calls whichever contract it is told to, only forwards: none trusts it."""
    contract = entry.contract
    return not contract.writers and contract.is_seen_whole and is_given(call.step.address)


def is_an_allowance(entry: Entry, write: Effect[Write]) -> bool:
    """Its owner signs for it, and it is only ever drawn on together with something else that is theirs."""
    pair, contract = given_addresses(write.step.slot.key), entry.contract
    signing = [at for at, who in enumerate(pair) if consents(entry, write, who)] if len(pair) == 2 else []
    draws = [(other, each) for other, each in contract.writers[entry.key(write)] if each.lowers and other.changes[1:]]
    return any(all(_also_debits(other, each, at) for other, each in draws) for at in signing)


def _also_debits(entry: Entry, draw: Effect[Write], at: int) -> bool:
    owner = given_addresses(draw.step.slot.key)[at : at + 1]
    debited = (each for each in entry.writes if each.lowers and entry.key(each) != entry.key(draw))
    is_pulled = any([each.sender] == owner for _, each in entry.movements)
    return is_pulled or any(owners(entry, each.step.slot) == owner for each in debited)
