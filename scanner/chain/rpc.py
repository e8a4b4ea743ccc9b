"""Reads ledger entries. `getNetwork` and `getLedgerEntries` are the only methods ever called."""

import time
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from dataclasses import dataclass
from threading import Thread
from typing import Any, TypeVar

import requests
from stellar_sdk import SorobanServer, xdr
from stellar_sdk.client.requests_client import RequestsClient
from stellar_sdk.client.response import Response
from stellar_sdk.exceptions import SorobanRpcErrorResponse

from .networks import PASSPHRASES, Network, network_name

MAX_KEYS = 200
MAX_REPLY_BYTES = 128 * 1024 * 1024  # 200 contracts of the largest size, with room to spare
_TRANSIENT = (-32603, -32001)  # an internal error, and stellar-rpc's own time-out
T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Timeouts:
    total_seconds: float = 45  # for one network
    request_seconds: float = 15
    pauses: tuple[float, ...] = (0.5, 1, 2)  # before each retry


class ChainError(Exception):
    """Its message is our own wording: what a server or a library says may quote the URL or a header."""

    def __init__(self, message: str, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.retry_after = retry_after


@dataclass(frozen=True, slots=True)
class LedgerEntry:
    data: xdr.LedgerEntryData
    live_until: int | None
    archived: bool


class RpcClient:
    def __init__(self, network: Network, timeouts: Timeouts) -> None:
        if network.url is None:
            raise ChainError(
                f"no RPC server is known for {network.name}; export STELLAR_RPC_URL (unlike the Stellar CLI, this "
                "tool never opens `.env`), or run `stellar network add`"
            )
        self._passphrase, self._timeouts = network.passphrase, timeouts
        self._deadline = time.monotonic() + timeouts.total_seconds
        self._server = SorobanServer(network.url, _HttpClient(dict(network.headers), timeouts.request_seconds))
        self.latest_ledger = 0

    def check_passphrase(self) -> None:
        served = self._with_retries(self._server.get_network).passphrase
        if served != self._passphrase:
            name = network_name(served) if served in PASSPHRASES.values() else "another network"
            raise ChainError(f"the RPC server has the passphrase of {name}; check its URL")

    def entries(self, keys: Iterable[xdr.LedgerKey]) -> dict[str, LedgerEntry]:
        """By encoded key. The server leaves out what does not exist."""
        wanted = list({key.to_xdr(): key for key in keys}.values())
        found: dict[str, LedgerEntry] = {}
        for start in range(0, len(wanted), MAX_KEYS):
            found |= self._with_retries(lambda batch=wanted[start : start + MAX_KEYS]: self._batch(batch))
        return found

    def close(self) -> None:
        self._server.close()

    def _batch(self, keys: list[xdr.LedgerKey]) -> dict[str, LedgerEntry]:
        reply = self._server.get_ledger_entries(keys)
        self.latest_ledger = reply.latest_ledger
        asked = {key.to_xdr() for key in keys}
        found: dict[str, LedgerEntry] = {}
        for entry in reply.entries or ():
            data, until = xdr.LedgerEntryData.from_xdr(entry.xdr), entry.live_until_ledger
            if entry.key not in asked or _key_of(data).to_xdr() != entry.key:
                raise ChainError("the RPC server sent an entry that was not asked for; try another server")
            found[entry.key] = LedgerEntry(data, until, until is not None and until < reply.latest_ledger)
        return found

    def _with_retries(self, request: Callable[[], T]) -> T:
        for pause in self._timeouts.pauses:
            try:
                return self._before_deadline(request)
            except ChainError as error:
                if error.retry_after is None:
                    raise
                wait = max(pause, error.retry_after)
                if time.monotonic() + wait >= self._deadline:
                    raise
                time.sleep(wait)
        return self._before_deadline(request)

    def _before_deadline(self, request: Callable[[], T]) -> T:
        """In a thread of its own, since no socket time-out ends a reply that trickles in."""
        outcome: Future[T] = Future()

        def work() -> None:
            try:
                outcome.set_result(request())
            except Exception as error:
                outcome.set_exception(_explain(error))

        Thread(target=work, daemon=True).start()
        try:
            return outcome.result(max(0, self._deadline - time.monotonic()))
        except TimeoutError as error:
            raise _explain(error) from None


def data_key(contract: xdr.SCAddress, key: xdr.SCVal) -> xdr.LedgerKey:
    data = xdr.LedgerKeyContractData(contract, key, xdr.ContractDataDurability.PERSISTENT)
    return xdr.LedgerKey(xdr.LedgerEntryType.CONTRACT_DATA, contract_data=data)


def code_key(wasm_hash: bytes) -> xdr.LedgerKey:
    code = xdr.LedgerKeyContractCode(xdr.Hash(wasm_hash))
    return xdr.LedgerKey(xdr.LedgerEntryType.CONTRACT_CODE, contract_code=code)


def _key_of(data: xdr.LedgerEntryData) -> xdr.LedgerKey:
    if data.contract_data:
        return data_key(data.contract_data.contract, data.contract_data.key)
    if data.contract_code:
        return code_key(data.contract_code.hash.hash)
    raise ValueError("not a contract's entry")


def _explain(error: Exception) -> ChainError:
    if isinstance(error, ChainError):
        return error
    if isinstance(error, TimeoutError | requests.Timeout):
        return ChainError("the RPC server did not answer in time; try again later", 0)
    if isinstance(error, requests.RequestException):
        return ChainError("the RPC server could not be reached; check its URL, its headers and the connection", 0)
    if isinstance(error, SorobanRpcErrorResponse):
        retry_after = 0 if error.code in _TRANSIENT else None
        return ChainError(f"the RPC server answered with error {error.code}; try again later", retry_after)
    return ChainError("the server's reply is not valid Stellar RPC; check its URL")


class _HttpClient(RequestsClient):
    """Follows no redirect and reads no .netrc: either could hand a key to a server that the user did not choose."""

    def __init__(self, headers: dict[str, str], seconds: float) -> None:
        super().__init__(num_retries=0, post_timeout=seconds, custom_headers=headers, session=requests.Session())
        self._session.auth = _credentials_of_url

    def post(self, url: str, data: dict[str, str] | None = None, json_data: dict[str, Any] | None = None) -> Response:
        with self._session.post(
            url, json=json_data, headers=self.headers, timeout=self.post_timeout, allow_redirects=False, stream=True
        ) as reply:
            status = reply.status_code
            if status == 429 or status >= 500:
                asked = reply.headers.get("Retry-After", "")
                wait = int(asked) if asked.isdecimal() else 0
                raise ChainError(f"the RPC server answered with HTTP {status}; try again later", wait)
            if status != 200:
                raise ChainError(f"the RPC server answered with HTTP {status}; check its URL and its headers")
            body = bytearray()
            for chunk in reply.iter_content(1 << 16):
                body += chunk
                if len(body) > MAX_REPLY_BYTES:
                    raise ChainError(f"the server's reply is over {MAX_REPLY_BYTES >> 20} MiB; check its URL")
        return Response(status, body.decode(), {}, "")


def _credentials_of_url(request: requests.PreparedRequest) -> requests.PreparedRequest:
    user, password = requests.utils.get_auth_from_url(request.url or "")
    if user or password:
        request.prepare_auth((user, password))
    return request
