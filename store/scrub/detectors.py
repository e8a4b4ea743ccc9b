"""One detector a kind of secret. A pattern's `it` group, where it has one, is the part to remove."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator

from .stellar import Span, recovery_phrases, secret_seeds

Detector = Callable[[str], Iterator[Span]]

_PUBLIC_ADDRESS = re.compile(r"[GC][A-Z2-7]{55}|M[A-Z2-7]{68}")
_PLACEHOLDER = re.compile(
    r"[$<{%\[*].*|(?:changeme|pass(?:word|wd)?|secret|token)\d*|x+|\.+|(?:your|my)[-_].*", re.IGNORECASE
)
_CODE = re.compile(
    r"""&?(?:
        (?:[A-Z]?[a-z]{2,}|[A-Z]{2,}) (?:\d{1,3}[a-z]\d(?=[A-Z_.:/-]|$)|25519|\d{0,3})  # pool2, wasm32v1, ed25519
        | (?<=[a-z]) (?:To|In|Of|Id|By|At|On|Is)
        | (?<=[a-z_./-]) (?:[A-Z]|(?<![a-z])[a-z]?\d{0,3}) (?:[_.:/-]|$)  # tokenA, token_b, /v1/, .0
        | [_.:/-]
    )++""",
    re.VERBOSE,
)
# No name has five consonants in a row, or digits in three places of one word.
_JUMBLE = re.compile(r"[b-df-hj-np-tv-xz]{5}|[B-DF-HJ-NP-TV-XZ]{5}|\d[A-Za-z]++\d++[A-Za-z]++\d")
_VALUE = r"""(?P<it>(?!\w+://)[^\s"'`,;()<>\[\]{}]{9,}[^\s"'`,;()<>\[\]{}.])(?![\w(<])"""
_IS_SET_TO = r"""["']?[ \t]*(?::=|=>|[:=](?!:))[ \t]*["'`]?"""
_SECRET_NAME = (
    r"(?:secret|passw(?:or)?d|passphrase|pwd|token|credentials?|seed|(?:api|access|private|signing|auth)[_-]?key)"
)
_NOT_PUBLIC = r"(?![\w-]*(?:hash|wasm|(?:id|address)\b))"  # token_wasm_hash, token_id
_OCTET = r"(?:25[0-5]|2[0-4]\d|1?\d?\d)"


def _pattern(needs: str, pattern: str, keep_if: Callable[[str], object] = lambda _: False) -> Detector:
    """`needs` lists, with `|` between, lower-case text of which a match holds one: most patterns are never compiled."""
    hints = needs.split("|")

    def detect(text: str) -> Iterator[Span]:
        lowered = text.lower()
        if any(map(lowered.__contains__, hints)):
            for found in re.finditer(pattern, text):
                part = "it" if "it" in found.re.groupindex else 0
                if not keep_if(found[part]):
                    yield found.span(part)

    return detect


def _is_harmless(value: str) -> bool:
    """A placeholder, a public address, a name in code, a number, or too regular to be a generated secret."""
    value = _PUBLIC_ADDRESS.sub("", value)  # an asset is CODE:ISSUER
    return "::" in value or _is_code(value) or _is_regular(value)


def _is_code(value: str) -> bool:
    return bool(_CODE.fullmatch(value)) and not _JUMBLE.search(value)


def _is_regular(value: str) -> bool:
    if _PLACEHOLDER.fullmatch(value):
        return True
    shares = [count / len(value) for count in Counter(value).values()]
    return value.replace("_", "").isdigit() or -sum(share * math.log2(share) for share in shares) < 2.5


def _is_random(value: str) -> bool:
    """Under a name that says nothing, only base-62 noise counts: hashes are hex, and XDR is full of `AAAA`."""
    kinds = all(re.search(kind, value) for kind in ("[a-z]", "[A-Z]", r"\d"))
    return kinds and "AAAA" not in value and not re.fullmatch("(?:0x)?[0-9a-fA-F]+", value) and not _is_harmless(value)


# Where two overlap, the earlier one names the gap.
DETECTORS: dict[str, Detector] = {
    "stellar_seed": secret_seeds,
    "recovery_phrase": recovery_phrases,
    "pem_key": _pattern(
        "private key",
        r"-----BEGIN [A-Z0-9 ]*PRIVATE KEY[A-Z ]*-----"
        r"(?:(?s:.{0,16000}?)-----END [A-Z0-9 ]*PRIVATE KEY[A-Z ]*-----|(?:(?:\s|\\n)*[A-Za-z0-9+/=]{16,})+)",
    ),
    "jwt": _pattern("eyj", r"\beyJ[\w-]{8,4000}+\.[\w-]{8,}\.[\w-]*"),
    "aws_key": _pattern("akia|asia|abia|acca", r"(?<![A-Z0-9])(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}(?![A-Z0-9])"),
    "github_token": _pattern("ghp_|gho_|ghu_|ghs_|ghr_|github_pat_", r"gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{22,}"),
    "gitlab_token": _pattern("glpat-|gldt-|glrt-|glptt-|glcbt-", r"gl(?:pat|dt|rt|ptt|cbt)-[\w-]{20,}(?:\.[\w-]+)*"),
    "google_key": _pattern("aiza|ya29.|gocspx-", r"AIza[\w-]{35,}|ya29\.[\w-]{20,}|GOCSPX-[\w-]{20,}"),
    "npm_token": _pattern("npm_", r"npm_[A-Za-z0-9]{36,}"),
    "stripe_key": _pattern("k_live_|k_test_|whsec_", r"(?<![a-z])(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{16,}"),
    "slack_token": _pattern(
        "xox|xapp-|hooks.slack", r"(?:xox[a-z]|xapp)-[A-Za-z0-9-]{10,}|hooks\.slack\.com/[a-z]+/[\w/]{20,}"
    ),
    "anthropic_key": _pattern("sk-ant-", r"sk-ant-[\w-]{20,}"),
    "openai_key": _pattern("sk-", r"\bsk-(?:(?:proj|svcacct|admin)-[\w-]{20,}|[A-Za-z0-9]{20,})"),
    "bearer_token": _pattern(
        "bearer|basic",
        r"(?i)(?:\bbearer|authorization[\"']?\s*[:=]\s*[\"']?basic)[ \t]+(?P<it>[\w.~+/-]{7,}[\w~+/-]=*)",
        lambda value: _PLACEHOLDER.fullmatch(value) or _is_code(value),
    ),
    "url_credentials": _pattern(
        "://",
        r"://(?!\[REDACTED)(?P<it>[^\s/:@]{0,200}:[^\s/]{1,200}|[\w-]{20,200})@",
        lambda value: ":" in value and value.partition(":")[2][:1] in "$<{",
    ),
    "secret_assignment": _pattern(
        "secret|pass|pwd|token|credential|seed|key",
        rf"(?i)(?<![\w-])(?=[\w-]{{1,80}}+(?![\w-])){_NOT_PUBLIC}"
        rf"(?:[\w-]*{_SECRET_NAME}[\w-]*+{_IS_SET_TO}|--[\w-]*{_SECRET_NAME}[ \t]+[\"']?){_VALUE}",
        _is_harmless,
    ),
    "password": _pattern(  # people make these of words, so that they look like a name in code
        "pass|pwd",
        rf"(?i)(?:passw(?:or)?d|pwd){_IS_SET_TO}{_VALUE}",
        lambda value: _is_regular(value) or not value.isalnum() or value.isalpha(),
    ),
    "url_key": _pattern(  # as RPC providers hand them out
        "://",
        r"://[\w.-]{1,200}(?:(?:/[\w-]{1,40}){0,2}/v\d|\.quiknode\.pro)/(?P<it>[\w-]{32,})(?=/?(?![\w./-]))",
        lambda value: not _is_random(value) and not re.fullmatch("[0-9a-f]{32}|[0-9a-f]{40}", value),
    ),
    "random_assignment": _pattern(
        "=", r"\w[ \t]*=[ \t]*[\"']?(?P<it>[A-Za-z0-9+/_-]{32,}=*)", lambda value: not _is_random(value)
    ),
    "email": _pattern(
        "@",
        r"://[^\s/@]{1,400}@|(?<![\w.%+-])[\w.%+-]{1,64}@(?:[A-Za-z0-9-]{1,63}\.){1,8}[A-Za-z]{2,24}\b",
        lambda value: value.startswith(("git@", "://")) or re.search(r"@\dx\.", value),
    ),
    "phone": _pattern(
        "+|(|-|.",
        r"(?<![\w.+-])(?:\+[1-9]\d{0,2}(?:[ .-]?\(?\d{2,4}\)?){3,5}|(?:\(\d{3}\) ?|\d{3}[.-])\d{3}[.-]\d{4})"
        r"(?![\w-]|\.\d)",
        lambda value: not 10 <= sum(map(str.isdigit, value)) <= 15 or value.endswith("00000"),  # +10000000000 stroops
    ),
    "private_ip": _pattern(
        "10.|172.|192.168.|169.254.|fd|fe80:",
        rf"(?<![\w.])(?:10\.{_OCTET}|172\.(?:1[6-9]|2\d|3[01])|192\.168|169\.254)\.{_OCTET}\.{_OCTET}(?!\w|\.\d)"
        r"|(?i:(?<![\w:])(?:fd[0-9a-f]{2}|fe80)(?::[0-9a-f]{0,4}){1,6}:[0-9a-f]{1,4}(?![\w:]))",
    ),
}

# Harmless on one's own machine, and nobody else's business.
LOCAL_DETECTORS: dict[str, Detector] = {
    "local_path": _pattern(
        "/home/|/users/|/root/|/tmp/|/var/folders/|/mnt/|/private/|:\\",
        r"(?:file://|(?<![\w./~-]))(?:/(?:home|Users|root|tmp|mnt|private|var/folders)/|[A-Za-z]:\\)"
        r"[^\s\"'`)\]>,;]*[^\s\"'`)\]>,;.:]",
    ),
    "conversation_id": _pattern(
        "-|ses_|session_|thread_|conv_",
        r"\b(?:[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}|(?:ses|session|thread|conv)_[A-Za-z0-9]{16,})\b",
    ),
}
