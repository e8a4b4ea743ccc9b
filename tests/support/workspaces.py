"""Rust workspaces written as one string: `//- vault/src/lib.rs` starts a file, and its first folder is the crate."""

import re
import subprocess
import textwrap

from soroban_memory.scanner.scan import scan
from soroban_memory.scanner.workspace.tree import MemoryTree


def workspace(text, sdk="27"):
    """The files in `text`, with a manifest for each crate that has none."""
    parts = re.split(r"(?m)^//- (\S+)\n", textwrap.dedent(text))
    files = dict(zip(parts[1::2], parts[2::2], strict=True))
    sources = {}
    for path, body in files.items():
        if path.endswith(".rs"):
            crate = path.split("/")[0]
            sources[crate] = sources.get(crate, "") + body
    for crate, code in sources.items():
        local = [other for other in sources if other != crate and f"{other.replace('-', '_')}::" in code]
        libraries = sorted(set(re.findall(r"\bstellar_(\w+)::", code)))
        lines = ["[package]", f'name = "{crate}"', 'version = "0.1.0"', "[lib]"]
        lines += [f'crate-type = ["{"cdylib" if "#[contract]" in code else "rlib"}"]']
        lines += ["[dependencies]", f'soroban-sdk = "{sdk}"']
        lines += [f'{other} = {{ path = "../{other}" }}' for other in local]
        lines += [f'stellar-{name.replace("_", "-")} = "0.7"' for name in libraries]
        files.setdefault(f"{crate}/Cargo.toml", "\n".join(lines) + "\n")
    files.setdefault(
        "Cargo.toml", f"[workspace]\nmembers = {sorted(sources)}\n[profile.release]\noverflow-checks = true\n"
    )
    return files


def scan_text(text, sdk="27"):
    return scan(MemoryTree(workspace(text, sdk)), "project")


def write_files(root, files):
    for name, content in files.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)


def git(root, *words):
    return subprocess.run(["git", "-C", root, *words], check=True, capture_output=True, text=True).stdout


def commit_all(root, message="step"):
    git(root, "add", "-A")
    git(root, "commit", "-q", "--allow-empty", "-m", message)
