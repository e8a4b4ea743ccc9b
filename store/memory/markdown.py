"""A memory as a Markdown file. We write one shape, and read whatever a person saves."""

import json
import re
from functools import lru_cache
from typing import Any, cast

from msgspec import Struct, field

from ...base.data import as_list, without_empty
from ...base.dates import sortable
from ..encoding import parsed
from ..scrub import scrub
from ..text import printable, shortened
from ..vault.front_matter import is_too_nested
from .model import FORMAT, ID, KINDS, LIMITS, Guard, Json, MemoryFields, kind_named

_FRONT = re.compile(r"\s*---[ \t]*\n(.*?)^(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.S | re.M)
# Text with no key between two `---` lines is no front matter.
_PROSE = re.compile(r"(?s)(?!.*?^[ \t]*[\"']?[\w-]+(?: [\w-]+)?[\"']?[ \t]*:)\s*\S", re.M)
_HEADING = re.compile(r"\s*#[ \t\xa0]+(\S.*)(?:\n|\Z)")
_LEARNED = re.compile(r"^##[ \t\xa0]+learned:?[ \t\xa0]*$", re.M | re.I)
# A line of text that would read as our own structure is written with one more backslash in front.
_STRUCTURE = r"(?=\\*(?:##[ \t\xa0]+learned:?[ \t\xa0]*$|<{7}|>{7}))"
_CONFLICT_MARKER = re.compile(r"^(?:<{7}|>{7})(?:[ \t]|$)", re.M)
_COMMENTS = "#"  # among an entry's extra fields
_TEXTS = ("task_type", "author", "created", "run", "origin")
_SINGLE = ("title", *_TEXTS, "id", "format", "kind")  # the fields that hold one value


class Parsed(Struct):
    entry: MemoryFields
    problems: list[str] = field(default_factory=list[str])
    sides: list[MemoryFields] = field(default_factory=list[MemoryFields])  # each side of git's conflict markers


def render(entry: MemoryFields) -> str:
    """Values are JSON, which is YAML too, and reads without a YAML parser."""
    ours = {"id": entry.id, "format": FORMAT, "kind": entry.kind, "tags": entry.tags, "anchors": entry.anchors}
    ours |= {name: getattr(entry, name) for name in _TEXTS} | vars(entry.guard)
    fields = without_empty(ours) | entry.extra
    front = "".join(f"# {comment}\n" for comment in map(_text, _texts(fields.pop(_COMMENTS, []))))
    front += "".join(f"{_key(name)}: {json.dumps(value, ensure_ascii=False)}\n" for name, value in fields.items())
    learned = f"\n## Learned\n\n{_escaped(entry.learned)}\n" if entry.learned else ""
    return f"---\n{front}---\n\n# {entry.title}\n\n{_escaped(entry.what)}\n{learned}"


def parse(text: str) -> Parsed:
    """Raises ValueError for a file from a newer version. The id is empty if the file gives none."""
    text = without_colours(text)
    if not (("<<<<<<<" in text or ">>>>>>>" in text) and _CONFLICT_MARKER.search(text)):
        return _parse(text)
    sides = [_parse(_side(text, opener)) for opener in "<="]
    problem = "it holds git conflict markers, so it is not recalled. Remove them, or run `edit ID --keep N`"
    return Parsed(sides[0].entry, [problem], [side.entry for side in sides])


def _side(text: str, opener: str) -> str:
    """The lines outside git's conflict markers, and those after each marker that is made of `opener`."""
    kept: list[str] = []
    after = ">"
    for line in text.split("\n"):
        if _CONFLICT_MARKER.match(line) or (after in "<|" and re.match(r"\|{7}|={7}[ \t]*$", line)):
            after = line[0]
        elif after in (">", opener):
            kept.append(line)
    return "\n".join(kept)


def split_front_matter(text: str, problems: list[str]) -> tuple[Json, str]:
    """Its fields, and the text after it."""
    if (front := _FRONT.match(text)) and not _PROSE.match(front[1]):
        fields = _front_matter(front[1], problems)
        if "#" in front[1] and (comments := re.findall(r"(?m)^#[ \t]*(\S.*)", front[1])):
            fields[_COMMENTS] = comments
        return fields, text[front.end() :]
    if unclosed := re.match(r"\s*---[ \t]*\n((?:\w+:.*\n)+)", text):
        problems.append("its front matter is never closed. Add a `---` line after it")
        return _front_matter(unclosed[1], problems), text[unclosed.end() :]
    return {}, text


def _parse(text: str) -> Parsed:
    problems: list[str] = []
    fields, text = split_front_matter(text, problems)
    texts = dict.fromkeys(_SINGLE, "") | {name: _text(fields[name]) for name in _SINGLE if name in fields}
    if unusable := [f"{name}: {json.dumps(fields[name], ensure_ascii=False)}" for name in _unusable(fields, texts)]:
        fields[_COMMENTS] = [*_texts(fields.get(_COMMENTS, [])), *unusable]
    try:
        texts["created"] = sortable(texts["created"])
    except ValueError as error:
        problems.append(f"its `created` was not used: {error}")
        fields[_COMMENTS] = [*_texts(fields.get(_COMMENTS, [])), f"created: {texts['created']}"]
        texts["created"] = ""
    version, title = texts["format"], texts["title"]
    if version.isdecimal() and int(version[:9]) > FORMAT:
        raise ValueError("a newer stellar-memory wrote it, so upgrade")
    if (heading := _HEADING.match(text)) and title in ("", heading[1].strip()):
        title, text = heading[1].strip(), text[heading.end() :]
    what, learned = (*map(_unescaped, _LEARNED.split(text, 1) if "##" in text else [text]), "")[:2]
    entry = MemoryFields(title or headline(what or learned), what, learned)
    for name in fields.keys() & vars(entry.guard):
        setattr(entry.guard, name, _texts(fields.pop(name)))
    if "tags" in fields:
        entry.tags = split_tags(_texts(fields.pop("tags")))
    anchors = fields.pop("anchors", [])  # an item of a list is whole: a node's id or a path may hold a comma
    entry.anchors = _texts(anchors.split(", ") if isinstance(anchors, str) else anchors)
    for name in _TEXTS:
        setattr(entry, name, texts[name])
    if ID.fullmatch(texts["id"]):
        entry.id = texts["id"]
    kind = kind_named(texts["kind"])
    entry.kind = kind if kind in KINDS else ""
    if kind and not entry.kind:
        problems.append(f"its kind is unknown, so the default is used. Choose one of {', '.join(KINDS)}")
    entry.extra = {name: value for name, value in fields.items() if name not in texts}
    return Parsed(entry, problems)


def _unusable(fields: Json, texts: dict[str, str]) -> list[str]:
    """Our fields that hold what we cannot use, such as `id: ADR-17`. They become comments, so an edit keeps them."""
    fits = texts | {"id": ID.fullmatch(texts["id"]), "format": texts["format"].isdecimal()}
    fits |= {"kind": kind_named(texts["kind"]) in KINDS}
    return [name for name, is_fit in fits.items() if not is_fit and fields.get(name)]


def without_colours(text: str) -> str:
    """As pasted from a terminal."""
    return re.sub(r"\x1b\[[0-9;]*m", "", text) if "\x1b" in text else text


def headline(text: str) -> str:
    """Scrubbed first: a secret that is cut short is no longer recognised."""
    lines = scrub(printable(text)).text.strip().split("\n")
    first = next((each for each in lines if re.search(r"\w", each)), lines[0])
    return shortened(" ".join(first.lstrip("#").split()), LIMITS["title"])


def split_tags(tags: list[str]) -> list[str]:
    parts = (" ".join(part.split()).lstrip("# ") for tag in tags for part in tag.split(","))
    return list(dict.fromkeys(part for part in parts if part))


def _front_matter(text: str, problems: list[str]) -> Json:
    lines = [line.partition(":") for line in text.split("\n") if line.strip()]
    try:
        if all(name.isidentifier() for name, _, _ in lines):
            return {_our_name(name): parsed(value) for name, _, value in lines}
    except (ValueError, RecursionError):
        pass
    if (fields := _yaml(text)) is not None:
        return fields
    problems.append("its front matter is not valid YAML, so it was read line by line. Check its quotes and brackets")
    salvaged: Json = {}
    for block in re.split(r"\n(?=\w)", text):
        name, _, value = block.partition(":")
        salvaged |= _yaml(block) or {_our_name(name.strip()): value.strip(" \t\n\"'[]")}
    return salvaged


def _yaml(text: str) -> Json | None:
    """Every scalar stays text: `no` is not False, and a hash is not a number."""
    if is_too_nested(text):
        return None
    import yaml

    text = text.replace("\xa0", " ")
    text = re.sub(r"(?m)^\t+|(?<=[:-])\t", lambda tabs: "  " * len(tabs[0]), text)
    # A glob such as *.wasm is not an alias; and with no aliases, a small file cannot expand into a huge one.
    text = re.sub(r"(?m)(^\s*- +|^[\w-]+: +)(\*[^\n]*)", lambda found: found[1] + json.dumps(found[2].strip()), text)
    try:
        if any(isinstance(each, yaml.AliasEvent) for each in yaml.parse(text, yaml.BaseLoader)):  # pyright: ignore
            return None
        loaded: Any = yaml.load(text, yaml.BaseLoader) or {}
    except (yaml.YAMLError, RecursionError, ValueError):
        return None
    return {_our_name(name): value for name, value in cast(Json, loaded).items()} if isinstance(loaded, dict) else None


@lru_cache
def _our_name(name: str) -> str:
    """`Deny-Path` is `deny_paths`: a guard must not fail to bind over its spelling."""
    plain = re.sub("[ _-]", "", name.lower()).rstrip("s")
    return _SPELLINGS.get(plain, name)


_SPELLINGS = {
    name.replace("_", "").rstrip("s"): name
    for name in ("id", "format", "title", "kind", "tags", "anchors", *_TEXTS, *vars(Guard()))
}


def _key(name: str) -> str:
    return name if name.isidentifier() else json.dumps(name)


def _text(value: Any) -> str:
    return " ".join(printable(str(value)).split()) if value != "" and isinstance(value, (str, int)) else ""


def _texts(value: Any) -> list[str]:
    if value == []:
        return []
    texts = (printable(str(each)).strip() for each in as_list(value) if isinstance(each, str | int))
    return [text for text in texts if text]


def _escaped(text: str) -> str:
    return re.sub(f"(?mi)^{_STRUCTURE}", r"\\", text)


def _unescaped(text: str) -> str:
    return (re.sub(rf"(?mi)^\\{_STRUCTURE}", "", text) if "\\" in text else text).strip()
