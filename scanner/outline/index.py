"""The outlines of a whole tree. Only files that changed since the last call are read."""

from msgspec import msgpack

from ...base.collector import collector_paused
from ...base.data import grouped
from ...base.text import decode
from ..cache import Cache
from ..parallel import cores, map_in_parallel
from ..workspace.tree import MAX_FILE_BYTES, SourceTree
from .languages import LANGUAGES, Language, language_of
from .model import Outline

MAX_DATA_BYTES = 64 * 1024  # larger JSON, HTML and CSS is generated, and would drown the code
MINIFIED_LINE_LENGTH = 500
JOBS_A_CORE = 6
SMALLEST_JOB = 100_000  # bytes


def outlines(tree: SourceTree, cache: Cache, version: str = "") -> dict[str, Outline]:
    """By path, for every file in a known language. `version` tells one release's cache from another's."""
    setup = version, [name for name, language in LANGUAGES.items() if language.installed]
    cached_setup, cached = cache.get("outlines") or (None, None)
    known: dict[str, tuple[str, bytes]] = cached if cached and cached_setup == setup else {}
    languages = {path: language for path in tree.stamps if (language := language_of(path))}
    changed = [path for path in languages if path not in known or known[path][0] != tree.stamps[path]]

    def read(paths: list[str]) -> dict[str, tuple[str, bytes]]:
        with collector_paused():
            return {path: (tree.stamps[path], msgpack.encode(_read(tree, path, languages[path]))) for path in paths}

    for _, batch in map_in_parallel(read, _jobs(tree, changed, languages)):
        known.update(batch)
    current = {path: known[path] for path in languages}
    if changed or len(current) != len(known):
        cache.put("outlines", (setup, current))
    decoder = msgpack.Decoder(Outline)
    with collector_paused():
        return {path: decoder.decode(encoded) for path, (_, encoded) in current.items()}


def _jobs(tree: SourceTree, paths: list[str], languages: dict[str, Language]) -> list[list[str]]:
    """Each in one language, so that few workers compile its query. The largest first, so that they finish together."""
    sizes = {path: size if (size := tree.size(path)) <= _limit(languages[path]) else 0 for path in paths}
    enough = max(sum(sizes.values()) // (JOBS_A_CORE * cores()), SMALLEST_JOB)
    jobs: list[list[str]] = []
    for alike in grouped((languages[path].name, path) for path in paths).values():
        size = enough
        for path in sorted(alike, key=sizes.__getitem__, reverse=True):
            if size >= enough:
                jobs.append([])
                size = 0
            jobs[-1].append(path)
            size += sizes[path]
    return sorted(jobs, key=lambda job: sum(map(sizes.__getitem__, job)), reverse=True)


def _limit(language: Language) -> int:
    return MAX_DATA_BYTES if language.is_data else MAX_FILE_BYTES


def _read(tree: SourceTree, path: str, language: Language) -> Outline:
    from .tags import count_lines, redacted_outline

    limit = _limit(language)
    if not language.installed:
        return Outline(language.name, 0, note="not outlined: install the extra [languages]")
    if tree.size(path) > limit:
        return Outline(language.name, 0, note=f"not outlined: over {limit // 1024:,} KiB")
    text = decode(tree.read(path))
    lines = count_lines(text)
    if "\0" in text:
        return Outline(language.name, 0, note="not outlined: binary")
    if len(text) > MINIFIED_LINE_LENGTH * (lines + 10):
        return Outline(language.name, lines, note="not outlined: minified")
    return redacted_outline(path, text, language)
