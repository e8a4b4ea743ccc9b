"""The hash that tells whether Rust code has changed."""

import hashlib
import re


def code_hash(rust: str) -> str:
    """A hash that comments and formatting do not change: rustfmt also adds and drops braces after `=>` and `|x|`."""
    strings_and_comments = r"""(?s)"(?:[^"\\]++|\\.)*+"|'\\?"'|//[^\n]*|/\*.*?\*/"""
    code = re.sub(strings_and_comments, lambda found: "" if found[0][0] == "/" else found[0], rust)
    pieces, opened = re.split(r"(\{|\}|;\})", "".join(code.split())), list[int]()
    for at in range(1, len(pieces), 2):
        if pieces[at] == "{":
            opened.append(at)
        elif opened:
            before = pieces[(start := opened.pop()) - 1]
            if before.endswith("=>") or (before.endswith("|") and ";" not in "".join(pieces[start : at + 1])):
                pieces[start], pieces[at] = "", "," * before.endswith(">")
    code = re.sub(r",(?:(?<=[},],)|,*(?=[)\]}>]))", "", "".join(pieces))
    return hashlib.sha256(code.encode()).hexdigest()[:12]
