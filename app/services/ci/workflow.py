"""The GitHub workflow that `init --with-ci` writes."""

import json
import re
from importlib.metadata import distribution
from pathlib import Path
from urllib.parse import urlsplit

from ....base.atomic import write_atomically
from ....store.errors import Refused
from ....store.files import inside
from ....store.project import Project

SOURCE_VARIABLE = "STELLAR_MEMORY_SOURCE"


def write_workflow(project: Project) -> Path | None:
    """The new file, or None if there is one already. GitHub reads workflows only at the repository's root."""
    top = project.git_root or project.root
    folder = project.root.relative_to(top).as_posix()
    if "${{" in folder:
        raise Refused(f"GitHub would read the folder name {folder} as an expression. Rename the folder.")
    name = re.sub(r"\W+", "-", f"stellar-memory {folder}", flags=re.ASCII).strip("-")
    path = inside(top, f".github/workflows/{name}.yml")
    if path.exists():
        return None
    fallback = f" || '{source}'" if (source := _own_source()) else ""
    values = {"NAME": name, "PROJECT": json.dumps(folder), "SOURCE": f"${{{{ vars.{SOURCE_VARIABLE}{fallback} }}}}"}
    template = Path(__file__).with_suffix(".yml").read_text("utf-8")
    write_atomically(path, re.sub(r"@(NAME|PROJECT|SOURCE)@", lambda found: values[found[1]], template))
    return path


def source_advice() -> str:
    """What is left to do before the workflow can install us, if anything."""
    todo = f" Set the repository variable {SOURCE_VARIABLE} to a git URL of stellar-memory: the workflow installs it."
    return "" if _own_source() else todo


def _own_source() -> str | None:
    return pinned_source(distribution("soroban-memory").read_text("direct_url.json"))


def pinned_source(direct_url: str | None) -> str | None:
    """The git URL and commit that this copy was installed from, less any credentials, if a runner could reach it."""
    origin = json.loads(direct_url or "{}")
    url = urlsplit(str(origin.get("url", "")))
    commit = origin.get("vcs_info", {}).get("commit_id")
    if url.scheme != "https" or not commit or origin["vcs_info"].get("vcs") != "git":
        return None
    folder = f"#subdirectory={origin['subdirectory']}" if "subdirectory" in origin else ""
    source = f"git+https://{url.netloc.rpartition('@')[2]}{url.path}@{commit}{folder}"
    return source if re.fullmatch(r"[\w+:/.@#=~%-]+", source) else None
