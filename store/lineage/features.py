"""A feature is a business process: a Markdown file that names the entry points and paths which implement it."""

import json
import os
import re
import unicodedata
from collections.abc import Collection
from itertools import filterfalse
from pathlib import Path
from typing import Any

from msgspec import Struct, field

from ...base.atomic import write_atomically
from ...base.data import as_list
from ...base.merge_copies import is_merge_copy
from ...base.secrets.redact import redact
from ...base.text import read_text
from ...scanner.model import FeatureNode, IncludesEdge, Problem
from ..errors import Failure, Misuse, Refused
from ..files import inside, is_plain_file
from ..lock import locked
from ..memory.globs import path_regex
from ..memory.markdown import parse
from ..project import VAULT, Project
from ..scrub import scrub_for_sharing
from ..snapshot import Snapshot
from ..text import printable

FOLDER = f"{VAULT}/features"
MAX_FILE_BYTES = 256 * 1024


class Feature(Struct):
    title: str
    text: str = ""
    entry_points: list[str] = field(default_factory=list[str])  # as written: functions or whole contracts
    paths: list[str] = field(default_factory=list[str])  # globs
    file: str = ""

    @property
    def slug(self) -> str:
        return slug(Path(self.file).stem if self.file else self.title)


def slug(name: str) -> str:
    """Two repositories that write "Salary payment" and "salary_payment" mean one feature."""
    return "-".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFC", name).lower()))


def read_features(project: Project) -> tuple[list[Feature], list[Problem]]:
    folder = project.root / FOLDER
    if folder.is_symlink():
        return [], [Problem("config", FOLDER, f"{FOLDER} is a link, so it was not read. Put the folder itself there.")]
    if not folder.is_dir():
        return [], []
    features: dict[str, Feature] = {}
    problems: list[Problem] = []
    for name in sorted(filterfalse(is_merge_copy, os.listdir(folder))):
        if name.lower().endswith((".md", ".markdown")) and name.lower() != "readme.md" and slug(Path(name).stem):
            file = f"{FOLDER}/{name}"
            try:
                feature, complaints = _read(project, file)
                if (first := features.setdefault(feature.slug, feature)) is not feature:
                    complaints.append(f"it was not read, as {first.file} names the same feature. Merge the two")
            except (OSError, ValueError, Failure) as error:
                complaints = [f"it was not read: {error}"]
            problems += [Problem("config", file, f"{file}: {complaint}.") for complaint in complaints]
    return list(features.values()), problems


def write_feature(project: Project, feature: Feature) -> str:
    """Returns the new file's path from the project's root."""
    if not 0 < len(feature.slug) <= 100 or feature.slug == "readme":
        raise Misuse('A feature needs a short name with letters or digits in it, such as "Salary payment".')
    if not feature.entry_points and not feature.paths:
        raise Misuse("Say what implements the feature, with --entry FUNCTION or --path GLOB.")
    lists = {"entry_points": feature.entry_points, "paths": feature.paths}
    front = "".join(f"{name}: {json.dumps(values, ensure_ascii=False)}\n" for name, values in lists.items() if values)
    text = f"---\n{front}---\n\n# {' '.join(feature.title.split())}\n\n{feature.text}".rstrip() + "\n"
    file = f"{FOLDER}/{feature.slug}.md"
    with locked(project):
        known = [each.file for each in read_features(project)[0] if each.slug == feature.slug]
        if known or os.path.lexists(project.root / file):
            raise Refused(f"That feature exists. To change it, edit {next(iter(known), file)}.")
        write_atomically(inside(project.root, file), scrub_for_sharing(printable(text), project.root).text)
    return file


def find_feature(snapshot: Snapshot, name: str) -> FeatureNode | None:
    """By its file's name or its title, however either is cased or joined."""
    wanted = slug(name.removeprefix("feature:"))
    by_title = (node for node in snapshot.of_kind(FeatureNode) if slug(node.title) == wanted)
    return snapshot.get(f"feature:{wanted}", FeatureNode) or next(by_title, None)


def served(snapshot: Snapshot, files: Collection[str], entry_points: Collection[str]) -> list[FeatureNode]:
    """The features whose code a change to these is a change to."""

    def is_served(feature: FeatureNode) -> bool:
        if any(edge.target in entry_points for edge in snapshot.outgoing(feature.id, IncludesEdge)):
            return True
        # The change may be what removed an entry point that the file still names.
        gone = tuple(f"{mark}{name}" for name in feature.unresolved for mark in ":.")
        by_path = any(re.search(regex, file) for regex in map(path_regex, feature.paths) for file in files)
        return by_path or any(entry.endswith(gone) for entry in entry_points)

    return list(filter(is_served, snapshot.of_kind(FeatureNode)))


def _read(project: Project, file: str) -> tuple[Feature, list[str]]:
    path = project.root / file
    if not is_plain_file(path, MAX_FILE_BYTES):
        raise ValueError(f"it is a link, not a file, or over {MAX_FILE_BYTES // 1024} KiB")
    text = read_text(path)
    parsed = parse(text)
    if parsed.sides:
        raise ValueError("it holds git conflict markers. Remove them")
    entry = parsed.entry
    front = {re.sub("[ _-]", "", name.lower()).rstrip("s"): value for name, value in entry.extra.items()}
    named = [name for key in ("entrypoint", "entry", "entrie", "function", "contract") for name in _list(front, key)]
    # The parser falls back on the first line of text, and a file's name says more than that.
    is_titled = re.search(r"(?mi)^(?:#[ \t]+|title:).*" + re.escape(entry.title), text) and entry.title
    title, about = (
        scrub_for_sharing(printable(each), project.root).text
        for each in (entry.title if is_titled else path.stem, entry.what)
    )
    feature = Feature(title, about, [*map(redact, named)], [*map(redact, _list(front, "path"))], file)
    if not feature.entry_points and not feature.paths:
        parsed.problems.append("it names no code. List `entry_points` or `paths` in its front matter")
    return feature, [*map(redact, parsed.problems)]


def _list(front: dict[str, Any], key: str) -> list[str]:
    texts = (printable(each) for each in as_list(front.get(key)) if isinstance(each, str))
    names = (name.strip(" \t`'\"") for text in texts for name in text.split(","))
    return list(dict.fromkeys(filter(None, names)))
