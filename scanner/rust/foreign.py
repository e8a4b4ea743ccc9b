"""What is known of names in crates whose source is absent: which glob they came through, and the SDK's own methods."""

from .items import Foreign, Path

_SDK = "soroban_sdk"
_SDK_NAMES: dict[Path, str] = {
    (_SDK,): """
        Address Bytes BytesN ConstructorArgs ContractExecutable ConversionError Duration Env Error Event Executable
        FromVal I256 IntoVal InvokeError Map MuxedAddress String Symbol Timepoint Topics TryFromVal TryIntoVal U256 Val
        Vec address_payload auth crypto custom_account deploy events executable_refs iter ledger logs prng storage token
        unwrap xdr assert_with_error bytes bytesn log map panic_error panic_with_error symbol_short vec contract
        contractargs contractclient contracterror contractevent contractfile contractimpl contractimport contractmeta
        contractspecfn contracttrait contracttype""",
    (_SDK, "token"): "Client Interface StellarAssetClient StellarAssetInterface TokenClient TokenInterface",
}
_NAMES = {path: frozenset(names.split()) for path, names in _SDK_NAMES.items()}
_PRELUDE = """
    Box Clone Copy Debug Default Eq From Hash Into Iterator Option Ord PartialEq PartialOrd Result Self TryFrom TryInto
    column compile_error concat env file format format_args include_bytes include_str line module_path option_env
    print println eprintln dbg stringify write writeln
    allow automatically_derived clippy cold deny deprecated derive diagnostic doc expect export_name forbid inline
    link_section must_use no_mangle non_exhaustive repr rustfmt track_caller unsafe warn"""
_STANDARD = _NAMES[_SDK,].union(_PRELUDE.split())
_OF_STORAGE = "get set has remove update try_update extend_ttl"
_OF_COLLECTIONS = "get get_unchecked try_get set remove len is_empty iter"
_OF_INTEGERS = "pow checked_add checked_sub checked_mul checked_div checked_rem saturating_add saturating_sub"
_OWN_METHODS = {
    **dict.fromkeys(("Instance", "Persistent", "Temporary"), _OF_STORAGE),
    **dict.fromkeys((f"{sign}{bits}" for sign in "iu" for bits in (8, 16, 32, 64, 128)), _OF_INTEGERS),
    "Storage": "instance persistent temporary",
    "Env": """storage events ledger deployer crypto prng current_contract_address invoke_contract try_invoke_contract
        authorize_as_current_contract panic_with_error""",
    "Address": "require_auth require_auth_for_args",
    "Events": "publish",
    "Ledger": "timestamp sequence",
    "Deployer": "update_current_contract_wasm with_current_contract with_address",
    "Vec": f"{_OF_COLLECTIONS} contains first last push_back push_front pop_back pop_front insert append slice",
    "Map": f"{_OF_COLLECTIONS} contains_key keys values",
    "Option": "unwrap expect unwrap_or unwrap_or_else ok_or is_some is_none map and_then",
    "Result": "unwrap expect unwrap_or unwrap_or_else ok is_ok is_err map map_err and_then",
}
_INHERENT = frozenset((owner, method) for owner, methods in _OWN_METHODS.items() for method in methods.split())


def is_inherent(owner: object, method: str) -> bool:
    """Whether a type of the language or the SDK has that method itself. Rust then prefers it to any trait's."""
    return (owner, method) in _INHERENT


def is_standard(name: str) -> bool:
    """Whether the language or the SDK has a type, a macro or an attribute of that name."""
    return name in _STANDARD


def guess_source(name: str, globs: list[Foreign]) -> Foreign | None:
    """Calls into the SDK and `core` count as understood, so a name goes to them only if no other crate may own it."""
    listed = [each for each in globs if name in _NAMES.get(each.path, ())]
    unlisted = [each for each in globs if each.path not in _NAMES]
    likely = listed or sorted(unlisted, key=lambda each: each.path[0] in (_SDK, "core", "std", "alloc"))
    return Foreign((*likely[0].path, name)) if likely else None
