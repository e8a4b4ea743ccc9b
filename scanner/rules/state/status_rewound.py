"""A call sets a status without looking at it, and so lets a step that was meant to happen once happen again."""

from collections.abc import Iterator

from ...flow.steps import Invoke
from ...flow.terms import Const, Record, Tagged, Term, tag_name
from ...model import Rule
from ...soroban.contract import Contract, Entry, per_contract
from ..queries.faults import Fault, Sibling
from ..queries.outsiders import is_administered
from ..queries.places import Place, looks_at, part_of, refuses, ways
from ..queries.stranger import Stranger
from ..queries.updates import Update, updaters, updates
from ..queries.values import creates

RULE = Rule(
    "status-rewound",
    "state",
    "warn",
    "A status is set without being tested, so a finished step can run again",
    "Another entry point acts once, because it sets a status that it then refuses. This one sets that status back, "
    "whatever it was, and takes no administrator.",
    "Refuse unless the status is the one that this step follows.",
)
EXAMPLE = """
  #[contracttype]
  pub enum Status { Open, Approved, Paid }
  #[contracttype]
  pub struct Job { pub client: Address, pub worker: Address, pub wage: i128, pub status: Status }
  pub fn approve(env: Env) {
      let mut job: Job = env.storage().persistent().get(&Key::Job).unwrap();
      assert!(env.ledger().timestamp() >= env.storage().instance().get(&Key::Deadline).unwrap());
+     assert!(job.status == Status::Open);
      job.status = Status::Approved;
      env.storage().persistent().set(&Key::Job, &job);
  }
  pub fn pay(env: Env) {
      let mut job: Job = env.storage().persistent().get(&Key::Job).unwrap();
      assert!(job.status == Status::Approved);
      job.status = Status::Paid;
      env.storage().persistent().set(&Key::Job, &job);
      let coin: Address = env.storage().instance().get(&Key::Coin).unwrap();
      token::Client::new(&env, &coin).transfer(&env.current_contract_address(), &job.worker, &job.wage);
  }
"""


def check(stranger: Stranger) -> Iterator[Fault]:
    entry, contract = stranger.entry, stranger.contract
    for update in () if entry.movements else updates(entry):  # a payment may buy another turn
        place, status, write = update.place, update.constant, update.write
        if status is None or creates(entry, write) or _is_a_default(update) or looks_at(entry, place):
            continue
        is_amended = not place.path or any(each.step.slot is write.step.slot for each in entry.reads)
        if not is_amended or is_administered(stranger.gates, entry, write):
            continue
        for other, ending in _acting(contract, place):
            if ending.constant and _is_reopened(other, ending, ending.constant, status):
                new, old = _word(status), _word(ending.constant)
                message = f"sets `{place}` to `{new}` even when it is `{old}`, so `{other.name}` can run again"
                calls = (other, f"and `{place}` becomes `{old}`"), (entry, ""), (other, "again")
                sibling = Sibling(other, "tests it first", ending.write)
                steps = [(write, f"`{place}` becomes `{new}`, whatever it was")]
                fault = Fault(RULE, entry, message, str(place), steps, calls, sibling, in_entry=True, if_open=True)
                yield fault._replace(severity="info" if is_administered(stranger.gates, other, ending.write) else None)


def _is_a_default(update: Update) -> bool:
    """It belongs to a blank record that stands in where none could be loaded. One that was loaded keeps its status."""
    value, path = update.write.exact.value, update.place.path
    wholes = list(_supplying(value, path[0])) if value and path else []
    return any(map(part_of, wholes)) and not any(isinstance(each, Record) and each.base for each in wholes)


def _supplying(value: Term, name: object) -> Iterator[Term]:
    """The records that the field may come from."""
    for each in ways(value):
        if isinstance(each, Record) and each.base and name not in each.names:
            yield from _supplying(each.base, name)
        else:
            yield each


@per_contract
def _acting(contract: Contract, place: Place) -> list[tuple[Entry, Update]]:
    """Those that change it, and move tokens or call out."""
    changing = updaters(contract, place)
    return [each for each in changing if any(call.step.movement or not call.step.token for call in each[0].of(Invoke))]


def _is_reopened(entry: Entry, ending: Update, ended: Term, status: Term) -> bool:
    """It refuses the status that it leaves behind, and accepts this one."""
    contract, needs = entry.contract, ending.write.guards.conditions
    return refuses(contract, needs, ending.place, ended) and not refuses(contract, needs, ending.place, status)


def _word(status: Term) -> str:
    if isinstance(status, Const):
        return status.name or str(status.value).lower()
    assert isinstance(status, Tagged)
    return tag_name(status.tag)
