"""Seeded random calls. Most are chosen to fit what the host's ledger holds, so that deep states are reached."""

from random import Random

from oracle.ledger import ASSET, Place, Request
from oracle.values import U32, Text

I128_MAX = 2**127 - 1
FUNDS = 1_000_000


class Scenario:
    """A subclass deploys in `set_up`, and gives in `choices` the weight of each method that makes a request."""

    longest_wait = 60  # in ledgers

    def __init__(self, host, seed):
        self.host, self.random, self.runs = host, Random(f"{type(self).__name__} {seed}"), []
        host.reset()
        self.users = [host.deploy("Account").request.contract for _ in range(4)]
        self.admin = self.users[0]
        self.set_up()

    def play(self, calls):
        """The runs of the constructors, and then those of the random calls."""
        for _ in range(calls):
            if self.chance(0.3):
                self.host.wait(self.wait())
            choices = self.choices()
            [choice] = self.random.choices(list(choices), list(choices.values()))
            request = choice()
            if self.chance(0.1):
                request = request._replace(signers=tuple(self.random.sample(self.users, self.random.randint(0, 2))))
            self.runs.append(self.host.call(request))
        return self.runs

    def wait(self):
        return self.random.randint(1, self.longest_wait)

    def deploy(self, name, *arguments):
        self.runs.append(self.host.deploy(name, *arguments))
        return self.runs[-1].request.contract

    def prepare(self, contract, function, *arguments, signer=None):
        run = self.host.call(Request(contract, function, arguments, (signer or self.admin,)))
        assert run.outcome.error is None, run.request

    def funded_asset(self):
        return self._funded(self.host.deploy(ASSET, self.admin).request.contract)

    def funded_token(self, cap=I128_MAX):
        return self._funded(self.deploy("Token", self.admin, U32(self.random.randint(0, 18)), Text("Coin"), cap))

    def _funded(self, token):
        for user in self.users:
            self.prepare(token, "mint", user, FUNDS)
        return token

    @property
    def ledger(self):
        return self.host.ledger

    def held(self, contract, tier, *key, default=None):
        return self.ledger.entries.get(Place(contract, tier, key), default)

    def all_held(self, contract, name):
        """The entries whose key starts with this name, by the rest of the key."""
        places = [each for each in self.ledger.entries if each.contract == contract and isinstance(each.key, tuple)]
        return {each.key[1:]: self.ledger.entries[each] for each in places if each.key[0] == name}

    def chance(self, share):
        return self.random.random() < share

    def pick(self, *options):
        return self.random.choice(options)

    def mostly(self, fitting, *others):
        """One of those that fit, if there is any, and now and then another."""
        fitting = list(fitting)
        return self.random.choice(fitting if fitting and self.chance(0.88) else others)

    def user(self):
        return self.random.choice(self.users)

    def amount(self, limit):
        """Mostly from 1 to `limit`, and otherwise at an edge."""
        if self.chance(0.8):
            return self.random.randint(1, max(1, min(limit, I128_MAX)))
        return min(I128_MAX, self.pick(0, -1, 1, limit, limit, limit + 1, 10**30, I128_MAX, -I128_MAX - 1))
