"""Strangers can add keys to instance storage without end."""

from collections.abc import Iterator
from itertools import takewhile

from ...flow.effects import Effect
from ...flow.sources import leaves, sources
from ...flow.steps import Write
from ...model import Rule
from ..queries.faults import Fault
from ..queries.limits import is_capped, is_one_of_many
from ..queries.stranger import Stranger

RULE = Rule(
    "instance-grows",
    "growth",
    "warn",
    "Strangers can fill instance storage",
    "All of instance storage is one ledger entry of at most 64 KiB, which every call loads. With a key for each user "
    "or record, every call costs more, and at the limit every write to it fails.",
    "Keep these entries in persistent storage.",
)
REPLACES = ("list-grows",)
EXAMPLE = """
  pub fn join(env: Env, reader: Address) {
      reader.require_auth();
-     env.storage().instance().set(&Key::Card(reader), &env.ledger().timestamp());
+     env.storage().persistent().set(&Key::Card(reader), &env.ledger().timestamp());
  }
"""


def check(stranger: Stranger) -> Iterator[Fault]:
    """Each key is told once, with the first entry point that adds to it."""
    entry, own, told = stranger.entry, _added(stranger), set[str]()
    for first in takewhile(lambda _: own.keys() - told, stranger.contract.entries):
        fresh = sorted(_added(Stranger(first, stranger.gates)).keys() - told)
        told.update(fresh)
        if steps := [(own[key], f"each call can add an entry of `{key}`") for key in fresh if key in own]:
            keys = ", ".join(f"`{each}`" for each in fresh if each in own)
            message = f"lets anyone add entries to instance storage, with no limit: {keys}"
            calls = [(entry, "many times, until the instance is full")]
            yield Fault(RULE, entry, message, " ".join(fresh), steps, calls, if_open=True, of_key=True)


def _added(stranger: Stranger) -> dict[str, Effect[Write]]:
    return {stranger.entry.key(each).short: each for each in stranger.writes if _adds_an_entry(stranger, each)}


def _adds_an_entry(stranger: Stranger, write: Effect[Write]) -> bool:
    slot = write.step.slot
    if slot.tier != "instance" or write.step.value is None or write.lowers:
        return False
    is_new = any(is_one_of_many(stranger, write, each) for each in leaves(slot.key) if sources(each))
    return is_new and not is_capped(stranger, write)
