"""Who can replace a contract's code, and who can make themselves that signer."""

from ....scanner.model import Node
from ...snapshot import Snapshot
from ..authority import CONSTRUCTOR, AuthorityRow, authority_table, calls_made, in_other_builds, setters, who_may_call
from ..builds import may_upgrade
from ..facts import Fact, Section, at_node
from ..links import ends, links_from
from ..wording import bare_name, key_name, label, some

MOST_IN_FULL = 3


def upgrades(snapshot: Snapshot, contracts: list[Node], _: str) -> list[Section]:
    table = (row for contract in contracts for row in authority_table(snapshot, contract.id))
    rows = [row for row in table if may_upgrade(row.function)]
    sections = [Section(label(row.function), _upgrade(snapshot, row, len(rows) <= MOST_IN_FULL)) for row in rows]
    fixed = [label(contract) for contract in contracts if contract.data.get("upgradeable") is False]
    unsure = [contract for contract in contracts if contract.data.get("upgradeable") is None]
    unknown = [_unknown(contract) for contract in unsure if not contract.data.get("optionalUpgrades")]
    if len(fixed) == len(contracts):
        return [Section("Nobody", [Fact(f"No entry point replaces the code of {some(fixed, 12)}.")])]
    if not rows:
        sections.append(Section("Nobody, as far as was seen", [Fact("No entry point was seen to replace its code.")]))
    fixed_facts = [Fact(some(fixed, 12))] if fixed else []
    return [*sections, Section("Cannot replace their code", fixed_facts), Section("Cannot be told", unknown)]


def _unknown(contract: Node) -> Fact:
    unseen = contract.data.get("notSeenThrough")
    why = f"no upgrade was seen; not seen through: {some(unseen, 3)}" if unseen else "its source is not here"
    return at_node(f"{label(contract)}: {why}", contract)


def _upgrade(snapshot: Snapshot, row: AuthorityRow, in_full: bool) -> list[Fact]:
    """With who sets the keys that it reads: they choose the signer, or the code that is staged."""
    function = row.function
    writes = some((key.title for key in row.writes), 20) or "no storage key"
    facts = [at_node(f"Who: {row.who}", function), Fact(f"Writes {writes}")]
    facts += map(Fact, in_other_builds(snapshot, function))
    facts += [Fact(f"Calls {some(calls)}")] if (calls := calls_made(snapshot, function)) else []
    facts += [Fact(f"Not seen through: {some(unseen)}")] if (unseen := function.data.get("notSeenThrough")) else []
    gates = {check.get("key") for check in function.data.get("authority", ())}
    inputs: list[str] = []
    for key in sorted(ends(links_from(snapshot, function.id, "reads")), key=lambda key: key.id not in gates):
        writers = [writer for writer in setters(snapshot, key) if writer is not function]
        if in_full:
            facts += [at_node(f"{key_name(key)} is set by {each.title}: {_by_whom(each)}", each) for each in writers]
        elif writers and key.id in gates:
            facts.append(Fact(f"{key_name(key)} is set by {some(each.title for each in writers)}", key.id))
        elif writers:
            inputs.append(f"{bare_name(key)} ({some((each.title for each in writers), 2)})")
    return facts + ([Fact(f"Reads, with who sets each: {some(inputs)}")] if inputs else [])


def _by_whom(writer: Node) -> str:
    return "at deployment" if writer.title == CONSTRUCTOR else who_may_call(writer)
