import re
from pathlib import Path

from oracle.ledger import Request
from oracle.scenarios.scenario import I128_MAX, Scenario
from oracle.values import U32

SOURCES = sorted(Path(__file__).parents[1].glob("contracts/idioms/src/*.rs"))
SIGNATURES = [found for path in SOURCES for found in re.findall(r"pub fn (\w+)\((.*?)\)", path.read_text())]
PARAMETER_TYPES = {
    name: re.findall(r": (?!Env)([^,]+)", parameters.replace("peer: Address", "peer: Peer"))
    for name, parameters in SIGNATURES
}


class Idioms(Scenario):
    """Small numbers, which often coincide, and the ends of each type."""

    def set_up(self):
        self.idioms, self.peer = (self.host.deploy("Idioms").request.contract for _ in range(2))

    def choices(self):
        return {self.any_call: 1}

    def any_call(self):
        name = self.pick(*PARAMETER_TYPES)
        arguments = tuple(map(self.argument, PARAMETER_TYPES[name]))
        return Request(self.idioms, name, arguments, tuple(self.users[:2]))

    def argument(self, kind):
        match kind:
            case "i128":
                return self.mostly([-7, -2, -1, 0, 1, 1, 2, 2, 3, 5], 2**64, I128_MAX, -I128_MAX - 1)
            case "u32":
                return U32(self.pick(0, 1, 2, 3, self.pick(4, 5, 31, 32, 55, 200, 2**31, 2**32 - 1)))
            case "Peer":
                return self.peer
            case "Symbol":
                return self.pick("low", "high")
            case "Option<u32>":
                return self.pick(None, self.argument("u32"), self.argument("u32"))
            case "Vec<i128>":
                return tuple(self.argument("i128") for _ in range(self.random.randint(0, 4)))
        assert kind == "Address"
        return self.user()
