"""The project as one HTML page that needs no other file and may fetch nothing."""

import base64
import hashlib
import html
import json
from dataclasses import dataclass
from pathlib import Path
from string import Template

from ...scanner.model import ContractNode, DeployedAsEdge, FunctionNode, Json, Node, StorageNode
from ..encoding import all_printable
from ..queries.findings import ranked, standing
from ..queries.lookup import caveats, own_contracts
from ..queries.statements import Fact
from ..queries.story import findings_on, story
from ..queries.traces.turned import Traces
from ..queries.wording import bare_name, full_label, label, place
from ..snapshot import Snapshot
from ..text import printable
from .contents import Contents
from .drawing import drawing
from .steps import for_page
from .tables import tables_for_page

ASSETS = Path(__file__).with_name("assets")
_SCRIPTS = ("dom.js", "map.js", "tables.js", "inside.js", "side.js", "steps.js", "search.js", "main.js")


@dataclass(frozen=True, slots=True)
class Page:
    html: str
    policy: str  # its Content-Security-Policy
    versions: dict[str, str]  # digests of the `drawing`, and of the `details` beside it


def as_page(contents: Contents, live_script: str = "") -> Page:
    """`live_script` is for a server that keeps the page current; only with it may the page connect, to that server."""
    parts = {"drawing": _embedded(drawing(contents.snapshot)), "details": _embedded(_details(contents))}
    versions = {name: hashlib.sha256(text.encode()).hexdigest()[:16] for name, text in parts.items()}
    style = _asset("page.css")
    script = "\n".join(['"use strict";', *map(_asset, _SCRIPTS), live_script])
    policy = f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}; img-src data:; base-uri 'none'"
    policy += "; form-action 'none'" + ("; connect-src 'self'" if live_script else "")
    text = Template(_asset("page.html")).substitute(
        parts | {f"{name}_version": version for name, version in versions.items()},
        title=html.escape(printable(contents.snapshot.name)),
        policy=policy,
        style=style,
        script=script,
    )
    return Page(text, policy, versions)


def _details(contents: Contents) -> Json:
    snapshot = contents.snapshot
    own = own_contracts(snapshot)
    findings = [
        {**finding.to_json(), "standing": standing(finding), "place": place(finding.path, finding.line)}
        for finding in ranked(snapshot.findings)
    ]
    return {
        "name": snapshot.name,
        "purpose": snapshot.purpose,
        "caveats": caveats(snapshot),
        "counts": {"contract": len(own), "entry point": sum(len(each.functions) for each in own)},
        "nodes": {node.id: _node(snapshot, node, contents.traces) for node in snapshot.nodes.values()},
        "tables": tables_for_page(snapshot),
        "findings": findings,
        "notes": contents.notes,
        "memories": contents.memories,
    }


def _node(snapshot: Snapshot, node: Node, traces: Traces) -> Json:
    deployed = [each.id for each in snapshot.sources(node.id, DeployedAsEdge)]
    sections = [section for section in story(snapshot, node) if section.title != "Findings"]
    return {
        "kind": node.kind,
        "name": label(node),
        "shortName": _short_name(snapshot, node),
        "fullName": full_label(node),
        "soughtAs": _sought_as(node),
        "place": place(node.path, node.line),
        "contract": deployed[0] if deployed else node.owner or None,
        "testOnly": bool((owner := snapshot.get(node.owner or node.id, ContractNode)) and owner.test_only),
        "findings": [finding.id for finding in ranked(findings_on(snapshot, node))],
        "story": [[section.title, [_fact(fact, node) for fact in section.facts]] for section in sections],
        "traced": for_page(snapshot, node, traces),
    }


def _sought_as(node: Node) -> list[str]:
    """What a person may type for it."""
    if isinstance(node, StorageNode):
        return list(dict.fromkeys(filter(None, [bare_name(node), node.key, node.ledger_name])))
    return [node.title]


def _short_name(snapshot: Snapshot, node: Node) -> str:
    """For where a path beside it tells namesakes apart."""
    owner = snapshot.nodes.get(node.owner)
    name = bare_name(node) if isinstance(node, StorageNode) else node.title
    return f"{owner.title}.{name}" if owner and isinstance(node, FunctionNode | StorageNode) else name


def _fact(fact: Fact, node: Node) -> list[str]:
    """Its text, its link and its place."""
    if fact.node_id == node.id:
        return [fact.text]
    return [fact.text, fact.node_id or "", fact.place + (f", from {fact.via}" if fact.via else "")]


def _embedded(data: Json) -> str:
    """JSON that cannot end its script element."""
    return json.dumps(all_printable(data), separators=(",", ":")).replace("<", "\\u003c")


def _asset(name: str) -> str:
    return (ASSETS / name).read_text("utf-8")


def _hash(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
