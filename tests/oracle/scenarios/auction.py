from oracle.ledger import Request
from oracle.scenarios.scenario import Scenario
from oracle.values import U32, U64

OPEN = 0


class Auction(Scenario):
    def set_up(self):
        currency, self.item = self.random.sample([self.funded_asset(), self.funded_token()], 2)
        self.auction = self.deploy("Auction", self.admin, currency, U32(self.pick(0, 250, 250)))

    def choices(self):
        return {
            self.list: 2 if self.lots(running=True) else 10,
            self.bid: 8,
            self.settle: 5 if self.lots(running=False) else 1,
            self.cancel: 1.5,
            self.refund: 2,
            self.price: 2,
        }

    def wait(self):
        """Often to the very second at which a lot ends."""
        left = [(lot["ends_at"] - self.ledger.timestamp) // 5 for _, lot in self.lots(running=True)]
        return min(left) if left and self.chance(0.2) else super().wait()

    def lots(self, running):
        found = [(U64(number), lot) for (number,), lot in self.all_held(self.auction, "Lot").items()]
        now = self.ledger.timestamp
        return [each for each in found if each[1]["status"] == OPEN and (now < each[1]["ends_at"]) == running]

    def lot(self, running):
        number = U64(self.random.randint(0, self.held(self.auction, "instance", "Count", default=0)))
        unknown = {"seller": self.user(), "price": 0}
        other = number, self.held(self.auction, "persistent", "Lot", number, default=unknown)
        return self.mostly(self.lots(running) or self.lots(not running), other)

    def list(self):
        user, duration = self.user(), U64(self.mostly([600, 1_000, 2_000], 599, 7 * 24 * 3_600))
        english, dutch = ("English", self.amount(3_000)), ("Dutch", 3_000 + self.pick(0, 999), self.amount(3_000))
        arguments = user, self.item, self.amount(500), self.pick(english, english, dutch), duration
        return Request(self.auction, "list", arguments, (user,))

    def bid(self):
        number, lot = self.lot(running=True)
        user = self.mostly([each for each in self.users if each != lot["seller"]], lot["seller"])
        least = lot["price"] + max(1, lot["price"] // 20)
        offer = self.mostly([least, least + 2_000, least + 4_000, least + 4_000], least - 1, self.amount(9))
        return Request(self.auction, "bid", (number, user, offer), (user,))

    def settle(self):
        return Request(self.auction, "settle", (self.lot(running=False)[0],))

    def cancel(self):
        number, lot = self.lot(running=True)
        caller = self.pick(lot["seller"], self.admin, self.user())
        return Request(self.auction, "cancel", (number, caller), (caller,))

    def refund(self):
        number, user = self.mostly(self.all_held(self.auction, "Refund"), (1, self.user()))
        return Request(self.auction, "refund", (U64(number), user))

    def price(self):
        return Request(self.auction, "price", (self.lot(running=True)[0],))
