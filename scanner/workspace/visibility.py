"""Which of a project's files a scan may see, whether they come from disk or from a commit."""

import posixpath
import re
from collections.abc import Callable, Collection, Mapping

SKIPPED_FOLDERS = frozenset({".git", ".stellar-memory", "node_modules", ".venv", "__pycache__", ".ssh", ".gnupg"})
_CLI_HOMES = frozenset({".stellar", ".soroban", "stellar", "soroban"})
_SECRET_STARTS = (".env", "id_rsa", "id_ed25519", "id_ecdsa")
_SECRET_ENDS = (".env", ".pem", ".key", ".p12", ".pfx", ".secret", ".netrc", ".npmrc", ".pypirc", ".git-credentials")
_SEED = re.compile("S(?<![A-Z2-7]S)[A-D][A-Z2-7]{54}")  # a path becomes a node's id and a note's name


def is_skipped_folder(folder: str, exists: Callable[[str], bool]) -> bool:
    """Judges the last name in `folder` only."""
    *above, name = folder.split("/")
    if name == "target":  # a module or a crate may have that name too
        return not above or not ("src" in above or exists(f"{folder}/Cargo.toml"))
    if name in ("identity", "identities") and above:
        return above[-1].startswith((".stellar", ".soroban")) or (above[-1] in _CLI_HOMES and ".config" in above)
    return name in SKIPPED_FOLDERS or name.lower().startswith(".env")


def is_skipped_file(path: str) -> bool:
    """Secrets, our own exports, and names with control characters or bytes that are not UTF-8."""
    *above, name = path.lower().rsplit("/", 2)
    if name.endswith(".toml") and len(above) == 2 and above[1] == "identity" and name != "cargo.toml":
        return True
    if name.startswith(_SECRET_STARTS) or name.endswith(_SECRET_ENDS) or _SEED.search(path):
        return True
    if not above and name.startswith("stellar-memory-") and name.endswith((".md", ".json", ".html", ".svg", ".txt")):
        return True
    unprintable = not path.isprintable() and any(char < " " or "\ud800" <= char <= "\udfff" for char in path)
    return unprintable or name == ".git"


def link_target(link: str, text: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(link), text))


def follow_links(links: Mapping[str, str], files: Collection[str]) -> dict[str, str]:
    """Paths that reach a visible file through a link, each with that file. Any other link leads nowhere.

    A linked folder gives only its Rust files, which a `mod` may need: its manifests would declare each crate twice.
    """
    reached: dict[str, str] = {}
    for link, text in links.items():
        target = link_target(link, text)
        if target in files:
            reached[link] = target
        elif "src" in link.split("/"):
            inside = (path for path in files if path.startswith(f"{target}/") and path.endswith(".rs"))
            reached |= {link + path.removeprefix(target): path for path in inside}
    return reached
