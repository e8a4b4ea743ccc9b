"""Propose facts from episodes that agree, and rules from procedures that worked."""

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from ....store.errors import Misuse
from ..consent import add_yes, require_consent, should_ask
from ..memory_options import add_guard, given_guard
from ..output import show, show_json, tell
from ..parser import add_json_flag
from ..remembering import opened, report, you

if TYPE_CHECKING:
    from ....store.memory.store import Memories
    from ....store.team.distill import Proposal

GROUP = "Curate"


def configure(parser: ArgumentParser) -> None:
    decision = parser.add_mutually_exclusive_group()
    decision.add_argument("--accept", metavar="ID", help="save a proposed fact, or put a proposed rule in force")
    decision.add_argument("--reject", metavar="ID", help="never propose this again")
    parser.add_argument("--reason", default="", metavar="WHY", help="with --reject: kept on record")
    parser.add_argument("--shared", action="store_true", help="with --accept: put a fact in the tracked vault")
    add_guard(parser)
    add_yes(parser)
    add_json_flag(parser)


def run(args: Namespace) -> None:
    from ....store.team import distill

    memories = opened(args)
    if args.accept is not None:
        _accept(args, memories)
    elif given_guard(args) or args.shared:
        raise Misuse("A guard and --shared go with --accept ID.")
    elif args.reject is not None:
        proposal = distill.reject(memories, args.reject, you(memories), args.reason)
        sentence = f"{proposal.id} will not be proposed again."
        show_json({"id": proposal.id, "status": "rejected", "message": sentence}) if args.json else show(sentence)
    else:
        _list(args, memories)


def _accept(args: Namespace, memories: "Memories") -> None:
    from ....store.memory.sharing import WARNING
    from ....store.team import distill

    proposal = distill.find(memories, args.accept)
    if (args.shared or proposal.kind == "rule") and should_ask(args):
        tell(f"{_quoted(proposal)}\n{WARNING}")
        require_consent("Accept it?", "Nothing was saved.")
    memory = distill.accept(memories, proposal.id, you(memories), given_guard(args), shared=args.shared)
    undo = f"`rule unpin {memory.id}` lifts it." if memory.pinned else f"`forget {memory.id}` withdraws it."
    report(args, memory, "accepted", f"Wrote {memory.vault_path or memory.id}. {undo}", path=memory.path)


def _list(args: Namespace, memories: "Memories") -> None:
    from ....store.team import distill, outcomes

    demoted, found = outcomes.demote(memories), distill.proposals(memories)
    if args.json:
        show_json({"proposals": [each.to_json() for each in found], "demoted": [each.to_json() for each in demoted]})
        return
    nothing = (
        f"Nothing to propose. A fact takes episodes that agree from {distill.AGREEING_RUNS} runs, and a rule a "
        f"procedure that succeeded in {distill.SUCCESS_RATE:.0%} of {distill.TRIALS} runs or more."
    )
    ending = "`distill --accept ID` or `distill --reject ID` decides." if found else nothing
    show("\n\n".join([*(each.sentence for each in demoted), *map(_quoted, found), ending]))


def _quoted(proposal: "Proposal") -> str:
    from ....store.memory.present import paragraphs
    from ....store.queries.wording import some

    entry = proposal.entry
    scope = f"Applies to: {', '.join(entry.guard.applies_to)}" * bool(entry.guard.applies_to)
    parts = dict.fromkeys([*paragraphs(entry.title, entry.what, entry.learned, {}), scope])
    lines = [f"> {line}" for line in "\n".join(filter(None, parts)).splitlines()]
    sources = some(f"{each.id} ({each.origin})" if each.origin else each.id for each in proposal.sources)
    return "\n".join([f"{proposal.id}  a {proposal.kind}: {proposal.why}.", *lines, f"From {sources}."])
