"""Findings that a source comment accepts: `// stellar-memory: accept <rule> <reason>`.

The comment stands above a function or inside it, above a key's declaration or a line that uses the key, or above a
contract. It also counts at the end of such a line. It accepts one harm, or those that it names: `<rule>(Fee, Cap)`.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

from ..cache import Cache
from ..model import Accepted, BuildDifference, Finding, FunctionNode, Graph, Problem, StorageNode
from ..prose.comments import RUST, comment_lines, rust_code
from ..workspace.per_file import PerFile
from ..workspace.tree import SourceTree

_ACCEPT = re.compile(r"stellar-memory:\s*accept\b[\s(]*([\w-]*)(?:\(([^()]*)\))?[\s):,–—-]*(.*)")  # noqa: RUF001
_WORD = re.compile(r"\w+(?:-\w+)*")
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
    names: tuple[str, ...]  # of the harms that it is about


def read_acceptances(tree: SourceTree, cache: Cache) -> list[Acceptance]:
    files = PerFile(tree, cache, "acceptances", _read)
    found = [each for path in tree.stamps if path.endswith(".rs") for each in files[path]]
    files.save()
    return found


def accept(graph: Graph, findings: list[Finding], acceptances: list[Acceptance]) -> list[Problem]:
    """Marks the findings. Gives a problem for each comment that could mean several harms, and so accepts none."""
    unclear: list[Problem] = []
    covered: dict[str, set[str]] = {}
    for each in (each for each in acceptances if each.reason):
        near = [finding for finding in findings if each.rule == finding.rule and _covers(each, finding, graph)]
        meant = near if each.names else [finding for finding in near if _is_beside(each, finding)] or near
        harms = [(finding, harm) for finding in meant for harm in finding.harms or [""]]
        if each.names:
            harms = [(finding, harm) for finding, harm in harms if not harm or {*each.names} & {*_WORD.findall(harm)}]
        elif len(harms) > 1 and (names := _names(harm for _, harm in harms)):
            fault = f"it could mean {len(harms)} harms. Name those that it is about: `accept {each.rule}({names}) WHY`."
            unclear.append(_fault(each, fault))
            continue
        for finding, harm in harms:
            covered.setdefault(finding.id, set()).add(harm)
            if not finding.accepted and covered[finding.id] >= finding.harms.keys():
                finding.accepted = Accepted(each.reason, each.path, each.line, list(each.names))
    return unclear


def _is_beside(acceptance: Acceptance, finding: Finding) -> bool:
    return any((step.path, step.line) == (acceptance.path, acceptance.code_line) for step in finding.evidence)


def _names(harms: Iterable[str]) -> str:
    """A word for each harm: the first that it quotes, or else its last."""
    words = (_WORD.findall(harm.partition("`")[2])[:1] or _WORD.findall(harm)[-1:] for harm in harms)
    return ", ".join(dict.fromkeys(word for each in words for word in each))


def _fault(comment: Acceptance, fault: str) -> Problem:
    return Problem("config", comment.path, f"{comment.path}:{comment.line} accepts nothing: {fault}", comment.line)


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
        problems.append(_fault(each, fault))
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
            rule, named, reason = words.groups("")
            if not reason:  # the brackets hold the reason
                named, reason = "", named
            place = path, comment.line, at + 1, name, enum[1] if enum else None
            found.append(Acceptance(rule, reason, *place, tuple(_WORD.findall(named))))
            continues_at = comment.line + 1 if reason and not comment.after_code else None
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
    if isinstance(node, StorageNode):
        return _declares(acceptance, node, graph) or _uses(acceptance, node, graph)
    place = finding.check or finding
    for helper in (each for each in graph.routines if (each.path, each.line) == (place.path, place.line)):
        if acceptance.path == helper.path and helper.line <= acceptance.code_line <= helper.end_line:
            return True
    # A Cargo feature may give the function another body, and the comment is about the one that it stands at.
    others = (each for each in node.under_features if each.line)
    body = next((each for each in others if (each.path, each.line) == (finding.path, finding.line)), node)
    start = body.line or 0
    end = body.end_line if isinstance(body, FunctionNode | BuildDifference) else None
    return acceptance.path == body.path and start <= acceptance.code_line <= (end or start)


def _declares(acceptance: Acceptance, key: StorageNode, graph: Graph) -> bool:
    spelling = "::".join(filter(None, (acceptance.in_enum, acceptance.declares)))
    if not acceptance.declares or spelling not in re.findall(r"[\w:]+", key.key):
        return False
    declared = graph.nodes.get(key.types.get(acceptance.in_enum or "", ""))
    if declared:
        return declared.path == acceptance.path
    return acceptance.path == key.path or any(path == acceptance.path for path, _ in _places(key, graph))


def _uses(acceptance: Acceptance, key: StorageNode, graph: Graph) -> bool:
    return (acceptance.path, acceptance.code_line) in _places(key, graph)


def _places(key: StorageNode, graph: Graph) -> set[tuple[str | None, int | None]]:
    acts = (edge.provenance[-1] for edge in graph.edges if edge.target == key.id and edge.provenance)
    return {(key.path, key.line), *((step.file, step.line) for step in acts)}
