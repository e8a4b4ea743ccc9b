"""One detector a kind of secret."""

from typing import NamedTuple

from .named import passwords, random_values, secret_values
from .sample import Detector, Sample, pattern
from .stellar import recovery_phrases, secret_seeds
from .tokens import TOKENS, url_keys
from .values import is_code, is_placeholder


def _has_no_password(login: str) -> bool:
    """`user:password`, or a token alone."""
    return is_placeholder(login.partition(":")[2]) if ":" in login else is_placeholder(login) or is_code(login)


# Where two start together, the earlier one names the marker.
SECRETS: dict[str, Detector] = {
    "stellar_seed": secret_seeds,
    "recovery_phrase": recovery_phrases,
    "pem_key": pattern(
        "-----begin",
        r"-----BEGIN [A-Z0-9 ]*PRIVATE KEY[A-Z ]*-----"
        r"(?:(?s:.{0,16000}?)-----END [A-Z0-9 ]*PRIVATE KEY[A-Z ]*-----|(?:(?:[\s/#*>]|\\n)*[A-Za-z0-9+/=]{16,})+)",
    ),
    **TOKENS,
    "dotted_token": pattern(  # Google's OAuth, SendGrid, HashiCorp Vault and Doppler
        "ya29.|sg.|hvs.|dp.pt.", r"\b(?:ya29|SG|hvs|dp\.pt)\.[\w-]{20,}(?:\.[\w-]{20,})?", is_code
    ),
    "bearer_token": pattern(
        "bearer |authorization:|authorization\"|authorization'",
        r"(?i)(?:\bbearer|authorization[\"']?\s*[:=]\s*[\"']?(?:basic|token|apikey))[ \t]+"
        r"(?P<it>[\w.~+/-]{7,}[\w~+/-]=*)",
        lambda value: is_placeholder(value) or is_code(value),
    ),
    "url_credentials": pattern(
        "://", r"://(?!\[REDACTED)(?P<it>[^\s/:@\"'\\]{0,200}:[^\s/\"'\\]{1,200}|[\w-]{20,200})@", _has_no_password
    ),
    "login": pattern(
        "curl",
        r"curl\b(?:[^\n]|(?<=\\)\n){0,400}?\s(?:-[A-Za-z]{0,4}[uU] ?|--(?:proxy-)?user[ =])[\"']?"
        r"[^\s:\"']{0,200}:(?P<it>[^\s\"'`\\]{3,200})",
        is_placeholder,
    ),
    "database_login": pattern(
        "mysql|mariadb", r"\b(?:mysql|mariadb)\w*[^\n|;&]{0,200}? -p(?P<it>[^\s\"'`\\]{4,})", is_placeholder
    ),
    "private_key": pattern(  # handed to a wallet library
        "wallet(|fromsecret|from_secret|toaccount(|from_key(|from_private",
        r"(?:Wallet|[fF]rom_?[sS]ecret(?:Key)?|[kK]eyToAccount|from_(?:private_)?key)"
        r"\(\s*[\"'](?P<it>(?:0x)?[0-9a-fA-F]{64})\b",
    ),
    "secret_assignment": secret_values,
    "password": passwords,
    "url_key": url_keys,
    "random_assignment": random_values,
}


class Found(NamedTuple):
    start: int
    end: int
    kind: str

    @property
    def marker(self) -> str:
        return f"[REDACTED_{self.kind.upper()}]"


def find(text: str, detectors: dict[str, Detector] = SECRETS) -> list[Found]:
    """In order, with those that overlap joined."""
    sample = Sample(text)
    spans = [Found(*span, kind) for kind, detect in detectors.items() for span in detect(sample)]
    joined: list[Found] = []
    for each in sorted(spans, key=lambda each: each.start):
        if joined and each.start < joined[-1].end:
            joined[-1] = joined[-1]._replace(end=max(each.end, joined[-1].end))
        else:
            joined.append(each)
    return joined
