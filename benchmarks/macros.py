"""What `--expand` shows of a project, how many deleted gates it catches, and what a warm rescan costs with it.

    python benchmarks/macros.py CHECKOUT [--gate REGEX]

Give it a fresh checkout, with nothing in the cache. It builds and runs the macros there.
Each line that the pattern matches is deleted in turn, and put back.
"""

import argparse
import json
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

GATE = r"^\s*(#\[only_\w+.*\]|.*\b(?i:admin|owner|operator|authority)\w*\b.*require\w*_auth\(.*;)\s*$"
ROUNDS = 7


def run(root: Path, *words: str) -> Any:
    command = [sys.executable, "-m", "soroban_memory.app", "-C", str(root), *words, "--json"]
    return json.loads(subprocess.run(command, capture_output=True, check=False).stdout)


def warnings(root: Path) -> set[str]:
    return {each["id"] + each["message"] for each in run(root, "check", "--expand")["failing"]}


@contextmanager
def edited(file: Path, number: int, line: str) -> Iterator[None]:
    lines = (text := file.read_text()).split("\n")
    file.write_text("\n".join([*lines[:number], line, *lines[number + 1 :]]))
    try:
        yield
    finally:
        file.write_text(text)


def gates(root: Path, pattern: str) -> list[tuple[Path, int, str]]:
    """Those in contracts' code, not in tests or in the macros' own."""
    crates = (each.parent for each in sorted(root.glob("**/Cargo.toml")) if "proc-macro = true" not in each.read_text())
    sources = (file for crate in crates for file in sorted(crate.glob("src/**/*.rs")))
    product = (each for each in sources if not re.search("test|mock", str(each.relative_to(root))))
    lines = ((file, *each) for file in product for each in enumerate(file.read_text().split("\n")))
    return [each for each in lines if re.match(pattern, each[2]) and not each[2].lstrip().startswith("//")]


def rescans(root: Path, gate: tuple[Path, int, str], *flags: str) -> tuple[float, float]:
    """The median seconds with no change, and after an edit to one statement or attribute."""

    def timed() -> float:
        started = time.perf_counter()
        run(root, "scan", "--offline", *flags)
        return time.perf_counter() - started

    idle, after_an_edit = list[float](), list[float]()
    for round_ in range(ROUNDS):
        timed()
        idle.append(timed())
        added = f"#[allow(lint_{round_})]" if "#[" in gate[2] else f"let _ = {round_};"
        with edited(gate[0], gate[1], gate[2] + added):
            after_an_edit.append(timed())
    return statistics.median(idle), statistics.median(after_an_edit)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", type=Path)
    parser.add_argument("--gate", default=GATE)
    options = parser.parse_args()
    root, found = options.root, gates(options.root, options.gate)
    without, known = rescans(root, found[0]), warnings(root)
    with_it = rescans(root, found[0], "--expand")
    coverage, missed = run(root, "check", "--expand")["coverage"], 0
    for file, number, line in found:
        with edited(file, number, ""):
            if not warnings(root) - known:
                missed += 1
                print(f"missed {file.relative_to(root)}:{number + 1} {line.strip()}")
    print(f"seen in full: {coverage['judged']}/{coverage['entryPoints']}; warnings on untouched code: {len(known)}")
    print(f"deleted gates that give a new warning: {len(found) - missed}/{len(found)}")
    idle, after_an_edit = (one / other for one, other in zip(with_it, without, strict=True))
    print(f"rescan with --expand: {idle:.2f}x with no change, {after_an_edit:.2f}x after an edit")


if __name__ == "__main__":
    main()
