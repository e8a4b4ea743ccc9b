"""Features, which every clone has, and runs, most of which only this one does."""

import os

from ....scanner.model import Problem
from ....store.snapshot import Snapshot
from . import Scan

ORDER = 60


def shared(scan: Scan) -> None:
    folder = scan.project.vault / "features"
    scan.watch(folder)
    if os.path.lexists(folder):
        from ....store.lineage.features import read_features
        from ....store.lineage.nodes import feature_graph

        features, problems = read_features(scan.project)
        scan.graph.problems += problems
        scan.graph.merge(feature_graph(Snapshot(scan.project, scan.graph), features))


def local(scan: Scan) -> None:
    folders = scan.project.personal / "runs", scan.project.vault / "runs"
    scan.watch(*folders)
    if any(map(os.path.isdir, folders)):
        from ....store.lineage.nodes import MOST_RUNS, run_graph
        from ....store.lineage.runs import Runs

        runs, root = Runs(scan.project), scan.project.root
        scan.graph.merge(run_graph(Snapshot(scan.project, scan.graph), runs.all(MOST_RUNS)))
        unread = ((os.path.relpath(path, root).replace(os.sep, "/"), why) for path, why in runs.unread)
        scan.graph.problems += [Problem("config", path, f"{path}: {why}.") for path, why in unread]
