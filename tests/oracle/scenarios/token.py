from oracle.ledger import Request
from oracle.scenarios.scenario import FUNDS, I128_MAX, Scenario
from oracle.values import U32


class Token(Scenario):
    def set_up(self):
        self.token = self.funded_token(cap=5 * FUNDS)

    def choices(self):
        return {
            self.mint: 3,
            self.transfer: 3,
            self.batch_transfer: 4,
            self.approve: 4,
            self.transfer_from: 4,
            self.burn: 2,
            self.set_frozen: 2,
            self.offer_admin: 1,
            self.accept_admin: 4 if self.held(self.token, "temporary", "Successor") else 0.5,
            self.look: 3,
        }

    def request(self, function, *arguments, signer=None):
        return Request(self.token, function, arguments, (signer or self.held(self.token, "instance", "Admin"),))

    def part_of_balance(self, user):
        return self.amount(self.held(self.token, "persistent", "Balance", user) // self.pick(1, 4, 8))

    def payee(self):
        return self.pick(*self.users, self.token)

    def mint(self):
        room = 5 * FUNDS - self.held(self.token, "instance", "Supply")
        return self.request("mint", self.payee(), self.mostly([self.amount(room)], I128_MAX))

    def transfer(self):
        user = self.user()
        return self.request("transfer", user, self.payee(), self.part_of_balance(user), signer=user)

    def batch_transfer(self):
        user = self.user()
        amounts = [self.mostly([self.amount(9_000)], 0) for _ in range(self.mostly([1, 2, 3], 0, 4))]
        return self.request("batch_transfer", user, tuple((self.payee(), each) for each in amounts), signer=user)

    def approve(self):
        user, until = self.user(), self.ledger.sequence + self.mostly([0, 30, 100, 400], -1, 4_000_000)
        return self.request("approve", user, self.user(), self.amount(FUNDS // 5), U32(until), signer=user)

    def allowed(self):
        allowances = self.all_held(self.token, "Allowance").items()
        found = [(key["from"], key["spender"], held["amount"]) for (key,), held in allowances if held["amount"]]
        return self.mostly(found, (self.user(), self.user(), 5))

    def transfer_from(self):
        owner, spender, limit = self.allowed()
        return self.request("transfer_from", spender, owner, self.payee(), self.amount(limit), signer=spender)

    def burn(self):
        user = self.user()
        return self.request("burn", user, self.part_of_balance(user), signer=user)

    def set_frozen(self):
        [user] = self.mostly(self.all_held(self.token, "Frozen"), (self.user(),))
        return self.request("set_frozen", user, self.chance(0.35))

    def offer_admin(self):
        return self.request("offer_admin", self.user())

    def accept_admin(self):
        successor = self.held(self.token, "temporary", "Successor")
        return self.request("accept_admin", signer=self.pick(successor, successor, None))

    def look(self):
        looks = [("balance", self.payee()), ("allowance", *self.allowed()[:2]), ("total_supply",), ("unit",)]
        return self.request(*self.pick(*looks))
