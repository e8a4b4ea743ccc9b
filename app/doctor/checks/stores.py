"""No personal data lies where no project reads it."""

import shlex
from collections.abc import Iterator

from ....store.personal.moves import unclaimed
from ....store.project import Project
from ..result import Result


def check(project: Project) -> Iterator[Result]:
    for root, store in unclaimed(project).items():
        folder = shlex.quote(str(root))
        message = (
            f"{store} holds personal data of a project that is not at {root} on this branch. If it is this one, run "
            f"`mkdir -p {folder}` and `stellar-memory -C {folder} backup FILE`, then `import FILE` here."
        )
        yield Result("stores", "warn", message, {"path": str(store)})
