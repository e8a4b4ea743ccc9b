"""Judges a deployment against the local builds. Hashes do not tell which side is older, so no verdict does."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from ..model import Json
from .builds import Build
from .wasm import toolchain

_DRIFT = {"identical": "in-sync", "metadata-differs": "in-sync", "interface-differs": "stale", "code-differs": "stale"}
_CLOSEST_FIRST = ("identical", "metadata-differs", "code-differs", "interface-differs", "not-checked")


@dataclass(frozen=True, slots=True)
class Judgement:
    verdict: str
    text: str
    build: Build | None = None
    differences: list[str] = field(default_factory=list[str])

    @property
    def drift(self) -> str:
        return _DRIFT.get(self.verdict, "unknown")


def judge(observed: Json, builds: list[Build]) -> Judgement:
    status = observed.get("status")
    if status is None:
        return Judgement("not-checked", "The chain has not been read. Run `stellar-memory scan` without --offline.")
    if status == "not-found":
        return Judgement(status, "The network has no such contract. It may have been reset.")
    if status == "archived":
        parts = " and ".join(observed.get("archived") or ["entry"])
        return Judgement(status, f"Archived: the TTL of its {parts} ran out, so it must be restored before it runs.")
    if status == "asset-contract":
        return Judgement(status, "A Stellar asset contract. It has no Wasm to compare.")
    if "wasmHash" not in observed:
        return Judgement("not-found", "Its code is an external reference, and the owner holds no hash under that tag.")
    if not builds:
        return Judgement("no-local-build", "There is no local build to compare it with.")
    return min((_against(observed, build) for build in builds), key=lambda each: _CLOSEST_FIRST.index(each.verdict))


def interface_differences(deployed: Json, local: Json) -> Iterator[str]:
    """Doc comments do not count. Nor does a type that one side lacks: the CLI strips unreachable ones."""
    on_chain, built = ({each["name"]: each["signature"] for each in side["functions"]} for side in (deployed, local))
    for name in sorted(on_chain.keys() | built.keys()):
        if name not in built:
            yield f"Only deployed: `{on_chain[name]}`"
        elif name not in on_chain:
            yield f"Only local: `{built[name]}`"
        elif on_chain[name] != built[name]:
            yield f"Deployed `{on_chain[name]}`, local `{built[name]}`"
    for kind in ("types", "errors"):
        for name in sorted(deployed[kind].keys() & local[kind].keys()):
            theirs, ours = _parts(deployed[kind][name]), _parts(local[kind][name])
            if theirs != ours:
                sides = {"when deployed": sorted(theirs - ours), "locally": sorted(ours - theirs)}
                only = (f"`{', '.join(parts)}` only {side}" for side, parts in sides.items() if parts)
                yield f"`{name}` has {', and '.join(only)}"
    on_chain, built = ({each.partition("(")[0]: each for each in side["events"]} for side in (deployed, local))
    for name in sorted(on_chain.keys() & built.keys()):
        if on_chain[name] != built[name]:
            yield f"Deployed event `{on_chain[name]}`, local `{built[name]}`"


def _against(observed: Json, build: Build) -> Judgement:
    wasm = build.wasm
    local = build.path + (" (which is older than the source)" if build.older_than_source else "")
    if observed["wasmHash"] == wasm.hash:
        return Judgement("identical", f"Identical to {local}.", build)
    if "interface" not in observed:
        text = f"Its hash is not that of {local}, but its code has not been read, so how they differ is not known."
        return Judgement("not-checked", text, build)
    theirs, ours = toolchain(observed.get("meta", {})), toolchain(wasm.meta)
    tools = f"Both built with {ours}." if theirs == ours else f"Deployed: {theirs}. Local: {ours}."
    if differences := list(interface_differences(observed["interface"], wasm.interface)):
        return Judgement("interface-differs", f"Its interface is not that of {local}. {tools}", build, differences)
    if observed.get("codeHash") == wasm.code_hash:
        return Judgement("metadata-differs", f"The same code as {local}; only metadata differs. {tools}", build)
    return Judgement("code-differs", f"The same interface as {local}, but other code. {tools}", build)


def _parts(declared: Json | list[Json]) -> set[str]:
    members = declared if isinstance(declared, list) else declared.get("fields") or declared.get("variants", [])
    return {_member(each) for each in members}


def _member(member: Json) -> str:
    if "type" in member:
        return f"{member['name']}: {member['type']}"
    if "code" in member:
        return f"{member['name']} = {member['code']}"
    return f"{member['name']}({', '.join(member['payload'])})" if member.get("payload") else member["name"]
