"""Two entries that may be one are both read, and then both written."""

from collections.abc import Iterator

from ...flow.arithmetic import compare
from ...flow.effects import Effect
from ...flow.facts import Guards
from ...flow.normal import equal, negate
from ...flow.queries import implies
from ...flow.sources import general, is_calculated, is_given, sources_of
from ...flow.steps import Write
from ...flow.terms import FALSE, TRUE, Op, Record, Tagged, Term
from ...model import Rule
from ...soroban.contract import Entry
from ..queries.copies import overtaken
from ..queries.faults import Fault
from ..queries.outsiders import is_administered
from ..queries.places import terms_under
from ..queries.stranger import Stranger
from ..queries.updates import updates_of

RULE = Rule(
    "aliased-entries",
    "state",
    "warn",
    "Two entries that may be one are read before either is written",
    "When both keys are the same, as in a transfer to oneself, the second write starts from the old value and undoes "
    "the first. A debit is lost and the credit stays. The same holds for two rows of one map.",
    "Write the first entry before reading the second, or refuse equal keys.",
)
EXAMPLE = """
  pub fn transfer(env: Env, from: Address, to: Address, amount: u64) {
      from.require_auth();
+     assert!(from != to);
      let store = env.storage().persistent();
      let sent: u64 = store.get(&Key::Balance(from.clone())).unwrap_or(0);
      let held: u64 = store.get(&Key::Balance(to.clone())).unwrap_or(0);
      store.set(&Key::Balance(from), &sent.checked_sub(amount).unwrap());
      store.set(&Key::Balance(to), &held.checked_add(amount).unwrap());
  }
"""


def check(stranger: Stranger) -> Iterator[Fault]:
    entry = stranger.entry
    for read, first, second in overtaken(entry):
        is_moved = first.lowers or first.raises or first.step.slot in sources_of([second.exact.value])
        both_shift = is_moved and (second.lowers or second.raises)
        known = Guards(first.guards.facts | second.guards.facts)
        if both_shift and (same := _coincidence(stranger, known, first.exact.slot.key, second.exact.slot.key)):
            steps = (read, "one entry is read"), (first, "the other is written"), (second, "the old copy is stored")
            yield _fault(stranger, second, same)._replace(steps=steps)
    for write in entry.writes:
        for one, other in _overtaken_rows(entry, write):
            if same := _coincidence(stranger, write.guards, one, other):
                yield _fault(stranger, write, same)


def _fault(stranger: Stranger, write: Effect[Write], same: str) -> Fault:
    entry, key = stranger.entry, stranger.entry.key(write).short
    message = f"reads two entries of `{key}` before it writes either, so with {same} the second write undoes the first"
    steps, calls = [(write, "both rows are stored")], [(entry, f"with {same}")]
    severity = "info" if is_administered(stranger.gates, entry, write) else None
    return Fault(RULE, entry, message, key, steps, calls, severity=severity)


def _overtaken_rows(entry: Entry, write: Effect[Write]) -> Iterator[tuple[Term, Term]]:
    """The keys of two rows that shift, where the later one was looked up before the earlier one changed."""
    shifted = {each.rows[-1] for each in updates_of(entry, write) if each.rows and each.shifts}
    for outer in terms_under([write.exact.value] if len(shifted) > 1 else []):
        if _sets_a_row(outer, shifted) and _sets_a_row(inner := next(iter(outer.parts())), shifted):
            (_, one, _), (_, other, value) = inner.parts(), outer.parts()
            if inner not in terms_under([value]):
                yield one, other


def _sets_a_row(term: Term, rows: set[Term]) -> bool:
    return isinstance(term, Op) and term.operator in ("put", "set_at") and term.operands[1] in rows


def _coincidence(stranger: Stranger, known: Guards, one: Term, other: Term) -> str:
    """In words, the arguments that make two keys one. Empty if the caller cannot bring that about."""
    if (same := equal(one, other)) in (TRUE, FALSE) or implies(known, negate(same)):
        return ""
    pairs = _differences(one, other)
    for left, right in pairs:
        sides = general(left), general(right)
        is_ours = any(not is_given(each) and stranger.gates.is_a_contract(each) for each in sides)  # it is no user
        is_free = any(map(is_given, sides)) and not any(map(is_calculated, sides)) and not is_ours
        apart = compare("!=", left, right), compare("<", left, right), compare("<", right, left)
        if not is_free or any(implies(known, each) for each in apart):
            return ""
    named = [[stranger.describe(general(each)) for each in pair] for pair in pairs]
    return " and ".join(f"`{left}` equal to `{right}`" for left, right in named)


def _differences(one: Term, other: Term) -> list[tuple[Term, Term]]:
    if isinstance(one, Tagged | Record) and type(one) is type(other):
        return [each for pair in zip(one.parts(), other.parts(), strict=False) for each in _differences(*pair)]
    return [] if equal(one, other) is TRUE else [(one, other)]
