"""Whether a project has a vault, and making one."""

from ...base.atomic import write_atomically
from ..errors import Failure
from ..lock import locked
from ..personal.folder import is_store
from ..project import Project

README = """\
# Project memory

stellar-memory keeps what this project's code does, and what people learned about it, in this
folder. Commit it. Open this folder as a vault in Obsidian, or read it as plain Markdown.

- In a note, write below the `stellar-memory:auto` block. A scan keeps your text, and moves there any that is inside it.
- Add notes of your own anywhere under `notes/`. They are searched, and agents see them.
- `index.json` and the auto blocks are generated. After a merge conflict in either, run `stellar-memory scan`.
- `config.toml` holds the team's settings.
"""
NOTES_GITIGNORE = """\
# A pattern meant for the project, such as `docs/` or `types`, must not keep notes out of git.
![!.]*/
!*.md
.*.tmp
"""


class NoVault(Failure):
    error = "no_memory"


def exists(project: Project) -> bool:
    return any((project.vault / name).exists() for name in ("index.json", "config.toml", "notes"))


def is_wanted(project: Project) -> bool:
    """It is there, or something was saved that belongs in it. Outside git, `private` holds the personal store."""
    return project.vault.is_dir() and any(
        not each.name.startswith((".", "private")) for each in project.vault.iterdir()
    )


def is_only_looked_at(project: Project) -> bool:
    """Nobody has asked for a vault or saved anything, so nothing may be written outside the cache."""
    return not (is_wanted(project) or is_store(project.personal))


def notice(project: Project) -> str:
    """For a reader's screen. Empty once there is a vault."""
    return "" if exists(project) else "No vault yet: the graph is only in your cache. `stellar-memory scan` makes one."


def require(project: Project) -> None:
    if not exists(project):
        raise NoVault(f"{project.root} has not been scanned yet. Run `stellar-memory scan` there.")


def create(project: Project, name: str | None = None) -> None:
    """Add whatever a vault lacks. `name` replaces the pinned name."""
    from . import config, index

    with locked(project):
        settings = config.Config.load(project)
        (project.vault / "notes").mkdir(parents=True, exist_ok=True)
        if name or not settings.get("project.name", ""):
            config.pin_name(project, name or settings.name, config.settings_in_index(project)[1])
        if not (project.vault / "README.md").exists():
            write_atomically(project.vault / "README.md", README, durable=False)
        if not (project.vault / "notes/.gitignore").exists():
            write_atomically(project.vault / "notes/.gitignore", NOTES_GITIGNORE, durable=False)
        if not (project.vault / "index.json").exists():
            settings = config.Config.load(project)
            index.write_empty(project, settings.name, settings.networks)
