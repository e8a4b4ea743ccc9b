"""What the child processes report."""

from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, NamedTuple

from ....scanner.model import Finding, Node
from ....scanner.model.traces import Trace
from ....store.errors import Failure
from ....store.history.ledger import Change
from ....store.lineage.behaviour import Review
from ....store.lineage.patch import Excerpt
from ....store.memory.model import Memory
from ....store.queries.statements import Section
from ....store.snapshot import Snapshot
from ..lineage.bases import Base

if TYPE_CHECKING:
    from ....store.team.distill import Proposal


CONFLICT, RIVAL, WAITING, PROMOTABLE = "conflict", "may conflict", "waits for you", "can promote"
OFFERS = {"rule": "to adopt", "update": "update offered", "withdrawn": "withdrawn"}
UNDECIDED = frozenset({CONFLICT, RIVAL, WAITING, *OFFERS.values()})


class Card(NamedTuple):
    id: str
    title: str
    state: str
    kind: str
    useful: int
    place: str  # `shared`, `pool`, or nothing for a personal one
    flag: str  # what about it needs a person


def card_of(memory: Memory, offer: str = "", has_rival: bool = False) -> Card:
    """`offer` is the kind of what a pool offers for it."""
    flags = {CONFLICT: memory.conflict, WAITING: memory.waiting and memory.recalled, RIVAL: has_rival}
    flags |= {OFFERS.get(offer, ""): offer, PROMOTABLE: memory.promotable}
    flag = next((name for name, holds in flags.items() if holds), "")
    place = "shared" if memory.shared else "pool" if memory.origin.startswith("pool:") else ""
    return Card(memory.id, memory.title, memory.state, memory.kind, memory.useful, place, flag)


class Scanning(NamedTuple):
    progress: str = ""


class Scanned(NamedTuple):
    snapshot: Snapshot | None  # None if the graph is the one last sent
    at: str
    seconds: float
    commit: str = ""  # branch@head


class Note(NamedTuple):
    """Text that a person wrote in the vault, on a node's note or in a note of their own."""

    id: str
    title: str
    path: str
    text: str


class Settled(NamedTuple):
    """Follows a scan, once the slower work that the picture need not wait for is done."""

    changes: list[Change]  # since the last look
    looked: bool  # whether this counted as a look
    upgrades: list[Finding]
    baseline: str  # what `upgrades` compares with
    notes: list[Note]
    at_base: Mapping[str, Node] = {}  # what `changes` name, as the base has it


class Comparing(NamedTuple):
    """A `Compared` follows."""


class Compared(NamedTuple):
    """What behaves differently from the base."""

    base: Base
    commit: str | None = None  # None if there is none, and the code is compared with how the watcher found it
    review: Review = Review()
    hunks: Mapping[str, list[Excerpt]] = {}  # by the id of a cause's first change
    added: Sequence[str] = ()  # entry points
    removed: Sequence[str] = ()
    failure: str = ""

    @property
    def caveat(self) -> str:
        """Why it may not tell all."""
        unread = self.review.comparison.unread
        return self.failure or (f"{unread[0]} does not parse, here or in the base." if unread else "")


class Traced(NamedTuple):
    """What the traces say of one node: an entry point's own, or sections for a key or an error."""

    node_id: str
    trace: Trace | None
    sections: list[Section]


class Failed(NamedTuple):
    message: str


class ChainRead(NamedTuple):
    """What reading the chain came to."""

    lines: list[str]


class MemoriesChanged(NamedTuple):
    cards: list[Card]
    problems: list[tuple[str, str]]  # the files that could not be read, each with the cause
    gone: set[str] | None = None  # with this, `cards` are only those that came or changed


class Reviewed(NamedTuple):
    """What follows from holding the memories against the code and the runs."""

    outdated: dict[str, str]  # memories whose code is `changed` or `gone`, or `disagrees` with a value that they give
    proposals: "list[Proposal]"
    version: str = ""  # of the graph. Until it is reviewed, a page may show an anchor as unchecked


Update = Scanning | Scanned | Settled | Comparing | Compared | Traced | Failed | ChainRead | MemoriesChanged | Reviewed


@contextmanager
def reporting(send: Callable[[Failed], None]) -> Generator[None]:
    """Turns what is raised inside into an update, so that the child lives on."""
    try:
        yield
    except (Failure, OSError) as failure:
        send(Failed(str(failure)))
    except Exception as error:  # a fault of ours, which the next save may not meet
        send(Failed(f"{type(error).__name__}: {error}. `stellar-memory scan --offline` shows more."))
