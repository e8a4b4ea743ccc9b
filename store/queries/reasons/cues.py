"""How English marks a reason. A text without such a mark may describe the code, but is never called its reason."""

import re
from collections.abc import Iterator
from itertools import pairwise

from ....scanner.model.reasons import Paragraph

_AIMS = (
    "avoid|prevent|ensure|allow|keep|save|reduce|protect|stop|guard|block|limit|minimi[sz]e|preserve|support|match"
    "|mitigate|guarantee|make|let|enable|favou?r|simplify|stay|account|comply|maintain|discourage|defend|eliminate|fix"
)
_STRONG = re.compile(
    r"(?i)\b(?:because|so that|otherwise(?![ ,]*(?:\W|$|false|true|none|ok|returns?\b))|due to|in order (?:to|for)"
    r"|since (?:the|this|it|we|they|there|an?|all|no|that|\w+ (?:is|are|can|has|have|does|do|will|may))\b"
    rf"|(?:to|would|will) (?:{_AIMS})\b|(?:avoid|prevent)(?:s|ing)\b|rationale|the reason\b|on purpose|deliberate"
    r"|intentional|no longer (?:needed|used|necessary|required)|not (?:needed|necessary)|unused|redundant"
    r"|for (?:safety|security|efficiency|performance|simplicity|consistency|(?:backwards? )?compatibility))"
)
_WEAK = re.compile(
    r"(?i)\b(?:so (?!far|on\b)\w+|since(?! (?:the )?last| \d)|would|could|lets|without (?:this|it|that)|risks?"
    r"|(?:this|which|that|it) (?:\w+ly )?(?:allow|ensure|keep|make|mean|give|save|reduce|fixe|cause|improve|protect)s"
    r"|as (?:\w+ ){1,3}(?:is|are|has|have|can|does|do|will)|as (?:it|we|they|per)\b|(?<!^)(?:ensuring|allowing|causing)"
    r"|hence|therefore|avoid|prevent|unnecessary|is needed|needed (?:to|for|by))\b"
)
_HEADING = re.compile(r"(?i)\b(?:why|rationale|reasons?|reasoning|motivation|problem|root cause|drivers)\b")
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.) +(?=[A-Z`])| (?=• )")


def sentences(text: str) -> list[str]:
    return _SENTENCE_END.split(text)


def strength(text: str) -> int:
    """2 for words that give a reason, 1 for those that often do, else 0."""
    return 2 if _STRONG.search(text) else 1 if _WEAK.search(text) else 0


def strength_of(paragraph: Paragraph) -> int:
    return 2 if _HEADING.search(paragraph.heading) else strength(paragraph.text)


def states_a_reason(paragraph: Paragraph) -> bool:
    return strength_of(paragraph) == 2


def reasons_in(paragraph: Paragraph) -> Iterator[Paragraph]:
    """Each sentence that gives a reason, with the one before it. Under a heading that says so, all of it."""
    if _HEADING.search(paragraph.heading):
        yield paragraph
    elif strength(paragraph.text) == 2:
        pairs = pairwise(["", *sentences(paragraph.text)])
        yield from (paragraph._replace(text=" ".join(pair).strip()) for pair in pairs if strength(pair[1]) == 2)
