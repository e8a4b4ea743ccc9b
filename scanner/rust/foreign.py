"""Which glob of a crate whose source is absent a name came through."""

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


def is_standard(name: str) -> bool:
    """Whether the language or the SDK has a type, a macro or an attribute of that name."""
    return name in _STANDARD


def guess_source(name: str, globs: list[Foreign]) -> Foreign | None:
    """Calls into the SDK and `core` count as understood, so a name goes to them only if no other crate may own it."""
    listed = [each for each in globs if name in _NAMES.get(each.path, ())]
    unlisted = [each for each in globs if each.path not in _NAMES]
    likely = listed or sorted(unlisted, key=lambda each: each.path[0] in (_SDK, "core", "std", "alloc"))
    return Foreign((*likely[0].path, name)) if likely else None
