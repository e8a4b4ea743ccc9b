"""Keys in the path of a URL, as RPC providers and webhooks hand them out."""

import re
from collections.abc import Iterator

from .sample import Sample, Span
from .values import is_generated, is_noise

_URL = r"://([\w.-]{1,200}+)(?::\d+)?(/[\w./:-]{20,400})"
_PROVIDER = (
    "rpc|node|soroban|horizon|infura|alchemy|quiknode|ankr|getblock|validationcloud|chainstack|blastapi|tenderly"
    "|tatum|onfinality|liquify|hooks?\\b|api\\.telegram"
)
# What follows these is a public id.
_COLLECTION = (
    r"/(?:tx|txs|transactions?|ledgers?|blocks?|accounts?|address|contracts?|wasm|operations?|assets?|liquidity_pools"
    r"|claimable_balances|commits?|blob|tree|raw|ipfs|pull|docs?|releases)/"
)
_HEX_KEY = r"[0-9a-f]{32,64}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"


def url_keys(sample: Sample) -> Iterator[Span]:
    for url in re.finditer(_URL, sample.text) if "://" in sample.text else ():
        for part in re.finditer(r"(?<=[/:])[\w-]{20,}+(?!\.\w)", url[2]):
            above, key = url[2][: part.start()], part[0]
            is_provider = re.search(_PROVIDER, url[1]) or re.search(r"/(?:rpc|webhooks)/", above)
            if (is_provider or re.search(r"/v\d/$", above)) and not re.search(_COLLECTION, above):
                is_hash = len(key) == 64 and not is_provider
                if is_noise(key) or (re.fullmatch(_HEX_KEY, key) and is_generated(key) and not is_hash):
                    yield url.start(2) + part.start(), url.start(2) + part.end()
