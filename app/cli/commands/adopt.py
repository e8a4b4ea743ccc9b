from typing import Unpack

import click

from ....store.errors import Misuse
from ....store.memory import sharing
from ....store.memory.present import paragraphs
from ....store.team import adoption
from ....store.team.adoption import Offer
from ...services.rules import gaps_in_scope
from ..command import Command
from ..memories import (
    GuardOptions,
    consent_to_share,
    current_user,
    given_guard,
    guard_options,
    memories_in,
    show_change,
)
from ..options import json_option, yes_option
from ..output import show_result, tell


@click.command(cls=Command)
@click.argument("id", required=False, help="the offer to take; without it, list them")
@click.option("--decline", is_flag=True, help="turn it down, until its project changes it")
@guard_options
@yes_option
@json_option
def adopt(
    cwd: str | None, id: str | None, decline: bool, yes: bool, as_json: bool, **guard: Unpack[GuardOptions]
) -> None:
    """List what pools offer, or take one offer: a rule, or a newer version of a shared memory."""
    memories, given = memories_in(cwd), given_guard(cwd, guard)
    if id is None:
        if decline or given:
            raise Misuse("Name the offer. `stellar-memory adopt` lists them.")
        waiting = adoption.offers(memories)
        text = "\n\n".join(map(_quoted, waiting)) or "No pool offers anything. `sync` looks again."
        return show_result({"offers": [offer.to_json() for offer in waiting]}, text, as_json)
    if decline:
        memory = adoption.decline(memories, id, current_user(memories))
        return show_change(memory, "declined", f"{memory.id} stays as it is.", as_json)
    memory = memories.get(id)
    offer = adoption.offer_for(memories, memory)
    if memory.advice and not memory.shared:
        consent_to_share(sharing.preview(memories, memory.id), yes, as_json)
    offered = offer.guard if offer else memory.guard
    memory = adoption.adopt(memories, memory.id, current_user(memories), given and offered.amended(given))
    gaps = gaps_in_scope(memories.project, memory) if memory.pinned else []
    if not as_json:
        for gap in gaps:
            tell(f"warning: {gap}")
    sentence = f"Wrote {memory.vault_path}." + (f" `rule unpin {memory.id}` lifts it." if memory.pinned else "")
    return show_change(memory, "adopted", sentence, as_json, path=memory.path, warnings=gaps)


def _quoted(offer: Offer) -> str:
    words = offer.words
    parts = paragraphs(words["title"], words["what"], words["learned"], vars(offer.guard))
    lines = "\n".join(dict.fromkeys(parts)).splitlines()
    return "\n".join([f"{offer.memory.id}  {offer.sentence}", *(f"> {line}" for line in lines)])
