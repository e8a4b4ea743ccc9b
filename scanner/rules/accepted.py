"""Findings that a source comment accepts: `// stellar-memory: accept <rule> <reason>`.

The comment stands above a function or inside it, above a key's declaration or a line that uses the key, or above a
contract. It also counts at the end of such a line.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

from ..cache import Cache
from ..model import Finding, Graph, Json, Node, Problem
from ..prose.comments import RUST, comment_lines, rust_code
from ..workspace.files import PerFile
from ..workspace.tree import SourceTree

_ACCEPT = re.compile(r"stellar-memory:\s*accept\b[\s(]*([\w-]*)[\s):,–—-]*(.*)")  # noqa: RUF001
_ATTRIBUTE = re.compile(r"#\[(?:[^\[\]]|\[[^\[\]]*\])*\]")
_DECLARED = re.compile(r"\s*(?:pub(?:\([^)]*\))?\s+)?(?:(?:const|static)\s+(\w+)|(\w+)\s*(?:[,({=]|$))")


class Acceptance(NamedTuple):
    rule: str
    reason: str
    path: str
    line: int
    code_line: int  # the code that it stands above or beside
    declares: str | None  # the variant or constant there
    in_enum: str | None


def read_acceptances(tree: SourceTree, cache: Cache) -> list[Acceptance]:
    files = PerFile(tree, cache, "acceptances", _read)
    found = [each for path in tree.stamps if path.endswith(".rs") for each in files[path]]
    files.save()
    return found


def accept(graph: Graph, findings: Iterable[Finding], acceptances: list[Acceptance]) -> None:
    for finding in findings:
        for each in acceptances:
            if each.rule == finding.rule and each.reason and _covers(each, finding, graph):
                finding.accepted = {"reason": each.reason, "path": each.path, "line": each.line}
                break


def faults(acceptances: list[Acceptance]) -> list[Problem]:
    """The comments that cannot be honoured."""
    if not acceptances:
        return []
    from difflib import get_close_matches

    from .catalog import all_rules

    rules = [rule.id for rule in all_rules()]
    problems: list[Problem] = []
    for each in acceptances:
        if each.rule not in rules:
            guess = "".join(f" Did you mean `{close}`?" for close in get_close_matches(each.rule, rules, 1))
            fault = f"there is no rule `{each.rule}`.{guess or ' `check --json` gives the rule of each finding.'}"
        elif not each.reason:
            fault = f"it gives no reason. Write why after `{each.rule}`."
        else:
            continue
        problems.append(Problem("config", each.path, f"{each.path}:{each.line} accepts nothing: {fault}", each.line))
    return problems


def _read(path: str, text: str) -> list[Acceptance]:
    if "stellar-memory:" not in text:
        return []
    code = _ATTRIBUTE.sub(lambda found: "\n" * found[0].count("\n"), rust_code(text)).split("\n")
    found: list[Acceptance] = []
    lines, continues_at = text.split("\n"), None
    for comment in comment_lines(text, RUST):
        if words := _ACCEPT.match(comment.text):
            at = next((at for at in range(comment.line - 1, len(code)) if code[at].strip()), len(code) - 1)
            declared = _DECLARED.match(code[at])
            enum = re.search(r"\benum\s+(\w+)[^{};]*\{[^{}]*\Z", "\n".join(code[:at]))
            name = (declared[1] or (declared[2] if enum else None)) if declared else None
            found.append(Acceptance(words[1], words[2], path, comment.line, at + 1, name, enum[1] if enum else None))
            continues_at = comment.line + 1 if words[2] and not comment.after_code else None
        elif comment.line == continues_at and comment.text and _is_plain(lines[comment.line - 1]):
            found[-1] = found[-1]._replace(reason=f"{found[-1].reason} {comment.text}")
            continues_at = comment.line + 1
    return found


def _is_plain(line: str) -> bool:
    """A reason runs on through `//` lines, but not into the item's documentation."""
    return re.match(r"\s*//(?![/!])", line) is not None


def _covers(acceptance: Acceptance, finding: Finding, graph: Graph) -> bool:
    node = graph.nodes.get(finding.node_id or "")
    if node is None:
        return False
    if node.kind == "storage":
        return _declares(acceptance, node, graph) or _uses(acceptance, node, graph)
    # A Cargo feature may give the function another body, and the comment is about the one that it stands at.
    others = (each for each in node.data.get("underFeatures", ()) if "line" in each)
    own: Json = {"path": node.path, "line": node.line or 0, "endLine": node.data.get("endLine", node.line or 0)}
    body = next((each for each in others if (each["path"], each["line"]) == (finding.path, finding.line)), own)
    return acceptance.path == body["path"] and body["line"] <= acceptance.code_line <= body["endLine"]


def _declares(acceptance: Acceptance, key: Node, graph: Graph) -> bool:
    spelling = "::".join(filter(None, (acceptance.in_enum, acceptance.declares)))
    if not acceptance.declares or spelling not in re.findall(r"[\w:]+", key.data.get("key", "")):
        return False
    declared = graph.nodes.get(key.data.get("types", {}).get(acceptance.in_enum, ""))
    if declared:
        return declared.path == acceptance.path
    return acceptance.path == key.path or any(path == acceptance.path for path, _ in _places(key, graph))


def _uses(acceptance: Acceptance, key: Node, graph: Graph) -> bool:
    return (acceptance.path, acceptance.code_line) in _places(key, graph)


def _places(key: Node, graph: Graph) -> set[tuple[str | None, int | None]]:
    acts = (edge.provenance[-1] for edge in graph.edges if edge.target == key.id and edge.provenance)
    return {(key.path, key.line), *((step.get("file"), step.get("line")) for step in acts)}
