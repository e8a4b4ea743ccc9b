"""Tells a generated value from a placeholder, a number, a public address or a name in code."""

import math
import re
from collections import Counter
from functools import lru_cache

_PUBLIC_ADDRESS = r"[GCLTX][A-D][A-Z2-7]{54}|M[A-Z2-7]{68}"
_PLACEHOLDER = (
    r"(?i)[$<{%\[*].*|(?:changeme|pass(?:word|wd)?|secret|token)\d*|x+|(?:your|my)[-_].*"
    r"|.*(?:\.\.\.|…|xxxx|\*\*\*|example|placeholder|redacted|change[-_]?(?:me|this)|[-_]here$).*"
)
_CODE = r"""(?x)[&!]?(?:[a-z](?=[A-Z][a-z]{2}))?(?:  # pToken
        (?:[A-Z]?[a-z]{2,}|[A-Z]{2,}) (?:\d{1,3}[a-z]\d(?=[A-Z_.:/-]|$)|25519|\d{0,3})  # pool2, wasm32v1, ed25519
        | (?<=[a-z]) (?:To|In|Of|Id|By|At|On|Is|Db|Tx)
        | (?<=[a-z_./-]) (?:[A-Z]|(?<![a-z])[a-z]?\d{0,3}) (?:[_.:/-]|$)  # tokenA, token_b, /v1/, .0
        | (?:^|(?<=_)) [A-Za-z]\d? (?:[_.]|$)  # b_token
        | (?<=[_-]) \d+ (?=[_-]|$)  # order-20240101
        | \?\. | [!?]$ | [_.:/-]
    )++"""
# No name has six consonants in a row, digits in three places of one word, or a word of twenty letters and digits.
_NOT_A_NAME = r"[b-df-hj-np-tv-xz]{6}|[B-DF-HJ-NP-TV-XZ]{6}|\d[A-Za-z]++\d++[A-Za-z]++\d|(?=[a-z]*\d)[a-z\d]{20}"
_NUMBER = r"[\d_.:+*/-]+(?:[iu]\d+|n)?|0x[\dA-Fa-f_]{1,16}(?:[iu]\d+)?"


def is_placeholder(value: str) -> bool:
    return bool(re.fullmatch(_PLACEHOLDER, value))


def is_code(value: str) -> bool:
    return "::" in value or (bool(re.fullmatch(_CODE, value)) and not re.search(_NOT_A_NAME, value))


def is_hex(value: str) -> bool:
    return bool(re.fullmatch("(?:0x)?[0-9a-fA-F]+", value))


@lru_cache(4096)
def is_generated(value: str) -> bool:
    """Whether it looks made by a machine. Under a name such as `api_key`, that makes it a secret."""
    value = re.sub(_PUBLIC_ADDRESS, "", value)  # an asset is CODE:ISSUER
    if len(value) < 10 or is_code(value) or is_placeholder(value) or re.fullmatch(_NUMBER, value):
        return False
    shares = [count / len(value) for count in Counter(value).values()]
    is_counting = "1234567" in value or "abcdefg" in value.lower()
    return not is_counting and -sum(share * math.log2(share) for share in shares) >= 2.5


def is_random(value: str) -> bool:
    """Random base-62 text, which is a secret under any name. Hashes are hex, and XDR is full of `AAAA`."""
    is_mixed = value.lower() != value != value.upper() and any(map(str.isdigit, value))
    is_label = len(re.findall("[-_]", value)) > len(value) / 8  # of short parts, as `BLS-V01-CS01-with-G2` is
    return is_mixed and not is_label and "AAAA" not in value and not is_hex(value) and is_generated(value)
