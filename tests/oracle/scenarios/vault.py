from oracle.ledger import Place, Request
from oracle.scenarios.scenario import FUNDS, Scenario
from oracle.values import U32, U64, struct


class Vault(Scenario):
    def set_up(self):
        tokens = [self.funded_asset(), self.funded_token()]
        self.asset = self.pick(*tokens)
        self.pool = self.deploy("Pool", self.admin, *tokens, U32(30))
        if self.chance(0.8):
            self.prepare(self.pool, "deposit", self.admin, 30_000, 70_000, 0)
        self.vault = self.host.deploy("Vault").request.contract

    def choices(self):
        return {
            self.initialize: 0.5 if self.settings() else 20,
            self.deposit: 5,
            self.withdraw: 3,
            self.request: 6,
            self.cancel: 1.5,
            self.process: 3,
            self.set_keeper: 2,
            lambda: Request(self.vault, "queued", (self.user(),)): 1.5,
            lambda: Request(self.vault, "worth", (self.user(),)): 1.5,
        }

    def settings(self):
        return self.ledger.entries.get(Place(self.vault, "instance", "settings"))

    def queue(self):
        return self.ledger.entries.get(Place(self.vault, "persistent", "withdrawal_queue"), ())

    def holder(self):
        (user,), shares = self.mostly(self.all_held(self.vault, "shares").items(), ((self.user(),), 1))
        return user, shares

    def initialize(self):
        settings = struct(
            manager=self.admin,
            asset=self.asset,
            pool=self.pool,
            keepers=tuple(self.random.sample(self.users, self.pick(0, 1, 2))),
            limit=self.pick(None, FUNDS // 2),
            exit_fee_bps=U32(self.pick(0, 35, 500, 501, 10_000)),
            delay=U64(self.pick(0, 200, 500)),
        )
        return Request(self.vault, "initialize", (settings,), (self.admin,))

    def deposit(self):
        user = self.user()
        return Request(self.vault, "deposit", (user, self.amount(FUNDS // 8), self.pick(None, self.user())), (user,))

    def withdraw(self):
        user, shares = self.holder()
        return Request(self.vault, "withdraw", (user, self.amount(shares // 1_000)), (user,))

    def request(self):
        user, shares = self.holder()
        return Request(self.vault, "request", (user, self.amount(shares // self.pick(1, 5))), (user,))

    def cancel(self):
        waiting = [(place, each["owner"]) for place, each in enumerate(self.queue())]
        place, owner = self.mostly(waiting, (len(waiting), self.user()))
        return Request(self.vault, "cancel", (U32(place),), (owner,))

    def process(self):
        keeper = self.pick(self.admin, self.user())
        return Request(self.vault, "process", (keeper, U32(self.pick(0, 1, 2, 9))), (keeper,))

    def set_keeper(self):
        return Request(self.vault, "set_keeper", (self.user(), self.chance(0.6)), (self.admin,))
