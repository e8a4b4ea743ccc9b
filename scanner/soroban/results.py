"""What is kept of each crate between scans. Reading these needs no parser."""

from typing import NamedTuple

from ..cache import Cache
from ..model import AuthCheck, Finding
from ..packed import Parts
from ..workspace.features import Build

# How much of a file a result rests on: its stamp, the digest of its shape, and that of its code if that matters too.
Mark = tuple[str, str, str | None]
Marks = dict[str, Mark | None]  # None for a file that was looked for in vain
NEVER_HOLDS: Marks = {"": ("", "", None)}  # no tree has such a file


class Listed(NamedTuple):
    folder: str
    name: str
    traits: tuple[str, ...]  # qualified
    functions: tuple[str, ...]
    test_only: bool
    optional: bool  # the default build does not hold it
    shapes: tuple[str, ...] = ()  # each function's name with the types that a caller passes


class Claim(NamedTuple):
    """A finding, which may stand only if a function of another contract moves funds."""

    finding: Finding
    callee: str | None = None
    ours: tuple[int, ...] | None = None  # if given, the callee must also be gated, and have only these arguments sign
    payee: int | None = None  # if given, the callee must instead pay this argument at anyone's call
    hands_over: bool = False  # with `ours`: it need move no funds, but must give up its role or pass on any call


class Referral(NamedTuple):
    """An address that an entry point passes on. It needs that signature if the callee asks for it."""

    caller: str
    callee: str
    position: int
    authority: AuthCheck


class Survey(NamedTuple):
    """What a crate declares."""

    context: str  # a digest of every manifest in the project
    files: Marks
    contracts: list[Listed]
    graph: Parts
    builds: list[Build]


class Facts(NamedTuple):
    """What a crate's contracts do, whatever the functions of other contracts may do."""

    context: str  # a digest of the manifests and of the list of contracts
    files: Marks
    graph: Parts
    claims: list[Claim]
    referrals: list[Referral]


class Results(NamedTuple):
    """By the crate's folder."""

    surveys: dict[str, Survey]
    facts: dict[str, Facts]

    @staticmethod
    def kept_in(cache: Cache, folders: list[str]) -> "Results":
        surveys = {folder: found for folder in folders if (found := cache.get(f"survey {folder}"))}
        return Results(surveys, {folder: found for folder in surveys if (found := cache.get(f"facts {folder}"))})
