"""Copy a personal memory, or a run's record, into the tracked vault."""

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from ..consent import add_yes, consent_to_share
from ..memory_options import add_id
from ..output import show, show_json
from ..remembering import opened, report, you

if TYPE_CHECKING:
    from ....store.memory.store import Memories

GROUP = "Curate"


def configure(parser: ArgumentParser) -> None:
    add_id(parser)
    add_yes(parser)


def run(args: Namespace) -> None:
    from ....store.memory import sharing

    memories = opened(args)
    if args.id.startswith("run"):
        _share_run(args, memories)
        return
    memory = memories.get(args.id)
    sharing.require_shareable(memory)
    consent_to_share(args, sharing.preview(memories, memory.id))
    memory = sharing.share(memories, memory.id, you(memories))
    copy = {"path": memory.path, "copy": sharing.preview(memories, memory.id), "warning": sharing.WARNING}
    report(args, memory, "shared", f"Wrote {memory.vault_path}. Commit the vault to pass it on.", **copy)


def _share_run(args: Namespace, memories: "Memories") -> None:
    from ....store.lineage.runs import Runs
    from ....store.memory.sharing import WARNING

    runs = Runs(memories.project)
    copy = runs.public_text(runs.get(args.id))
    consent_to_share(args, copy)
    run = runs.share(args.id, you(memories))
    sentence = f"Wrote runs/{run.file_name}. Commit the vault to pass it on."
    told = {"id": run.id, "status": "shared", "message": sentence, "copy": copy, "warning": WARNING}
    show_json(told) if args.json else show(sentence)
