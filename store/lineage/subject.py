"""From a name to the code that it stands for: a node's, a helper's, a file's or a feature's."""

import posixpath
import re
from dataclasses import dataclass, field

from ...scanner.model import (
    AssetNode,
    CallsEdge,
    ContractNode,
    CrateNode,
    EmitsEdge,
    EventNode,
    ExtendsEdge,
    FeatureNode,
    FunctionNode,
    IncludesEdge,
    Node,
    ProjectNode,
    ReadsEdge,
    Routine,
    StorageNode,
    WritesEdge,
)
from ..errors import Misuse, NotFound
from ..memory.code import CONSTANT, HELPER, CodeView, is_node
from ..memory.globs import path_matches
from ..queries.links import functions_of, site
from ..queries.lookup import find_node
from ..queries.wording import some
from ..snapshot import Snapshot
from .features import find_feature

_ACTED_ON = (ReadsEdge, WritesEdge, ExtendsEdge, EmitsEdge, CallsEdge)


@dataclass
class Subject:
    id: str  # a node's, a helper's, or a path
    node: Node | None = None
    entry_points: list[str] = field(default_factory=list[str])  # with all that they run
    routines: list[Routine] = field(default_factory=list[Routine])  # these alone, without what they call
    paths: list[str] = field(default_factory=list[str])  # whole files and folders
    globs: list[str] = field(default_factory=list[str])

    def holds(self, file: str) -> bool:
        within = any(path in (".", file) or file.startswith(f"{path}/") for path in self.paths)
        return within or any(path_matches(glob, file) for glob in self.globs)


def subject_of(view: CodeView, name: str) -> Subject:
    """A path need not exist: a deleted file has a history too."""
    snapshot, name = view.snapshot, name.strip()
    if not name or "\0" in name:
        raise Misuse("Name a function, a contract, a key, a file or a feature.")
    path = posixpath.normpath(name.replace("\\", "/").removeprefix(f"{view.root.as_posix()}/"))
    if path.startswith(("/", "../")) or path == "..":
        raise Misuse(f"{name} is outside the project. Give a path from its root.")
    if (feature := find_feature(snapshot, name)) and path not in view.files:
        return subject_of_node(snapshot, feature)
    if path == "." or path in view.files or any(file.startswith(f"{path}/") for file in view.files):
        return Subject(path, paths=[path])
    found = [each for each in view.meanings(name) if not each.startswith(CONSTANT)]
    for kind in ("contract:", "function:"):  # an event or a helper often has the name of its entry point
        found = [each for each in found if each.startswith(kind)] or found
    if len(found) > 1:
        raise NotFound(f"{len(found)} things are called {name}. Did you mean {some(found, 5)}?", suggestions=found[:5])
    if found and found[0].startswith(HELPER):
        return Subject(found[0], routines=[each for each in snapshot.routines if HELPER + each.name == found[0]])
    if (found and not is_node(found[0])) or (not found and not is_node(name) and re.search(r"/|\.\w{1,4}$", name)):
        path = found[0] if found else path
        if found or not snapshot.node(f"contract:{name.partition('.')[0]}"):
            return Subject(path, paths=[path])
    return subject_of_node(snapshot, snapshot.nodes[found[0]] if found else find_node(snapshot, name))


def subject_of_node(snapshot: Snapshot, node: Node) -> Subject:
    if isinstance(node, FunctionNode):
        return Subject(node.id, node, [node.id])
    if isinstance(node, ContractNode):
        return Subject(node.id, node, [each.id for each in functions_of(snapshot, node.id)])
    if isinstance(node, FeatureNode):
        functions = [each.id for each in snapshot.targets(node.id, IncludesEdge) if isinstance(each, FunctionNode)]
        return Subject(node.id, node, functions, paths=[node.path or ""], globs=node.paths)
    if isinstance(node, StorageNode | AssetNode | EventNode):
        sites = {site(edge) for edge in snapshot.incoming(node.id, *_ACTED_ON)}
        acting = [
            routine
            for routine in snapshot.routines
            if any(path == routine.path and routine.line <= (line or 0) <= routine.end_line for path, line in sites)
        ]
        return Subject(node.id, node, routines=acting)
    if isinstance(node, ProjectNode | CrateNode):
        return Subject(node.id, node, paths=[posixpath.dirname(node.path or "") or "."])
    files = [node.path] if node.path else [step.file for step in node.provenance if step.file]
    return Subject(node.id, node, paths=[] if node.line else files)
