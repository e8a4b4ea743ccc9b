from oracle.ledger import Request
from oracle.scenarios.scenario import FUNDS, Scenario
from oracle.values import U32, U64, struct


class Vote(Scenario):
    longest_wait = 40

    def set_up(self):
        self.tokens = self.random.sample([self.funded_asset(), self.funded_token()], 2)
        rules = struct(token=self.tokens[0], threshold=1_000, quorum=self.pick(3_000, 12_000), period=U32(60))
        self.governor = self.deploy("Governor", rules, tuple(self.users[:3]))
        self.prepare(self.tokens[1], "mint", self.governor, 20_000)

    def choices(self):
        return {
            self.stake: 2 if len(self.all_held(self.governor, "Stake")) > 2 else 12,
            self.unstake: 2,
            self.propose: 1.5 if self.proposals(is_open=True) else 8,
            self.vote: 9 if self.proposals(is_open=True) else 1,
            self.veto: 1.5,
            self.execute: 6 if self.proposals(is_open=False) else 1,
            lambda: Request(self.governor, "phase", (self.proposal(self.chance(0.5)),)): 2,
        }

    def proposals(self, is_open):
        """Those still open, or those that ended with votes in favour and were neither run nor vetoed."""
        found = self.all_held(self.governor, "Proposal").items()
        if is_open:
            return [number for (number,), each in found if self.ledger.sequence <= each["ends"]]
        ended = [(number, each) for (number,), each in found if 0 < self.ledger.sequence - each["ends"] < 90]
        return [number for number, each in ended if ("For",) in each["tally"] and not each["flags"]]

    def proposal(self, is_open):
        anyone = self.random.randint(0, self.held(self.governor, "instance", "Next", default=0))
        return U32(self.mostly(self.proposals(is_open), anyone))

    def staker(self):
        (user,), stake = self.mostly(self.all_held(self.governor, "Stake").items(), ((self.user(),), {"amount": 1}))
        return user, stake["amount"]

    def stake(self):
        user, amount = self.user(), self.mostly([self.random.randint(1, 9_000)], 0, 2 * FUNDS, 2**64 - 1)
        return Request(self.governor, "stake", (user, U64(amount)), (user,))

    def unstake(self):
        user, staked = self.staker()
        return Request(self.governor, "unstake", (user, self.amount(staked)), (user,))

    def action(self):
        pay = "Pay", self.mostly(self.tokens, self.admin), self.user(), self.mostly([700, 4_000], 0, FUNDS)
        return self.pick(pay, pay, ("SetQuorum", self.mostly([2_000, 6_000], 0)), ("Signal",))

    def propose(self):
        user, actions = self.staker()[0], tuple(self.action() for _ in range(self.mostly([1, 2, 3], 0, 4)))
        return Request(self.governor, "propose", (user, self.pick("grant", "a_longer_title"), actions), (user,))

    def vote(self):
        user, choice = self.staker()[0], self.pick("For", "For", "For", "For", "Against", "Abstain")
        return Request(self.governor, "vote", (user, self.proposal(is_open=True), (choice,)), (user,))

    def veto(self):
        members = tuple(self.mostly(self.users[:3], self.users[3]) for _ in range(self.pick(1, 2, 3, 3)))
        arguments = self.proposal(self.chance(0.5)), members
        return Request(self.governor, "veto", arguments, tuple(sorted(set(members))))

    def execute(self):
        return Request(self.governor, "execute", (self.proposal(is_open=False),))
