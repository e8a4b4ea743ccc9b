"""The top of the chart, cheap enough for a hook: it lists files and parses none."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from ....scanner.outline.languages import language_of
from ....scanner.workspace.disk import DiskTree
from ....store.project import Project
from ....store.text import plural, printable


def top_of_chart(project: Project, max_chars: int = 800) -> str:
    """The top folders, largest first, with their source files by language. Empty when there is no source."""
    folders: defaultdict[str, list[str]] = defaultdict(list)
    for path in DiskTree(project.root).stamps:
        if (language := language_of(path)) and not language.is_data:
            folders[path.partition("/")[0] if "/" in path else "."].append(language.name)
    ranked = sorted(folders, key=lambda folder: (-len(folders[folder]), folder))
    rows = [" ".join(printable(f"- {folder}/ {tally(folders[folder])}").split()) for folder in ranked]
    text = "\n".join(rows)
    while rows and len(text) > max_chars:
        del rows[min(len(rows) - 1, max_chars // 10) :]
        text = "\n".join([*rows, f"- and {plural(len(ranked) - len(rows), 'more folder')}"])
    return text if rows else ""


def tally(languages: Iterable[str]) -> str:
    return ", ".join(f"{count} {name}" for name, count in Counter(languages).most_common())
