"""The code that an upgrade starts from: a git ref, or the commit that a deployment was built from."""

from ...base import git
from ...scanner.cache import Borrowed
from ...scanner.model import DeploymentNode, Graph, Problem
from ...scanner.packed import PackedGraph, Parts, pack
from ...scanner.rules.compare import compare
from ...scanner.workspace.commit import CommitTree, UnknownRef, commit_of
from ...scanner.workspace.disk import DiskTree
from ...scanner.workspace.versions import as_committed
from ...store import cached
from ...store.errors import Misuse
from ...store.personal.routes import History
from ...store.project import Project
from ...store.vault.config import Config
from .local import Local, are_alike, is_expanded, local_for, local_stamp, with_shared_hashes
from .scanning import scanner_cache, shared_graph
from .stamps import code_stamp

KEPT_GRAPHS = 6
# Where the deployed interface already gave the second finding, the first would repeat it.
_DEPLOYED_RULES = {"abi-error-renumbered": "abi-deployed-errors", "abi-function-changed": "abi-deployed-functions"}


def add_baseline_findings(project: Project, graph: Graph, deployments: list[DeploymentNode]) -> None:
    """Compares each deployed contract with the commit that it was built from."""
    by_commit: dict[str, dict[str, DeploymentNode]] = {}
    for node in deployments:
        if node.baseline and node.contract:
            by_commit.setdefault(node.baseline, {}).setdefault(node.contract, node)
    known = {finding.id for finding in graph.findings}
    reported = {(finding.rule, finding.node_id) for finding in graph.findings}
    for commit, deployed in by_commit.items():
        try:
            old, new = graphs_to_compare(project, commit, graph)
        except Misuse as error:
            titles = ", ".join(node.title for node in deployed.values())
            graph.problems.append(Problem("config", ".git", f"The upgrade of {titles} was not checked. {error}"))
            continue
        for node in deployed.values():
            node.upgrade_checked = True
        networks = ", ".join(sorted({node.network for node in deployed.values()}))
        for finding in compare(old, new, f"{commit[:8]} (deployed on {networks})", deployed):
            if finding.id not in known and (_DEPLOYED_RULES.get(finding.rule), finding.node_id) not in reported:
                known.add(finding.id)
                graph.findings.append(finding)


def graphs_to_compare(project: Project, old: str, new: str | Graph) -> tuple[Graph, Graph]:
    """Two versions, seen equally well, so that nothing hidden seems to come or go. `new` may be the current graph."""
    if not local_stamp(project):
        return graph_at(project, old), graph_at(project, new) if isinstance(new, str) else new
    before = local_for(project, _tree(project, old))
    after = local_for(project, _tree(project, new) if isinstance(new, str) else DiskTree(project.root))
    if are_alike(before, after):
        graphs = graph_at(project, old, before), graph_at(project, new, after) if isinstance(new, str) else new
        if all(is_expanded(each.problems) for each in graphs):
            return graphs
    return graph_at(project, old), graph_at(project, new) if isinstance(new, str) else shared_graph(project)


def local_graph_at(project: Project, ref: str) -> Graph:
    """With as much as this machine can see of that version."""
    local = local_for(project, _tree(project, ref)) if local_stamp(project) else Local()
    graph = graph_at(project, ref, local)
    graph.problems += local.problems
    return graph


def _tree(project: Project, ref: str) -> CommitTree:
    try:
        return tree_at(project, ref)
    except UnknownRef as error:
        raise Misuse(str(error)) from error


def graph_at(project: Project, ref: str, local: Local | None = None) -> Graph:
    """Read from git's objects; the work tree is not touched."""
    additions = (local or Local()).additions
    graphs: dict[str, Parts] = cached.load(project, "baselines") or {}
    name = Config.load(project).name
    prefix = f"{code_stamp('scanner')} {name} {additions.stamp} "
    if prefix + ref in graphs:
        return PackedGraph(graphs[prefix + ref]).whole()

    from ...scanner.scan import scan

    try:
        if prefix + (commit := commit_of(project.root, ref)) in graphs:
            return PackedGraph(graphs[prefix + commit]).whole()
        tree = tree_at(project, commit)
        cache = None if additions.stamp else Borrowed(scanner_cache(project))
        graph = scan(as_committed(DiskTree(project.root), tree), name, cache, additions=additions)
        graph = with_shared_hashes(graph, graph_at(project, commit)) if additions.stamp else graph
    except UnknownRef as error:
        raise Misuse(str(error)) from error
    # What was absent then has nothing to be compared with, unless it is a submodule that is here now.
    unfetched = [path for path, gap in tree.gaps.items() if gap == "submodule"]
    for path in unfetched:
        if any(each.startswith(f"{path}/") and each.endswith("Cargo.toml") for each in DiskTree(project.root).stamps):
            way_out = f"Run `git -C {path} fetch`, with --unshallow if it is shallow."
            raise Misuse(f"The commit of the submodule {path} that `{ref}` records is not in this clone. {way_out}")
    if broken := [problem.path for problem in graph.problems if problem.is_unparsed and problem.kind != "absent"]:
        raise Misuse(f"{broken[0]} does not parse at `{ref}`, so that code is not known in full. Name another commit.")
    if unfetched or not is_expanded(graph.problems):  # that may be mended by the next time
        return graph
    graphs = cached.load(project, "baselines") or graphs  # it may have grown since
    newest = [*graphs.items(), (prefix + tree.commit, pack(graph))][-KEPT_GRAPHS:]
    cached.save(project, "baselines", dict(newest))
    return graph


def tree_at(project: Project, ref: str) -> CommitTree:
    commit = commit_of(project.root, ref)
    tree = CommitTree(project.root, commit)
    manifests = [path for path in tree.stamps if path.endswith("Cargo.toml")]
    if manifests and all((project.root / path).is_file() for path in manifests):
        return tree  # it has not moved, and asking git about that is slow
    place = _former_place(project, commit)
    return tree if place is None else CommitTree(project.root, commit, place)


def _former_place(project: Project, commit: str) -> str | None:
    """The project's folder in that commit, if it has moved since. Today's folder would hold no code there."""
    top = project.git_root
    assert top
    try:
        return History(top).origin("".join(f"{part}/" for part in project.root.relative_to(top).parts), commit)
    except git.GitError as error:
        raise Misuse(f"Git could not say where the project was at {commit[:8]}: {error}.") from error
