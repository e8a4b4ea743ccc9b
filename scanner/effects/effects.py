"""What running a function can do."""

from dataclasses import dataclass

from ..rust.items import Path, Struct, Variant
from ..rust.types import Type
from .values import Stored, Value

WRITES = ("set", "update", "try_update", "remove")


class Effect:
    __slots__ = ()


@dataclass(slots=True, eq=False, repr=False)
class Access(Effect):
    verb: str
    entry: Stored
    value: Value | None = None  # what is written
    type: Type | None = None

    @property
    def writes(self) -> bool:
        return self.verb in WRITES

    @property
    def reads(self) -> bool:
        return self.verb not in ("set", "remove")

    @property
    def lowers(self) -> bool:
        """What is written is the old value, less something."""
        return bool(self.value and self.value.lowered & self.entry.taint)

    @property
    def raises(self) -> bool:
        return bool(self.value and self.value.raised & self.entry.taint)


@dataclass(slots=True, eq=False, repr=False)
class Row(Effect):
    """One row of a map that came from storage, under a given address, is looked up or changed."""

    table: Value
    key: Value
    writes: bool
    value: Value | None = None


@dataclass(slots=True, eq=False, repr=False)
class Extend(Effect):
    entry: Stored | None  # None for the instance
    low: Value  # the threshold, or the least extension; the host traps if it is above `high`
    high: Value
    with_limits: bool


@dataclass(slots=True, eq=False, repr=False)
class Sign(Effect):
    signer: Value
    for_arguments: bool


@dataclass(slots=True, eq=False, repr=False)
class Compare(Effect):
    """An argument is held against stored state."""

    subject: Value
    stored: Value


@dataclass(slots=True, eq=False, repr=False)
class Dropped(Effect):
    """The answer to a check is thrown away; `facts` would have held had it been required."""

    facts: int


@dataclass(slots=True, eq=False, repr=False)
class Verify(Effect):
    key: Value


@dataclass(slots=True, eq=False, repr=False)
class Movement:
    method: str
    signer: Value | None  # whom the token asks to sign; None where that is its admin
    sender: Value | None
    recipient: Value | None
    amount: Value


@dataclass(slots=True, eq=False, repr=False)
class Invoke(Effect):
    client: Type | None  # None for `invoke_contract`
    address: Value
    method: str | None
    arguments: list[Value]
    movement: Movement | None


@dataclass(slots=True, eq=False, repr=False)
class Deploy(Effect):
    code: Value
    replaces: bool = False  # it changes the code of contracts that follow one of our executable tags


@dataclass(slots=True, eq=False, repr=False)
class Upgrade(Effect):
    code: Value


@dataclass(slots=True, eq=False, repr=False)
class Emit(Effect):
    topic: str | None
    declared: Struct | None = None


@dataclass(slots=True, eq=False, repr=False)
class Raise(Effect):
    variant: Variant
    returned: bool  # put in an `Err`, which a caller may yet handle


@dataclass(slots=True, eq=False, repr=False)
class Unseen(Effect):
    """Code whose source is absent, and which could sign or touch storage."""

    name: str
    owner: Path | Type | None = None  # the path or the type that it was looked for in
    follows: bool = False  # it is called on what other unseen code returned
    arguments: tuple[Value, ...] = ()
    is_past_a_limit: bool = False  # its source is here, and we gave up
