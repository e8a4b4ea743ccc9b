"""The Soroban host with the compiled contracts, in the process of `driver/`. Needs cargo."""

import json
import subprocess
from contextlib import contextmanager
from pathlib import Path

from oracle.ledger import ASSET, LIFETIMES, TRAP, UNSIGNED, Ledger, Outcome, Place, Request, Run
from oracle.values import Address, from_json, to_json
from support.cargo import cargo


@contextmanager
def started_host():
    built = cargo(Path(__file__).with_name("driver"), "build", "--message-format=json-render-diagnostics")
    [program] = filter(None, (json.loads(line).get("executable") for line in built.splitlines()))
    with subprocess.Popen([program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        yield Host(process)


class Host:
    def __init__(self, process):
        self._process = process
        self.reset()

    def reset(self):
        self.ledger = Ledger()
        self._ask(reset=LIFETIMES)

    def wait(self, ledgers):
        self.ledger.sequence += ledgers
        self.ledger.timestamp += 5 * ledgers
        self.ledger.expire()

    def deploy(self, name, *arguments):
        """The run of its constructor, from a ledger that holds the new instance and nothing in it."""
        before = self.ledger.copy()
        reply = self._send(deploy=name, args=[to_json(each) for each in arguments])
        address = from_json(reply["value"])
        before.names[address] = self.ledger.names[address] = name
        self._apply(reply["changes"])
        if name != ASSET:
            code = Place(address, "code")
            before.entries[code] = self.ledger.entries[code]
            before.live_until[code] = before.sequence + LIFETIMES["persistent"] - 1
        return Run(before, Request(address, "__constructor", arguments), Outcome(self.ledger.copy()))

    def call(self, request):
        before = self.ledger.copy()
        call = {
            "contract_address": request.contract.strkey,
            "function_name": request.function,
            "args": [to_json(each) for each in request.arguments],
        }
        reply = self._ask(call=call, signers=[each.strkey for each in request.signers])
        outcome = Outcome(self.ledger.copy())
        if "error" in reply:
            [(kind, code)] = reply["error"]["error"].items()
            assert kind != "budget", request
            outcome.error = {"contract": code, "auth": UNSIGNED}.get(kind, TRAP)
            return Run(before, request, outcome)
        outcome.value = from_json(reply["value"])
        for source, topics, data in reply["events"]:
            source, topics, data = Address.parse(source), tuple(map(from_json, topics)), from_json(data)
            if topics[0] == "transfer" and source != request.contract:
                outcome.transfers.append((source, topics[1], topics[2], data))
            if before.names[source] != ASSET:
                outcome.events.append((source, topics, data))
        return Run(before, request, outcome)

    def _ask(self, **request):
        reply = self._send(**request)
        self._apply(reply["changes"])
        return reply

    def _send(self, **request):
        request |= {"sequence": self.ledger.sequence, "timestamp": self.ledger.timestamp}
        print(json.dumps(request), file=self._process.stdin, flush=True)
        line = self._process.stdout.readline()
        assert line, f"the driver stopped at {request}"
        return json.loads(line)

    def _apply(self, changes):
        ledger = self.ledger
        for (strkey, is_temporary, key), held in changes:
            contract = Address.parse(strkey)
            if ledger.names[contract] == ASSET:
                if key != "ledger_key_contract_instance":
                    ledger.set_balance(contract, from_json(key)[1], from_json(held[0])["amount"])
            elif key == "ledger_key_contract_instance":
                self._set_instance(contract, held[0]["contract_instance"], held[1])
            else:
                place = Place(contract, "temporary" if is_temporary else "persistent", from_json(key))
                ledger.remove(place)
                if held:
                    ledger.entries[place], ledger.live_until[place] = from_json(held[0]), held[1]
        ledger.expire()

    def _set_instance(self, contract, instance, live_until):
        ledger, code = self.ledger, Place(contract, "code")
        for place in [place for place in ledger.entries if place[:2] == (contract, "instance")]:
            ledger.remove(place)
        for row in instance["storage"] or ():
            ledger.entries[Place(contract, "instance", from_json(row["key"]))] = from_json(row["val"])
        ledger.entries[code], ledger.live_until[code] = bytes.fromhex(instance["executable"]["wasm"]), live_until
