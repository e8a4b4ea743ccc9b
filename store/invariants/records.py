"""What an invariant's file records. Later releases read these fields, so none may change its name or meaning."""

# ruff: noqa: RUF012  (msgspec copies an empty default for each instance)

from ...scanner.model.base import Record
from ...scanner.model.changes import Pin

FORMAT = 1


class Identity(Record, kw_only=True):
    """Of an entry point or a key: enough to know it under another name."""

    id: str
    name: str  # a key's is the one on the ledger
    shape: list[str]  # the types of its parameters, or of its payload and value
    links: list[str]  # the keys and contracts that it uses, or the entry points that use it
    body: str = ""
    parameters: list[str] = []


class Home(Record, kw_only=True):
    """The contract, with the names that were taken. Whatever has another name came later, or was renamed."""

    id: str
    crate: str
    path: str
    functions: list[str]
    keys: list[str] = []


class Step(Record, kw_only=True):
    text: str
    pins: list[Pin]
    parameters: list[str]  # those that the pins know by position
    words: str  # a digest of its text, its conditions and its terms, as the trace has them
    code: str  # a digest of all the source that the entry point rests on


class Signer(Record, kw_only=True):
    parties: list[str]  # one of them must sign
    always: bool


class Writer(Record, kw_only=True):
    function: Identity
    who: str  # for people
    signers: list[Signer]
    is_open: bool  # someone with no role can make it write the key
    code: str


class Claim(Record, kw_only=True):
    """Of a step if it has one, and else of a key."""

    format: int
    release: str
    subject: Identity
    home: Home
    unseen: list[str]  # what was not seen through already
    step: Step | None = None
    writers: list[Writer] = []
    proposal: str | None = None

    @property
    def name(self) -> str:
        """`Payroll.pay`, or `Payroll.LastPaid`."""
        return f"{self.home.id.partition(':')[2]}.{self.subject.name}"

    @property
    def title(self) -> str:
        if self.step:
            return f"`{self.name}` must keep this step"
        return f"Only these may write `{self.name}`" if self.writers else f"Nothing may write `{self.name}`"

    @property
    def lines(self) -> list[str]:
        return [self.step.text] if self.step else [f"{each.function.name}: {each.who}" for each in self.writers]

    @property
    def statement(self) -> str:
        if self.step:
            return f"`{self.name}` must keep `{self.step.text}`."
        writers = "; ".join(f"`{each.function.name}` ({each.who.rstrip('.')})" for each in self.writers)
        return f"`{self.name}` may be written only by {writers}." if writers else f"{self.title}."
