"""What is no secret, and still does not belong in a memory: personal details, and what is local to one machine."""

import re

from ...base.secrets.detectors import SECRETS
from ...base.secrets.sample import Detector, pattern

_OCTET = r"(?:25[0-5]|2[0-4]\d|1?\d?\d)"
_UNIT = r"(?i: ?(?:stroops?|xlm|lumens?|usdc?|units?|tokens?|shares?|ledgers?|bytes?|seconds?|ms|instructions?|wei)\b)"
_CALLING = r"(?i:phone|mobile|whatsapp|\b(?:call|tel|cell|signal|sms|contact|reach|ring)\b)[^\n+]{0,30}"

DETECTORS: dict[str, Detector] = {
    **SECRETS,
    "email": pattern(
        "@",
        r"://[^\s/@]{1,400}@|(?<![\w.%+-])[\w.%+-]{1,64}@(?:[A-Za-z0-9-]{1,63}\.){1,8}[A-Za-z]{2,24}\b",
        lambda value: value.startswith(("git@", "://")) or re.search(r"@\dx\.|(?:^|@)your(?:[-_.]|domain)", value),
    ),
    "phone": pattern(  # a plus and bare digits are an amount, unless the words before them speak of calling
        "+|(|-|.",
        rf"(?:(?=[+(\d])(?!\+\d{{7}})|{_CALLING}(?=\+))(?<![\w.+-])"
        r"(?P<it>\+[1-9]\d{0,2}(?:[ .-]?\(?\d{2,4}\)?){3,5}|(?:\(\d{3}\) ?|\d{3}[.-])\d{3}[.-]\d{4})"
        rf"(?![\w-]|\.\d|{_UNIT})",
        lambda value: not 10 <= sum(map(str.isdigit, value)) <= 15 or value.replace(" ", "").endswith("00000"),
    ),
    "private_ip": pattern(
        "10.|172.|192.168.|169.254.|fd|fe80:",
        rf"(?<![\w.])(?:10\.{_OCTET}|172\.(?:1[6-9]|2\d|3[01])|192\.168|169\.254)\.{_OCTET}\.{_OCTET}(?!\w|\.\d)"
        r"|(?i:(?<![\w:])(?:fd[0-9a-f]{2}|fe80)(?::[0-9a-f]{0,4}){1,6}:[0-9a-f]{1,4}(?![\w:]))",
    ),
}

# Harmless on one's own machine, and nobody else's business.
LOCAL_DETECTORS: dict[str, Detector] = {
    "local_path": pattern(
        "/home/|/users/|/root/|/tmp/|/var/folders/|/mnt/|/private/|:\\",
        r"(?:file://|(?<![\w./~-]))(?:/(?:home|Users|root|tmp|mnt|private|var/folders)/|[A-Za-z]:\\)"
        r"[^\s\"'`)\]>,;]*[^\s\"'`)\]>,;.:]",
    ),
    "conversation_id": pattern(
        "-|ses_|session_|thread_|conv_",
        r"\b(?:[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}|(?:ses|session|thread|conv)_[A-Za-z0-9]{16,})\b",
    ),
}
