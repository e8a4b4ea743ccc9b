"""The project's state in people's words: the human text of its crate, module and contract notes."""

from ....scanner.model import ContractNode, CrateNode, ModuleNode, ProjectNode
from ....store.errors import Misuse
from ....store.queries.lookup import find_node
from ....store.snapshot import Snapshot
from ....store.text import plural
from .definition import few

KINDS = (ProjectNode, CrateNode, ModuleNode, ContractNode)


def state_list(snapshot: Snapshot) -> str:
    written = {each.node_id: each for each in snapshot.writings() if each.node_id}
    nodes = snapshot.of_kind(*KINDS)
    rows = [
        f"- {node.id} ({plural(len(writing.text), 'character')}): {_opening(writing.text)}"
        for node in nodes
        if (writing := written.get(node.id))
    ]
    head = "Notes with human text, and how each opens. Ask for one by its id to read it."
    blank = [node.id for node in nodes if node.id not in written and not isinstance(node, ModuleNode)]
    tail = [f"\nNothing is written yet on: {few(blank, 20)}. Ask for one to learn where to write."] if blank else []
    return "\n".join([head if rows else "No crate, module or contract note has human text.", *rows, *tail])


def state_of(snapshot: Snapshot, name: str) -> str:
    node = snapshot.node(f"module:{name}") or snapshot.node(f"crate:{name}") or find_node(snapshot, name)
    if not isinstance(node, KINDS):
        raise Misuse(f"{node.id} is not a crate, module or contract. describe_node shows the text of any note.")
    texts = [each for each in snapshot.writings() if each.node_id == node.id]
    if not texts:
        place = snapshot.note_path(node.id)
        return f"Nothing is written on {node.id} yet. Write below the auto block of {place}, which `scan` makes."
    return "\n\n".join(
        "\n".join([f"On {node.id}, quoted from {each.path}:", *(f"> {line}" for line in each.text.splitlines())])
        for each in texts
    )


def _opening(text: str) -> str:
    words = " ".join(word for line in text.splitlines() if not line.startswith("#") for word in line.split())
    return f'"{words[:120]}{"…" if len(words) > 120 else ""}"'
