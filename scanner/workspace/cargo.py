"""Crates as Cargo builds them: their dependencies, features and `--cfg` options."""

import posixpath
import re
from contextlib import suppress
from dataclasses import dataclass, field

from ...base.text import decode
from ..cache import Cache
from ..model import Problem
from .absent import absent_crates
from .manifests import join, library_root, manifest_in, read_manifests
from .per_file import read_source
from .toml import Table, table, text, texts
from .tree import MAX_FILE_BYTES, SourceTree


@dataclass(frozen=True, slots=True)
class Dependency:
    name: str  # as Rust code spells it, with underscores
    package: str
    version: str | None
    folder: str | None  # set when its source is in this tree
    features: tuple[str, ...]
    default_features: bool
    optional: bool
    release: str | None = None  # a registry's version, a git tag's or a locked commit's; a folder may hold anything


@dataclass(slots=True)
class Crate:
    name: str
    folder: str  # "" at the root
    version: str | None
    root_file: str | None  # the library's root module
    is_cdylib: bool
    is_proc_macro: bool
    features: dict[str, list[str]]
    dependencies: list[Dependency] = field(default_factory=list[Dependency])
    dev_dependencies: list[Dependency] = field(default_factory=list[Dependency])
    description: str | None = None
    library_name: str = ""  # names the crate in Rust code, and its Wasm file
    cfg_options: frozenset[str] = frozenset()  # from `rustflags`
    checks_overflow: bool = True  # in a release build; if not, plain arithmetic wraps
    workspace: str = ""  # its folder
    build_dependencies: list[Dependency] = field(default_factory=list[Dependency])

    @property
    def manifest(self) -> str:
        return manifest_in(self.folder)

    @property
    def sdk_version(self) -> str | None:
        return next((each.version for each in self.dependencies if each.package == "soroban-sdk"), None)


def read_crates(tree: SourceTree, cache: Cache | None = None) -> tuple[dict[str, Crate], list[Problem]]:
    """Every crate by its folder, workspace member or not."""
    manifests, problems = read_manifests(tree, cache or Cache())
    crates = {
        folder: _crate(folder, manifests, tree) for folder, manifest in manifests.items() if "package" in manifest
    }
    return crates, problems + absent_crates(tree, manifests)


def crate_of(path: str, crates: dict[str, Crate]) -> Crate | None:
    """The innermost crate whose folder holds `path`."""
    while path:
        path = path.rpartition("/")[0]
        if path in crates:
            return crates[path]
    return None


def _crate(folder: str, manifests: dict[str, Table], tree: SourceTree) -> Crate:
    manifest = manifests[folder]
    root = _workspace_folder(folder, manifests)
    library, configs = table(manifest, "lib"), _configs(tree, folder)
    root_file = library_root(folder, manifest)

    def package(key: str) -> str | None:
        own = table(manifest, "package").get(key)
        return text(table(manifests[root], "workspace", "package").get(key) if table(own) else own)

    def dependencies(kind: str) -> list[Dependency]:
        specs: Table = {}
        # A contract is built for Wasm and tested on the host.
        on_host = kind != "dependencies"
        targets = [table(each) for cfg, each in table(manifest, "target").items() if on_host or _on_wasm(cfg)]
        for section in (manifest, *targets):
            for name, spec in table(_setting(section, kind)).items():
                specs.setdefault(name, spec)
        return [_dependency(name, _as_table(spec), folder, root, manifests, tree) for name, spec in specs.items()]

    return Crate(
        package("name") or "",
        folder,
        package("version"),
        root_file if root_file in tree.stamps else None,
        "cdylib" in texts(_setting(library, "crate-type")),
        _setting(library, "proc-macro") is True,
        {name: texts(enables) for name, enables in table(manifest, "features").items()},
        dependencies("dependencies"),
        dependencies("dev-dependencies"),
        package("description"),
        _library_name(manifest),
        _cfg_options(configs),
        _checks_overflow(package("name") or "", manifests[root], configs),
        root,
        dependencies("build-dependencies"),
    )


def _dependency(
    name: str, spec: Table, folder: str, root: str, manifests: dict[str, Table], tree: SourceTree
) -> Dependency:
    features, defaults = texts(spec.get("features")), _setting(spec, "default-features")
    if spec.get("workspace") is True:
        inherited = _as_table(table(manifests[root], "workspace", "dependencies").get(name))
        features = [*texts(inherited.get("features")), *features]
        defaults = defaults is True or _setting(inherited, "default-features")
        spec, folder = {**spec, **inherited}, root
    package, path = text(spec.get("package")) or name, text(spec.get("path"))
    if path is None:
        folder, path = root, _patched_path(package, spec, manifests[root])
    target = join(folder, path) if path is not None else None
    if target is not None and "package" not in manifests.get(target, {}):
        target = None
    keeps_name = target is not None and "package" not in spec and "name" in table(manifests[target], "lib")
    return Dependency(
        _library_name(manifests[target or ""]) if keeps_name else name.replace("-", "_"),
        package,
        text(spec.get("version")),
        target,
        tuple(features),
        defaults is not False,
        spec.get("optional") is True,
        (_release(spec) or _locked_release(package, spec, root, tree)) if path is None else None,
    )


def _release(spec: Table) -> str | None:
    if "git" not in spec:
        return text(spec.get("version"))
    return (text(spec.get("tag")) or "").removeprefix("v") or None


def _locked_release(package: str, spec: Table, root: str, tree: SourceTree) -> str | None:
    """The version that `Cargo.lock` records for a git dependency, if it records just one."""
    lock = join(root, "Cargo.lock")
    if "git" not in spec or lock not in tree.stamps or tree.size(lock) > MAX_FILE_BYTES:
        return None
    entry = rf'name = "{re.escape(package)}"\s+version = "([^"]+)"\s+source = "git\+'
    versions = set(re.findall(entry, decode(tree.read(lock))))
    return versions.pop() if len(versions) == 1 else None


def _patched_path(package: str, spec: Table, root: Table) -> str | None:
    def plain(source: str) -> str:
        return source.rstrip("/").removesuffix(".git").lower()

    wanted = plain(text(spec.get("git")) or text(spec.get("registry")) or "crates-io")
    for source, patches in table(root, "patch").items():
        for name, patch in table(patches).items():
            if plain(source) == wanted and table(patch).get("package", name) == package:
                return text(table(patch).get("path"))
    return None


def _on_wasm(target: str) -> bool:
    """Whether a `[target.…]` table applies to a contract's build."""
    if not target.startswith("cfg("):
        return target.startswith("wasm32")
    stack: list[tuple[str, list[bool]]] = [("all", [])]
    for operator, close, predicate in re.findall(r'(\w+)\s*\(|(\))|(\w+(?:\s*=\s*"[^"]*")?)', target):
        if operator:
            stack.append((operator, []))
        elif predicate:
            stack[-1][1].append(any(value in predicate for value in ('"wasm', '"none"', '"unknown"', '"32"')))
        elif close and len(stack) > 1:
            operator, values = stack.pop()
            holds = any(values) if operator == "any" else all(values)
            stack[-1][1].append(not holds if operator == "not" else holds)
    return all(stack[0][1])


def _workspace_folder(folder: str, manifests: dict[str, Table]) -> str:
    """The folder of the crate's workspace; its own if it has none."""
    named = text(table(manifests[folder], "package").get("workspace"))
    if named is not None and join(folder, named) in manifests:
        return join(folder, named)
    root = folder
    while root and "workspace" not in manifests.get(root, {}):
        root = posixpath.dirname(root)
    return root if "workspace" in manifests.get(root, {}) else folder


def _library_name(manifest: Table) -> str:
    name = text(table(manifest, "lib").get("name")) or text(table(manifest, "package").get("name")) or ""
    return name.replace("-", "_")


def _setting(section: Table, key: str) -> object:
    """Cargo takes these keys with dashes or with underscores."""
    return section.get(key, section.get(key.replace("-", "_")))


def _as_table(spec: object) -> Table:
    return {"version": spec} if isinstance(spec, str) else table(spec)


def cfg_name(name: str, value: str | None = None) -> str:
    """The name under which a `--cfg` option is listed with a crate's features. No feature has such a name."""
    return f"--cfg {name}" if value is None else f"--cfg {name}={value}"


def _configs(tree: SourceTree, folder: str) -> list[Table]:
    """Each `.cargo/config.toml`, here and above; the nearest comes last."""
    found: list[Table] = []
    steps = folder.split("/") if folder else []
    for depth in range(len(steps) + 1):
        paths = (posixpath.join(*steps[:depth], ".cargo", name) for name in ("config", "config.toml"))
        if path := next((each for each in paths if each in tree.stamps), None):
            import tomli  # few projects have such a file

            with suppress(tomli.TOMLDecodeError):
                found.append(tomli.loads(read_source(tree, path)))
    return found


def _wasm_flags(configs: list[Table]) -> str:
    """As in Cargo, a target's replace `[build]`'s."""
    targets = (each for config in configs for target, each in table(config, "target").items() if _on_wasm(target))
    targeted = [flag for each in targets for flag in _rustflags(each)]
    return " ".join(targeted or [flag for config in configs for flag in _rustflags(table(config, "build"))])


def _cfg_options(configs: list[Table]) -> frozenset[str]:
    found = re.finditer(r'--cfg[ =](\w+)(?:="([^"]*)")?', _wasm_flags(configs))
    return frozenset(cfg_name(each[1], each[2]) for each in found)


def _checks_overflow(package: str, root: Table, configs: list[Table]) -> bool:
    """Cargo reads profiles only from the workspace's root manifest and its own configuration."""
    if flags := re.findall(r"overflow[-_]checks(?:=(\w+))?", _wasm_flags(configs)):
        return flags[-1] in ("", "y", "yes", "on", "true")
    profiles = [table(each, "profile", "release") for each in (root, *configs)]
    sections = [*profiles, *(table(each, "package", package) for each in profiles)]  # a later one wins
    settings = [each["overflow-checks"] for each in sections if "overflow-checks" in each]
    return bool(settings) and settings[-1] is True


def _rustflags(section: object) -> list[str]:
    flags = table(section).get("rustflags")
    return texts(flags) or (text(flags) or "").split()
