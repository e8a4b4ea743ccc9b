"""A signed amount that nothing keeps above zero turns a debit into a credit, or gives back a limit."""

from collections.abc import Iterator

from ...flow.effects import Effect
from ...flow.facts import SIGNS
from ...flow.normal import is_op, sides_of
from ...flow.sources import general, is_given, leaves
from ...flow.steps import Invoke, Unseen, Write
from ...flow.terms import Op, Term, is_a
from ...model import Rule
from ...soroban.contract import Contract, Entry, per_contract
from ..queries.amounts import ceilings, chosen_in, floors, goes_into, held_against, identity, is_about_zero
from ..queries.books import Posting, postings, steps_of
from ..queries.faults import Fault, Sibling
from ..queries.outsiders import is_open_to_users, unvetted
from ..queries.parties import owners
from ..queries.places import Place, parts_of
from ..queries.stranger import Stranger
from ..queries.updates import Update, updates
from ..queries.values import carries

RULE = Rule(
    "negative-amount",
    "value",
    "warn",
    "A negative amount reverses a debit or a credit",
    "An `i128` may be negative. It then passes every test for too much, raises what it is taken from and lowers what "
    "it is added to. An amount that also goes through a token is not reported, since SEP-41 tokens refuse a negative "
    "one. Where only a role can make the call, and no sibling refuses it, this is a note.",
    "Fail when the amount is below zero, before it is used.",
)
EXAMPLE = """
  pub fn transfer(env: Env, from: Address, to: Address, amount: i128) {
      from.require_auth();
+     assert!(amount >= 0);
      let store = env.storage().persistent();
      let held: i128 = store.get(&Key::Balance(from.clone())).unwrap_or(0);
      assert!(held >= amount);
      store.set(&Key::Balance(from), &(held - amount));
      store.update(&Key::Balance(to), |old: Option<i128>| old.unwrap_or(0) + amount);
  }
"""
_UNSIGNED = ("u32", "u64", "u128", "U256")
_KEEP_THE_SIGN = ("+", "-", "*", "/", "min", "mul_div_floor", "mul_div_ceil", "convert", "as", "saturate")


def check(stranger: Stranger) -> Iterator[Fault]:
    entry, told = stranger.entry, set[Term]()
    for posting in sorted(postings(entry), key=lambda each: (each.sign, not owners(entry, each.write.step.slot))):
        for amount in _signed_in(posting.amount):
            if (
                amount not in told
                and _counts(entry, posting, amount)
                and not _is_refused(stranger, posting.write, amount)
            ):
                told.add(amount)
                yield _fault(stranger, posting, amount)
    for update in (each for each in updates(entry) if not each.shifts):
        if (amount := update.value) and is_given(amount) and is_a(amount, "i128") and amount not in told:
            yield from _stored_for_later(stranger, update, amount)


def _stored_for_later(stranger: Stranger, update: Update, amount: Term) -> Iterator[Fault]:
    """Such as a price, which another entry point takes from a balance."""
    entry, place, write = stranger.entry, update.place, update.write
    for other in dict.fromkeys(each for each, _ in entry.contract.readers.get(place.key, ()) if each is not entry):
        for debit in (each for each in postings(other) if each.sign < 0 and owners(other, each.write.step.slot)):
            if [each.place(entry.contract) for each in parts_of(debit.amount)] != [place]:
                continue
            is_refused = _is_refused(Stranger(other, stranger.gates), debit.write, debit.amount)
            if not is_refused and not _is_refused(stranger, write, amount) and is_open_to_users(stranger, write):
                name = f"`{stranger.describe(general(amount))}`"
                message = f"stores a negative {name} in `{place}`, with which `{other.name}` raises `{debit.account}`"
                calls = (entry, f"with a negative {name}"), (other, f"and `{debit.account}` goes up instead of down")
                yield Fault(RULE, entry, message, str(place), [(write, "it is stored")], calls, if_open=True)
                return


def _signed_in(amount: Term, depth: int = 8) -> Iterator[Term]:
    """The arguments that make it negative if they are."""
    for side in sides_of(amount):
        if is_given(side) and is_a(side, "i128", "i64", "i32"):
            yield side
        elif depth and isinstance(side, Op) and is_op(side, *_KEEP_THE_SIGN) and chosen_in(side):
            count = 1 if side.operator in ("-", "/") else 2
            if not is_a(side, *_UNSIGNED):
                yield from (each for part in side.operands[:count] for each in _signed_in(part, depth - 1))


def _counts(entry: Entry, posting: Posting, amount: Term) -> bool:
    """Too much is refused, or it is a sum of tokens that can be spent. A mere signed tally may go both ways."""
    is_spent = posting.sign < 0 or posting.account.key in entry.contract.lowering
    return bool(ceilings(posting.write.guards, amount)) or (is_spent and is_a(amount, "i128"))


def _is_refused(stranger: Stranger, write: Effect[Write], amount: Term) -> bool:
    entry = stranger.entry
    unseen = (each for call in entry.of(Unseen) for each in call.exact.arguments)
    if floors(write.guards, amount) or any(goes_into(amount, each) for each in unseen):
        return True
    fitted = (part for each in write.guards.conditions if is_op(each, "fits") for part in each.parts())
    if any(is_a(each, *_UNSIGNED) and identity(each) == identity(amount) for each in fitted):
        return True
    calls = [each for each in entry.of(Invoke) if any(goes_into(amount, one) for one in each.exact.arguments)]
    if any(not floors(each.guards, amount) and _may_refuse(stranger, each) for each in calls):
        return True
    # A test of the sign that only skips the payment protects nothing. Any other is taken to deal with it.
    is_skipped = any(floors(each.guards, amount) for each in calls)
    return not is_skipped and any(map(is_about_zero, held_against(entry, amount, ("<",))))


def _may_refuse(stranger: Stranger, call: Effect[Invoke]) -> bool:
    """The caller's own contract accepts anything, which matters unless the books are kept for each contract."""
    address, moved = unvetted(stranger, call, call.step.address), call.step.movement
    is_a_payment = moved and moved.sender and is_given(moved.sender)  # `any-token-accepted` tells of that
    return not address or bool(is_a_payment) or any(carries(each, address) for each in stranger.entry.kept)


def _fault(stranger: Stranger, posting: Posting, amount: Term) -> Fault:
    entry, write, account = stranger.entry, posting.write, posting.account
    name = f"`{stranger.describe(general(amount))}`"
    does, result = (f"takes {name} from", "raises") if posting.sign < 0 else (f"adds {name} to", "lowers")
    is_own = any(write.guards.holds(who, SIGNS) for who in leaves(write.step.slot.key))  # such as a minter's limit
    sibling = next((each for each in _careful(entry.contract, account) if each.entry is not entry), None)
    return Fault(
        RULE,
        entry,
        f"{does} `{account}`, and nothing keeps it from being negative, which {result} that entry instead",
        str(account),
        steps_of(entry, posting, f"a negative amount {result} it"),
        [(entry, f"with a negative {name}")],
        sibling,
        severity=None if sibling or is_own or is_open_to_users(stranger, write) else "info",
        if_open=True,
    )


@per_contract
def _careful(contract: Contract, account: Place) -> list[Sibling]:
    return [
        Sibling(entry, "refuses a negative amount", posting.write)
        for entry in contract.entries
        for posting in postings(entry)
        if posting.account == account and any(floors(posting.write.guards, each) for each in _signed_in(posting.amount))
    ]
