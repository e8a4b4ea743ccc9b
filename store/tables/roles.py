"""By role: what it can call, who appoints it, and what its calls can send where."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from ...base.data import grouped
from ...scanner.model import AuthCheck, CallsEdge, ContractNode, FunctionNode, StorageNode, WritesEdge
from ..queries.authority import CONSTRUCTOR, in_one_wasm, setters
from ..queries.builds import may_upgrade
from ..queries.links import functions_of, site
from ..queries.statements import Fact
from ..queries.value import may_also_move, value_moved
from ..queries.wording import bare_name, labelled, some
from ..snapshot import Snapshot
from ..text import plural
from .table import Cell, Column, Entry, Table


class Role(NamedTuple):
    rank: int
    name: str
    key: str | None = None  # the id of the key that says who holds it

    @property
    def is_privileged(self) -> bool:
        return self.rank == 0


ANY_SIGNER, ANYONE, UNKNOWN = Role(1, "Any signer"), Role(2, "Anyone, unsigned"), Role(3, "Not known")

Power = tuple[FunctionNode, str]  # and what else the call needs


def roles_of(snapshot: Snapshot, contract: ContractNode) -> dict[Role, list[Power]]:
    """Privileged roles come first: those that can upgrade, then those that can call the most."""
    functions = (each for each in functions_of(snapshot, contract.id) if not each.title.startswith("__"))
    acting = (each for each in functions if each.authority or _acts(snapshot, each))
    powers = grouped((role, (each, remark)) for each in acting for role, remark in _callers(each).items())

    def rank(role: Role) -> tuple[object, ...]:
        return role.rank, not any(may_upgrade(each) for each, _ in powers[role]), -len(powers[role]), role.name

    return {role: powers[role] for role in sorted(powers, key=rank)}


def _acts(snapshot: Snapshot, function: FunctionNode) -> bool:
    """It may do more than read."""
    calls = snapshot.outgoing(function.id, CallsEdge)
    calls_out = function.unknown_calls or any(call.flows or call.target.startswith("contract:") for call in calls)
    changes = snapshot.outgoing(function.id, WritesEdge) or may_upgrade(function) or function.deploys
    return bool(changes or calls_out or not function.complete)


def _role(check: AuthCheck) -> Role:
    match check.kind:
        case "stored":
            return Role(0, f"`{check.who}`", check.key)
        case "role" if check.against:
            return Role(0, f"`{check.against}`", check.key)
        case "role":
            return Role(0, f"`{check.who}`, checked elsewhere")
        case "proof":
            return Role(0, f"A signature by `{check.who}`", check.key)
        case "self":
            return Role(0, "The contract itself")
        case "unknown":
            return UNKNOWN
        case _:
            return ANY_SIGNER


def _callers(function: FunctionNode) -> dict[Role, str]:
    """Each role that has a part in a call, with what else that needs."""
    checks = function.authority
    if not checks:
        return {ANYONE: ""}
    found: dict[Role, str] = {}
    for check in sorted(checks, key=lambda each: len(each.all_of or ())):
        role = _role(check)
        # Checks on one signer are alternatives, but for those that `all_of` joins.
        others = [each for each in checks if each.who != check.who and _role(each) != role]
        needed = [each for each in others if each.always or each.one_of not in (None, check.one_of)]
        if role is ANY_SIGNER and any(_role(each) is not ANY_SIGNER for each in needed):
            continue
        remarks = [f"with {_signers(needed)}"] if needed else []
        if further := [each for each in check.all_of or () if check.against not in each]:
            also = " and ".join(" or ".join(f"`{name}`" for name in each) for each in further)
            remarks.insert(0, f"if also {also}")
        if role is ANY_SIGNER:
            remarks.insert(0, f"as {_signers([each for each in checks if _role(each) is role])}")
        elif role is not UNKNOWN and not (check.always or check.one_of):
            remarks.append("on some paths")
        found.setdefault(role, ", ".join(remarks))
    if not any(check.always or check.one_of or check.kind == "unknown" for check in checks):
        found[ANYONE] = "if it takes a path that asks no signature"
    return found


def _signers(checks: list[AuthCheck]) -> str:
    def name(check: AuthCheck) -> str:
        if check.all_of:
            return f"one who is {check.checked_against()}"
        return f"`{check.who}`" if _role(check) is ANY_SIGNER else _role(check).name

    groups = grouped((check.one_of or check.who, check) for check in checks)
    told = (
        ("at times " if not (same[0].always or same[0].one_of) else "") + " or ".join(dict.fromkeys(map(name, same)))
        for same in groups.values()
    )
    return " and ".join(dict.fromkeys(told))


def who_signs(function: FunctionNode) -> str:
    """In a few words."""
    if function.title == CONSTRUCTOR:
        return "at deployment"
    if not function.authority:
        return function.auth_summary.rstrip(".").replace("Anyone may call it", "anyone")
    return f"signed by {_signers(function.authority)}"


def _entries(snapshot: Snapshot, contract: ContractNode) -> list[Entry]:
    entries: list[Entry] = []
    for role, powers in roles_of(snapshot, contract).items():
        key = snapshot.get(role.key, StorageNode)
        name = Fact(role.name, key.id, key.path, key.line) if key else Fact(role.name)
        cells = partial(_cells, snapshot, role, powers)
        entries.append(Entry(f"{role.name} {role.key or ''}".strip(), name, reach(powers), cells))
    return entries


def reach(powers: list[Power]) -> str:
    return plural(len(powers), "entry point") + (", upgrades" if any(may_upgrade(each) for each, _ in powers) else "")


def _cells(snapshot: Snapshot, role: Role, powers: list[Power]) -> list[Cell]:
    functions = [function for function, _ in powers]
    moves = grouped((move, (each, link)) for each in functions for move, link in value_moved(snapshot, each))
    sends = [
        Fact(f"{some(f'`{each.title}`' for each, _ in same)}: {move}", same[0][0].id, *site(same[0][1].edge))
        for move, same in moves.items()
    ]
    return [
        [_power(*each) for each in powers],
        list(_appointers(snapshot, role)),
        (sends or [Fact("No movement of tokens was seen")]) + may_also_move(snapshot, functions),
    ]


def _power(function: FunctionNode, remark: str) -> Fact:
    remarks = some(filter(None, [remark, "replaces the code" if may_upgrade(function) else ""]))
    if not function.authority and function.auth_summary.startswith("Anyone may call it, "):
        limit = "once" if function.auth_summary.startswith("Anyone may call it, once") else "on conditions"
        remarks = some(filter(None, [limit, remarks]))
    text = f"`{function.title}`" + (f" ({remarks})" if remarks else "")
    return Fact(labelled(text, function), function.id, function.path, function.line)


def _appointers(snapshot: Snapshot, role: Role) -> Iterator[Fact]:
    if (key := snapshot.get(role.key, StorageNode)) is None:
        return
    # Who writes the entry that holds the role may leave that part of it as it is.
    whole = "" if f"`{bare_name(key)}`" in role.name else f" writes `{bare_name(key)}`"
    writers = sorted(setters(snapshot, key), key=lambda each: (each.title != CONSTRUCTOR, each.title))
    for each in writers:
        yield Fact(labelled(f"`{each.title}`{whole}: {who_signs(each)}", each), each.id, each.path, each.line)
    if not key.complete:
        yield Fact("Code that was not seen through may set it too" if writers else "Not seen: some code is not here")
    elif not writers:
        yield Fact("No entry point sets it")


def upgraders(snapshot: Snapshot, contract: ContractNode) -> list[FunctionNode]:
    functions = (each for one in in_one_wasm(snapshot, [contract]) for each in functions_of(snapshot, one.id))
    return list(filter(may_upgrade, functions))


TABLE = Table(
    "roles",
    "Roles",
    "Role",
    (Column("Can call", inline=True), Column("Appointed by"), Column("Can send")),
    "Whoever can replace the code can do anything. Entry points that need no signature and only read are left out.",
    _entries,
)
