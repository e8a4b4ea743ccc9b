"""What formats 1 and 2 generated in a note. They had no checksums, so it is known by its wording and by their index."""

import re

from ...scanner.model import FunctionNode, Node
from ..vault import front_matter
from ..vault.checksums import unstyled
from ..vault.markdown import prose
from ..vault.note import KINDS, Note

# In these patterns, ¤ stands for code spans and § for a link to a generated note.
_CODE = re.compile(r"`[^`]+`(?:, `[^`]+`)*")
_LINK = r"\[\[[^\[\]|]+\|.*?\]\]"
_LINKS = re.compile(rf"{_LINK}(?:, {_LINK})*")
_FORMAT_2 = (
    r"\*\*Source:\*\* ¤",
    r"(- )?¤( §)?",
    r"- §(: (¤|inferred|(¤ ?)? ?at (the stored |the argument )?¤))?( \(¤(, from ¤)?\))?",
    r"- § \(\w+\)",
    rf"- (\d+ ({'|'.join(KINDS)}|storage key)s?|and \d+ more)",
    r"- ¤ \(\w+\)(, kept in §)?(, on some paths only)?( at ¤)?",
    r"- It is (not upgradeable|upgradeability unknown)\.",
    r"- It is upgradeable through (an entry point|\w+(, \w+)*( and \d+ more)?)\.",
    r"- (Implements ¤|Only tests use it|Known only from imported Wasm|Its body comes from ¤)\.",
    r"- (Replaces the contract's code\.|Deploys contracts\.|Not seen through: ¤)",
    r"- Calls ¤ on a contract that the source does not identify at ¤",
    r"Unknown: its source is not here\.",
    r"- \*\*(Key|One entry for each|Value|Types|Version|Is contract|Soroban sdk version|Dependencies|Kind|Methods"
    r"|Address origin|Address key|Test count|Mocks all auths|Heading|Status|Marker|Body|Entry points|Paths|Unresolved"
    r"|Network|Contract id|Contract ID|Alias|Origin|On chain wasm hash|Deployed Wasm hash|Drift|Durability|Crate"
    r"|Test only|External):\*\* (¤|§|yes|no)",
    r"- \*\*Durability:\*\* ¤\. (It lives, and is archived, with the contract instance"
    r"|When its TTL ends it is (archived, and must be restored before use|deleted, and reads as absent))\.",
    r"- \*\*TTL:\*\* (extended|no extension was found)",
    r"> (¤|\[!warning\] (Last good facts|Stale since \S+)|A file that they rest on cannot be parsed at present\.)",
    r"> The project no longer has ¤\. This note is kept for what people wrote in it\.",
    r"Moved to §\.",
)
_FORMAT_1 = (
    r"## (On-chain|Value path)|### Build metadata|\*\*(Can fail with|Required by|Source contract)\*\*",
    r"- (Parsed from|Read from|From git|Written by hand in) ¤|- Reported by ¤( on ¤)? \(ground truth\)|</details>",
    r"- §( — (¤|calls ¤|address from ¤|via ¤ in ¤|deployed build is older than source))+",
    r"- ¤(  🔒 requires auth)? — §|_No public functions detected\._",
    r"\*\*(Local Wasm hash|Methods this project calls):\*\* ¤",
    r"\*\*Networks checked by the last scan:\*\* [\w-]+(, [\w-]+)*",
    r"Calls ¤, but the subject could not be resolved\.",
    r"- ¤ on (¤, loaded from ¤ — this restricts callers to the stored address|this contract's own address"
    r"|¤ — origin not resolved)\.",
    r"- ⚠️ ¤ on ¤, which is a \*\*parameter supplied by the caller\*\*\. .* does not restrict who may call it\.",
    r"- Gated by ¤, a library attribute that performs the authorization check outside the function body\.",
    r"- ⚠️ No ¤ call was found for this key\. \w+ entries expire once .* the data becomes unreachable\.",
    r"- (⚠️ |✅ )?\*\*Drift:\*\* .*(older than your source|matches the local build|whether they agree is unknown)\.",
    r"- ¤: [\d.]+(#\w+)?|\| Variant \| Code \||\|---\|---:\||\| ¤ \| \d+ \|",
    r"These discriminants are published ABI\. A client matches on the integer, and a",
    r"failed invocation reaches the caller as ¤ — so renumbering",
    r"an existing variant breaks integrations without breaking the build\.",
    r"- Reached through a \*\*token client\*\*\.|- Address origin could not be resolved\.",
    r"- ⚠️ Address is \*\*supplied by the caller\*\*, not read from storage — .* this talks to\.",
    r"> (\[!warning\] No longer present|This was last seen in the project on \S+)",
    r"> The scan on \S+ did not find it\. Your own notes below are preserved\.",
)
_FIXED_WORDING = re.compile("|".join(_FORMAT_2 + _FORMAT_1))
# By section, the lines with free text that no index holds.
_FREE_WORDING = {
    "## Findings": r"> (\[!(note|warning|info)\] .*\n(>.*\n)*?> \*\*Fix:|\d+\. `|\*\*(Fix|Accepted):\*\* )",
    "## Warnings": rf"- {_LINK}: ",
    "## Authority": r"\| \[`\w+`\]\((\.\./)+functions/",
    "## Authorization": r"(Anyone may call it|Only the host calls it: |It is not known who|.*` (must|to) sign\b).*\.\n",
    "## Variants": r"> ⚠️ \*\*Disagrees with the deployed contract:\*\* ",
    "## Value path": r"- (⚠️ )?(Address|Reached through) ",
    "### Build metadata": r"- `[^`]+`: ",
}
_FRAMES = re.compile(r"(?m)^(```rust\nfn \w+\(.*\n```|---\n\n<details><summary>Where this came from</summary>)$")
_BOOKKEEPING = re.compile(r"""(last_changed|stale_since): ["']?[\d:.TZ-]+["']?|stale: true|moved_to: "?\w+:\S+""")


def without_frames(auto: str) -> str:
    """Less format 1's fence and rule, which line by line would look like a person's."""
    return _FRAMES.sub("", auto)


def has_fixed_wording(line: str) -> bool:
    return _FIXED_WORDING.fullmatch(_CODE.sub("¤", _LINKS.sub("§", line.strip()))) is not None


def has_free_wording(section: str, lines: list[str]) -> bool:
    """The first of `lines` begins as a generated one does, and may have been added to."""
    return section in _FREE_WORDING and re.match(_FREE_WORDING[section], "\n".join(lines) + "\n") is not None


def generated_text(note: Note, indexed: Node | None) -> list[str]:
    """The lines and front-matter entries that came from the node's own words. `indexed` is it, in the old index."""
    kind, _, name = (note.scalar("id") or "").partition(":")
    if indexed:
        title, path, summary = indexed.title, indexed.path, indexed.summary
    else:  # then what the front matter and the block agree on
        title, path, summary = (_if_in_block(note, key) for key in ("title", "path", "summary"))
        if {"stale", "moved_to"} & note.fields.keys():  # their blocks name less
            title = title or (note.scalar("title") if name.endswith(note.scalar("title") or "") else None)
            path = note.scalar("path") if " " not in (note.scalar("path") or "") else None
    described = {"id": note.scalar("id"), "kind": kind, "title": title, "path": path, "summary": summary}
    found = [front_matter.line(key, value) for key, value in described.items() if value]
    found += [entry for entry in note.fields.values() if _BOOKKEEPING.fullmatch(entry.strip())]
    found += [f"# {form}" for text in (title or name, name) for form in (text, prose(text))]
    if summary:
        found += [*summary.split("\n"), prose(summary)]
    return [*found, prose(indexed.auth_summary)] if isinstance(indexed, FunctionNode) else found


def _if_in_block(note: Note, key: str) -> str | None:
    value, block = note.scalar(key) or "", unstyled(note.auto)
    return value if unstyled(value) in block or unstyled(prose(value)) in block else None
