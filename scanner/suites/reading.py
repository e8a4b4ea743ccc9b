"""Reads every Rust file that has tests. After an edit that no test can see, only that file is read again."""

import hashlib

from ..cache import Cache
from ..workspace.cargo import Crate
from ..workspace.per_file import PerFile, read_source
from ..workspace.tree import SourceTree
from .bodies import Body
from .model import Suite, Target, Use
from .reach import Reach, TestRun
from .summary import has_tests, summarise


def read_suites(tree: SourceTree, crates: dict[str, Crate], cache: Cache) -> list[Suite]:
    tested = PerFile(tree, cache, "has-tests", has_tests, names_only=True)
    files = {path: tested[path] for path in tree.stamps if path.endswith(".rs")}
    tested.save()
    layout = _digest((crates, files))
    if (kept := cache.get("suites")) and kept[0] == layout and all(_same(tree, *each) for each in kept[1]):
        return kept[2]
    summaries = PerFile(tree, cache, "test-code", summarise, names_only=True)
    reach = Reach(tree, crates, summaries)
    suites = [
        _suite(path, [(test, reach.follow(path, test)) for test in summaries[path].tests])
        for path in files
        if files[path] and summaries[path].tests
    ]
    summaries.save()
    # Nearly any edit to a file with tests moves their lines, so only the other files get a digest.
    basis = [(path, tree.stamps[path], None if files[path] else _digest(summaries[path])) for path in summaries.used]
    cache.put("suites", (layout, basis, suites))
    return suites


def _same(tree: SourceTree, path: str, stamp: str, digest: str | None) -> bool:
    return tree.stamps[path] == stamp or (bool(digest) and _digest(summarise(path, read_source(tree, path))) == digest)


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()


def _suite(path: str, runs: list[tuple[Body, TestRun]]) -> Suite:
    uses: dict[Target, Use] = {}
    for test, run in runs:
        auth = "checked" if run.checks_auth else "mocked" if run.mocks_all else "untouched"
        for (item, method), place in run.called.items():
            target = Target(item, method, frozenset(run.registered if item.kind == "trait" else ()))
            uses.setdefault(target, Use(test.line, place, set())).auth.add(auth)
        for item, place in run.registered.items():
            uses.setdefault(Target(item), Use(test.line, place, set()))
    mocks_all = any(run.mocks_all for _, run in runs) and not any(r.checks_auth or r.expects_denial for _, r in runs)
    return Suite(path, runs[0][0].line, len(runs), mocks_all, uses)
