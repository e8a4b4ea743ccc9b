from oracle.ledger import Request
from oracle.scenarios.scenario import FUNDS, Scenario
from oracle.values import U32, U64


class Pool(Scenario):
    """One side is a built-in token, and the other is the token of these contracts."""

    def set_up(self):
        self.tokens = self.random.sample([self.funded_asset(), self.funded_token()], 2)
        self.pool = self.deploy("Pool", self.admin, *self.tokens, U32(self.pick(30, 300)))

    def choices(self):
        return {
            self.deposit: 5,
            self.withdraw: 4,
            self.swap: 7,
            self.quote: 2,
            self.collect_fees: 1,
            self.sync: 1,
            self.configure: 8 if self.held(self.pool, "instance", "Config")["paused"] else 1.5,
            lambda: Request(self.pool, "reserves"): 0.5,
        }

    def deposit(self):
        user, least = self.user(), self.mostly([0, 1], FUNDS)
        return Request(self.pool, "deposit", (user, self.amount(FUNDS // 9), self.amount(FUNDS // 9), least), (user,))

    def withdraw(self):
        (user,), shares = self.mostly(self.all_held(self.pool, "Shares").items(), ((self.user(),), 1))
        least = self.mostly([(0, 0), (1, 1)], (), (0,), (FUNDS, 0), (0, FUNDS))
        return Request(self.pool, "withdraw", (user, self.amount(shares), least), (user,))

    def sale(self):
        return self.mostly(self.tokens, *self.tokens, self.admin), self.amount(self.pick(50, FUNDS // 20, FUNDS // 5))

    def swap(self):
        user, deadline = self.user(), U64(self.ledger.timestamp + self.mostly([0, 60], -1))
        return Request(self.pool, "swap", (user, *self.sale(), self.mostly([0, 1], 20_000), deadline), (user,))

    def quote(self):
        return Request(self.pool, "quote", self.sale())

    def collect_fees(self):
        return Request(self.pool, "collect_fees", (self.pick(self.user(), self.pool),), (self.admin,))

    def sync(self):
        return Request(self.pool, "sync")

    def configure(self):
        fee = self.pick(None, U32(0), U32(100), U32(1_000), U32(1_001))
        return Request(self.pool, "configure", (fee, self.pick(None, False, False, True)), (self.admin,))
