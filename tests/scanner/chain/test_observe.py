import hashlib
import json
from contextlib import closing

import pytest
from stellar_sdk import scval

from soroban_memory.scanner.chain.networks import PASSPHRASES, Network
from soroban_memory.scanner.chain.observe import observe
from soroban_memory.scanner.chain.rpc import ChainError, Timeouts
from support.rpc import LEDGER, LIVE, Rpc, account_id, contract_id, hang_up, stall, trickle
from support.wasm import function, wasm

CODE = wasm(function("pay"))
HASH = hashlib.sha256(CODE).hexdigest()
ONE = contract_id(1)
QUICK = Timeouts(pauses=(0, 0))


@pytest.fixture
def rpc():
    with closing(Rpc()) as server:
        yield server
        assert set(server.methods) <= {"getNetwork", "getLedgerEntries"}


def look(rpc, ids=(ONE,), timeouts=QUICK, headers=()):
    return observe(Network("testnet", PASSPHRASES["testnet"], rpc.url, headers), list(ids), timeouts)


def test_a_live_contract_comes_with_its_code_ttl_and_addresses(rpc):
    config = scval.to_struct({"fee": scval.to_uint32(3), "oracle": scval.to_address(contract_id(2))})
    storage = {"Admin": scval.to_address(account_id(1)), "Config": config, "Count": scval.to_uint32(1)}
    rpc.deploy(ONE, CODE, code_until=LEDGER, storage=storage)
    seen = look(rpc)[ONE]
    assert (seen["status"], seen["wasmHash"], seen["ledger"]) == ("live", HASH, LEDGER)
    assert seen["liveUntil"] == {"instance": LIVE, "code": LEDGER}
    assert seen["interface"]["functions"][0]["name"] == "pay"
    stored = {each["key"]: each["address"] for each in seen["addresses"]}
    assert stored == {"Admin": account_id(1), "Config.oracle": contract_id(2)}
    assert rpc.methods == ["getNetwork", "getLedgerEntries", "getLedgerEntries"]


def test_more_than_200_keys_go_in_batches_and_omitted_ones_are_not_found(rpc):
    ids = [contract_id(number) for number in range(450)]
    for each in ids[::3]:
        rpc.deploy(each, CODE)
    seen = look(rpc, ids)
    assert [each for each in ids if seen[each]["status"] == "live"] == ids[::3]
    assert {seen[each]["status"] for each in ids[1::3]} == {"not-found"}
    assert [len(request["params"]["keys"]) for request in rpc.requests[1:]] == [200, 200, 50, 1]


def test_a_reply_with_no_entries_field_is_not_found(rpc):
    assert look(rpc) == {ONE: {"status": "not-found", "ledger": LEDGER}}


@pytest.mark.parametrize(
    ("lives", "parts"),
    [({"until": 0}, ["instance"]), ({"code_until": 0}, ["code"]), ({"until": LEDGER - 1}, ["instance"])],
)
def test_archived_entries(rpc, lives, parts):
    rpc.deploy(ONE, CODE, **lives)
    seen = look(rpc)[ONE]
    assert (seen["status"], seen["archived"]) == ("archived", parts)


def test_an_external_reference_is_followed_to_its_code(rpc):
    rpc.deploy_reference(ONE, contract_id("owner"), b"v\xff1", CODE)
    seen = look(rpc)[ONE]
    assert (seen["wasmHash"], seen["externalRef"]["owner"]) == (HASH, contract_id("owner"))


def test_a_wrong_passphrase_stops_before_any_entry_is_asked_for(rpc):
    rpc.passphrase = PASSPHRASES["futurenet"]
    with pytest.raises(ChainError, match="passphrase of futurenet"):
        look(rpc)
    assert rpc.methods == ["getNetwork"]


def rpc_error(code):
    return 200, json.dumps({"jsonrpc": "2.0", "id": "1", "error": {"code": code, "message": "core"}}).encode(), {}


@pytest.mark.parametrize(
    "fault", [(429, b"slow", {"Retry-After": 0}), (503, b"", {}), rpc_error(-32603), rpc_error(-32001), hang_up]
)
def test_a_transient_error_is_retried_a_few_times(rpc, fault):
    rpc.deploy(ONE, CODE)
    rpc.faults = [None, fault, fault]
    assert look(rpc)[ONE]["status"] == "live"
    rpc.faults, rpc.requests = [fault] * 9, []
    with pytest.raises(ChainError, match="RPC server"):
        look(rpc)
    assert len(rpc.requests) == 3


def test_a_wait_past_the_time_limit_is_not_begun(rpc):
    rpc.faults = [(429, b"", {"Retry-After": 86400})]
    with pytest.raises(ChainError, match="HTTP 429"):
        look(rpc)
    assert len(rpc.requests) == 1


@pytest.mark.parametrize("fault", [stall, trickle])
def test_a_slow_server_meets_the_time_limit(rpc, fault):
    rpc.faults = [fault] * 9
    with pytest.raises(ChainError, match="in time"):
        look(rpc, timeouts=Timeouts(total_seconds=0.3, request_seconds=5, pauses=(0,)))


def result(value):
    return json.dumps({"jsonrpc": "2.0", "id": "1", "result": value}).encode()


@pytest.mark.parametrize(
    "body",
    [
        b"<html>Sign in</html>",
        b"\xff\xfe\0",
        b"[]",
        b"[" * 5000,
        result(None),
        result({"entries": []}),
        result({"latestLedger": 1, "entries": [{"key": "AA==", "xdr": "!!", "lastModifiedLedgerSeq": 1}]}),
    ],
    ids=range(7),
)
def test_garbage_is_an_error(rpc, body):
    rpc.faults = [None, (200, body, {})]
    with pytest.raises(ChainError, match="not valid Stellar RPC"):
        look(rpc)


def test_an_entry_of_another_contract_is_an_error(rpc):
    rpc.deploy(ONE, CODE)
    rpc.deploy(contract_id(2), CODE)
    _, ours, theirs = rpc.entries.values()
    ours["xdr"] = theirs["xdr"]
    with pytest.raises(ChainError, match="not asked for"):
        look(rpc)


def test_code_that_does_not_match_its_hash_is_an_error(rpc):
    rpc.deploy(ONE, CODE)
    rpc.upload(wasm(function("other")), digest=bytes.fromhex(HASH))
    with pytest.raises(ChainError, match="does not match its hash"):
        look(rpc)


def test_a_redirect_is_not_followed(rpc):
    with closing(Rpc()) as elsewhere:
        rpc.faults = [(307, b"", {"Location": elsewhere.url})]
        with pytest.raises(ChainError, match="HTTP 307"):
            look(rpc, headers=(("X-Key", "k"),))
        assert elsewhere.requests == []


def test_netrc_is_not_sent(rpc, home):
    (home / ".netrc").write_text("default login someone password made-up\n")
    look(rpc)
    assert "Authorization" not in rpc.requests[0]["headers"]
