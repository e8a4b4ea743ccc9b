"""Secrets of no fixed shape, which the words before them give away: `API key: …`, `the password is …`."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from .sample import Sample, Span
from .values import is_code, is_generated, is_hex, is_placeholder, is_random

# Patterns are compiled when first used: most commands that import this never need them.
_NAMED = r"""(?x)(?:secret|pass|pwd|token|credential|seed|key|[_-]sk\b)
    [\w-]{0,40}+["'`*\]]{0,3}+(?:\ \([\w\ ]{1,30}\))?+
    (?:
        (?P<set> (?::\ ?(?:&(?:'static\ )?str|string)\b)? [ \t]*+ (?::=|=>|\?=|[:=](?![:=])) (?:\*\*(?=\ ))?
            (?P<below> [ \t]*+ \n (?:\s*+```\w*\n)? [\s/#*>!]*+ )? )
        | (?P<said> (?:\ (?:for|of|on|to)(?:\ [\w.-]++){1,3}?)?
            \ (?:is|was)(?:\ now|\ set\ to|\ still)?:?(?=\s) (?:\n[ \t/#*>!]*+)? )
        | \ \| | (?=\ )
    )
    [ \t]*+ (?P<quote>\\?["'`])? (?P<it>(?!\w++://)[^\s"'`,;()<>\[\]{}\\|]{6,}+) (?P<called>[(<\[{])?"""
_CUES = ("key", "token", "secret", "pass", "pwd", "credential", "seed", "_sk", "-sk")  # how `_NAMED` starts
_NAME = r"(?:[\w-]+ )?[\w-]*$"
_WORDS = r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])"
_PASSWORD = r"(?:passw(?:or)?d|pwd|passphrase|(?:db|user|admin|smtp|redis|mail|auth) pass)$"
_SECRET = (
    r"secret|passw|pwd|credential|seed\b|\bsk$|(?:api|access|priv|private|sign|signing|signer|auth|master|encryption"
    r"|deploy|deployer|admin|owner|wallet|operator|relayer|issuer|funder|license|account|hot|root) ?key"
)
_PUBLIC = (
    r"\b(?:hash|wasm|id|address|addr|public|pub|pubkey|publishable|paging|page|next|cursor|network|file|path|name"
    r"|fingerprint|checksum|commit|redacted)\b|\b(?:storage|ledger|cache|data|idempotency|verif\w+|foreign|sort) key"
)
# Adjectives, as in "the password is required", which describe a password and are not one.
_DESCRIPTION = (
    r".*(?:ed|ing|ble|ive|[ae]nt|al|ly|ory|ary|ous|ect|own|ten|sen|ure|lid|ong|ere|ull|ort|que|dom|ean|ate|ault)"
)


class Named(NamedTuple):
    span: Span
    is_password: bool


def secret_values(sample: Sample) -> Iterator[Span]:
    return (each.span for each in _named(sample) if not each.is_password)


def passwords(sample: Sample) -> Iterator[Span]:
    return (each.span for each in _named(sample) if each.is_password)


def random_values(sample: Sample) -> Iterator[Span]:
    """`ANYTHING=<32 or more random characters>`."""
    if any(len(word) >= 16 and is_random(word) for word in sample.long_words.split()):
        for found in re.finditer(r"=(?<![=!<>]=)[ \t]*[\"']?([A-Za-z0-9+/_-]{32,}+=*)", sample.text):
            name = re.search(r"\w+(?=[ \t]*$)", sample.text[max(found.start() - 60, 0) : found.start()])
            if name and is_random(found[1]) and not re.search(_PUBLIC, _words(name[0])):
                yield found.span(1)


@lru_cache(1)
def _named(sample: Sample) -> list[Named]:
    text, named = sample.text, list[Named]()
    if not any(map(sample.lowered.__contains__, _CUES)):
        return named
    search, at = re.compile(_NAMED).search, 0
    while found := search(sample.lowered, at):
        # The value may itself be a name, as in `--token api_key=…`. Going back into each long one would take too long.
        start, at = found.start("it"), found.start() + 3 if len(found["it"]) < 1000 else found.end()
        if found["called"]:
            continue
        value = re.split(r"&(?:amp;)?\w+=", text[start : found.end("it")])[0].rstrip(".:")
        generated = is_generated(value)
        if found["below"] and not (found["quote"] or is_hex(value) or is_random(value)):
            continue  # a setting left empty, and then the next one
        if not generated and not found[0].startswith(("pass", "pwd", "secret")):
            continue
        before = re.search(_NAME, text[max(found.start() - 40, 0) : found.start()])
        name = (before[0] if before else "") + re.split(r"[^\w-]", text[found.start() : start])[0]
        if re.search(_PUBLIC, _words(name.rpartition(" ")[2])) or _is_public_phrase(name):
            continue
        if generated and _is_secret(name, value, bound=found["set"] is not None or found["said"] is not None):
            named.append(Named((start, start + len(value)), False))
        elif re.search(_PASSWORD, _words(name)) and _is_password(name, value, found):
            named.append(Named((start, start + len(value)), True))
    return named


def _words(name: str) -> str:
    """`DEPLOYER_KEY` and `deployerKey` are both "deployer key"."""
    return " ".join(re.findall(_WORDS, name)).lower()


def _is_public_phrase(name: str) -> bool:
    """The word before a name counts only where the name is a plain word: "public key", but not "path API_KEY=…"."""
    return name.rpartition(" ")[2].lower() in ("key", "token", "passphrase") and bool(re.search(_PUBLIC, _words(name)))


def _is_secret(name: str, value: str, *, bound: bool) -> bool:
    """`bound`: by `=`, `:` or "is", and not by a mere space."""
    own, is_option = _words(name.rpartition(" ")[2]), "--" in name
    is_opaque = re.fullmatch(r"[\w+/=.~:-]+", value) is not None and any(map(str.isdigit, value))
    if not (bound or is_option) and not (len(value) >= 20 and (is_hex(value) or is_random(value))):
        return False
    if re.match("0x[0-9a-fA-F]{40}$|AAAA", value):  # an EVM address, or XDR
        return False
    if re.search(_SECRET, own) or (own == "key" and re.search(_SECRET, _words(name))):
        return is_opaque or is_random(value) or not re.search(r"\.|\w=|[a-z]{3}_[a-z]{3}", value)
    if own.endswith("token"):
        return (is_opaque or value.isalpha()) and (bound or is_option or not is_hex(value))
    if (
        own.endswith("key") and len(value) >= 16
    ):  # a storage key is one too, so a bare `key` counts only with a random value
        return is_random(value) or (own != "key" and is_opaque and bound)
    return False


def _is_password(name: str, value: str, found: re.Match[str]) -> bool:
    """People make passwords of words, so a password can look like a name in code."""
    is_option = "--" in name
    if is_placeholder(value) or not (found["set"] or found["said"] or is_option):
        return False
    after = found.string[found.start("it") + len(value) :][:2]
    is_literal = bool(found["quote"]) and after[:1] in ("'", '"', "`", "\\")
    if re.search(r"[_./]|::", value) and is_code(value):
        return False
    if not re.fullmatch("[A-Za-z-]+", value):
        return bool(re.search("[A-Za-z]", value)) or is_literal or bool(found["said"])
    if re.search("(?i)pass|secret|string|option", value) or re.fullmatch(_DESCRIPTION, value.lower()):
        return False
    ends_sentence = after.strip() in ("", ".") or after[0] in ",\n"
    is_setting = found["set"] == "=" and name.rpartition(" ")[2].isupper()
    return is_literal or is_option or is_setting or (bool(found["said"]) and ends_sentence)
