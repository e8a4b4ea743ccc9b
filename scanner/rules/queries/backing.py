"""Whether tokens that leave a contract are owed to someone, or paid for."""

from ...flow.effects import Effect
from ...flow.facts import MATCHED
from ...flow.queries import before
from ...flow.sources import CLOCK, caller_controls, leaves, sources, sources_of, stored_in
from ...flow.steps import Invoke
from ...flow.terms import THIS, Reply, Term
from ...soroban.contract import Entry
from .parties import actors, entries_of, is_paid, owners
from .values import answers, waits_for_the_clock


def is_backed(entry: Entry, payout: Effect[Invoke], recipient: Term, amount: Term) -> bool:
    parties = [recipient, *actors(entry, payout)]
    return (
        is_paid(entry, payout)
        or any(_is_entitled(entry, who, amount) or _is_settled_elsewhere(entry, who, amount) for who in parties)
        or payout.guards.holds(recipient, MATCHED)
        or _rewards_a_keeper(entry, payout, amount)
        or _passes_a_verifier(payout)
        or _was_paid_beforehand(entry, payout, amount)
        or _is_lent(entry, payout, recipient)
    )


def _is_entitled(entry: Entry, who: Term, amount: Term) -> bool:
    """An entry of theirs has a say in the payment, which a log or a running total does not."""
    lowered = [write.step.slot for write in entry.writes if write.lowers]
    has_a_say = (
        each in lowered or each in sources(amount) or entry.examines(each) or entry.looks_for(each)
        for each in entries_of(entry, who)
    )
    return bool(entry.rows_of(who)) or any(has_a_say)


def _is_settled_elsewhere(entry: Entry, who: Term, amount: Term) -> bool:
    """Another contract keeps their account: it names the amount, or is told both the address and the amount."""
    calls = (each.step for each in entry.of(Invoke) if not each.step.movement and not each.step.token)
    for call in (each for each in calls if any(who in leaves(argument) for argument in each.arguments)):
        told = sources_of([call.reply, *(each for each in call.arguments if each is not who)])
        if told & sources(amount) or not caller_controls(amount):
            return True
    return False


def _rewards_a_keeper(entry: Entry, payout: Effect[Invoke], amount: Term) -> bool:
    """A set fee, for a call that must wait for a stored time and moves that time on."""
    timers = (write.step for write in entry.writes if write.step.value and CLOCK in sources(write.step.value))
    is_timed = waits_for_the_clock(payout) and any(each.slot in payout.guards.tested for each in timers)
    return is_timed and not caller_controls(amount) and not any(owners(entry, each) for each in stored_in(amount))


def _is_lent(entry: Entry, payout: Effect[Invoke], recipient: Term) -> bool:
    """The recipient is called, and after that the call fails unless the contract's balance passes a test."""
    calls = entry.of(Invoke)
    lent = [each for each in calls if each.step.address is recipient and before(payout, each)]
    checks = [each for each in calls if _is_balance(each.step.reply) and each.step.reply in payout.guards.tested]
    return any(before(call, check) for call in lent for check in checks)


def _passes_a_verifier(payout: Effect[Invoke]) -> bool:
    """A stored contract is shown something, such as a proof, and has to agree."""
    return any(each is not THIS for reply in answers(payout) if not _is_balance(reply) for each in reply.arguments)


def _was_paid_beforehand(entry: Entry, payout: Effect[Invoke], amount: Term) -> bool:
    """The contract measures its own balance against a stored reserve, and gives out only for the difference."""
    if any(map(_is_balance, sources(amount))) and stored_in(amount):
        return True
    is_recorded = any(map(_is_balance, sources_of(write.step.value for write in entry.writes)))
    return is_recorded and any(map(_is_balance, payout.guards.tested))


def _is_balance(term: Term) -> bool:
    return isinstance(term, Reply) and term.method == "balance"
