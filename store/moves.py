"""Brings a project's personal data along when git appears, or when the project moves in its repository."""

import shutil
from contextlib import suppress
from pathlib import Path

from ..base import git
from . import cached
from .errors import Failure
from .files import exclusive, stamp
from .personal import (
    IGNORE_PRIVATE,
    LOCK,
    TRAIL,
    Trail,
    config_identity,
    create,
    has_left,
    has_vault,
    is_store,
    own_files,
    stores_under,
)
from .project import Project
from .routes import History, Place


def take_private(project: Project) -> None:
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
    """The store to use. Git is asked once for each state of the work tree, and only if some project is missing."""
    top, stores, own = project.git_root, project.stores, project.personal
    assert top and stores and project.git_dir
    here, identity = _place(project.root, top), config_identity(project.root)
    places = {_place(store, stores): store for store in others}
    renamed = [place for place, store in places.items() if identity and Trail(store).config == identity]
    missing = [place for place in places if not has_vault(top / place)]
    is_empty = has_left(project)
    if not (renamed or missing or is_empty):
        return own
    state = [*missing, *map(stamp, (project.root, project.git_dir / "HEAD", project.git_dir / "index")), is_empty]
    known = cached.load(project, "moves")
    if known and known[0] == state and not renamed:
        return places.get(known[1], own)
    history, chosen = History(top), here
    try:
        if is_empty and (went := history.route(here, "HEAD")) and has_vault(top / went[-1]):
            _move(stores, here, went[-1])
            return own
        for place in dict.fromkeys(renamed + missing):
            if place in renamed and config_identity(top / place) != identity:
                _move(stores, place, here)
            elif history.had(place):
                if history.route(place, "HEAD")[-1:] == [here]:
                    _move(stores, place, here)
            elif here in Trail(places[place]).former or place in history.route(here, "--all"):
                chosen = place
        # Unless it is a later project's, what was saved on this branch joins what was saved on the other.
        if chosen != here and is_store(own) and not history.has_both(here, chosen):
            _move(stores, here, chosen)
    except (git.GitError, Failure, OSError):
        return places.get(chosen, own)  # `doctor` names a store that stays unclaimed
    cached.save(project, "moves", [state, chosen])
    return places.get(chosen, own)


def unclaimed(project: Project) -> dict[Path, Path]:
    """The stores that hold memories or runs, by the folder where their project no longer is."""
    top, stores = project.git_root, project.stores
    found: dict[Path, Path] = {}
    for store in stores_under(stores) if stores else ():
        assert top and stores
        root = top / store.relative_to(stores)
        gone = not has_vault(root) if Trail(store).config else not root.is_dir()
        if gone and store != project.personal and any(any(store.glob(f"{each}/*.*")) for each in ("memories", "runs")):
            found[root] = store
    return found


def _place(folder: Path, top: Path) -> Place:
    return "".join(f"{part}/" for part in folder.relative_to(top).parts)


def _move(stores: Path, old: Place, new: Place) -> None:
    was, trail = Trail(stores / old), Trail(stores / new)
    trail.config, trail.former = trail.config or was.config, sorted({old, *was.former, *trail.former} - {new})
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
