"""Judges a deployment against the local builds. Hashes do not tell which side is older, so no verdict does."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from ..model import Json
from .builds import Build
from .spec import unnumbered
from .wasm import toolchain

_DRIFT = {"identical": "in-sync", "metadata-differs": "in-sync", "interface-differs": "stale", "code-differs": "stale"}
_CLOSEST_FIRST = ("identical", "metadata-differs", "code-differs", "interface-differs", "not-checked")
_Namesakes = dict[str, list[set[str]]]  # by name, the parts of each declaration that has it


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
    on_chain, built = (
        {each["name"]: _plain(each["signature"], side) for each in side["functions"]} for side in (deployed, local)
    )
    for name in sorted(on_chain.keys() | built.keys()):
        if name not in built:
            yield f"Only deployed: `{on_chain[name]}`"
        elif name not in on_chain:
            yield f"Only local: `{built[name]}`"
        elif on_chain[name] != built[name]:
            yield f"Deployed `{on_chain[name]}`, local `{built[name]}`"
    for kind in ("types", "errors"):
        for name, theirs, ours in _unlike(_declared(deployed, kind), _declared(local, kind)):
            sides = {"when deployed": sorted(theirs - ours), "locally": sorted(ours - theirs)}
            only = (f"`{', '.join(parts)}` only {side}" for side, parts in sides.items() if parts)
            yield f"`{name}` has {', and '.join(only)}"
    for _, [theirs], [ours] in _unlike(_events(deployed), _events(local)):
        yield f"Deployed event `{theirs}`, local `{ours}`"


def _plain(spelt: str, interface: Json) -> str:
    """The number that a build gives to a type depends on which of its namesakes were stripped."""
    return re.sub(r"\b[A-Z]\w*\d\b", lambda name: unnumbered(name[0], interface), spelt)


def _declared(interface: Json, kind: str) -> _Namesakes:
    found: _Namesakes = {}
    for name, declared in interface[kind].items():
        found.setdefault(unnumbered(name, interface), []).append({_plain(each, interface) for each in _parts(declared)})
    return found


def _events(interface: Json) -> _Namesakes:
    found: _Namesakes = {}
    for event in (_plain(each, interface) for each in interface["events"]):
        found.setdefault(event.partition("(")[0], []).append({event})
    return found


def _unlike(deployed: _Namesakes, local: _Namesakes) -> Iterator[tuple[str, set[str], set[str]]]:
    """Each deployed declaration that has no equal under its name, with the nearest local one that has none either."""
    for name in sorted(deployed.keys() & local.keys()):
        unmatched = [each for each in local[name] if each not in deployed[name]]
        for theirs in deployed[name]:
            if unmatched and theirs not in local[name]:
                yield name, theirs, max(unmatched, key=lambda ours: len(ours & theirs))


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
