"""A marker in temporary storage is all that stops a second payment."""

from collections.abc import Iterator
from dataclasses import replace

from ...flow.effects import Effect
from ...flow.facts import FAILED, GATED, IN_TIME, PRESENT
from ...flow.sources import CLOCK, leaves, sources, sources_of
from ...flow.steps import Extend, Invoke, Movement, Step, Write
from ...flow.terms import THIS, TRUE, UNIT, Slot
from ...model import Rule
from ...soroban.contract import Contract, Entry
from ...soroban.results import Claim
from ..queries.faults import story
from ..queries.values import heeds
from ..queries.writes import is_a_lock

RULE = Rule(
    "temporary-guard",
    "ttl",
    "warn",
    "A payment is guarded by a key that expires",
    "A temporary entry is deleted when its TTL ends and then reads as absent, so the guard lets the payment through "
    "again. It is not reported where the payment has a deadline and the key is extended to outlive it.",
    "Keep the marker in persistent storage, which never reads as absent.",
)
EXAMPLE = """
  pub fn claim(env: Env, user: Address) {
      user.require_auth();
-     let claims = env.storage().temporary();
+     let claims = env.storage().persistent();
      assert!(!claims.has(&Key::Claimed(user.clone())));
      claims.set(&Key::Claimed(user.clone()), &true);
      let token: Address = env.storage().instance().get(&Key::Token).unwrap();
      token::Client::new(&env, &token).transfer(&env.current_contract_address(), &user, &100);
  }
"""


def check(contract: Contract) -> Iterator[Claim]:
    for entry in contract.entries:
        for read in (each for each in entry.reads if each.step.slot.tier == "temporary"):
            key, write = entry.key(read), _marker(entry, read.step.slot)
            if write is None:
                continue
            for payment, how, callee in _payments(entry):
                if _guards(entry, read.step.slot, payment) and not _may_expire(entry, write.step, payment):
                    message = f"`{entry.name}` guards on `{key.short}`, which is temporary, and then moves funds {how}."
                    marker = next(other for other, each in contract.writers[key] if each is write)
                    calls = [(marker, f"so that `{key.short}` is set"), (entry, "once that has expired")]
                    steps = [
                        (read, f"`{key.short}` is read, and is absent once it expires"),
                        (write, f"`{key.short}` is written to temporary storage"),
                        (payment, f"funds move {how}"),
                    ]
                    told = story(entry, calls, steps if marker is entry else steps[::2])
                    finding = RULE.finding(contract.key_nodes[key], message, told)
                    yield Claim(replace(finding, harms={entry.name: f"`{entry.name}` guards on"}), callee)


def _marker(entry: Entry, slot: Slot) -> Effect[Write] | None:
    """The write that is meant to stop a later call. A lock is lifted again, and an allowance only shrinks."""
    contract, key = entry.contract, entry.contract.key(slot)
    if entry.on_success.holds(slot, PRESENT):
        return None
    if own := [each for each in entry.writes if each.step.slot is slot]:
        is_undone = any(each.step.value is None or each.lowers for each in own)
        return None if is_undone or is_a_lock(entry, own[0]) else own[0]
    if not entry.on_success.holds(slot, FAILED) or key in contract.extenders:  # a bar, for which no timer is set
        return None
    gated = ((other, each) for other, each in contract.writers.get(key, ()) if GATED in each.guards)
    bars = (each for other, each in gated if not is_a_lock(other, each))
    return next((each for each in bars if each.step.value in (TRUE, UNIT)), None)


def _payments(entry: Entry) -> Iterator[tuple[Effect[Step], str, str | None]]:
    """Each with how it pays, and the function of another contract on which that depends."""
    contract = entry.contract
    for call in entry.of(Invoke):
        movement = call.step.movement
        if movement is None:
            callees = contract.directory.callees(call.step.client, call.step.method)
            yield from ((call, f"through `{name}`", callee) for name, callee in callees)
        elif movement.recipient not in (None, THIS) and not _is_own_balance(entry, movement):
            yield call, f"with `{movement.method}`", None
    if not entry.movements and not any(each.lowers for each in entry.writes):
        for write in entry.writes:
            if write.raises and sources(write.step.slot.key) and entry.key(write) in contract.lowering:
                yield write, f"into `{entry.key(write).short}`", None


def _is_own_balance(entry: Entry, payment: Movement) -> bool:
    """It comes out of the recipient's lasting balance, so doing it twice gains nothing."""
    debited = (write.step.slot for write in entry.writes if write.lowers)
    return any(payment.recipient in leaves(slot.key) for slot in debited if slot.tier != "temporary")


def _guards(entry: Entry, slot: Slot, payment: Effect[Step]) -> bool:
    """It can stop the payment or choose its amount, or says how much has been paid already."""
    movement = payment.step.movement if isinstance(payment.step, Invoke) else None
    counts = any(write.raises and write.step.slot is slot for write in entry.writes)
    is_deducted = counts and movement is not None and slot in sources(movement.amount)
    return is_deducted or heeds(payment, slot)


def _may_expire(entry: Entry, write: Write, payment: Effect[Step]) -> bool:
    is_extended = any(each.step.slot is write.slot for each in entry.of(Extend))
    is_a_cooldown = CLOCK in sources_of([write.value]) and entry.examines(CLOCK)
    return CLOCK in sources(write.slot.key) or (is_extended and (is_a_cooldown or IN_TIME in payment.guards))
