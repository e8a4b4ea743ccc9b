"""Something fails, the error is thrown away, and the call goes on as if it had not."""

from collections.abc import Iterable, Iterator

from ...flow.effects import Effect
from ...flow.facts import examined_by, tests_in
from ...flow.normal import is_op
from ...flow.queries import before
from ...flow.sources import general, sources_of
from ...flow.steps import Emit, Ignore, Invoke, Step
from ...flow.terms import Term, is_a
from ...model import Rule
from ...soroban.contract import Entry, per_entry
from ..queries.amounts import chosen_in, identity
from ..queries.books import postings, receipts
from ..queries.faults import Fault
from ..queries.harms import subject
from ..queries.parties import is_address
from ..queries.places import terms_under
from ..queries.stranger import Stranger

RULE = Rule(
    "failure-dropped",
    "state",
    "warn",
    "A failure is ignored, and the call goes on",
    "A `try_` call, or a helper that returns a `Result`, does not fail its caller. Nothing that is stored, moved or "
    "emitted here depends on how it went, so a payment that never happened is booked as made. Where the call "
    "moves no tokens and earns no credit, such as a hook, this is a note.",
    "Call it without `try_`, or pass the error on with `?`.",
)
EXAMPLE = """
  pub fn join(env: Env, member: Address) {
      member.require_auth();
      let coin = token::Client::new(&env, &env.storage().instance().get(&Key::Coin).unwrap());
-     let _ = coin.try_transfer(&member, &env.current_contract_address(), &100);
+     coin.transfer(&member, &env.current_contract_address(), &100);
      env.storage().persistent().set(&Key::Member(member), &true);
  }
"""


def check(stranger: Stranger) -> Iterator[Fault]:
    yield from _failed_calls(stranger.entry)
    yield from _failed_helpers(stranger)


def _failed_calls(entry: Entry) -> Iterator[Fault]:
    for call in (each for each in entry.of(Invoke) if each.step.is_tried):
        others = [each for each in entry.changes if each is not call]
        if others and call.step.reply not in _heeded(entry)[bool(call.step.movement)]:
            what = f"`{call.step.method or 'a call'}` on `{entry.contract.describe(call.step.address)}`"
            fault = _fault(entry, what, subject(entry, call), call, others[-1])
            yield fault._replace(severity=None if call.step.movement or _is_booked(entry, call) else "info")


def _is_booked(entry: Entry, call: Effect[Invoke]) -> bool:
    """It hands over an amount that is then credited to someone."""
    handed = {identity(each) for each in call.exact.arguments if chosen_in(each)}
    credits = (each for each in postings(entry) if each.sign > 0 and before(call, each.write))
    return not receipts(entry) and any(identity(each.amount) in handed for each in credits)


def _failed_helpers(stranger: Stranger) -> Iterator[Fault]:
    entry = stranger.entry
    for dropped in (each for each in entry.of(Ignore) if is_a(each.exact.value, "Result")):
        failing = set(tests_in(dropped.step.value))
        others = [each for each in entry.changes if not _rests_on(each, failing)]
        if not others or any(is_op(each, "succeeds", "decodes") or each.is_vague for each in failing):
            continue
        skipped = [each for each in entry.changes if each not in others]
        if debit := next(filter(_takes_something, skipped), None):
            yield _fault(entry, "a helper", subject(entry, debit), dropped, others[-1])
        elif not skipped and _is_a_check(stranger, failing):
            keys = {key.short for each in failing for key in entry.contract.keys_in(each)}
            yield _fault(entry, "a check", "|".join(sorted(keys)), dropped, others[-1])


def _is_a_check(stranger: Stranger, tests: set[Term]) -> bool:
    """Of an amount or a status. `dropped-check` tells of one for a role."""
    roles = stranger.gates.role_keys
    is_of_a_role = any(not roles.isdisjoint(stranger.contract.keys_in(each)) for each in tests)
    return any(map(examined_by, tests)) and not is_of_a_role and not any(map(is_address, sources_of(tests)))


@per_entry
def _heeded(entry: Entry) -> dict[bool, set[Term]]:
    """The replies whose success is acted on, by whether their call moves funds: a mere test is then too little."""
    calls = entry.of(Invoke)
    acts = (*(each for each in calls if each.step.is_tried), *entry.changes, *entry.of(Emit))
    used: list[Term | None] = [
        each for guards in dict.fromkeys(act.guards for act in acts) for each in guards.conditions
    ]
    used += [write.exact.value for write in entry.writes]
    used += [each for call in calls for each in call.exact.arguments]
    acted_on = _asked_about(used)
    return {True: acted_on, False: acted_on | _asked_about([entry.found.result, *entry.found.tests])}


def _asked_about(terms: Iterable[Term | None]) -> set[Term]:
    return {general(next(iter(each.parts()))) for each in terms_under(terms) if is_op(each, "succeeds")}


def _rests_on(effect: Effect[Step], tests: set[Term]) -> bool:
    return any(not tests.isdisjoint(tests_in(each)) for each in effect.guards.conditions)


def _takes_something(effect: Effect[Step]) -> bool:
    return effect.lowers or isinstance(effect.step, Invoke)


def _fault(entry: Entry, what: str, about: str, failing: Effect[Step], change: Effect[Step]) -> Fault:
    steps = (failing, "a failure here goes unheeded"), (change, "this happens all the same")
    return Fault(RULE, entry, f"goes on when {what} fails", about, steps, [(entry, f"so that {what} fails")])
