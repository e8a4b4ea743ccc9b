"""A switch stops one entry point, and not another that does the same."""

from collections.abc import Iterator

from ...flow.steps import Unseen
from ...flow.terms import TRUE
from ...model import Rule
from ...soroban.authority import Gates
from ...soroban.contract import Entry
from ...soroban.keys import Key
from ..queries.faults import Fault, Sibling
from ..queries.parties import orders
from ..queries.places import looks_at
from ..queries.switches import Switch, amendments, dealings, deeds, is_for_users, switches
from ..queries.updates import updates

RULE = Rule(
    "pause-skipped",
    "state",
    "warn",
    "An entry point ignores the pause or status that stops its siblings",
    "A flag or a status stops other entry points that move the same value in the same direction, or make the same "
    "change to a record, and this one never looks at it. A pause that stops no movement of value at all is reported "
    "too. One that stops only deposits, and leaves every way out open, is not, nor is an entry point with a switch of "
    "its own.",
    "Make the same check here.",
)
EXAMPLE = """
  pub fn set_paused(env: Env, paused: bool) {
      env.storage().instance().get::<_, Address>(&Key::Admin).unwrap().require_auth();
      env.storage().instance().set(&Key::Paused, &paused);
  }
  pub fn withdraw(env: Env, owner: Address, amount: u32) {
      assert!(!env.storage().instance().get(&Key::Paused).unwrap_or(false));
      Self::pay(&env, &owner, &owner, amount);
  }
  pub fn spend(env: Env, owner: Address, shop: Address, amount: u32) {
+     assert!(!env.storage().instance().get(&Key::Paused).unwrap_or(false));
      Self::pay(&env, &owner, &shop, amount);
  }
  fn pay(env: &Env, owner: &Address, to: &Address, amount: u32) {
      owner.require_auth();
      let held: u32 = env.storage().persistent().get(&Key::Balance(owner.clone())).unwrap();
      env.storage().persistent().set(&Key::Balance(owner.clone()), &held.checked_sub(amount).unwrap());
      let coin: Address = env.storage().instance().get(&Key::Coin).unwrap();
      token::Client::new(env, &coin).transfer(&env.current_contract_address(), to, &i128::from(amount));
  }
"""


def check(gates: Gates) -> Iterator[Fault]:
    every = list(switches(gates))
    users = [each for each in gates.contract.entries if every and is_for_users(gates, each)]
    for switch in every:
        heedless = [each for each in users if not _heeds(each, switch) and not each.of(Unseen)]
        siblings = [each for each in switch.stopped if each in users]
        rivals = {each for other in every for each in other.stopped if each in users and dealings(each).effects}
        if rivals.intersection(heedless) and not _are_alike(siblings):
            continue  # one of several switches, each for a feature, whose extent we cannot tell
        for sibling in siblings:
            with_their_own = {each for other in every if sibling not in other.stopped for each in other.stopped}
            alike = (each for each in heedless if _does_the_same(each, sibling, switch))
            yield from (_fault(each, switch, sibling) for each in alike if each not in with_their_own)
        if not switch.is_per_record and not rivals.intersection(heedless):
            yield from _left_out(switch, siblings, heedless)
        if switch.value is TRUE and not rivals and _stops_no_value(gates, switch):
            yield from (_fault(each, switch, switch.stopped[0]) for each in heedless if each.movements)


def _left_out(switch: Switch, siblings: list[Entry], heedless: list[Entry]) -> Iterator[Fault]:
    """It stops most that deal in value, and between them they do all that this one does."""
    stopped, rest = ([each for each in group if dealings(each).effects] for group in (switch.stopped, heedless))
    done = {kind for each in stopped for kind in dealings(each).kinds}
    for entry in rest if len(stopped) > len(rest) else ():
        own = dealings(entry).movements.keys() or dealings(entry).accounts.keys()
        sibling = next((each for each in siblings if not own.isdisjoint(dealings(each).kinds)), None)
        if sibling and own <= done:
            yield _fault(entry, switch, sibling)


def _are_alike(entries: list[Entry]) -> bool:
    return len({frozenset(dealings(each).movements) for each in entries}) == 1


def _heeds(entry: Entry, switch: Switch) -> bool:
    place = switch.place
    return looks_at(entry, place) or any(each.place.overlaps(place) for each in updates(entry))


def _does_the_same(entry: Entry, sibling: Entry, switch: Switch) -> bool:
    """Where each record has a switch of its own, it must also deal with such a record."""
    place = switch.place
    is_concerned = not (switch.is_per_record and place.path) or place.key in map(entry.key, entry.reads)
    if not dealings(sibling).effects:
        return is_concerned and amendments(entry) == amendments(sibling) and _roles(entry) == _roles(sibling)
    return is_concerned and dealings(entry).cover(dealings(sibling))


def _roles(entry: Entry) -> list[list[Key]]:
    """For each signer, where it is stored."""
    return [entry.contract.keys_in(each) for each in entry.signers]


def _stops_no_value(gates: Gates, switch: Switch) -> bool:
    """It can be thrown both ways, as a pause can, and no entry point that deals in value looks at it."""
    values = {each.value for entry in gates.contract.entries for each in updates(entry) if each.place == switch.place}
    is_idle = not any(dealings(each).effects and looks_at(each, switch.place) for each in gates.contract.entries)
    is_idle = is_idle and not any(map(orders, switch.stopped))  # another contract may move the value
    return is_idle and values != {TRUE} and not switch.is_per_record and len(updates(switch.setter)) == 1


def _fault(entry: Entry, switch: Switch, sibling: Entry) -> Fault:
    place, effect = switch.place, deeds(entry)[0]
    test = next(each for each in sibling.reads if sibling.key(each) == place.key)
    calls = (switch.setter, f"to stop `{sibling.name}` through `{place}`"), (entry, "and it still goes through")
    steps, contrast = [(effect, f"this happens whatever `{place}` is")], Sibling(sibling, "checks it", test)
    does = "moves value" if dealings(entry).effects else f"makes the same change as `{sibling.name}`,"
    return Fault(RULE, entry, f"{does} and never looks at `{place}`", str(place), steps, calls, contrast, True)
