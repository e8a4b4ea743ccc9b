"""A copy that was read before a write is stored after it."""

from collections.abc import Iterator

from ...flow.digests import digest
from ...flow.effects import Effect
from ...flow.facts import ABSENT
from ...flow.normal import equal
from ...flow.steps import Write
from ...flow.terms import TRUE, Carried, Elided
from ...model import Rule
from ...soroban.contract import Entry
from ..queries.copies import overtaken
from ..queries.faults import Fault
from ..queries.places import terms_under
from ..queries.stranger import Stranger
from ..queries.updates import Update, updates_of

RULE = Rule(
    "stale-copy",
    "state",
    "warn",
    "An old copy is stored over a newer value",
    "The call reads an entry, changes it in storage, often through a helper, and then stores the copy that it read "
    "first. The change in between is lost.",
    "Read the entry again after the helper has run, or make both changes to one copy.",
)
EXAMPLE = """
  #[contracttype]
  pub struct Member { pub visits: u32, pub level: u32 }
  fn count_visit(env: &Env, who: &Address) {
      let mut member: Member = env.storage().persistent().get(&Key::Member(who.clone())).unwrap();
      member.visits += 1;
      env.storage().persistent().set(&Key::Member(who.clone()), &member);
  }
  pub fn climb(env: Env, who: Address) {
      who.require_auth();
+     Self::count_visit(&env, &who);
      let mut member: Member = env.storage().persistent().get(&Key::Member(who.clone())).unwrap();
-     Self::count_visit(&env, &who);
      member.level += 1;
      env.storage().persistent().set(&Key::Member(who), &member);
  }
"""


def check(stranger: Stranger) -> Iterator[Fault]:
    entry = stranger.entry
    for read, first, second in overtaken(entry):
        if equal(first.exact.slot.key, second.exact.slot.key) is not TRUE or not updates_of(entry, second):
            continue  # a copy that is stored unchanged is put back on purpose
        if first.guards.holds(first.step.slot, ABSENT):
            continue  # there was no copy yet
        if lost := next((each for each in updates_of(entry, first) if _is_undone(entry, each, second)), None):
            message = f"stores an old copy of `{lost.place.key.short}`, which undoes its own change to `{lost.place}`"
            steps = (read, "the copy is read"), (first, f"`{lost.place}` changes"), (second, "the old copy is stored")
            yield Fault(RULE, entry, message, str(lost.place), steps, [(entry, f"and `{lost.place}` misses a change")])


def _is_undone(entry: Entry, update: Update, later: Effect[Write]) -> bool:
    if update.value is None or update.value.varies:
        return False
    again = [each for each in updates_of(entry, later) if each.place.overlaps(update.place)]
    kept = list(terms_under(each.value for each in again))
    if any(isinstance(each, Carried | Elided) for each in terms_under([later.exact.value])):
        return False  # it may be in there
    if update.shifts and all(each.shifts for each in again):
        return not {digest(each.amount) for each in update.shifts} <= set(map(digest, kept))
    return not again
