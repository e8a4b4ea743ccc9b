"""The commands that decide on what `distill` proposes and what pools offer."""

from typing import Unpack

import click

from ....store.errors import Misuse
from ....store.memory import sharing
from ....store.memory.present import paragraphs
from ....store.memory.sharing import WARNING
from ....store.memory.store import Memories
from ....store.queries.wording import some
from ....store.team import adoption, distill, outcomes
from ....store.team.adoption import Offer
from ....store.team.distill import Proposal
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
from ..output import require_consent, should_ask, show, show_json, show_result, tell


@click.command(cls=Command)
@click.option("--accept", metavar="ID", help="save a proposed fact, or put a proposed rule in force")
@click.option("--reject", metavar="ID", help="never propose this again")
@click.option("--reason", default="", metavar="WHY", help="with --reject: kept on record")
@click.option("--shared", is_flag=True, help="with --accept: put a fact in the tracked vault")
@guard_options
@yes_option
@json_option
def distill_command(
    cwd: str | None,
    accept: str | None,
    reject: str | None,
    reason: str,
    shared: bool,
    yes: bool,
    as_json: bool,
    **guard: Unpack[GuardOptions],
) -> None:
    """Propose facts from episodes that agree, and rules from procedures that worked."""
    if accept is not None and reject is not None:
        raise Misuse("Give either --accept or --reject.")
    memories, given = memories_in(cwd), given_guard(cwd, guard)
    if accept is not None:
        proposal = distill.find(memories, accept)
        if (shared or proposal.kind == "rule") and should_ask(yes):
            tell(f"{_proposal_text(proposal)}\n{WARNING}")
            require_consent("Accept it?", "Nothing was saved.")
        memory = distill.accept(memories, proposal.id, current_user(memories), given, shared=shared)
        undo = f"`rule unpin {memory.id}` lifts it." if memory.pinned else f"`forget {memory.id}` withdraws it."
        sentence = f"Wrote {memory.vault_path or memory.id}. {undo}"
        show_change(memory, "accepted", sentence, as_json, path=memory.path)
    elif given or shared:
        raise Misuse("A guard and --shared go with --accept ID.")
    elif reject is not None:
        proposal = distill.reject(memories, reject, current_user(memories), reason)
        sentence = f"{proposal.id} will not be proposed again."
        show_result({"id": proposal.id, "status": "rejected", "message": sentence}, sentence, as_json)
    else:
        _list_proposals(memories, as_json)


def _list_proposals(memories: Memories, as_json: bool) -> None:
    demoted, found = outcomes.demote(memories), distill.proposals(memories)
    if as_json:
        show_json({"proposals": [each.to_json() for each in found], "demoted": [each.to_json() for each in demoted]})
        return
    nothing = (
        f"Nothing to propose. A fact takes episodes that agree from {distill.AGREEING_RUNS} runs, and a rule a "
        f"procedure that succeeded in {distill.SUCCESS_RATE:.0%} of {distill.TRIALS} runs or more."
    )
    ending = "`distill --accept ID` or `distill --reject ID` decides." if found else nothing
    show("\n\n".join([*(each.sentence for each in demoted), *map(_proposal_text, found), ending]))


def _proposal_text(proposal: Proposal) -> str:
    entry = proposal.entry
    scope = f"Applies to: {', '.join(entry.guard.applies_to)}" if entry.guard.applies_to else ""
    parts = dict.fromkeys([*paragraphs(entry.title, entry.what, entry.learned, {}), scope])
    lines = [f"> {line}" for line in "\n".join(filter(None, parts)).splitlines()]
    sources = some(f"{each.id} ({each.origin})" if each.origin else each.id for each in proposal.sources)
    return "\n".join([f"{proposal.id}  a {proposal.kind}: {proposal.why}.", *lines, f"From {sources}."])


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
        text = "\n\n".join(map(_offer_text, waiting)) or "No pool offers anything. `sync` looks again."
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


def _offer_text(offer: Offer) -> str:
    words = offer.words
    parts = paragraphs(words["title"], words["what"], words["learned"], vars(offer.guard))
    lines = "\n".join(dict.fromkeys(parts)).splitlines()
    return "\n".join([f"{offer.memory.id}  {offer.sentence}", *(f"> {line}" for line in lines)])
