"""The function words of a few languages. In any other language every word counts, which errs towards keeping a text."""

from collections.abc import Collection
from functools import lru_cache
from typing import NamedTuple


class Language(NamedTuple):
    empty: frozenset[str]  # articles, pronouns and "to be": they change no claim
    links: frozenset[str]  # prepositions and conjunctions: it matters what they govern, not that they are there
    limits: frozenset[str]  # they narrow a claim or order its parts, so both matter
    negations: frozenset[str]


def _language(*classes: str) -> Language:
    return Language(*(frozenset(words.split()) for words in classes))


ENGLISH = _language(
    "a an the is are was be been being am do does of that this these those which it its we our us you your i my they "
    "their them there has have please also just",
    "in on at to for from by with into as so because must should shall",
    "only except unless if until before after than then rarely seldom hardly instead",
    "not no never none nothing nobody neither nor without cannot dont",
)
_LANGUAGES = (
    ENGLISH,
    _language(  # Spanish
        "el la los las lo un una unos unas es son está están se de del que su sus",
        "en a al por para con desde hacia porque",
        "solo sólo solamente salvo excepto si cuando hasta antes después",
        "no nunca jamás sin ni nada nadie ningún ninguna ninguno tampoco",
    ),
    _language(  # Portuguese
        "o a os as um uma é são está estão se de do da dos das que seu sua",
        "em no na nos nas ao por pelo pela para com porque",
        "só apenas somente exceto quando até antes depois",
        "não nunca jamais sem nem nada ninguém nenhum nenhuma",
    ),
    _language(  # French
        "le la les l un une est sont se s de d du des que qu qui ce cette il elle on nous",
        "en dans à au aux par pour avec sur vers car",
        "seul seule seulement sauf si quand avant après",
        "ne n pas jamais sans ni rien aucun aucune non",
    ),
    _language(  # German
        "der die das den dem des ein eine einen einem einer ist sind wird werden es wir man sich dass",
        "in im an am auf zu zum zur für von vom aus mit bei beim weil",
        "nur außer wenn falls bis vor nach bevor nachdem",
        "nicht nie niemals ohne nichts niemand kein keine keinen keinem keiner",
    ),
    _language("的 是 了 在", "", "只 仅 除 前 后", "不 没 无 未 非 别 勿 禁"),  # Chinese
)
PAST = "was"  # empty, unless it is all that was changed
PERSONS = (frozenset({"i", "my", "we", "our", "us"}), frozenset({"they", "their", "them"}))  # the same
AND = frozenset({"and", "y", "et", "und", "和"})
OR = frozenset({"or", "ou", "oder", "或"})
# English forms that no ending gives, and function words that mean one thing.
FORMS: dict[str, str] = {
    pair.partition(":")[0]: pair.partition(":")[2]
    for pair in (  # noqa: SIM905
        "kept:keep paid:pay held:hold made:make sent:send spent:spend built:build lost:lose took:take taken:take "
        "gave:give given:give got:get ran:run wrote:write written:write chose:choose chosen:choose broke:break "
        "broken:break went:go goes:go gone:go found:find sold:sell bought:buy lent:lend burnt:burn froze:freeze "
        "frozen:freeze withdrew:withdraw withdrawn:withdraw hid:hide hidden:hide shown:show thrown:throw "
        "were:was every:each when:if whenever:if since:because"
    ).split()
}
_ALL_WORDS = [frozenset[str]().union(*language) for language in _LANGUAGES]
_ANY_LANGUAGE = frozenset[str]().union(*_ALL_WORDS)
_LEAST_EVIDENCE = 3  # bytes of function words: `a` or `to` is a word in many languages


def language_of(words: Collection[str]) -> Language | None:
    return _language_using(_ANY_LANGUAGE.intersection(words))


@lru_cache(maxsize=4096)
def _language_using(used: frozenset[str]) -> Language | None:
    evidence = [len("".join(known & used).encode()) for known in _ALL_WORDS]
    return _LANGUAGES[evidence.index(max(evidence))] if max(evidence) >= _LEAST_EVIDENCE else None
