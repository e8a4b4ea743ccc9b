"""What a network holds for some contract ids, as plain data that can be kept and judged again later."""

import hashlib
from collections.abc import Iterator
from contextlib import closing, suppress

from stellar_sdk import Address, scval, xdr

from ..model import Json, without_none
from .networks import Network
from .rpc import ChainError, LedgerEntry, RpcClient, Timeouts, code_key, data_key
from .spec import text
from .wasm import BadWasm, Wasm, read_wasm

_INSTANCE = xdr.SCVal(xdr.SCValType.SCV_LEDGER_KEY_CONTRACT_INSTANCE)
_MAX_DEPTH = 4


def observe(network: Network, contract_ids: list[str], timeouts: Timeouts) -> dict[str, Json]:
    """By contract id. Raises ChainError rather than give half an answer."""
    with closing(RpcClient(network, timeouts)) as rpc:
        rpc.check_passphrase()
        keys = {each: data_key(Address(each).to_xdr_sc_address(), _INSTANCE) for each in contract_ids}
        entries = rpc.entries(keys.values())
        instances = {each: entries[key.to_xdr()] for each, key in keys.items() if key.to_xdr() in entries}
        # A contract may name its code by a tag in another contract's storage, which holds the hash.
        executables = {each: _instance(entry).executable for each, entry in instances.items()}
        tags = {each: _tag_key(code.external_ref) for each, code in executables.items() if code.external_ref}
        entries = rpc.entries(tags.values())
        references = {each: entries.get(key.to_xdr()) for each, key in tags.items()}
        hashes = {each: _wasm_hash(code, references.get(each)) for each, code in executables.items()}
        entries = rpc.entries(code_key(each) for each in hashes.values() if each)
    codes = {each: entries.get(code_key(each).to_xdr()) for each in hashes.values() if each}
    modules = {each: _module(each, entry) for each, entry in codes.items() if entry}
    observations = {each: Json(status="not-found", ledger=rpc.latest_ledger) for each in contract_ids}
    for each, entry in instances.items():
        wasm_hash = hashes[each] or b""
        parts = {"instance": entry, "code": codes.get(wasm_hash), "reference": references.get(each)}
        observations[each] |= _observation(_instance(entry), parts, wasm_hash, modules.get(wasm_hash))
    return observations


def _observation(
    instance: xdr.SCContractInstance, parts: dict[str, LedgerEntry | None], wasm_hash: bytes, wasm: Wasm | None
) -> Json:
    present = {name: entry for name, entry in parts.items() if entry}
    archived = [name for name, entry in present.items() if entry.archived]
    is_asset = instance.executable.type == xdr.ContractExecutableType.CONTRACT_EXECUTABLE_STELLAR_ASSET
    ref = instance.executable.external_ref
    return without_none(
        {
            "status": "archived" if archived else "asset-contract" if is_asset else "live",
            "archived": archived or None,
            "liveUntil": {name: entry.live_until for name, entry in present.items() if entry.live_until is not None},
            "wasmHash": wasm_hash.hex() or None,
            "externalRef": ref and {"owner": _strkey(ref.executable_owner), "tag": text(ref.tag.sc_string)},
            "codeHash": wasm and wasm.code_hash,
            "meta": wasm and wasm.meta,
            "interface": wasm and wasm.interface,
            "addresses": list(_stored_addresses(instance)),
        }
    )


def _instance(entry: LedgerEntry) -> xdr.SCContractInstance:
    if entry.data.contract_data is None or entry.data.contract_data.val.instance is None:
        raise ChainError("the RPC server sent an instance entry that holds no instance; try another server")
    return entry.data.contract_data.val.instance


def _tag_key(reference: xdr.ContractExecutableExternalRef) -> xdr.LedgerKey:
    return data_key(reference.executable_owner, scval.to_executable_tag(reference.tag.sc_string))


def _wasm_hash(executable: xdr.ContractExecutable, reference: LedgerEntry | None) -> bytes | None:
    if executable.wasm_hash:
        return executable.wasm_hash.hash
    held = reference and reference.data.contract_data and reference.data.contract_data.val.bytes
    return held.sc_bytes if held and len(held.sc_bytes) == 32 else None


def _module(wasm_hash: bytes, entry: LedgerEntry) -> Wasm | None:
    code = entry.data.contract_code.code if entry.data.contract_code else b""
    if hashlib.sha256(code).digest() != wasm_hash:
        raise ChainError("the RPC server sent code that does not match its hash; try another server")
    with suppress(BadWasm):
        return read_wasm(code)
    return None


def _stored_addresses(instance: xdr.SCContractInstance) -> Iterator[Json]:
    for pair in instance.storage.sc_map if instance.storage else ():
        parts = pair.key.vec.sc_vec if pair.key.vec and pair.key.vec.sc_vec else [pair.key]
        name, *payload = map(_label, parts)
        encoding = "variant" if pair.key.vec else "symbol" if pair.key.sym else "string" if pair.key.str else "number"
        for field, address in _addresses(pair.val, "", 0):
            key = f"{name}({', '.join(payload)}){field}" if payload else name + field
            yield {"key": key, "ledgerName": name, "encoding": encoding, "address": address}


def _addresses(value: xdr.SCVal, field: str, depth: int) -> Iterator[tuple[str, str]]:
    if value.address:
        yield field, _strkey(value.address)
    elif value.map and depth < _MAX_DEPTH:
        for pair in value.map.sc_map:
            yield from _addresses(pair.val, f"{field}.{_label(pair.key)}", depth + 1)
    elif value.vec and depth < _MAX_DEPTH:
        for index, member in enumerate(value.vec.sc_vec):
            yield from _addresses(member, f"{field}[{index}]", depth + 1)


def _label(value: xdr.SCVal) -> str:
    if value.sym:
        return text(value.sym.sc_symbol)
    if value.str:
        return text(value.str.sc_string)
    if value.u32:
        return str(value.u32.uint32)
    return _strkey(value.address) if value.address else "…"


def _strkey(address: xdr.SCAddress) -> str:
    return Address.from_xdr_sc_address(address).address
