import click

from ....scanner.model import FunctionNode
from ....scanner.model.invariants import Invariant
from ....store.errors import Misuse
from ....store.invariants import files
from ....store.locate import find_project
from ....store.queries.traces.text import find_step
from ....store.queries.wording import label, short_id
from ....store.vault import layout
from ...pipeline.invariants import step_text
from ...pipeline.rescan import scanned
from ...pipeline.tracing import trace_of
from ...services import invariants
from ...services.memories import open_memories
from .. import completers
from ..command import Group
from ..options import json_option
from ..output import show_result, tell

_NONE = "No invariant is recorded. Add one: stellar-memory invariant add FUNCTION --step N --why TEXT"


@click.group(cls=Group, invoke_without_command=True)
@json_option
@click.pass_context
def invariant(ctx: click.Context, cwd: str | None, as_json: bool) -> None:
    """Add, list or remove invariants: what must stay true of the code, and why.

    Each is a file in .stellar-memory/invariants/, meant for git. Every scan verifies it, and `check` fails when it
    does not hold.
    """
    if ctx.invoked_subcommand is None:
        ctx.invoke(list_command, cwd=cwd, as_json=as_json)


@invariant.command()
@click.argument(
    "subject", shell_complete=completers.functions, help="an entry point, a storage key, or the id of a proposal"
)
@click.option("--step", "number", metavar="N", help="the step that must stay, as `trace` numbers it")
@click.option("--why", default="", metavar="TEXT", help="what goes wrong without it (required, unless proposed)")
@json_option
def add(cwd: str | None, subject: str, number: str | None, why: str, as_json: bool) -> None:
    """Record that a step must stay, or that only its present writers and signers may write a key."""
    snapshot = scanned(find_project(cwd))
    proposal = None
    if subject.startswith("nod_"):
        proposal = invariants.proposal_of(snapshot, open_memories(snapshot.project).get(subject))
        if proposal is None:
            raise Misuse(f"{subject} is anchored to no entry point or key. Name one of those instead.")
    node = proposal.node if proposal else invariants.find_subject(snapshot, subject, has_step=number is not None)
    step = proposal.step if proposal else None
    if number is not None and isinstance(node, FunctionNode):
        step = find_step(trace_of(snapshot, node), number)
    why = why or (proposal.why if proposal else "")
    stored = invariants.add(snapshot, node, step, why, proposal.memory.id if proposal else None)
    layout.create(snapshot.project)  # `check` needs one
    assert stored.claim
    if stored.claim.unseen:
        tell(f"It says nothing of the code that is not seen through: {', '.join(stored.claim.unseen[:5])}.")
    told = {"nodeId": node.id, "statement": stored.claim.statement, "why": stored.why, "path": stored.path}
    text = f"Recorded: {stored.claim.statement}\nCommit {stored.path} so that CI sees it."
    show_result({"id": stored.id, "status": "added", **told}, text, as_json)


@invariant.command()
@json_option
def list_command(cwd: str | None, as_json: bool) -> None:
    """Show each invariant and whether it holds, and those that agents propose."""
    snapshot = scanned(find_project(cwd))
    listed = sorted(snapshot.invariants, key=lambda each: each.state == "holds")
    proposed = invariants.proposals(snapshot, open_memories(snapshot.project))
    data = {"invariants": [each.to_json() for each in listed], "proposed": [each.to_json() for each in proposed]}
    show_result(data, "\n\n".join([*map(_told, listed), *map(_offered, proposed)]) or _NONE, as_json)


@invariant.command()
@click.argument("id", shell_complete=completers.invariants, help="as `invariant list` shows it")
@json_option
def remove(cwd: str | None, id: str, as_json: bool) -> None:
    """Delete an invariant."""
    project = find_project(cwd)
    stored = files.find(project, id)
    files.remove(project, stored)
    text = f"Removed {stored.path}." + (f" The reason was: {stored.why}" if stored.why else "")
    show_result({"id": stored.id, "status": "removed", "why": stored.why}, text, as_json)


def _told(each: Invariant) -> str:
    renamed = f"It is now on {short_id(each.node_id)}." if each.renamed_from and each.node_id else ""
    lines = [f"{each.state}  {each.id}", each.statement, renamed, each.why and f"Why: {each.brief_why}", each.trouble]
    return "\n  ".join(filter(None, lines))


def _offered(each: invariants.Proposal) -> str:
    step = f", step {each.step.number}: {step_text(each.step)}" if each.step else f": {each.memory.title}"
    lacking = " --step N" if isinstance(each.node, FunctionNode) and not each.step else ""
    lines = [f"proposed  {each.memory.id}", f"On {label(each.node)}{step}", f"Why: {' '.join(each.why.split())}"]
    return "\n  ".join([*lines, f"To record it: stellar-memory invariant add {each.memory.id}{lacking}"])
