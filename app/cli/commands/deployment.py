"""Add, list or remove the project's deployments.

The list is kept in .stellar-memory/deployments/, meant for git. None of these contacts a network: `scan` does.
"""

from argparse import SUPPRESS, ArgumentParser, Namespace
from typing import TYPE_CHECKING

from ....store.locate import find_project
from ..output import show, show_json
from ..parser import add_cwd, add_json_flag

if TYPE_CHECKING:
    from ....scanner.model import Json
    from ...pipeline.chain.inventory import Inventory

GROUP = "Scan"
SHOWN_OFFERS = 12


def configure(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="ACTION")
    add = actions.add_parser("add", help="list a deployed contract")
    add.add_argument("contract_id", metavar="CONTRACT_ID")
    add.add_argument("-n", "--network", required=True, metavar="NAME", help="as the Stellar CLI calls it")
    add.add_argument("--contract", metavar="NAME", help="the contract or crate that it is a deployment of")
    add.add_argument("--wasm", metavar="PATH", help="the build to compare it with, if not the contract's usual one")
    listing = actions.add_parser("list", help="show each deployment, and ids seen in the project's JSON files")
    remove = actions.add_parser("remove", help="take a deployment off the list")
    remove.add_argument("contract_id", metavar="CONTRACT_ID")
    remove.add_argument("-n", "--network", metavar="NAME", help="needed if the id is listed on several")
    add_json_flag(parser)
    for action in (add, listing, remove):
        action.add_argument("--json", action="store_true", default=SUPPRESS, help="print JSON")
        add_cwd(action, inherited=True)


def run(args: Namespace) -> None:
    from ....scanner.workspace.disk import DiskTree
    from ....store.vault import index, layout
    from ...pipeline.chain.inventory import Inventory
    from ...pipeline.rescan import current
    from ...services import deployments as tracked

    project = find_project(args.cwd)
    survey = Inventory(project, current(project).graph, DiskTree(project.root).stamps, old_index=index.legacy(project))
    if args.action == "add":
        entry = tracked.add(survey, args.contract_id, args.network, args.contract, args.wasm)
        layout.create(project)
        status, said = "added", "Listed {contractId} on {network}. `stellar-memory scan` reads it from the chain."
    elif args.action == "remove":
        if index.legacy(project):  # or its old index would bring the deployment back
            from ...pipeline.rescan import rescan

            rescan(project)
        entry = tracked.remove(survey, args.contract_id, args.network)
        status, said = "removed", "Took {contractId} on {network} off the list."
    else:
        return _list(survey, as_json=args.json)
    outcome = {"id": "deployment:{network}.{contractId}".format_map(entry), "status": status, **entry}
    return show_json(outcome) if args.json else show(said.format_map(entry))


def _list(survey: "Inventory", *, as_json: bool) -> None:
    from ....scanner.chain.offers import find_offers
    from ....store.queries.deployments import describe

    nodes = survey.graph.of_kind("deployment")
    offers = find_offers(survey.places, survey.graph, {node.data["contractId"] for node in nodes})
    if as_json:
        deployments = [{"id": node.id, "title": node.title, **node.data} for node in nodes]
        return show_json({"deployments": deployments, "offers": offers})
    blocks = ["\n  ".join([node.title, *describe(node)]) for node in nodes]
    blocks = blocks or ["No deployment is known. Name one: stellar-memory deployment add CONTRACT_ID --network NAME"]
    if offers:
        lines = ["Seen, but not assumed to be this project's:", *map(_offer, offers[:SHOWN_OFFERS])]
        more = [f"  and {len(offers) - SHOWN_OFFERS} more, in --json"] if len(offers) > SHOWN_OFFERS else []
        blocks.append("\n".join(lines + more))
    return show("\n\n".join(blocks))


def _offer(offer: "Json") -> str:
    from shlex import quote

    command = f"stellar-memory deployment add {offer['contractId']} --network {offer.get('network', 'NAME')}"
    contract = f" --contract {quote(offer['contract'])}" if "contract" in offer else ""
    return f"  {offer['name']} in {offer['file']}\n    {command}{contract}"
