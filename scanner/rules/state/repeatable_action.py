"""An action that was meant to happen once changes nothing that it requires."""

from collections.abc import Iterator

from ...flow.facts import ABSENT, FAILED, SIGNS
from ...flow.sources import caller_controls, leaves, sources
from ...flow.steps import Invoke, Unseen
from ...flow.terms import Reply, Slot, is_a
from ...model import Rule
from ...soroban.contract import Entry
from ..queries.amounts import is_balance
from ..queries.books import postings
from ..queries.faults import Fault
from ..queries.outsiders import is_administered
from ..queries.parties import orders
from ..queries.places import EXISTS, parts_in, parts_of, tested_places
from ..queries.stranger import Stranger
from ..queries.updates import updates

RULE = Rule(
    "repeatable-action",
    "state",
    "warn",
    "A vote or an order can be repeated",
    "The call refuses a mark that nothing ever sets, or adds the signer's token balance to a tally, or has another "
    "contract carry out a stored order. It changes nothing that it requires, so the next call passes as well.",
    "Set a mark in the same call, and refuse when it is set.",
)
EXAMPLE = """
  pub fn vote(env: Env, voter: Address) {
      voter.require_auth();
      assert!(!env.storage().persistent().has(&Key::Voted(voter.clone())));
+     env.storage().persistent().set(&Key::Voted(voter), &true);
      env.storage().instance().update(&Key::Ayes, |old: Option<u32>| old.unwrap_or(0) + 1);
  }
"""


def check(stranger: Stranger) -> Iterator[Fault]:
    entry = stranger.entry
    if not entry.movements and not entry.of(Unseen):  # `repeatable-payout` tells of tokens
        yield from _unset_marks(entry)
        yield from _counted_balances(entry)
        yield from _stored_orders(stranger)


def _unset_marks(entry: Entry) -> Iterator[Fault]:
    contract = entry.contract
    for read in entry.reads if entry.writes and contract.is_seen_whole else ():
        key = entry.key(read)
        if key in contract.writers or not _is_a_refused_mark(entry, read.step.slot) or _moves_on(entry):
            continue
        if not any(each.short == key.short or each.is_dynamic for each in contract.writers):
            message = f"refuses a signer with `{key.short}`, but nothing ever sets that, so it can be repeated"
            steps = (read, "the mark is tested"), (entry.writes[-1], "this happens each time")
            yield _fault(entry, message, key.short)._replace(steps=steps)


def _is_a_refused_mark(entry: Entry, slot: Slot) -> bool:
    """It is under a signer's address, and must be absent or false."""
    kinds = (ABSENT, FAILED) if entry.contract.is_a(slot, "bool") else (ABSENT,)
    return entry.on_success.holds(slot, *kinds) and any(each in entry.signers for each in leaves(slot.key))


def _counted_balances(entry: Entry) -> Iterator[Fault]:
    for posting in (each for each in postings(entry) if each.sign > 0 and is_balance(each.amount)):
        reply, write = posting.amount, posting.write
        is_the_signers = isinstance(reply, Reply) and any(write.guards.holds(each, SIGNS) for each in reply.arguments)
        is_recorded = any(not set(entry.signers).isdisjoint(each.names) for each in updates(entry))
        if is_the_signers and not is_recorded and not orders(entry) and not _moves_on(entry):
            message = f"adds the signer's tokens to `{posting.account}` and keeps no record of who has been counted"
            yield _fault(entry, message, str(posting.account))._replace(steps=[(write, "this happens each time")])


def _stored_orders(stranger: Stranger) -> Iterator[Fault]:
    entry = stranger.entry
    for call in (each for each in entry.of(Invoke) if each.step in orders(entry)):
        if any(each in entry.signers or caller_controls(each) for each in call.step.arguments):
            continue  # the other contract can charge the signer, or keep count of the ids
        parts = (part for each in call.exact.arguments if is_a(each, "i128", "u128") for part in parts_of(each))
        parts = parts if call.step.method else parts_in(call.exact.arguments)
        records = (each for each in parts if each.path and sources(each.load.slot.key))
        for key in sorted({each.place(entry.contract).key for each in records}):
            is_ripe = any(each.key == key and EXISTS not in each.path for each in tested_places(entry))
            if is_ripe and not _moves_on(entry):
                callee = stranger.describe(call.step.address)
                message = f"has `{callee}` carry out `{key.short}`, and changes nothing that it requires"
                severity = "info" if is_administered(stranger.gates, entry, call) else None
                steps = [(call, "this happens each time")]
                yield _fault(entry, message, key.short)._replace(steps=steps, severity=severity)
                return


def _moves_on(entry: Entry) -> bool:
    """It changes something that it tests."""
    return any(each.place.overlaps(tested) for each in updates(entry) for tested in tested_places(entry))


def _fault(entry: Entry, message: str, about: str) -> Fault:
    calls = (entry, ""), (entry, "again, with the same arguments")
    return Fault(RULE, entry, message, about, (), calls, in_entry=True, if_open=True)
