"""The project's crates of procedural macros, each with its expansions, which are kept by its source and their input."""

import hashlib
import re
import shutil
import zlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ...base.errors import Failure
from ..cache import Cache
from ..model import Problem
from ..rust.procedural import Kind, NotExpanded, Output
from ..rust.syntax import without_comments
from ..soroban.libraries.attributes import is_openzeppelin
from ..workspace.cargo import Crate, crate_of
from ..workspace.features import enabled_features
from ..workspace.manifests import join, manifest_in
from ..workspace.per_file import read_source
from ..workspace.tree import SourceTree
from .leave import Leave
from .lockfile import read_lock

if TYPE_CHECKING:
    from .macro_server import MacroServer

KEPT_BUILDS = 12
KEPT_EXPANSIONS = 5_000  # for each build
AGAIN = "Run `stellar-memory scan --expand`."
_DECLARATION = re.compile(r"#\[\s*proc_macro(_attribute|_derive)?\s*(?:\(([^\]]*)\))?\s*\].*?\bfn\s+(?:r#)?(\w+)", re.S)
_KINDS: dict[str, Kind] = {"": "call", "_attribute": "attribute", "_derive": "derive"}


class Build(NamedTuple):
    server: Path
    library: Path


@dataclass
class BuiltCrate:
    macros: Mapping[str, Kind]
    helpers: frozenset[str]
    folder: Path  # holds the library and the expansions, and is named after all that they were built from
    build: Build
    project: Path
    may_run: bool
    _broken: dict[str, NotExpanded] = field(default_factory=dict[str, NotExpanded], compare=False)

    def expand(self, name: str, arguments: list[str] | None, given: list[str], user: Crate) -> Output:
        cache, key = Cache(self.folder / "expansions"), repr((name, arguments, given, user.name, user.version))
        found: Output | str | None = cache.get(key)
        if found is None:
            cache.put(key, found := self._run(name, arguments, given, user))
        if isinstance(found, str):
            raise NotExpanded(found, is_final=True)
        return found

    def _run(self, name: str, arguments: list[str] | None, given: list[str], user: Crate) -> Output | str:
        if not self.may_run:
            raise NotExpanded(f"has not been run on this code as it is now. {AGAIN}", is_final=False)
        if name in self._broken:  # one wait is enough
            raise self._broken[name]
        env = {"CARGO_MANIFEST_DIR": str(self.project / user.folder), "CARGO_CRATE_NAME": user.library_name}
        env |= {"CARGO_PKG_NAME": user.name, "CARGO_PKG_VERSION": user.version or "0.0.0"}
        try:
            return self._server.expand(self.build.library, name, arguments, given, env)
        except NotExpanded as error:
            if error.is_final:
                return str(error)
            self._broken[name] = error
            raise

    @cached_property
    def _server(self) -> "MacroServer":
        from .macro_server import MacroServer

        return MacroServer(self.build.server)


def used_macro_crates(crates: dict[str, Crate]) -> list[Crate]:
    """Those that a contract can reach. The SDK's and OpenZeppelin's are modelled, in their repositories too."""
    used = {each.folder for crate in crates.values() if not crate.is_proc_macro for each in crate.dependencies}
    found = (crate for folder, crate in crates.items() if crate.is_proc_macro and crate.root_file and folder in used)
    return [each for each in found if not (each.name == "soroban-sdk-macros" or is_openzeppelin(each.library_name))]


def macro_crates(
    tree: SourceTree,
    crates: dict[str, Crate],
    project: Path,
    store: Path,
    leave: Leave,
    progress: Callable[[str, int, int], None] | None,
) -> tuple[dict[str, BuiltCrate], list[Problem]]:
    """By their folders, those that are built as they are in `tree`. `store` is the user's cache for this project."""
    ready: dict[str, BuiltCrate] = {}
    problems: list[Problem] = []
    for crate in used_macro_crates(crates) if leave or (store / "built").exists() else ():
        files, features = _files(tree, crates, crate, project), _features(crates, crate)
        folder = store / "built" / _digest(crate, features, files)
        build = _whole_build(folder)
        if leave == Leave.BUILD and not (build and build.server.exists()):
            if progress:
                progress(f"Building {crate.name}", 0, 0)
            if cause := _build(crate, features, files, project, folder):
                message = f"The macros of {crate.name} could not be built, so their code is not seen. {cause}"
                problems.append(Problem("macro", crate.manifest, message))
                continue
            build = _whole_build(folder)
        if build:
            macros, helpers = _declared(read_source(tree, crate.root_file or ""))
            ready[crate.folder] = BuiltCrate(macros, helpers, folder, build, project, leave > Leave.NONE)
        else:
            message = f"The macros of {crate.name} are not built as they are now, so their code is not seen. {AGAIN}"
            problems.append(Problem("macro", crate.manifest, message))
    if leave == Leave.BUILD:
        _prune(store / "built", [each.folder for each in ready.values()])
    return ready, problems


def _whole_build(folder: Path) -> Build | None:
    """It is noted last. None also if its library has since been lost or damaged."""
    if not (noted := Cache(folder).get("build")):
        return None
    server, name, checksum = noted
    try:
        return Build(server, folder / name) if zlib.crc32((folder / name).read_bytes()) == checksum else None
    except OSError:
        return None


def _declared(source: str) -> tuple[dict[str, Kind], frozenset[str]]:
    macros: dict[str, Kind] = {}
    helpers: list[str] = []
    for suffix, options, function in _DECLARATION.findall(without_comments(source)):
        names = re.findall(r"\w+", options)  # `Name, attributes(one, two)`
        macros[names[0] if names else function] = _KINDS[suffix]
        helpers += names[2:]
    return macros, frozenset(helpers)


def _features(crates: dict[str, Crate], crate: Crate) -> list[str]:
    """As Cargo unifies them over the workspace's default builds."""
    users = (enabled_features(each, crates) for each in crates.values() if not each.is_proc_macro)
    return sorted({name for enabled in users for name in enabled.get(crate.folder, ()) if name in crate.features})


def _files(tree: SourceTree, crates: dict[str, Crate], crate: Crate, project: Path) -> dict[str, bytes]:
    """Those of the crate and of the local crates that it is built from, with their workspaces' manifests."""
    needed = {crate.folder: crate}
    for each in (waiting := [crate]):
        for dependency in (*each.dependencies, *each.build_dependencies):
            if dependency.folder in crates and dependency.folder not in needed:
                waiting.append(needed.setdefault(dependency.folder, crates[dependency.folder]))
    shared = {manifest_in(each.workspace) for each in needed.values()}
    inside = tuple(f"{folder}/" if folder else "" for folder in needed)
    own = (path for path in tree.stamps if path.startswith(inside) and crate_of(path, crates) in waiting)
    files = {path: tree.read(path) for path in {*own, *shared.intersection(tree.stamps)}}
    if lock := read_lock(tree, project, lock_path := join(crate.workspace, "Cargo.lock")):
        files[lock_path] = lock
    return dict(sorted(files.items()))


def _digest(crate: Crate, features: list[str], files: Mapping[str, bytes]) -> str:
    """Line endings are left out: a commit and its checkout may differ in them."""
    contents = [(path, hashlib.sha256(body.replace(b"\r\n", b"\n")).digest()) for path, body in files.items()]
    return hashlib.sha256(repr((crate.folder, features, contents)).encode()).hexdigest()[:24]


def _build(crate: Crate, features: list[str], files: dict[str, bytes], project: Path, folder: Path) -> str | None:
    """Why it failed, if it did."""
    from filelock import FileLock

    from .cargo_build import BuildFailed, Recipe, build
    from .macro_server import PROTOCOLS, MacroServer

    work = folder.parents[1] / "work"
    try:
        work.mkdir(parents=True, exist_ok=True)
        with FileLock(work / "lock"):
            if (whole := _whole_build(folder)) and whole.server.exists():
                return None  # another process built it meanwhile, and may be using it
            if folder.exists() and not whole:  # what harmed it may have harmed Cargo's copy, which Cargo would trust
                shutil.rmtree(work / "target", ignore_errors=True)
            built = build(Recipe(crate, features, files, dict(_patches(crate, files))), project, work)
            if MacroServer(built.server).protocol() not in PROTOCOLS:
                raise NotExpanded("speaks a protocol that is not known", is_final=True)
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir(parents=True)
            shutil.copy(built.library, library := folder / f"macros{built.library.suffix}")
            Cache(folder).put("build", (built.server, library.name, zlib.crc32(library.read_bytes())))
    except NotExpanded as error:
        return f"This Rust's macro server {error}. Choose Rust 1.82 to 1.97 with RUSTUP_TOOLCHAIN."
    except (BuildFailed, Failure, OSError) as error:
        return str(error)
    return None


def _patches(crate: Crate, files: Mapping[str, bytes]) -> Iterator[tuple[str, dict[str, dict[str, object]]]]:
    """Less those that point to a folder which this build does not need."""
    import tomli

    from ...base.text import decode
    from ..workspace.toml import table

    def is_copied(spec: dict[str, object]) -> bool:
        return "path" not in spec or manifest_in(join(crate.workspace, str(spec["path"]))) in files

    for source, patches in table(tomli.loads(decode(files[manifest_in(crate.workspace)])), "patch").items():
        yield source, {name: table(spec) for name, spec in table(patches).items() if is_copied(table(spec))}


def _prune(built: Path, in_use: list[Path]) -> None:
    def oldest_first(folder: Path) -> list[Path]:
        return sorted(folder.glob("*"), key=lambda each: each.stat().st_mtime)

    for old in [each for each in oldest_first(built) if each not in in_use][:-KEPT_BUILDS]:
        shutil.rmtree(old, ignore_errors=True)
    for folder in in_use:
        for old in oldest_first(folder / "expansions")[:-KEPT_EXPANSIONS]:
            old.unlink(missing_ok=True)
