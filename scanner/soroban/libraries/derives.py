"""Entry points that OpenZeppelin's derives add to a contract, written as what they do."""

from ...rust.items import Item, Struct
from ...rust.summarise import path_from, summarise
from ...rust.syntax import parse
from .attributes import is_openzeppelin, macro_crate

_UPGRADE = """
pub fn upgrade(e: &Env, new_wasm_hash: BytesN<32>, operator: Address) {
    Self::_require_auth(e, &operator);
    UTILS::enable_migration(e);
    e.deployer().update_current_contract_wasm(new_wasm_hash);
}"""
_MIGRATE = """
pub fn migrate(e: &Env, migration_data: Self::MigrationData, operator: Address) {
    Self::_require_auth(e, &operator);
    UTILS::ensure_can_complete_migration(e);
    Self::_migrate(e, &migration_data);
    UTILS::complete_migration(e);
}"""
_FUNCTIONS = {"Upgradeable": _UPGRADE, "UpgradeableMigratable": _UPGRADE + _MIGRATE}


def derives(item: Item) -> list[tuple[str, str]]:
    """The derives on an item that are not the compiler's, each with its crate."""
    lists = [each.arguments for each in item.attributes if each.path == ("derive",)]
    paths = [path_from(name) for listed in lists for name in listed.split(",") if name.strip()]
    return [(path[-1], crate) for path in paths if (crate := macro_crate(item.module, path))]


def is_known(derive: str, crate: str) -> bool:
    return derive in _FUNCTIONS and is_openzeppelin(crate)


def derived_items(contract: Struct) -> list[Item]:
    functions = "".join(_FUNCTIONS[name] for name, crate in derives(contract) if is_known(name, crate))
    if not functions:
        return []
    split_up = "stellar_upgradeable" in contract.module.crate.externs
    functions = functions.replace(
        "UTILS", "::stellar_upgradeable" if split_up else "::stellar_contract_utils::upgradeable"
    )
    return summarise(
        parse(f"#[contractimpl] impl {contract.name} {{{functions}}}"), contract.origin._replace(expanded=True)
    )
