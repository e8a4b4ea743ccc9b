"""Expands `macro_rules!` and `paste!` on token trees."""

from functools import lru_cache

from .hygiene import keep_apart
from .syntax import snake_case
from .tokens import Group, Token, spell, split, tokenize

MAX_DEPTH = 128  # as in rustc
MAX_EXPANDED_CHARACTERS = 500_000  # for one call among items, or for all the calls in one function
MAX_CRATE_CHARACTERS = 5_000_000  # for all the calls among one crate's items
_COST_OF_A_CALL = 200  # each expansion is parsed, however short it is

Bindings = dict[str, "list[Token] | tuple[Bindings, ...]"]  # a repeated name maps to the bindings of each round

_REPEATS = ("*", "+", "?")
_ENDS = {
    "expr": (",", ";", "=>", ":", "@"),
    "stmt": (",", ";", "=>"),
    "pat": (",", "=>", "=", "if", "in"),
    "meta": (",", ";"),
    "ty": (",", ";", "=>", "=", "|", ":", "as", "where", ">", ">>", "@"),
}
# The keywords that stand beside another word inside one expression or type.
_JOINING = frozenset(
    (
        "as",
        "break",
        "const",
        "dyn",
        "else",
        "for",
        "if",
        "impl",
        "in",
        "let",
        "match",
        "move",
        "mut",
        "ref",
        "return",
        "unsafe",
        "while",
    )
)
_ALIKE = {"path": "ty", "pat_param": "pat", "expr_2021": "expr"}


class TooLarge(Exception):
    """Code past our limits, such as a macro that expands for ever."""


class Budget:
    def __init__(self, characters: int = MAX_EXPANDED_CHARACTERS, within: "Budget | None" = None) -> None:
        self.left, self._within = characters, within

    def spend(self, characters: int) -> None:
        self.left -= characters
        if self.left < 0:
            raise TooLarge
        if self._within:
            self._within.spend(characters)


def expand(definition: str, arguments: str, crate_name: str, budget: Budget) -> str | None:
    """The output of the first rule that matches. `crate_name` stands in for `$crate`."""
    given = tokenize(arguments)
    budget.spend(len(arguments) + _COST_OF_A_CALL)
    for pattern, template in _rules(definition):
        budget.spend(len(given))
        bindings: Bindings = {"crate": [crate_name]}
        if _match(pattern, given, 0, bindings) == len(given):
            return spell(_fill(keep_apart(template, given), bindings, budget))
    return None


def paste(arguments: str) -> str:
    return spell(_pasted(tokenize(arguments)))


@lru_cache(maxsize=512)
def _rules(definition: str) -> list[tuple[list[Token], list[Token]]]:
    body = next((token for token in tokenize(definition) if isinstance(token, Group)), Group("", []))
    rules = [(rule[0], rule[-1]) for rule in split(body.tokens, ";")]
    return [
        (left.tokens, right.tokens) for left, right in rules if isinstance(left, Group) and isinstance(right, Group)
    ]


def _repetition(tokens: list[Token], at: int) -> tuple[Token | None, Token, int]:
    """The separator and the operator that follow `$(...)`, and where they end."""
    first, second = [*tokens[at : at + 2], "", ""][:2]
    return (None, first, at + 1) if first in _REPEATS else (first, second, at + 2)


def _match(pattern: list[Token], given: list[Token], at: int, bindings: Bindings) -> int | None:
    """Where in `given` the pattern ends, if it matches at `at`."""
    step = 0
    end: int | None = at
    while step < len(pattern) and end is not None:
        wanted, at = pattern[step], end
        following = pattern[step + 1] if step + 1 < len(pattern) else ""
        if wanted == "$" and isinstance(following, Group):
            separator, operator, step = _repetition(pattern, step + 2)
            end = _match_rounds(following.tokens, separator, operator, given, at, bindings)
        elif wanted == "$" and isinstance(following, str) and step + 3 < len(pattern):
            kind, step = str(pattern[step + 3]), step + 4
            end = _fragment_end(_ALIKE.get(kind, kind), given, at)
            fragment = given[at:end]
            bindings[following] = [Group("", fragment)] if kind == "expr" and len(fragment) > 1 else fragment
        else:
            step += 1
            end = at + 1 if at < len(given) and _same(wanted, given[at], bindings) else None
    return end


def _same(wanted: Token, given: Token, bindings: Bindings) -> bool:
    if isinstance(wanted, Group) and isinstance(given, Group):
        return wanted.opener == given.opener and _match(wanted.tokens, given.tokens, 0, bindings) == len(given.tokens)
    return wanted == given


def _match_rounds(
    pattern: list[Token], separator: Token | None, operator: Token, given: list[Token], at: int, bindings: Bindings
) -> int | None:
    rounds: list[Bindings] = []
    while at < len(given) and not (rounds and operator == "?"):
        start = at
        if rounds and separator is not None:
            if given[at] != separator:
                break
            start += 1
        found: Bindings = {}
        end = _match(pattern, given, start, found)
        if end is None or end == at:
            break
        rounds.append(found)
        at = end
    bindings.update(dict.fromkeys(_names(pattern), tuple(rounds)))
    return None if operator == "+" and not rounds else at


def _names(tokens: list[Token]) -> list[str]:
    names: list[str] = []
    for before, token in zip(["", *tokens], tokens, strict=False):
        if isinstance(token, Group):
            names += _names(token.tokens)
        elif before == "$" and token != "crate":
            names.append(token)
    return names


def _fragment_end(kind: str, given: list[Token], at: int) -> int | None:
    if kind == "vis":
        restricted = any(isinstance(token, Group) and token.opener == "(" for token in given[at + 1 : at + 2])
        return at + 1 + restricted if given[at : at + 1] == ["pub"] else at
    if at >= len(given):
        return None
    first = given[at]
    if kind == "item":
        return next((end + 1 for end in range(at, len(given)) if given[end] == ";" or _is_block(given[end])), None)
    if kind in _ENDS:
        end = _run_end(kind, given, at)
        return end if end > at else None
    if kind == "literal" and first == "-":
        return at + 2 if at + 1 < len(given) else None
    word = first if isinstance(first, str) else ""
    fits = {
        "ident": word.removeprefix("r#").isidentifier() and word != "_",
        "lifetime": word.startswith("'"),
        "literal": word[:1].isdigit() or word.endswith(('"', "'", "#")) or word in ("true", "false"),
        "block": _is_block(first),
    }
    return at + 1 if fits.get(kind, True) else None


def _is_block(token: Token) -> bool:
    return isinstance(token, Group) and token.opener == "{"


def _run_end(kind: str, given: list[Token], start: int) -> int:
    """A comma ends a fragment, unless it is between angle brackets or among a closure's parameters."""
    angles, at = 0, start
    bar = at + (given[at] == "move")
    if kind == "expr" and given[bar : bar + 1] == ["|"]:
        at = next((end + 1 for end in range(bar + 1, len(given)) if given[end] == "|"), at)
    while at < len(given):
        token = given[at]
        if token == "<" and (angles or kind == "ty" or at == start or given[at - 1] == "::"):
            angles += 1
        elif token in (">", ">>") and angles:
            angles = max(0, angles - len(token))
        elif not angles and _ends(kind, given[at - 1] if at > start else ",", token):
            break
        at += 1
    return at


def _ends(kind: str, before: Token, token: Token) -> bool:
    if token in _ENDS[kind] or (kind == "ty" and _is_block(token)):
        return True
    return kind in ("expr", "ty") and _is_word(before) and _is_word(token)


def _is_word(token: Token) -> bool:
    return isinstance(token, str) and (token[0].isalnum() or token[0] in '_"') and token not in _JOINING


def _fill(template: list[Token], bindings: Bindings, budget: Budget) -> list[Token]:
    output: list[Token] = []
    budget.spend(sum(len(token) for token in template) + 1)
    at = 0
    while at < len(template):
        token = template[at]
        following = template[at + 1] if at + 1 < len(template) else ""
        if token == "$" and isinstance(following, Group):
            separator, _, at = _repetition(template, at + 2)
            repeated = [bound for name in _names(following.tokens) if isinstance(bound := bindings.get(name), tuple)]
            for turn, rounds in enumerate(zip(*repeated, strict=False)):
                output += [separator] if turn and separator else []
                inner = bindings | {name: bound for each in rounds for name, bound in each.items()}
                output += _fill(following.tokens, inner, budget)
        elif token == "$" and isinstance(following, str) and isinstance(bound := bindings.get(following), list):
            budget.spend(len(spell(bound)))
            output += bound
            at += 2
        else:
            output.append(
                Group(token.opener, _fill(token.tokens, bindings, budget)) if isinstance(token, Group) else token
            )
            at += 1
    return output


def _pasted(tokens: list[Token]) -> list[Token]:
    output: list[Token] = []
    for token in tokens:
        if isinstance(token, str):
            output.append(token)
        elif token.opener == "[" and token.tokens[:1] == ["<"] and token.tokens[-1:] == [">"]:
            output.append(_joined([spell([piece]).strip('"') for piece in token.tokens[1:-1]]))
        else:
            output.append(Group(token.opener, _pasted(token.tokens)))
    return output


def _joined(words: list[str]) -> str:
    pieces: list[str] = []
    for before, word in zip(["", *words], words, strict=False):
        if before == ":" and pieces:
            last = pieces[-1]
            camel = "".join(part[:1].upper() + part[1:].lower() for part in snake_case(last).split("_"))
            cases = {"lower": last.lower(), "upper": last.upper(), "snake": snake_case(last), "camel": camel}
            pieces[-1] = cases.get(word, last)
        elif word != ":":
            pieces.append(word)
    return "".join(pieces)
