"""A marker in temporary storage is all that stops a second payment."""

from collections.abc import Iterator
from dataclasses import replace

from ...effects import facts
from ...effects.effects import Access, Effect, Extend, Invoke, Movement
from ...effects.trace import Seen
from ...effects.values import Stored, leaves
from ...model import Rule
from ...soroban.contract import Contract, Entry
from ...soroban.results import Claim

RULE = Rule(
    "temporary-guard",
    "ttl",
    "warn",
    "A payment is guarded by a key that expires",
    "A temporary entry is deleted when its TTL ends and then reads as absent, so the guard lets the payment through "
    "again. It is not reported where the payment has a deadline and the key is extended to outlive it.",
    "Keep the marker in persistent storage, which never reads as absent.",
)


def claims(contract: Contract) -> Iterator[Claim]:
    for entry in contract.entries:
        for read in (each for each in entry.reads if each.effect.entry.tier == "temporary"):
            key, write = entry.key(read), _marker(entry, read.effect.entry)
            if write is None:
                continue
            for payment, how, callee in _payments(entry):
                if _guards(entry, read.effect.entry, payment) and not _may_expire(entry, write, payment):
                    message = f"`{entry.name}` guards on `{key.short}`, which is temporary, and then moves funds {how}."
                    story = [
                        *entry.story(f"`{key.short}` is read, and is absent once it expires", read),
                        entry.evidence(f"`{key.short}` is written to temporary storage", write),
                        entry.evidence(f"funds move {how}", payment),
                    ]
                    finding = RULE.finding(contract.key_nodes[key], message, story)
                    yield Claim(replace(finding, harms={entry.name: f"`{entry.name}` guards on"}), callee)


def _marker(entry: Entry, stored: Stored) -> Seen[Access] | None:
    """The write that is meant to stop a later call. A lock is lifted again, and an allowance only shrinks."""
    universe, contract = entry.universe, entry.contract
    if entry.facts & stored.taint << facts.PRESENT:
        return None
    own = [seen for seen in entry.writes if seen.effect.entry is stored]
    values = {seen.effect.value for seen in own}
    if own:
        is_lock = None in values or {universe.true, universe.false} <= values
        return None if is_lock or any(seen.effect.lowers for seen in own) else own[0]
    key = contract.key(stored)
    bars = (seen for _, seen in contract.writers.get(key, ()) if seen.guards & facts.GATED and seen.effect.value)
    is_a_bar = entry.facts & stored.taint << facts.FAILED and key not in contract.extenders  # no timer is set
    return (
        next((seen for seen in bars if seen.effect.value in (universe.true, universe.unit)), None) if is_a_bar else None
    )


def _payments(entry: Entry) -> Iterator[tuple[Seen[Effect], str, str | None]]:
    """Each with how it pays, and the function of another contract on which that depends."""
    contract = entry.contract
    for seen in entry.of(Invoke):
        movement = seen.effect.movement
        if movement is None:
            yield from ((seen, f"through `{name}`", callee) for name, callee in contract.callees(seen.effect))
        elif movement.recipient not in (None, entry.universe.this) and not _is_own_balance(entry, movement):
            yield seen, f"with `{movement.method}`", None
    if not entry.movements and not any(write.effect.lowers for write in entry.writes):
        for write in (each for each in entry.writes if each.effect.raises and each.effect.entry.key.taint):
            if any(other.effect.lowers for _, other in contract.writers[entry.key(write)]):
                yield write, f"into `{entry.key(write).short}`", None


def _is_own_balance(entry: Entry, payment: Movement) -> bool:
    """It comes out of the recipient's lasting balance, so doing it twice gains nothing."""
    lowered = (write.effect for write in entry.writes if write.effect.lowers and write.effect.entry.tier != "temporary")
    return any(payment.recipient in leaves(each.entry.key) for each in lowered)


def _guards(entry: Entry, stored: Stored, payment: Seen[Effect]) -> bool:
    """It is tested, or says how much has been paid already."""
    movement = payment.effect.movement if isinstance(payment.effect, Invoke) else None
    counts = any(write.effect.raises and write.effect.entry is stored for write in entry.writes)
    is_deducted = counts and movement is not None and bool(movement.amount.taint & stored.taint)
    return bool(payment.guards & facts.tested(stored.taint)) or entry.examines(stored.taint) or is_deducted


def _may_expire(entry: Entry, write: Seen[Access], payment: Seen[Effect]) -> bool:
    stored, clock = write.effect.entry, entry.universe.clock
    is_extended = any(seen.effect.entry is stored for seen in entry.of(Extend))
    is_a_cooldown = bool(write.effect.value and write.effect.value.taint & clock) and entry.examines(clock)
    return bool(stored.key.taint & clock) or (is_extended and (is_a_cooldown or bool(payment.guards & facts.IN_TIME)))
