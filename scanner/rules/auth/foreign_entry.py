"""A caller writes an entry that is kept under someone else's address."""

from collections.abc import Iterator

from ...flow.effects import Effect
from ...flow.sources import (
    HASH,
    caller_controls,
    given_in,
    is_from_state,
    is_given,
    leaves,
    raised,
    sources,
    sources_of,
)
from ...flow.steps import Row, Write
from ...flow.terms import THIS, Reply, Slot, Term, is_a
from ...model import Rule
from ...soroban.contract import Entry
from ..queries.harms import Harm, change, names
from ..queries.parties import (
    actors,
    consents,
    given_addresses,
    has_a_stake,
    is_allowed_by,
    is_paid,
    orders,
    owners,
    pays,
)
from ..queries.stranger import Stranger
from ..queries.values import (
    answers,
    creates,
    dictated,
    examines_a_reply,
    is_vetted,
    is_worked_out,
    moves_on,
    tested_slots,
    waits_for_the_clock,
)

RULE = Rule(
    "foreign-entry",
    "auth",
    "warn",
    "Anyone can change someone else's entry",
    "An entry under a given address is set or removed, and neither that address nor an administrator signs. Credits, "
    "checkpoints and claims that pay that address are not reported, unless the caller sets their terms or they close a "
    "position that still earns.",
    "Call `require_auth()` on the address in the key, or on the stored administrator.",
)
REPLACES = ("open-switch",)
EXAMPLE = """
  pub fn set_payee(env: Env, user: Address, payee: Address) {
+     user.require_auth();
      env.storage().persistent().set(&Key::Payee(user), &payee);
  }
"""


def check(stranger: Stranger) -> Iterator[Harm]:
    entry = stranger.entry
    for write in stranger.writes:
        named = owners(entry, write.step.slot)
        if named and not any(_agrees(entry, write, each) for each in named) and _is_imposed(stranger, write):
            yield change(entry, write, RULE, f" for any {names(entry, named)}")
        elif _ends_a_position(stranger, write):
            yield Harm(
                RULE, write, f"close `{entry.key(write).short}`", f" for any {names(entry, named)} while it earns"
            )
        elif limit := _terms_of_a_trade(entry, write):
            detail = f" for any {names(entry, named)}, on their own {names(entry, [limit])}"
            yield Harm(RULE, write, f"trade into `{entry.key(write).short}`", detail)
        elif owner := _imposed_row(entry, write):
            yield Harm(RULE, write, f"change the row of any `{stranger.describe(owner)}` in `{entry.key(write).short}`")


def _is_unasked(entry: Entry, write: Effect[Write]) -> bool:
    named = owners(entry, write.step.slot)
    is_agreed = any(consents(entry, write, each) for each in named)
    return bool(named) and not (is_agreed or actors(entry, write) or is_paid(entry, write))


def _ends_a_position(stranger: Stranger, write: Effect[Write]) -> bool:
    """The owner is paid out by a shared figure that other calls raise, and nothing says that this has ended."""
    entry, contract, slot = stranger.entry, stranger.contract, write.step.slot
    if write.step.value or not write.always or not _is_unasked(entry, write):
        return False
    if answers(write) or any(each is not slot for each in tested_slots(write)):
        return False
    amounts = [each.amount for who in owners(entry, slot) for each in pays(entry, who) if slot in sources(each.amount)]
    figures = {key for each in amounts for key in contract.keys_in(each)} - {entry.key(write)}
    depositors = {other for other, _ in contract.writers[entry.key(write)]}
    later = (
        each.step.value for key in figures for other, each in contract.writers.get(key, ()) if other not in depositors
    )
    return any(
        contract.key(each) in figures for value in later if value for each in raised(value) if isinstance(each, Slot)
    )


def _terms_of_a_trade(entry: Entry, write: Effect[Write]) -> Term | None:
    """The owner is credited with what another contract gives, on an amount that the caller picks, as a limit is."""
    if not write.raises or not _is_unasked(entry, write):
        return None
    named = set(owners(entry, write.step.slot))
    if any(named < set(owners(entry, each.step.slot)) for each in entry.writes if each.raises):
        return None  # the total that someone's share is part of
    credited = sources_of([write.step.value])
    trades = (each for each in orders(entry) if each.reply in credited and THIS in each.arguments)
    return next(
        (each for call in trades for each in call.arguments if is_given(each) and is_a(each, "i128", "u128")), None
    )


def _imposed_row(entry: Entry, write: Effect[Write]) -> Term | None:
    """The same, where the entries are the rows of one stored map."""
    if has_a_stake(entry, write) or answers(write) or waits_for_the_clock(write):
        return None
    for row in (each.step for each in entry.of(Row) if write.step.slot in sources(each.step.table)):
        named = given_addresses(row.key)
        is_a_checkpoint = row.value and is_from_state(row.value) and not _is_chosen(row.value, row.key)
        if row.writes and not is_a_checkpoint and not any(_agrees(entry, write, each) for each in named):
            return named[0]
    return None


def _agrees(entry: Entry, write: Effect[Write], owner: Term) -> bool:
    payouts = pays(entry, owner)
    is_a_claim = bool(payouts) and not any(caller_controls(each.amount) for each in payouts)
    return consents(entry, write, owner) or is_allowed_by(entry, write, owner) or is_a_claim


def _is_imposed(stranger: Stranger, write: Effect[Write]) -> bool:
    entry, value, is_a_role = stranger.entry, write.step.value, stranger.is_a_role(write)
    if has_a_stake(entry, write) or is_vetted(write):
        return False
    if dictated(write):
        return is_a_role or not (creates(entry, write) and (actors(entry, write) or _only_registers(stranger, write)))
    if value and is_worked_out(value):
        return _is_steered(entry, write, value)
    if waits_for_the_clock(write) or answers(write) or moves_on(entry, write) or _is_released(entry, write):
        return False
    if HASH in sources(write.step.slot.key):
        return is_a_role  # an operation's id, which an address only goes into
    if any(each.value and is_from_state(each.value) for each in _beside(stranger, write.step.slot)):
        return is_a_role  # a marker that goes with a checkpoint or a migration
    return is_a_role or stranger.is_guarded_elsewhere(write) or not creates(entry, write)


def _only_registers(stranger: Stranger, write: Effect[Write]) -> bool:
    """It holds nothing of the caller's but what its key is made from, so all callers would write the same."""
    key = write.step.slot.key
    is_reserved = stranger.is_guarded_elsewhere(write) and HASH not in sources(key)
    return not is_reserved and all(given_in(each) <= given_in(key) for each in dictated(write))


def _is_released(entry: Entry, write: Effect[Write]) -> bool:
    """The owner is a contract, and what it answers about this one allows the change."""
    replies = (each for each in write.guards.tested if isinstance(each, Reply))
    asked = (each.address for each in replies if any(THIS in leaves(one) for one in each.arguments))
    return any(each in owners(entry, write.step.slot) for each in asked)


def _is_steered(entry: Entry, write: Effect[Write], value: Term) -> bool:
    """An argument goes into the new value. Where an oracle decides, as in a liquidation, only a payout counts."""
    slot = write.step.slot
    if write.raises or actors(entry, write) or not _is_chosen(value, slot.key):
        return False
    is_a_withdrawal = any(pays(entry, owner) for owner in owners(entry, slot))
    return is_a_withdrawal or not (creates(entry, write) or examines_a_reply(entry))


def _is_chosen(value: Term, key: Term) -> bool:
    return bool(given_in(value) - sources_of(filter(is_given, leaves(key))))


def _beside(stranger: Stranger, slot: Slot) -> list[Write]:
    others = (each.step for each in stranger.writes if each.step.slot is not slot)
    return [each for each in others if owners(stranger.entry, each.slot) == owners(stranger.entry, slot)]
