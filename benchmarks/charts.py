"""Chart building, in files a second, beside a bare parse of the same files in the same run.

    python benchmarks/charts.py FOLDER

FOLDER is only read. A cold build outlines every file, works out every call and writes every file's chart.
On a busy machine go by the last figure: CPU time, with that of the workers divided by the number of cores.
"""

import importlib
import os
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from tree_sitter import Language, Parser

from soroban_memory.app.services.chart.charts import Chart, chart
from soroban_memory.app.services.chart.codemap import CodeMap
from soroban_memory.scanner.outline.languages import LANGUAGES
from soroban_memory.scanner.parallel import cores
from soroban_memory.store.project import Project


def timed(work):
    """With wall time, the CPU time of this process, and that of its workers."""
    start, before = time.perf_counter(), os.times()
    result = work()
    spent = [now - then for now, then in zip(os.times(), before, strict=True)]
    return result, time.perf_counter() - start, sum(spent[:2]), sum(spent[2:4])


def build_everything(project):
    code = CodeMap(project)
    Chart(code, "", list(code.outlines), {}).text()
    return code


def parse_only(code, paths):
    parsers = {}
    for path in paths:
        language = LANGUAGES[code.outlines[path].language]
        if language not in parsers:
            package = importlib.import_module(f"tree_sitter_{language.grammars[-1]}")
            parsers[language] = Parser(Language(getattr(package, language.entry)()))
        parsers[language].parse(code.tree.read(path))


def main(folder):
    with tempfile.TemporaryDirectory() as cache:
        project = Project(Path(folder))
        project.cache = Path(cache)
        code, *cold = timed(lambda: build_everything(project))
        paths = [path for path, each in code.outlines.items() if not (each.note or "").startswith("not outlined")]
        runs = {
            "bare parse, one thread": timed(lambda: parse_only(code, paths))[1:],
            "cold, every chart": cold,
            "no change, every chart": timed(lambda: build_everything(project))[1:],
            "no change, the root's chart": timed(lambda: chart(CodeMap(project)).text())[1:],
        }
    languages = Counter(code.outlines[path].language for path in paths)
    print(f"{len(paths):,} files, {sum(code.outlines[path].lines for path in paths):,} lines, {cores()} cores")
    print(", ".join(f"{count} {name}" for name, count in languages.most_common()))
    bare, bare_cpu, _ = runs["bare parse, one thread"]
    for name, (wall, own, workers) in runs.items():
        print(
            f"{name:28} {wall:6.2f} s {len(paths) / wall:8,.0f} files/s {wall / bare:5.2f}x;"
            f" CPU {(own + workers) / bare_cpu:.2f}x, {(own + workers / cores()) / bare_cpu:.2f}x a core"
        )


if __name__ == "__main__":
    main(sys.argv[1])
