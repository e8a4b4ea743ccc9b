from oracle.ledger import Place, Request
from oracle.scenarios.scenario import FUNDS, Scenario


class Payroll(Scenario):
    """The demo. It waits long enough for the temporary guard to expire."""

    def set_up(self):
        self.tokens = [self.funded_asset(), self.funded_asset()]
        self.registry = self.deploy("EmployeeRegistry", self.admin)
        self.treasury = self.deploy("Treasury", self.admin)
        self.payroll = self.deploy("Payroll", self.admin, self.registry, self.treasury, self.tokens[0])
        self.prepare(self.treasury, "deposit", self.tokens[0], self.admin, FUNDS // 20)

    def choices(self):
        spends = self.held(self.treasury, "instance", "Spender") == self.payroll
        return {
            self.hire: 4,
            self.dismiss: 1,
            self.pay: 8 if spends else 2,
            self.next_period: 2,
            self.set_pay_token: 1,
            self.set_spender: 1 if spends else 5,
            self.deposit: 2,
            self.withdraw: 1 if spends else 4,
            self.upgrade: 1,
            self.look: 3,
        }

    def hire(self):
        return Request(self.registry, "hire", (self.user(), self.amount(20_000)), (self.admin,))

    def dismiss(self):
        return Request(self.registry, "dismiss", (self.user(),), (self.admin,))

    def pay(self):
        [employee] = self.mostly(self.all_held(self.registry, "Employee"), (self.user(),))
        return Request(self.payroll, "pay", (employee,), (self.admin,))

    def next_period(self):
        return Request(self.payroll, "next_period", (), (self.admin,))

    def set_pay_token(self):
        return Request(self.payroll, "set_pay_token", (self.mostly(self.tokens, *self.tokens, self.payroll),))

    def set_spender(self):
        return Request(self.treasury, "set_spender", (self.pick(self.payroll, self.user()),), (self.admin,))

    def deposit(self):
        user = self.user()
        return Request(self.treasury, "deposit", (self.pick(*self.tokens), user, self.amount(FUNDS // 20)), (user,))

    def withdraw(self):
        token, spender = self.pick(*self.tokens), self.held(self.treasury, "instance", "Spender")
        amount = self.amount(self.ledger.balance(token, self.treasury) // 2)
        signer = spender if spender in self.users else self.user()
        return Request(self.treasury, "withdraw", (token, self.user(), amount), (signer,))

    def upgrade(self):
        code = self.pick(self.ledger.entries[Place(self.treasury, "code")], bytes(32))
        return Request(self.treasury, "upgrade", (code,), (self.admin,))

    def look(self):
        return self.pick(
            Request(self.registry, "salary_of", (self.user(),)),
            Request(self.treasury, "spent", (self.pick(*self.tokens),)),
            Request(self.payroll, "pay_token"),
        )
