"""Finds the rules on disk, and runs them.

A rule is a module with a `RULE` and a function `check(subject)`. The type of that parameter says what it looks at.
`REPLACES` may name the rules in whose place it speaks, where both see the same effect.
"""

import importlib
import pkgutil
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from ..model import Rule


class Check(NamedTuple):
    rule: Rule
    subject: type
    run: Callable[[Any], Iterable[Any]]
    replaces: tuple[str, ...]
    example: str | None  # lines that start with "-" hold the fault, and those with "+" mend it


def run(subject: object, *folders: str) -> Iterator[Any]:
    """What the rules in these folders say of the subject. A rule speaks before those that it replaces."""
    for check in _checks_of(type(subject), folders):
        yield from check.run(subject)


def replaced_by(rule: Rule) -> tuple[str, ...]:
    """The rules in whose place it speaks."""
    return next(each.replaces for each in _checks_in(rule.category) if each.rule is rule)


@cache
def _checks_of(subject: type, folders: tuple[str, ...]) -> list[Check]:
    checks = {each.rule.id: each for folder in folders for each in _checks_in(folder) if each.subject is subject}

    @cache
    def rank(rule: str) -> int:
        return max((rank(each) + 1 for each in checks[rule].replaces if each in checks), default=0)

    return sorted(checks.values(), key=lambda each: -rank(each.rule.id))


@cache
def _checks_in(folder: str) -> list[Check]:
    names = sorted(found.name for found in pkgutil.iter_modules([str(Path(__file__).parent / folder)]))
    modules = [vars(importlib.import_module(f"{__package__}.{folder}.{name}")) for name in names]
    return [
        Check(each["RULE"], _subject_of(each["check"]), each["check"], each.get("REPLACES", ()), each.get("EXAMPLE"))
        for each in modules
        if "RULE" in each
    ]


def _subject_of(check: Callable[..., object]) -> type:
    return next(iter(check.__annotations__.values()))


def all_checks() -> list[Check]:
    folders = sorted(found.name for found in pkgutil.iter_modules([str(Path(__file__).parent)]) if found.ispkg)
    return [check for folder in folders for check in _checks_in(folder)]


def all_rules() -> list[Rule]:
    return [check.rule for check in all_checks()]
