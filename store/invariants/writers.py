"""Who may write a key: recording that, and holding the graph against the record."""

import re
from collections.abc import Callable, Iterator, Sequence

from ...base.data import grouped
from ...scanner.model import AuthCheck, ContractNode, Evidence, FunctionNode, StorageNode, WritesEdge, only
from ..queries.authority import CONSTRUCTOR
from ..queries.links import site
from ..snapshot import Snapshot
from .identity import find_function, function_identity
from .records import Claim, Signer, Writer

CodeOf = Callable[[FunctionNode], str]


def writers_of(snapshot: Snapshot, key: StorageNode, code_of: CodeOf) -> list[Writer]:
    return [
        Writer(
            function=function_identity(snapshot, function),
            who=function.auth_summary,
            signers=[] if function.title == CONSTRUCTOR else _signers(function.authority),  # only the host calls it
            is_open=key.id in function.open_writes,
            code=code_of(function),
        )
        for function in writing(snapshot, key)
    ]


def breaches(
    snapshot: Snapshot, contract: ContractNode, key: StorageNode, claim: Claim, code_of: CodeOf
) -> Iterator[Evidence]:
    """A writer may go, or ask for more. None may come, or ask for less."""
    found = ((find_function(snapshot, contract, claim.home, each.function), each) for each in claim.writers)
    allowed = {function.id: was for function, was in found if function}
    for function in writing(snapshot, key):
        edge = next(each for each in snapshot.incoming(key.id, WritesEdge) if each.source == function.id)
        (path, line), who = site(edge), function.auth_summary
        if (was := allowed.get(function.id)) is None:
            told = f"`{function.title}` now writes `{claim.name}`, and is not among those that may. {who}"
        elif not _asks_as_much(function, was):
            told = f"Others can now write `{claim.name}` through `{function.title}`. Was: {was.who} Now: {who}"
        elif key.id in function.open_writes and not was.is_open:
            told = f"`{function.title}` now writes `{claim.name}` on a path that someone with no role can take."
        else:
            continue
        if was is None or was.code != code_of(function):  # or only our reading of the same code differs
            yield Evidence(path or function.path or "", line or function.line or 1, told)


def writing(snapshot: Snapshot, key: StorageNode) -> list[FunctionNode]:
    return sorted(only(FunctionNode, snapshot.sources(key.id, WritesEdge)), key=lambda each: each.id)


def _asks_as_much(function: FunctionNode, was: Writer) -> bool:
    names, before = [each.name for each in function.params], was.function.parameters
    renamed = dict(zip(names, before, strict=True)) if len(names) == len(before) else {}

    def as_recorded(party: str) -> str:
        kind, _, who = party.partition(" ")
        return f"{kind} " + re.sub(r"(?<![\w.])\w+", lambda word: renamed.get(word[0], word[0]), who)

    now = _signers(function.authority)
    # One who is checked against a role still signs.
    now += [Signer(parties=[f"own {c.who}"], always=c.always) for c in function.authority if c.kind == "role"]
    return all(
        any((each.always or not old.always) and {*map(as_recorded, each.parties)} <= {*old.parties} for each in now)
        for old in was.signers
    )


def _signers(checks: Sequence[AuthCheck]) -> list[Signer]:
    """Checks of one address against several roles are alternatives unless `all_of` joins them, as are a `one_of`'s."""
    groups = grouped((check.one_of or (check.kind, check.who), check) for check in checks).values()
    return [
        Signer(parties=parties, always=any(check.always or check.one_of is not None for check in same))
        for same in groups
        for parties in _needed(same)
    ]


def _needed(checks: list[AuthCheck]) -> list[list[str]]:
    if (all_of := checks[0].all_of) and all(check.all_of == all_of for check in checks):
        return [[f"role {name}" for name in each] for each in all_of]
    return [sorted({party for check in checks for party in _parties(check)})]


def _parties(check: AuthCheck) -> list[str]:
    """Those who pass it. To load the admin and ask it to sign is to ask a caller who must equal the admin."""
    match check.kind:
        case "stored":
            return [f"role {check.who}"]
        case "role":
            return [f"role {check.against or 'unnamed'}"]
        case "signer":
            return [f"any {check.who}", f"own {check.who}"]
        case "callee":
            return [f"own {check.who}", f"any {check.who}", f"callee {check.who}"]
        case _:
            return [f"{check.kind} {check.who}"]
