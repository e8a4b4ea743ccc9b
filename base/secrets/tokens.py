"""Tokens that services hand out, known by their prefix or by their place in the URL of an RPC provider or a webhook."""

import re
from collections.abc import Iterable, Iterator

from .sample import Detector, Sample, Span
from .values import is_generated, is_placeholder, is_random

_WORD_START = r"(?:(?<![A-Za-z0-9])|(?<=\\n)|(?<=%[23][0-9A-F]))"  # also after an escape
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


def _token(prefixes: str, rest: str) -> Detector:
    """A prefix is looked for among the long words only, which are a small part of any text."""
    starts = prefixes.split()
    regex = f"{_WORD_START}(?:{'|'.join(map(re.escape, starts))})(?:{rest})"

    def detect(sample: Sample) -> Iterable[Span]:
        if not sample.long_words or not any(map(sample.long_words.__contains__, starts)):
            return ()
        matches = (found for found in re.finditer(regex, sample.text) if not is_placeholder(found[0]))
        return [found.span() for found in matches if not re.fullmatch("[a-z_-]+", found[0])]

    return detect


TOKENS: dict[str, Detector] = {
    "jwt": _token("eyJ", r"[\w-]{8,4000}+\.[\w-]{8,}\.[\w-]*"),
    "aws_key": _token("AKIA ASIA ABIA ACCA", "[A-Z0-9]{16}(?![A-Z0-9])"),
    "github_token": _token("ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", r"[A-Za-z0-9]{30,}(?!\w)|\w{22,}"),
    "gitlab_token": _token("glpat- gldt- glrt- glptt- glcbt-", r"[\w-]{20,}(?:\.[\w-]+)*"),
    "google_key": _token("AIza GOCSPX-", r"[\w-]{20,}"),
    "npm_token": _token("npm_", "[A-Za-z0-9]{36,}"),
    "stripe_key": _token("sk_live_ sk_test_ rk_live_ rk_test_ whsec_", "[A-Za-z0-9]{16,}"),
    "slack_token": _token("xoxa- xoxb- xoxe- xoxp- xoxr- xoxs- xapp-", "[A-Za-z0-9-]{10,}"),
    "anthropic_key": _token("sk-ant-", r"[\w-]{20,}"),
    "openai_key": _token("sk-", r"(?:proj|svcacct|admin|or-v1)-[\w-]{20,}|[A-Za-z0-9]{20,}"),
    "wallet_key": _token("xprv tprv yprv zprv suiprivkey1 edsk AGE-SECRET-KEY-1", "[A-Za-z0-9]{50,}"),
    # Hugging Face, DigitalOcean, Docker Hub, PyPI, Grafana, Shopify, Linear, Supabase, Sentry,
    # Netlify, Postman, Pulumi, Databricks, Atlassian, 1Password, Bedrock, Artifactory and Perplexity.
    "api_token": _token(
        "hf_ dop_v1_ doo_v1_ dckr_pat_ pypi-AgE glsa_ glc_ shpat_ shpss_ lin_api_ sbp_ sb_secret_ sntrys_ sntryu_ nfp_ "
        "PMAK- pul- dapi ATATT3 ops_eyJ ABSK AKCp pplx-",
        r"(?=[\w-]{0,40}?[A-Za-z0-9]{16})[\w-]{27,}",
    ),
}


def url_keys(sample: Sample) -> Iterator[Span]:
    if "://" not in sample.text:
        return
    for url in re.finditer(_URL, sample.text):
        for part in re.finditer(r"(?<=[/:])[\w-]{20,}+(?!\.\w)", url[2]):
            above, key = url[2][: part.start()], part[0]
            is_provider = re.search(_PROVIDER, url[1]) or re.search(r"/(?:rpc|webhooks)/", above)
            if (is_provider or re.search(r"/v\d/$", above)) and not re.search(_COLLECTION, above):
                is_hash = len(key) == 64 and not is_provider
                if is_random(key) or (re.fullmatch(_HEX_KEY, key) and is_generated(key) and not is_hash):
                    yield url.start(2) + part.start(), url.start(2) + part.end()
