"""A call, the ledger that it starts from, and its outcome: the words that the host and the evaluator share."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from oracle.values import Address

# In ledgers. Temporary entries expire during a sequence of calls; persistent ones do not.
LIFETIMES = {"temporary": 120, "persistent": 100_000, "longest": 3_110_400}
UNSIGNED, TRAP = "a signature is missing", "a trap"  # the errors that have no code
ASSET = "Asset"  # the name of the host's built-in token


class Place(NamedTuple):
    contract: Address
    tier: str  # a tier of storage, "code" for the instance itself, or "balance" in a built-in token
    key: object = None


class Request(NamedTuple):
    contract: Address
    function: str
    arguments: tuple = ()
    signers: tuple = ()


@dataclass
class Ledger:
    sequence: int = 1_000
    timestamp: int = 1_000_000
    names: dict = field(default_factory=dict)  # of the contracts, by address
    entries: dict = field(default_factory=dict)
    live_until: dict = field(default_factory=dict)

    def copy(self):
        return replace(self, names=dict(self.names), entries=dict(self.entries), live_until=dict(self.live_until))

    def remove(self, place):
        self.entries.pop(place, None)
        self.live_until.pop(place, None)

    def expire(self):
        for place in [place for place, last in self.live_until.items() if last < self.sequence]:
            assert place.tier == "temporary", "restoring an archived entry is not modelled"
            self.remove(place)

    def balance(self, token, holder):
        return self.entries.get(Place(token, "balance", holder), 0)

    def set_balance(self, token, holder, amount):
        self.remove(Place(token, "balance", holder))
        if amount:
            self.entries[Place(token, "balance", holder)] = amount


@dataclass
class Outcome:
    after: Ledger
    error: int | str | None = None
    value: object = None
    transfers: list = field(default_factory=list)  # that the call asks of a token: token, payer, payee, amount
    events: list = field(default_factory=list)  # but those of built-in tokens: contract, topics, data


class Run(NamedTuple):
    """What the host did."""

    before: Ledger
    request: Request
    outcome: Outcome

    @property
    def name(self):
        return f"{self.before.names[self.request.contract]}.{self.request.function}"
