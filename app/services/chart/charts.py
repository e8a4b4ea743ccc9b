"""A folder's chart: all that is under it while that is small, else its own files and a line for each subfolder."""

import posixpath
from collections import Counter, defaultdict
from dataclasses import dataclass

from ....base.collector import collector_paused
from ....scanner.model import Json, without_none
from ....scanner.outline.languages import LANGUAGES
from ....store.errors import NotFound
from ....store.text import plural
from .codemap import CodeMap
from .definition import called_by, few, signature_rows
from .sources import did_you_mean, project_path
from .top import tally

# The gap keeps a chart from changing shape with every edit near the limit.
SPLIT_ABOVE = 18_000
MERGE_BELOW = 14_000
LEGEND = "Rows: line, signature, callers. `<-` callers are resolved (tests left out); `<~` are matched by name."
_LANDMARKS = ("class", "struct", "trait", "interface", "function")


@dataclass(slots=True)
class Chart:
    code: CodeMap
    path: str
    files: list[str]  # shown in full
    folders: dict[str, list[str]]  # shown as one line each, with the files in them

    def text(self) -> str:
        everything = [*self.files, *(path for paths in self.folders.values() for path in paths)]
        if not everything:
            return "There is no source file here in a language that can be charted."
        parts = [f"# {self.path or '.'} ({_languages(self.code, everything)})" + (f"\n{LEGEND}" if self.files else "")]
        if self.folders:
            rows = [_folder_row(self.code, folder, paths) for folder, paths in self.folders.items()]
            parts.append("\n".join(["## Folders, each with a chart of its own", *rows]))
        with collector_paused():
            return "\n\n".join([*parts, *(_section(self.code, path) for path in self.files)])

    def to_json(self) -> Json:
        folders = [
            {"path": folder, "files": dict(Counter(self.code.outlines[path].language for path in paths))}
            for folder, paths in self.folders.items()
        ]
        return {"path": self.path or ".", "folders": folders, "files": [self._file(path) for path in self.files]}

    def _file(self, path: str) -> Json:
        outline = self.code.outlines[path]
        symbols = [each.with_callers(self.code.callers(each)) for each in self.code.definitions(path)]
        about = {"path": path, "language": outline.language, "lines": outline.lines, "note": outline.note}
        return {**without_none(about), "imports": list(outline.imports), "symbols": symbols}


def chart(code: CodeMap, path: str = "") -> Chart:
    place = project_path(code.project, path)
    files = code.files_under(place)
    if place and not files:
        known = {each for file in code.outlines for each in (file, posixpath.dirname(file))}
        raise NotFound(f"{place} holds no source to chart.{did_you_mean(place, known)} Start from the root's chart.")
    if not _is_split(code, place, files):
        return Chart(code, place, files, {})
    base = posixpath.commonpath([posixpath.dirname(file) for file in files])  # skips folders that hold only a folder
    inner: defaultdict[str, list[str]] = defaultdict(list)
    for file in files:
        name, slash, _ = file[len(base) :].lstrip("/").partition("/")
        inner[name if slash else ""].append(file)
    own = inner.pop("", [])
    folders = {posixpath.commonpath([posixpath.dirname(file) for file in paths]): paths for paths in inner.values()}
    return Chart(code, place, own, folders)


def _is_split(code: CodeMap, place: str, files: list[str]) -> bool:
    split: set[str] = code.cache.get("split folders") or set()
    # Callers only add to a chart, so a large folder is known to be large without working them out.
    size = sum(len(each.signature) for path in files for each in code.outlines[path].symbols if not each.test)
    if size <= SPLIT_ABOVE:
        size = sum(len(_section(code, path)) + 2 for path in files)
    is_split = size >= MERGE_BELOW if place in split else size > SPLIT_ABOVE
    if is_split != (place in split):
        code.cache.put("split folders", split ^ {place})
    return is_split


def _section(code: CodeMap, path: str) -> str:
    outline = code.outlines[path]
    definitions = code.definitions(path)
    tests = sum(each.symbol.test and each.symbol.kind == "function" for each in definitions)
    about = [plural(outline.lines, "line") if outline.lines else "", outline.note]
    if tests:
        about.append(f"{plural(tests, 'test function')} not listed")
    rows = [f"## {path} ({'; '.join(filter(None, about)) or 'empty'})"]
    if outline.imports:
        rows.append(f"imports {few(outline.imports, 12)}")
    if LANGUAGES[outline.language].is_data:
        return "\n".join([*rows, few((each.label for each in definitions), 20)]).rstrip()
    listed = [each for each in definitions if not each.symbol.test]
    callers = code.links(outline.language).callers if listed else {}
    return "\n".join([*rows, *signature_rows(listed, lambda each: called_by(each, callers.get(each, [])))])


def _languages(code: CodeMap, paths: list[str]) -> str:
    return tally(code.outlines[path].language for path in paths)


def _folder_row(code: CodeMap, folder: str, paths: list[str]) -> str:
    """Names what takes up the most code there: a type with all its methods, or a function."""
    weight: Counter[str] = Counter()
    for path in paths:
        if "test" not in path[len(folder) :]:
            for each in code.outlines[path].symbols:
                if each.public and not each.test and (each.kind in _LANDMARKS or each.owner):
                    weight[each.owner.rpartition(".")[2] or each.name] += each.end_line - each.line + 1
    names = ", ".join(name for name, _ in weight.most_common(4))
    return f"{folder}/ ({_languages(code, paths)}) {names}".rstrip()
