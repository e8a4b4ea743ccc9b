"""The caller names a contract, or its code, and this one acts on its word."""

from collections.abc import Iterator

from ...flow.effects import Effect
from ...flow.facts import SIGNS
from ...flow.queries import before
from ...flow.sources import DEPLOYED, caller_controls, leaves, sources, sources_of
from ...flow.steps import Deploy, Invoke, Step, Write
from ...flow.terms import THIS, Term
from ...model import Rule
from ...soroban.contract import Entry
from ..queries.amounts import goes_into, is_balance
from ..queries.books import mints, payments, payouts, postings, receipts
from ..queries.faults import Fault
from ..queries.outsiders import is_open_to_users, unvetted
from ..queries.parties import owners
from ..queries.stranger import Stranger
from ..queries.values import carries

RULE = Rule(
    "untrusted-contract",
    "value",
    "warn",
    "A contract that the caller names is believed",
    "The caller can deploy a contract that gives any answer. Here that answer sets or permits a payment or a write, "
    "or code of the caller's choice is deployed and listed as one of this contract's own.",
    "Keep the address or the code hash in storage, or require that it is on a stored list.",
)
EXAMPLE = """
- pub fn collect(env: Env, home: Address, meter: Address) {
+ pub fn collect(env: Env, home: Address, _meter: Address) {
+     let meter: Address = env.storage().instance().get(&Key::Meter).unwrap();
      home.require_auth();
      let reading: i128 = env.invoke_contract(&meter, &symbol_short!("reading"), vec![&env]);
      let paid: i128 = env.storage().persistent().get(&Key::Paid(home.clone())).unwrap_or(0);
      env.storage().persistent().set(&Key::Paid(home.clone()), &reading);
      let coin: Address = env.storage().instance().get(&Key::Coin).unwrap();
      token::Client::new(&env, &coin).transfer(&env.current_contract_address(), &home, &(reading - paid));
  }
"""
Use = tuple[Effect[Step], str]  # the text completes "its answer …"


def check(stranger: Stranger) -> Iterator[Fault]:
    entry = stranger.entry
    for call in (each for each in entry.of(Invoke) if not each.step.movement and caller_controls(each.step.address)):
        for effect, use in _uses(entry, call):
            if (named := unvetted(stranger, effect, call.step.address)) and is_open_to_users(stranger, effect):
                name, method = stranger.describe(named), call.step.method or "a function"
                message = f"asks any `{name}` that the caller names for `{method}`, and its answer {use}"
                steps = [(call, f"`{name}` is asked"), (effect, f"the answer {use}")]
                how = f"with a contract of your own as `{name}`, which answers as you like"
                yield Fault(RULE, entry, message, "answer", steps, [(entry, how)])
                break
    yield from _listed_code(stranger)


def _uses(entry: Entry, call: Effect[Invoke]) -> Iterator[Use]:
    """Those that cost someone other than the caller."""
    reply, address = call.exact.reply, call.step.address
    given_out = [each for each in (*payouts(entry), *mints(entry)) if not caller_controls(each.token)]
    charged = [each for each in receipts(entry) if not caller_controls(each.token)]
    if any(each.token is address for each in receipts(entry)):
        return  # it is the token that the caller pays in, of which `any-token-accepted` tells
    if any(each.sign < 0 and carries(each.write.step.slot.key, address) for each in postings(entry)):
        given_out = []  # they come out of what is kept for that very contract
    for payment in (each for each in given_out if goes_into(reply, each.amount)):
        yield payment.call, "sets how much is paid out"
    for payment in (each for each in charged if goes_into(reply, each.amount)):
        if payment.movement.recipient and not caller_controls(payment.movement.recipient):
            yield payment.call, "sets the price"
    for posting in (each for each in postings(entry) if each.sign > 0 and goes_into(reply, each.amount)):
        if not carries(posting.write.step.slot.key, address) and not entry.rows_of(address):
            yield posting.write, f"is added to `{posting.account}`"
    if any(address in (moved.sender, moved.recipient) for _, moved in entry.movements):
        return  # a party to the deal, such as a borrower, may well turn it down
    for payment in (each for each in given_out if before(call, each.call)):
        if call.step.reply in payment.call.guards.tested and not (is_balance(reply) and THIS in reply.arguments):
            yield payment.call, "decides whether tokens are paid out"
    is_recorded = any(carries(each, address) for each in entry.kept)
    if not is_recorded and not any(each.token is address for each in payments(entry)):
        yield from _stored_uses(entry, call)


def _stored_uses(entry: Entry, call: Effect[Invoke]) -> Iterator[Use]:
    """Nothing records whose answer it was, so it counts like the real one's."""
    reply = call.step.reply
    for write in (each for each in entry.writes if before(call, each)):
        key = entry.key(write).short
        if write.exact.value and goes_into(call.exact.reply, write.exact.value):
            if not owners(entry, write.step.slot) or _is_relied_on(entry, write):
                yield write, f"is stored in `{key}`"
        elif reply in write.guards.tested and not is_balance(reply):
            yield write, f"decides whether `{key}` changes"


def _is_relied_on(entry: Entry, write: Effect[Write]) -> bool:
    """Some other entry point reads it on the way to a change."""
    readers = entry.contract.readers.get(entry.key(write), ())
    return any(other is not entry and other.changes for other, _ in readers)


def _listed_code(stranger: Stranger) -> Iterator[Fault]:
    entry = stranger.entry
    for deploy in entry.of(Deploy):
        code = unvetted(stranger, deploy, deploy.step.code)
        write = code and next((each for each in stranger.writes if _lists(each, code)), None)
        if code and write:
            name, key = stranger.describe(code), entry.key(write).short
            message = f"deploys any `{name}` that the caller gives, and lists the new contract in `{key}`"
            steps = [(deploy, "the caller's code is deployed"), (write, "it is listed like any other")]
            how = f"with code of your own as `{name}`; whoever relies on `{key}` then trusts that code"
            yield Fault(RULE, entry, message, "code", steps, [(entry, how)])


def _lists(write: Effect[Write], code: Term) -> bool:
    """The new contract joins others, in a place that is not the signer's own."""
    slot, value = write.step.slot, write.step.value
    is_own = any(write.guards.holds(who, SIGNS) for who in leaves(slot.key))
    is_among_others = bool(sources(slot.key)) or slot in sources_of([value])
    return is_among_others and not is_own and {DEPLOYED, *sources(code)} <= sources_of([slot.key, value])
