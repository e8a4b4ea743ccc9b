"""List what pools offer, or take one offer: a rule, or a newer version of a shared memory."""

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from ....store.errors import Misuse
from ..consent import add_yes, consent_to_share
from ..memory_options import add_guard, given_guard
from ..output import show, show_json, tell
from ..parser import add_json_flag
from ..remembering import opened, report, you

if TYPE_CHECKING:
    from ....store.team.adoption import Offer

GROUP = "Curate"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("id", nargs="?", metavar="ID", help="the offer to take; without it, list them")
    parser.add_argument("--decline", action="store_true", help="turn it down, until its project changes it")
    add_guard(parser)
    add_yes(parser)
    add_json_flag(parser)


def run(args: Namespace) -> None:
    from ....store.memory import sharing
    from ....store.team import adoption
    from ...services.rules import gaps_in_scope

    memories, given = opened(args), given_guard(args)
    if args.id is None:
        if args.decline or given:
            raise Misuse("Name the offer. `stellar-memory adopt` lists them.")
        waiting = adoption.offers(memories)
        if args.json:
            return show_json({"offers": [offer.to_json() for offer in waiting]})
        return show("\n\n".join(map(_quoted, waiting)) or "No pool offers anything. `sync` looks again.")
    if args.decline:
        memory = adoption.decline(memories, args.id, you(memories))
        return report(args, memory, "declined", f"{memory.id} stays as it is.")
    memory = memories.get(args.id)
    offer = adoption.offer_for(memories, memory)
    if memory.advice and not memory.shared:
        consent_to_share(args, sharing.preview(memories, memory.id))
    offered = offer.guard if offer else memory.guard
    guard = given and offered.amended(given)
    memory = adoption.adopt(memories, memory.id, you(memories), guard)
    gaps = gaps_in_scope(memories.project, memory) if memory.pinned else []
    for gap in () if args.json else gaps:
        tell(f"warning: {gap}")
    undo = f" `rule unpin {memory.id}` lifts it." * memory.pinned
    return report(args, memory, "adopted", f"Wrote {memory.vault_path}.{undo}", path=memory.path, warnings=gaps)


def _quoted(offer: "Offer") -> str:
    from ....store.memory.present import paragraphs

    words = offer.words
    parts = paragraphs(words["title"], words["what"], words["learned"], vars(offer.guard))
    lines = "\n".join(dict.fromkeys(parts)).splitlines()
    return "\n".join([f"{offer.memory.id}  {offer.sentence}", *(f"> {line}" for line in lines)])
