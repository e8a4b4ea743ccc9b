"""Attributes on functions: OpenZeppelin's run a check before the body, and unknown ones may run anything."""

import re

from ...rust.foreign import is_standard
from ...rust.items import Foreign
from ...rust.modules import STANDARD_CRATES, Module
from .table import is_pure

UNKNOWN_CRATE = "an absent crate"
_OWNABLE = ("stellar_access::ownable", "stellar_ownable")  # each module had a crate of its own before 0.4
_ROLES = ("stellar_access::access_control", "stellar_access_control")
_PAUSABLE = ("stellar_contract_utils::pausable", "stellar_pausable")
# For each attribute: where its check is, the check, and whether the account that it names must sign.
GUARDS = {
    "only_owner": (_OWNABLE, "enforce_owner_auth", False),
    "only_admin": (_ROLES, "enforce_admin_auth", False),
    "only_role": (_ROLES, "ensure_role", True),
    "only_any_role": (_ROLES, "ensure_role", True),
    "has_role": (_ROLES, "ensure_role", False),
    "has_any_role": (_ROLES, "ensure_role", False),
    "when_paused": (_PAUSABLE, "when_paused", False),
    "when_not_paused": (_PAUSABLE, "when_not_paused", False),
}
_MACRO_CRATE = re.compile(r"stellar_(\w+_)?macros?")


def macro_crate(module: Module, path: tuple[str, ...]) -> str | None:
    """The crate that an attribute or a derive comes from; None if it is the compiler's, the SDK's or harmless."""
    if is_standard(path[0]) and path[0] not in module.imports:
        return None
    found = module.resolve(path, "macro")
    crate = found.path[0] if isinstance(found, Foreign) else None
    if crate == "soroban_sdk" or crate in STANDARD_CRATES or (crate and is_pure(crate)):
        return None
    if path[-1] in GUARDS and not crate:  # by `#[macro_use]`
        crate = next(filter(is_openzeppelin, module.crate.externs), None)
    return crate or UNKNOWN_CRATE


def is_openzeppelin(crate: str | None) -> bool:
    return bool(crate and _MACRO_CRATE.fullmatch(crate))
