"""Wire coding agents to this project: the MCP server, hooks and a few lines of instructions."""

from argparse import ArgumentParser, Namespace

from ....store.locate import find_project
from ..installing import add_options, carry_out

GROUP = "Agents"


def configure(parser: ArgumentParser) -> None:
    add_options(parser, all_means="every host that this project shows signs of; touches no global file")


def run(args: Namespace) -> int:
    from ...install import wiring
    from ...install.health import missing_program

    project = find_project(args.cwd)
    hosts = wiring.found(project) if args.all else wiring.named(project, args.host)
    plan = wiring.install_plan(project, hosts)
    steps = [f"{host.name}: {host.next_step}" for host in hosts if host.next_step and plan.changes]
    return carry_out(plan, hosts, [*steps, *plan.remarks, *missing_program()], args)
