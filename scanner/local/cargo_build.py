"""Builds a crate of procedural macros with Cargo. It works on a copy, so the project is never written to."""

import json
import os
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ...base.atomic import write_atomically
from ..workspace.cargo import Crate
from ..workspace.manifests import join
from .processes import time_limit

MOST_SECONDS = 600
_SERVER = "rust-analyzer-proc-macro-srv"


class BuildFailed(Exception):
    """The message names the cause and the way out."""


class Built(NamedTuple):
    library: Path
    server: Path


class Recipe(NamedTuple):
    crate: Crate
    features: Sequence[str]
    files: Mapping[str, bytes]  # by their path in the project: all that the build may read
    patches: Mapping[str, Mapping[str, Mapping[str, object]]]  # the workspace's `[patch]` tables


def build(recipe: Recipe, project: Path, work: Path) -> Built:
    """Cargo is started in the project, for its toolchain and its registries."""
    crate = recipe.crate
    _write_copy(recipe.files, work / "project")
    manifest = _write_user(recipe, work)
    start = next(each for each in (project / crate.workspace, project) if each.is_dir())
    sysroot = _sysroot(start, work)
    server = next((found for name in ("libexec", "lib") if (found := shutil.which(_SERVER, path=sysroot / name))), None)
    if server is None:
        raise BuildFailed(f"The Rust in {sysroot} has no {_SERVER}. Install Rust with rustup, which includes it.")
    cargo, rustc = (shutil.which(name, path=sysroot / "bin") or name for name in ("cargo", "rustc"))
    command = [cargo, "build", "--message-format=json", "--manifest-path", manifest, "--target-dir", work / "target"]
    code, output, errors = _run(command, start, MOST_SECONDS, RUSTC=rustc)
    messages = [json.loads(line) for line in output.splitlines() if line.startswith('{"reason":')]
    if code:
        raise BuildFailed(f"{_first_error(messages, errors, work)} See `cargo build -p {crate.name}`.")
    own = work / "project" / crate.manifest
    made = (
        each for each in messages if each["reason"] == "compiler-artifact" and "proc-macro" in each["target"]["kind"]
    )
    library = next((each["filenames"][0] for each in made if own.samefile(each["manifest_path"])), None)
    if library is None:
        raise BuildFailed(f"Cargo made no library of it. See `cargo build -p {crate.name}`.")
    return Built(Path(library), Path(server))


def _write_copy(files: Mapping[str, bytes], folder: Path) -> None:
    """A file that is the same keeps its time, by which Cargo knows what to build again."""
    for old in [each for each in folder.rglob("*") if each.is_file()]:
        if old.relative_to(folder).as_posix() not in files:
            old.unlink()
    for path, content in files.items():
        if not (folder / path).is_file() or (folder / path).read_bytes() != content:
            write_atomically(folder / path, (content,), durable=False)


def _write_user(recipe: Recipe, work: Path) -> Path:
    """A workspace of one empty crate that needs the macros. As a macro crate itself, it is built for this machine."""

    def entry(name: str, spec: Mapping[str, object], folder: str) -> str:
        placed = {**spec, "path": f"../project/{join(folder, str(spec['path']))}"} if "path" in spec else spec
        fields = ", ".join(f"{json.dumps(key)} = {_toml(value)}" for key, value in placed.items())
        return f"{json.dumps(name)} = {{ {fields} }}"

    crate = recipe.crate
    lines = [
        '[workspace]\n[package]\nname = "uses-the-macros"\nversion = "0.0.0"\nedition = "2021"',
        '[lib]\nproc-macro = true\npath = "lib.rs"\n[profile.dev]\ndebug = false\nincremental = false\n[dependencies]',
        entry(crate.name, {"path": crate.folder, "default-features": False, "features": recipe.features}, ""),
    ]
    for source, patches in recipe.patches.items():
        lines += [f"[patch.{json.dumps(source)}]", *(entry(*each, crate.workspace) for each in patches.items())]
    lock = recipe.files.get(join(crate.workspace, "Cargo.lock"))
    files = {"Cargo.toml": "\n".join(lines).encode(), "lib.rs": b""} | ({"Cargo.lock": lock} if lock else {})
    _write_copy(files, work / "user")
    return work / "user" / "Cargo.toml"


def _toml(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)


def _sysroot(project: Path, elsewhere: Path) -> Path:
    """The toolchain that the project pins if that is installed, else the default one. None is ever downloaded."""
    errors = ""
    for folder in (project, elsewhere):
        code, output, errors = _run([shutil.which("rustc") or "rustc", "--print", "sysroot"], folder, 60)
        if not code:
            return Path(output.strip())
    raise BuildFailed(f"Rust does not work here: {_first_error([], errors, elsewhere)} Try `rustup default stable`.")


def _run(command: Sequence[str | Path], folder: Path, seconds: int, **env: str) -> tuple[int, str, str]:
    env = os.environ | {"RUSTUP_AUTO_INSTALL": "0", "CARGO_TERM_COLOR": "never"} | env
    name, pipe = Path(command[0]).stem, subprocess.PIPE
    try:
        process = subprocess.Popen(
            command, cwd=folder, env=env, stdin=subprocess.DEVNULL, stdout=pipe, stderr=pipe, start_new_session=True
        )
    except OSError as error:
        raise BuildFailed(f"`{name}` could not be started ({error.strerror}). Install Rust with rustup.") from error
    with process, time_limit(process, seconds) as is_late:
        output, errors = (each.decode(errors="replace") for each in process.communicate())
    if is_late():
        raise BuildFailed(f"`{name}` did not end in {seconds} seconds. Another try goes on from where it stopped.")
    return process.returncode, output, errors


def _first_error(messages: list[dict[str, Any]], errors: str, work: Path) -> str:
    """The compiler's if there is one, with its place; else Cargo's, with its causes."""
    for said in (each["message"] for each in messages if each["reason"] == "compiler-message"):
        for span in said["spans"] if said["level"] == "error" else ():
            return f"{_in_project(span['file_name'], work)}:{span['line_start']}: {said['message']}."
    words = _in_project(errors[max(errors.find("error"), 0) :], work).split()
    return " ".join(words[:60]).removeprefix("error: ").rstrip(".") + "."


def _in_project(text: str, work: Path) -> str:
    return text.replace(f"{work / 'project'}{os.sep}", "")
