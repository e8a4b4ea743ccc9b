"""Whether tokens that leave a contract are owed to someone, or paid for."""

from ...flow.effects import Effect
from ...flow.facts import LISTED, MATCHED
from ...flow.queries import before
from ...flow.sources import CLOCK, caller_controls, leaves, sources, sources_of, stored_in
from ...flow.steps import Invoke
from ...flow.terms import THIS, Term
from ...soroban.contract import Entry, per_entry
from .parties import actors, entries_of, is_paid, owners, signs
from .values import answers, waits_for_the_clock


def is_backed(entry: Entry, payout: Effect[Invoke], recipient: Term, amount: Term) -> bool:
    return is_paid(entry, payout) or is_owed(entry, payout, recipient, amount)


def is_owed(entry: Entry, payout: Effect[Invoke], recipient: Term, amount: Term) -> bool:
    """Whatever the caller pays in this call."""
    debited = (who for write in entry.writes if write.lowers for who in owners(entry, write.step.slot))
    parties = dict.fromkeys([recipient, *actors(entry, payout), *(who for who in debited if signs(payout.guards, who))])
    return (
        any(has_an_account(entry, who, amount) or _is_settled_elsewhere(entry, payout, who, amount) for who in parties)
        or payout.guards.holds(recipient, MATCHED)
        or _rewards_a_keeper(entry, payout, amount)
        or _passes_a_verifier(entry, payout)
        or _was_paid_beforehand(entry, payout, amount)
        or _is_lent(entry, payout, recipient)
    )


def has_an_account(entry: Entry, who: Term, amount: Term) -> bool:
    """An entry of theirs has a say in the payment, which a log or a running total does not."""
    lowered = [write.step.slot for write in entry.writes if write.lowers]
    has_a_say = (
        each in lowered or each in sources(amount) or entry.examines(each) or entry.looks_for(each)
        for each in entries_of(entry, who)
    )
    return bool(entry.rows_of(who)) or any(has_a_say)


def _is_settled_elsewhere(entry: Entry, payout: Effect[Invoke], who: Term, amount: Term) -> bool:
    """Another contract keeps their account: it names the amount, or is told both the address and the amount.

    Telling a contract that the caller picks, such as the recipient, settles nothing.
    """
    calls = (each.step for each in entry.of(Invoke) if not each.step.movement and not each.step.token)
    for call in (each for each in calls if any(who in leaves(argument) for argument in each.arguments)):
        is_known = not caller_controls(call.address) or payout.guards.holds(call.address, LISTED)
        told = sources_of([call.reply, *(each for each in call.arguments if each is not who)])
        if call.reply in sources(amount) or (is_known and (told & sources(amount) or not caller_controls(amount))):
            return True
    return False


def _rewards_a_keeper(entry: Entry, payout: Effect[Invoke], amount: Term) -> bool:
    """A set fee, for a call that must wait for a stored time and moves that time on."""
    timers = (write.step for write in entry.writes if write.step.value and CLOCK in sources(write.step.value))
    is_timed = waits_for_the_clock(payout) and any(each.slot in payout.guards.tested for each in timers)
    return is_timed and not caller_controls(amount) and not any(owners(entry, each) for each in stored_in(amount))


def _is_lent(entry: Entry, payout: Effect[Invoke], recipient: Term) -> bool:
    """The recipient is called, and then the contract's holding of that token must pass a test."""
    lent = [each for each in entry.of(Invoke) if before(payout, each) and _reaches(each.step, recipient)]
    counts = [each for each in _holdings(entry) if each.step.address is payout.step.address]
    return any(before(call, count) for call in lent for count in counts if count.step.reply in payout.guards.tested)


def _reaches(call: Invoke, recipient: Term) -> bool:
    """The borrower's code may also be in another contract of the caller's choice."""
    return call.address is recipient or (caller_controls(call.address) and not call.movement and not call.holder)


def _passes_a_verifier(entry: Entry, payout: Effect[Invoke]) -> bool:
    """A stored contract is shown something, such as a proof, and has to agree."""
    balances = {each.step.reply for each in entry.of(Invoke) if each.step.holder}
    return any(each is not THIS for reply in answers(payout) if reply not in balances for each in reply.arguments)


def _was_paid_beforehand(entry: Entry, payout: Effect[Invoke], amount: Term) -> bool:
    """The contract measures its own holding against a stored reserve, and gives out only for the difference."""
    held = {each.step.reply for each in _holdings(entry)}
    if held & sources(amount) and stored_in(amount):
        return True
    return bool(held & sources_of(write.step.value for write in entry.writes) and held & payout.guards.tested)


@per_entry
def _holdings(entry: Entry) -> list[Effect[Invoke]]:
    """Where it asks a token how much this contract has."""
    return [each for each in entry.of(Invoke) if each.step.holder is THIS]
