from shlex import quote

import click

from ....scanner.chain.offers import find_offers
from ....scanner.model import DeploymentNode, Json
from ....scanner.workspace.disk import DiskTree
from ....store.locate import find_project
from ....store.project import Project
from ....store.queries.deployments import describe
from ....store.vault import index, layout
from ...pipeline.chain.inventory import Inventory
from ...pipeline.rescan import current, rescan
from ...services import deployments as tracked
from ..command import Group
from ..options import PATH, json_option
from ..output import show, show_json, show_result

SHOWN_OFFERS = 12


@click.group(cls=Group, invoke_without_command=True)
@json_option
@click.pass_context
def deployment(ctx: click.Context, cwd: str | None, as_json: bool) -> None:
    """Add, list or remove the project's deployments.

    The list is kept in .stellar-memory/deployments/, meant for git. None of these contacts a network: `scan` does.
    """
    if ctx.invoked_subcommand is None:
        ctx.invoke(list_command, cwd=cwd, as_json=as_json)


@deployment.command()
@click.argument("contract_id")
@click.option("-n", "--network", required=True, metavar="NAME", help="as the Stellar CLI calls it")
@click.option("--contract", metavar="NAME", help="the contract or crate that it is a deployment of")
@click.option("--wasm", type=PATH, help="the build to compare it with, if not the contract's usual one")
@json_option
def add(cwd: str | None, contract_id: str, network: str, contract: str | None, wasm: str | None, as_json: bool) -> None:
    """List a deployed contract."""
    project = find_project(cwd)
    entry = tracked.add(_inventory(project), contract_id, network, contract, wasm)
    layout.create(project)
    _show(entry, "added", "Listed {contractId} on {network}. `stellar-memory scan` reads it from the chain.", as_json)


@deployment.command()
@json_option
def list_command(cwd: str | None, as_json: bool) -> None:
    """Show each deployment, and ids seen in the project's JSON files."""
    inventory = _inventory(find_project(cwd))
    nodes = inventory.graph.of_kind(DeploymentNode)
    offers = find_offers(inventory.places, inventory.graph, {node.contract_id for node in nodes})
    if as_json:
        deployments = [{"id": node.id, "title": node.title, **node.data_json()} for node in nodes]
        return show_json({"deployments": deployments, "offers": offers})
    blocks = ["\n  ".join([node.title, *describe(node)]) for node in nodes]
    blocks = blocks or ["No deployment is known. Name one: stellar-memory deployment add CONTRACT_ID --network NAME"]
    if offers:
        lines = ["Seen, but not assumed to be this project's:", *map(_offer, offers[:SHOWN_OFFERS])]
        more = [f"  and {len(offers) - SHOWN_OFFERS} more, in --json"] if len(offers) > SHOWN_OFFERS else []
        blocks.append("\n".join(lines + more))
    return show("\n\n".join(blocks))


@deployment.command()
@click.argument("contract_id")
@click.option("-n", "--network", metavar="NAME", help="needed if the id is listed on several")
@json_option
def remove(cwd: str | None, contract_id: str, network: str | None, as_json: bool) -> None:
    """Take a deployment off the list."""
    project = find_project(cwd)
    inventory = _inventory(project)
    if index.legacy(project):  # or its old index would bring the deployment back
        rescan(project)
    entry = tracked.remove(inventory, contract_id, network)
    _show(entry, "removed", "Took {contractId} on {network} off the list.", as_json)


def _inventory(project: Project) -> Inventory:
    return Inventory(project, current(project).graph, DiskTree(project.root).stamps, old_index=index.legacy(project))


def _show(entry: Json, status: str, template: str, as_json: bool) -> None:
    outcome = {"id": "deployment:{network}.{contractId}".format_map(entry), "status": status, **entry}
    show_result(outcome, template.format_map(entry), as_json)


def _offer(offer: Json) -> str:
    command = f"stellar-memory deployment add {offer['contractId']} --network {offer.get('network', 'NAME')}"
    contract = f" --contract {quote(offer['contract'])}" if "contract" in offer else ""
    return f"  {offer['name']} in {offer['file']}\n    {command}{contract}"
