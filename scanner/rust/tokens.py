"""Token trees: how macros and attributes see their arguments."""

import re
from typing import NamedTuple

_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_TOKEN = re.compile(
    r"""//[^\n]*|/\*
    |[bc]?r(\#*)".*?(?:"\1|\Z)|[bc]?"(?:\\.|[^"\\])*+"?|b?'(?:\\[^']{1,10}|\\'|[^'\\])'|'\w+
    |\d\w*(?:\.\d\w*)?|(?:r\#)?\w+
    |\.\.=|\.\.\.|\.\.|::|->|=>|==|!=|<=|>=|&&|\|\||<<=|>>=|<<|>>|[-+*/%^&|]=|\S""",
    re.S | re.X,
)
_COMMENT_MARK = re.compile(r"/\*|\*/")


class Group(NamedTuple):
    opener: str  # "" around a substituted expression, which must stay whole
    tokens: list["Token"]


Token = str | Group


def tokenize(text: str) -> list[Token]:
    stack = [Group("", [])]
    at = 0
    while found := _TOKEN.search(text, at):
        token, at = found[0], found.end()
        if token == "/*":
            at = comment_end(text, at)
        elif token in _CLOSERS:
            stack.append(Group(token, []))
            stack[-2].tokens.append(stack[-1])
        elif len(stack) > 1 and token == _CLOSERS[stack[-1].opener]:
            stack.pop()
        elif not token.startswith("//"):
            stack[-1].tokens.append(token)
    return stack[0].tokens


def comment_end(text: str, at: int) -> int:
    """Block comments nest."""
    depth = 1
    for mark in _COMMENT_MARK.finditer(text, at):
        depth += 1 if mark[0] == "/*" else -1
        if not depth:
            return mark.end()
    return len(text)


def spell(tokens: list[Token]) -> str:
    words = (token if isinstance(token, str) else _spell_group(token) for token in tokens)
    return "".join(word if word in ("$", "macro_rules") else f"{word} " for word in words).removesuffix(" ")


def _spell_group(group: Group) -> str:
    opener = group.opener or "("
    return f"{opener}{spell(group.tokens)}{_CLOSERS[opener]}"


def split(tokens: list[Token], separator: str = ",") -> list[list[Token]]:
    pieces: list[list[Token]] = [[]]
    for token in tokens:
        if token == separator:
            pieces.append([])
        else:
            pieces[-1].append(token)
    return [piece for piece in pieces if piece]
