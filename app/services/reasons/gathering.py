"""All that may hold a reason: comments, decision records, docs, the libraries' comments, and commits."""

import shutil
from collections.abc import Iterator

from ....base.collector import collector_paused
from ....base.progress import Progress, counted
from ....scanner.cache import Cache
from ....scanner.local.libraries import Libraries
from ....scanner.model import DecisionNode, DocNode
from ....scanner.model.reasons import Source
from ....scanner.reasons.comments import comments_in
from ....scanner.reasons.items import is_product
from ....scanner.workspace.cargo import read_crates
from ....scanner.workspace.disk import DiskTree
from ....scanner.workspace.per_file import PerFile
from ....store.project import Project
from ....store.queries.reasons.cues import reasons_in
from ....store.queries.reasons.written import Written
from ....store.snapshot import Snapshot
from ...pipeline.rescan import building
from ...pipeline.stamps import code_stamp, digest
from .commits import commit_sources
from .pages import read_page, with_successors

UNWATCHED_SECONDS = 15  # an agent's host gives up on a tool that takes long
_READERS = "scanner/reasons", "app/services/reasons"


def gather(snapshot: Snapshot, progress: Progress | None = None) -> Written:
    """Only what is new since the last call is read. With nobody to see `progress`, commits get a limited time."""
    project = snapshot.project
    with building, collector_paused():
        tree, cache = DiskTree(project.root), _cache(project)
        comments = PerFile(tree, cache, "comments", comments_in)
        paths = counted(progress, "Reading comments", list(filter(is_product, tree.stamps)))
        files = [comments[path] for path in paths]
        sources = [source for file in files for source in file.comments]
        comments.save()
        commits, notes = commit_sources(project, cache, progress, None if progress else UNWATCHED_SECONDS)
        sources += [*_pages(snapshot, tree, cache), *_of_libraries(project, tree, cache), *commits]
        return Written(sources, {item.label for file in files for item in file.items}, notes)


def _cache(project: Project) -> Cache:
    """What another release read is of no use, and is deleted."""
    folder = project.cache / f"reasons-{digest(map(code_stamp, _READERS))}"
    for old in set(project.cache.glob("reasons-*")) - {folder}:
        shutil.rmtree(old, ignore_errors=True)
    return Cache(folder)


def _pages(snapshot: Snapshot, tree: DiskTree, cache: Cache) -> Iterator[Source]:
    """Of a doc that is no decision record, only the sentences that give a reason."""
    pages = PerFile(tree, cache, "pages", read_page)

    def read(kind: type[DocNode | DecisionNode]) -> list[Source]:
        paths = (node.path for node in snapshot.of_kind(kind) if node.path and node.path in tree.stamps)
        return [source for path in paths for source in pages[path]]

    yield from with_successors(read(DecisionNode))
    for doc in read(DocNode):
        if said := tuple(reason for each in doc.paragraphs for reason in reasons_in(each)):
            yield doc._replace(kind="doc", paragraphs=said)
    pages.save()


def _of_libraries(project: Project, tree: DiskTree, cache: Cache) -> Iterator[Source]:
    """The dependencies that use the SDK, where Cargo has downloaded them."""
    libraries = Libraries(tree, read_crates(tree, cache)[0], project.root, with_sketched=True)
    for folder, files in libraries.trees.items():
        crate = libraries.crates[folder]
        comments = PerFile(files, cache, f"comments {folder}", comments_in)
        for path in files.stamps:
            if path.startswith(f"{folder}/") and is_product(path.removeprefix(folder)):
                origin = f"{crate.name} {crate.version}{path.removeprefix(folder)}"
                yield from (source._replace(kind="library", origin=origin) for source in comments[path].comments)
        comments.save()
