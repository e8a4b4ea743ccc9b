"""An allowance is set on the word of the one who spends it."""

from collections.abc import Iterator

from ...effects.effects import Access
from ...effects.trace import Seen
from ...effects.values import Value
from ...model import Rule
from .parties import Parties, given_addresses
from .stranger import Harm, Stranger

RULE = Rule(
    "self-granted-allowance",
    "auth",
    "warn",
    "A spender can grant itself an allowance",
    "An entry under two addresses lets one of them spend what the other owns, and here it is set or raised with only "
    "the spender's signature.",
    "Call `require_auth()` on the owner, or put the two addresses into the key in the order that spending reads them.",
)


def harms(stranger: Stranger) -> Iterator[Harm]:
    for write in stranger.writes:
        pair, value = given_addresses(write.effect.entry.key), write.effect.value
        if len(pair) != 2 or value is None or write.effect.lowers or stranger.is_paid(write):
            continue
        agree = [stranger.consents(write, each) for each in pair]
        grants = value is stranger.universe.true or stranger.chooses(value)
        if agree.count(True) != 1 or not grants or stranger.asks_others(write):
            continue
        if spent_by := next(_spenders(stranger, write, agree.index(True)), None):
            owner, key = stranger.describe(pair[agree.index(False)]), stranger.entry.key(write).short
            yield Harm(RULE, write, f"set their own `{key}`", f" over any `{owner}`, and spend it with `{spent_by}`")


def _spenders(stranger: Stranger, write: Seen[Access], signer_at: int) -> Iterator[str]:
    """The entry points in which this key lets the address at `signer_at` take from the other one."""
    for entry, read in stranger.contract.readers.get(stranger.entry.key(write), ()):
        pair = given_addresses(read.effect.entry.key)
        if entry is stranger.entry or len(pair) != 2 or not entry.examines(read.effect.entry.taint):
            continue
        parties, spender, owner = Parties(entry), pair[signer_at], pair[1 - signer_at]
        if any(_is_on_the_spenders_word(stranger, parties, each, spender, owner) for each in entry.writes):
            yield entry.name


def _is_on_the_spenders_word(
    stranger: Stranger, parties: Parties, write: Seen[Access], spender: Value, owner: Value
) -> bool:
    if not write.effect.lowers or parties.owners(write.effect.entry) != [owner]:
        return False
    if parties.is_paid(write) or parties.asks_others(write) or stranger.gates.is_gated(parties.entry, write.guards):
        return False
    return parties.consents(write, spender) and not parties.consents(write, owner)
