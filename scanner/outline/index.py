"""The outlines of a whole tree. Only files that changed since the last call are read."""

from msgspec import msgpack

from ...base.collector import collector_paused
from ...base.text import decode
from ..cache import Cache
from ..parallel import map_in_parallel
from ..workspace.tree import MAX_FILE_BYTES, SourceTree
from .languages import LANGUAGES, Language, language_of
from .model import Outline

MAX_DATA_BYTES = 64 * 1024  # larger JSON, HTML and CSS is generated, and would drown the code
MINIFIED_LINE_LENGTH = 500
BATCH = 10  # files a job


def outlines(tree: SourceTree, cache: Cache, version: str = "") -> dict[str, Outline]:
    """By path, for every file in a known language. `version` tells one release's cache from another's."""
    setup = version, [name for name, language in LANGUAGES.items() if language.installed]
    cached_setup, cached = cache.get("outlines") or (None, None)
    known: dict[str, tuple[str, bytes]] = cached if cached and cached_setup == setup else {}
    languages = {path: language for path in tree.stamps if (language := language_of(path))}
    changed = [path for path in languages if path not in known or known[path][0] != tree.stamps[path]]
    changed.sort(key=tree.size, reverse=True)  # so that the cores finish together

    def read(paths: list[str]) -> dict[str, tuple[str, bytes]]:
        with collector_paused():
            return {path: (tree.stamps[path], msgpack.encode(_read(tree, path, languages[path]))) for path in paths}

    for _, batch in map_in_parallel(read, [changed[at : at + BATCH] for at in range(0, len(changed), BATCH)]):
        known.update(batch)
    current = {path: known[path] for path in languages}
    if changed or len(current) != len(known):
        cache.put("outlines", (setup, current))
    decoder = msgpack.Decoder(Outline)
    return {path: decoder.decode(encoded) for path, (_, encoded) in current.items()}


def _read(tree: SourceTree, path: str, language: Language) -> Outline:
    from .tags import count_lines, redacted_outline

    limit = MAX_DATA_BYTES if language.is_data else MAX_FILE_BYTES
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
