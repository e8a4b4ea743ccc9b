"""A copy of an entry is changed, and the change never reaches storage."""

from collections.abc import Iterable, Iterator

from ...flow.effects import Effect
from ...flow.steps import Edit, Step, Write
from ...model import Rule
from ...soroban.contract import Entry
from ..queries.copies import lost_edits
from ..queries.faults import Fault, Sibling
from ..queries.stranger import Stranger
from ..queries.updates import updaters

RULE = Rule(
    "change-never-stored",
    "state",
    "warn",
    "A value is loaded and changed, but never stored",
    "`get` gives a copy. A call that changes a field, a list or a map of that copy, and does not `set` it afterwards, "
    "leaves storage as it was, and so does one that stores it and then fails. A copy that is only returned, passed on "
    "or brought up to date by the clock is not reported.",
    "Store the entry after its last change.",
)
EXAMPLE = """
  #[contracttype]
  pub struct Pass { pub visits_left: u32 }
  pub fn enter(env: Env, guest: Address) {
      guest.require_auth();
      let mut pass: Pass = env.storage().persistent().get(&Key::Pass(guest.clone())).unwrap();
      assert!(pass.visits_left > 0);
      pass.visits_left -= 1;
+     env.storage().persistent().set(&Key::Pass(guest), &pass);
  }
"""


def check(stranger: Stranger) -> Iterator[Fault]:
    entry = stranger.entry
    firsts = {(edit.lines[-1], part.path): (edit, part) for edit, part in reversed(lost_edits(entry))}
    for edit, part in reversed(firsts.values()):
        place = part.place(entry.contract)
        storing = (
            Sibling(other, "stores its change", each.write)
            for other, each in updaters(entry.contract, place)
            if each.shifts and other is not entry
        )
        reads = _nearest((each for each in entry.reads if each.exact.slot is part.load.slot), edit)
        steps: list[tuple[Effect[Step], str]] = [(each, "a copy is loaded") for each in reads]
        steps.append((edit, "the copy is changed"))
        fate = "never stores it"
        if undone := [each for each in entry.all(Write) if not each.commits and entry.key(each) == place.key]:
            if any(_stores(other, edit) for other, _ in entry.contract.writers.get(place.key, ())):
                continue  # a helper stores it for other callers, and this one refuses that case
            steps.append((_nearest(undone, edit)[0], "it is stored, but the call then fails"))
            fate = "stores it only on the way to an error, which undoes the write"
        message, calls = f"changes a copy of `{place}` and {fate}", [(entry, f"and `{place}` stays as it was")]
        yield Fault(RULE, entry, message, place.key.short, steps, calls, next(storing, None))


def _nearest(effects: Iterable[Effect[Step]], edit: Effect[Edit]) -> list[Effect[Step]]:
    """Of a helper that is called in several places, the step in the same call as the edit."""
    return sorted(effects, key=lambda each: -len(set(each.lines) & set(edit.lines)))[:1]


def _stores(entry: Entry, edit: Effect[Edit]) -> bool:
    """It runs the same line, and keeps the change."""
    line, lost = edit.lines[-1], [each for each, _ in lost_edits(entry)]
    return any(each.lines[-1] == line and each not in lost for each in entry.found.edits)
