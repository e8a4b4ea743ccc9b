"""Both error rates of the scrub: made-up secrets that it misses, and what it takes from real Markdown.

    python benchmarks/secrets_found.py [--list] [FOLDER...]

Each FOLDER is a checkout whose Markdown is scrubbed. `--list` prints every miss and every hit, to be judged by eye.
The settings in secrets_in_context.txt are model-written, and every secret is drawn anew from a fixed seed.
"""

import base64
import random
import re
import string
import sys
import uuid
from collections import Counter
from collections.abc import Callable, Iterator
from difflib import ndiff
from pathlib import Path

from mnemonic import Mnemonic
from stellar_sdk import StrKey

from soroban_memory.store.scrub import scrub

DRAWS = 20
chance = random.Random(1)


def noise(size: int, alphabet: str = string.ascii_letters + string.digits) -> str:
    return "".join(chance.choices(alphabet, k=size))


def seed() -> str:
    return StrKey.encode_ed25519_secret_seed(chance.randbytes(32))


def phrase(size: int) -> list[str]:
    return Mnemonic("english").to_mnemonic(chance.randbytes(size)).split()


def password() -> str:
    word, other = chance.sample(["winter", "garden", "falcon", "pepper", "marble", "rocket", "sunset", "copper"], 2)
    number = chance.randrange(10, 9999)
    return chance.choice([f"{word}{number}", f"{word.title()}{other.title()}{number}!", noise(14), word + other])


MAKERS: dict[str, Callable[[], str]] = {
    "seed": seed,
    "short_seed": lambda: seed()[: -chance.randint(1, 4)],
    "wrapped_seed": lambda: re.sub("(.{35})", "\\1\n# ", seed()),
    "phrase": lambda: " ".join(phrase(chance.choice([16, 32]))),
    "numbered_phrase": lambda: " ".join(f"{number}. {word}" for number, word in enumerate(phrase(16), 1)),
    "slipped_phrase": lambda: " ".join(word + "s" * (at == 6) for at, word in enumerate(phrase(16))),
    "hex64": lambda: chance.randbytes(32).hex(),
    "hex32": lambda: chance.randbytes(16).hex(),
    "base64": lambda: base64.b64encode(chance.randbytes(32)).decode(),
    "uuid": lambda: str(uuid.UUID(bytes=chance.randbytes(16), version=4)),
    "noise": lambda: noise(chance.choice([24, 32, 40])),
    "n36": lambda: noise(36),
    "upper16": lambda: noise(16, string.ascii_uppercase + "234567"),
    "password": password,
}


def cases() -> Iterator[tuple[str, str, str]]:
    """A setting, the text made from it, and the secret in that."""
    for setting in Path(__file__).with_name("secrets_in_context.txt").read_text("utf-8").splitlines():
        if slot := re.search(r"<<(\w+)>>", setting):
            for _ in range(DRAWS):
                secret = MAKERS[slot[1]]()
                yield setting, setting.replace(slot[0], secret), secret


def survives(secret: str, text: str) -> bool:
    """Half of it is enough."""
    middle = len(secret) // 2
    return (
        secret[:middle] in text and secret[middle:] in text
        if len(secret) < 20
        else any(half in text for half in (secret[:middle], secret[middle:]))
    )


def main() -> None:
    listing, folders = "--list" in sys.argv, [Path(each) for each in sys.argv[1:] if each != "--list"]
    drawn = list(cases())
    missed = Counter(setting for setting, text, secret in drawn if survives(secret, scrub(text).text))
    for setting, count in missed.items() if listing else ():
        print(f"missed {count}/{DRAWS}: {setting}")
    print(f"missed: {missed.total()} of {len(drawn)} secrets, in {len(missed)} of {len(drawn) // DRAWS} settings")
    pages = [page for folder in folders for page in sorted(folder.rglob("*.md")) if page.is_file()]
    hits, lines = Counter[str](), 0
    for page in pages:
        text = page.read_text("utf-8", "replace")
        scrubbed = scrub(text)
        hits, lines = hits + scrubbed.counts, lines + text.count("\n")
        if listing and scrubbed.counts:
            changed = ndiff(text.split("\n"), scrubbed.text.split("\n"))
            print(*(f"{page.name}: {line[:200]}" for line in changed if line[0] in "+-"), sep="\n")
    print(f"hits: {hits.total()} in {lines} lines of {len(pages)} pages: {dict(hits.most_common())}")


if __name__ == "__main__":
    main()
