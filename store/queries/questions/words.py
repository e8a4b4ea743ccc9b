"""The words of a question: those that ask, and those that say what about."""

import re

from ...search.nearest import stem
from ...search.words import STOP_WORDS

_WORD = re.compile(r"[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*|\d+")
_CONTRACTION = re.compile(r"(?<=\w)((?<!ca)n['\u2019]t|(?<=can)['\u2019]t|['\u2019](s|m|d|re|ve|ll))\b")
_FILLER = re.compile(r"\b(end|wind)s? up\b")
_AS_CODE = re.compile(r"`([^`]+)`|(\b\w+(?:(?:::|\.)\w+)+|\b\w*(?:_|[a-z][A-Z])\w*|\b\w+(?=\(\))|(?<=\w )[A-Z]\w+)")
# The words that questions are made of. One names a node only if it is spelt as code, or nothing else is named.
_ASKING = STOP_WORDS | frozenset(
    """able all allowed anybody anyone call called caller change code contract data describe doe emit entry error event
    every explain function get happen info key list method move need point project raise read require return set show
    sign storage store stored tell type update use used value work write""".split()  # noqa: SIM905
)
# These may be names too, but mostly say what is asked. They tell candidates apart, and never rule one out.
_CUES = frozenset(
    stem(word)
    for word in """actually address after again anything appoint argument assign auth authorize back before bump
    calculate callee caller cannot cause check come compute condition cover decide decrement define depend
    derive determine directly effect enforce ensure enter entrypoint ever exactly exist expire extend external fail
    failure field find fire gate give go handle helper implement increment interact invoke keep kept know last
    leave let lifetime like live located logic long look make many mean modify much mutate need never off one
    other out outgoing over panic parameter permission permissioned possible power precondition prevent
    privilege protect publish reach reason reference reject replace requirement restrict revert role rotate see
    side signature site someone something state switch take talk test thing throw thrown touch transaction tree
    trigger ttl turn tx under up usage validate verify want watch way whether whom written wrong
    """.split()  # noqa: SIM905
)


def words(text: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(_FILLER.sub("", _CONTRACTION.sub("", text)))]


def is_plain(word: str) -> bool:
    return word in _ASKING or word.removesuffix("s") in _ASKING


def is_cue(word: str) -> bool:
    return is_plain(word) or stem(word) in _CUES or stem(word) in _ASKING_STEMS


def spelt_as_code(question: str) -> list[str]:
    """What is in backticks, or has an underscore, a path, brackets, or a capital that no sentence explains."""
    return [(quoted or bare).removesuffix("()") for quoted, bare in _AS_CODE.findall(question)]


def without_preamble(text: str) -> str:
    """Drops what leads up to a question ("I am writing an indexer."), unless the question needs it."""
    *before, last = re.split(r"(?<=[a-z][.!])\s+", text.strip())
    preamble = " ".join(before)
    is_needed = spelt_as_code(preamble) or re.search(r'[\d"]', preamble) or re.search(r"\b(it|that|this)\b", last)
    return last if last.endswith("?") and len(last.split()) > 3 and not is_needed else text


def without_names(question: str) -> str:
    """`set_fee` is no question about what is set."""
    return re.sub(r"`[^`]+`|\"[^\"]+\"|\b(?!require_auth)\w*(_|[a-z][A-Z]|::)[\w:]*", "it", question).lower().strip()


_ASKING_STEMS = frozenset(map(stem, _ASKING - STOP_WORDS))
