"""Which addresses must sign, where paths differ in that."""

import pickle

import pytest

from soroban_memory.scanner.analysis.analyser import Analyser
from soroban_memory.scanner.cache import Cache
from soroban_memory.scanner.flow.effects import effects_of
from soroban_memory.scanner.rust.sources import Sources
from soroban_memory.scanner.rust.types import Type
from soroban_memory.scanner.soroban.authority import Gates
from soroban_memory.scanner.soroban.contract import Contract
from soroban_memory.scanner.soroban.directory import Directory
from soroban_memory.scanner.soroban.exports import declared_contracts
from soroban_memory.scanner.workspace.cargo import read_crates
from soroban_memory.scanner.workspace.tree import MemoryTree
from support.sample import sample_files, subject

BY_ADMIN = "admin(&env).require_auth();"


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        (f"{BY_ADMIN} who.require_auth();", [["Admin"], ["who"]]),
        (f"if amount > 0 {{ {BY_ADMIN} }}", []),
        (f"if amount > 0 {{ {BY_ADMIN} }} else {{ who.require_auth(); }}", [["Admin", "who"]]),
        (f"if amount > 0 {{ {BY_ADMIN} }} else if amount < 0 {{ who.require_auth(); }}", []),
        ("to.require_auth(); (if amount > 0 { admin(&env) } else { who }).require_auth();", [["to"], ["Admin", "who"]]),
        (f"if env.storage().instance().has(&Key::Admin) {{ {BY_ADMIN} }}", [["Admin"]]),
    ],
)
def test_one_of_each_group_signs(code, expected):
    tree = MemoryTree(sample_files(subject(code)))
    crates, _ = read_crates(tree)
    analyser = Analyser(Sources(tree, Cache()), crates)
    machine, [declared] = (
        analyser.machine(crates["sample"]),
        declared_contracts(analyser.program.load(crates["sample"])),
    )

    def follow(export):
        summary, _ = machine.run_entry(export.function, {"Self": Type(declared.struct)})
        return effects_of(summary, export.site)

    contract = Contract(declared, "sample", Directory([], {}, {}), follow)
    [entry] = [each for each in contract.entries if each.name == "subject"]
    assert [list(map(contract.describe, each)) for each in Gates(contract).signer_groups(entry)] == expected
    assert len(pickle.loads(pickle.dumps(entry.on_success)).forks) == len(entry.on_success.forks)
