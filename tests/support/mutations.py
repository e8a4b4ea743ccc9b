"""Seeded damage to a text, for the tests that fuzz a reader. STELLAR_MEMORY_SEEDS=50 makes them run longer."""

import random
import re

from support.processes import seeds

ODD = [
    *"\0\1\t\r\n\x1b\x7f\x85\xa0\u2028\ufeff\u202e\u0130\u00df\u00b2\u0663\U0001f600\\\"'`#*|<>{}[]():,=-",
    *("", "\r\n", "---", "-->", "<!--", "null", "true", "-1", "1e999", "NaN", "9" * 5_000, "[" * 3_000, "\\ud800"),
]


def mutations(text, count, pieces=()):
    """`count` for each seed. Each has a few words dropped, repeated, swapped, or replaced by `pieces` or odd ones."""
    words = re.findall(r"\w+|\s+|.", text)
    for seed in seeds(1):
        dice = random.Random(seed)
        for _ in range(count):
            changed = list(words)
            for _ in range(dice.choice([1, 1, 2, 5])):
                at, length = dice.randrange(len(changed) + 1), dice.choice([0, 1, 1, 1, 3, 20])
                others = dice.choice([ODD, words, pieces or words])
                changed[at : at + length] = dice.choice(
                    [[], changed[at : at + length] * 2, *[[dice.choice(others)]] * 3]
                )
            yield "".join(changed)
