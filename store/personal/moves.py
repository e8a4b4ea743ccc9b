"""Brings a project's personal data along when git appears, or when the project moves in its repository."""

import shutil
from contextlib import suppress
from pathlib import Path

from ...base import git
from .. import cached
from ..errors import Failure
from ..files import exclusive, stamp
from ..project import Project
from .folder import (
    IGNORE_PRIVATE,
    LOCK,
    TRAIL,
    Trail,
    config_identity,
    create,
    has_vault,
    is_store,
    own_files,
    stores_under,
)
from .routes import History, Place


def take_private(project: Project) -> None:
    """Moves what was saved before the project was in git from the vault's private/ into the git directory."""
    private, ignore = project.vault / "private", project.vault / ".gitignore"
    with suppress(OSError, Failure, git.GitError):
        tracked = [name.lower() for name in git.tracked_files(project.vault)]
        # What came with a clone is someone else's, and must not pass for the user's own memories.
        if any(name.startswith("private/") for name in tracked) or (private / ".git").is_file():
            return
        create(project)
        for name in (LOCK, ".gitignore"):
            (private / name).unlink(missing_ok=True)
        _merge(private, project.personal)
        if private.exists():
            shutil.rmtree(private)
        if ".gitignore" not in tracked and ignore.is_file() and ignore.read_bytes() == IGNORE_PRIVATE.encode():
            ignore.unlink()


def follow(project: Project, others: list[Path]) -> Path:
    """The store to use. Git is asked once for each state of the work tree, and only if something may have moved."""
    top, stores, own = project.git_root, project.stores, project.personal
    assert top and stores and project.git_dir
    here, identity = _place(project.root, top), config_identity(project.root)
    places = [_place(store, stores) for store in others]
    missing = [place for place in places if not has_vault(top / place)]
    if not missing and Trail(own).config == identity and is_store(own):
        return own
    state = [*missing, identity, *map(stamp, (project.root, project.git_dir / "HEAD", project.git_dir / "index"))]
    known = cached.load(project, "moves")
    if known and known[0] == state and (known[1] == here or known[1] in places):
        return stores / known[1]
    chosen = here
    with suppress(git.GitError, Failure, OSError):  # `doctor` names a store that stays unclaimed
        history = History(top)
        _move_all(stores, _moves_by_trail(history, top, stores, here))
        for place in (each for each in missing if is_store(stores / each)):
            if not history.had(place):
                is_later = here in Trail(stores / place).former or place in history.route(here, "--all")
                chosen = place if is_later else chosen
            elif history.route_since(place, Trail(stores / place).commit)[-1:] == [here]:
                _move(stores, place, here)
        # Unless it is a later project's, what was saved on this branch joins what was saved on the other.
        if chosen != here and is_store(own) and not history.has_both(here, chosen):
            _move(stores, here, chosen)
        cached.save(project, "moves", [state, chosen])
    return stores / chosen


def _moves_by_trail(history: History, top: Path, stores: Path, here: Place) -> dict[Place, Place]:
    """The projects that have moved since their store was last written, whether or not another took their folder."""
    vaults = {config_identity(top / place): place for place in (*history.vaults(), here)}
    moves: dict[Place, Place] = {}
    for store in stores_under(stores):
        place, trail = _place(store, stores), Trail(store)
        if trail.config:
            route = [vaults[trail.config]] if vaults.get(trail.config, place) != place else []
            route = route or history.route_since(place, trail.commit)
            if route and has_vault(top / route[-1]):
                moves[place] = route[-1]
    return moves


def _move_all(stores: Path, moves: dict[Place, Place]) -> None:
    """A store leaves before another takes its place. Of two that swap, one steps aside first."""
    while moves:
        if ready := [old for old, new in moves.items() if new not in moves]:
            _move(stores, ready[0], moves.pop(ready[0]))
        else:
            old = next(iter(moves))
            moves[aside := f"{old}.moving/"] = moves.pop(old)
            _move(stores, old, aside)


def unclaimed(project: Project) -> dict[Path, Path]:
    """The stores that hold memories or runs, by the folder where their project no longer is."""
    top, stores = project.git_root, project.stores
    if not top or not stores:
        return {}
    found: dict[Path, Path] = {}
    for store in stores_under(stores):
        root = top / store.relative_to(stores)
        gone = not has_vault(root) if Trail(store).config else not root.is_dir()
        if gone and store != project.personal and any(any(store.glob(f"{each}/*.*")) for each in ("memories", "runs")):
            found[root] = store
    return found


def _place(folder: Path, top: Path) -> Place:
    return "".join(f"{part}/" for part in folder.relative_to(top).parts)


def _move(stores: Path, old: Place, new: Place) -> None:
    was, trail = Trail(stores / old), Trail(stores / new)
    trail.config, trail.commit = trail.config or was.config, ""
    trail.former = sorted({old, *was.former, *trail.former} - {new})
    _merge(stores / old, stores / new)
    trail.save()


def _merge(source: Path, target: Path) -> None:
    """Moves one store into another. The lock goes last, so that a move which is cut short is taken up again."""
    target.mkdir(parents=True, exist_ok=True)
    (target / LOCK).touch()
    first, second = sorted((source, target))
    with exclusive(first / LOCK), exclusive(second / LOCK):
        files = [path for path in own_files(source) if path not in (source / LOCK, source / TRAIL)]
        for path in files:
            _move_file(path, target / path.relative_to(source))
    for name in (TRAIL, LOCK):
        (source / name).unlink(missing_ok=True)
    folders = {source, *(each for path in files for each in path.parents if source in each.parents)}
    for folder in sorted(folders, reverse=True):
        with suppress(OSError):
            folder.rmdir()


def _move_file(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    if target.exists() and target.suffix == ".jsonl":  # logs merge by union
        with target.open("ab") as log:
            log.write(b"\n" + source.read_bytes())
        source.unlink()
        return
    while target.exists() and target.read_bytes() != source.read_bytes():
        target = target.with_stem(f"{target.stem}-moved")
    shutil.move(source, target)
