"""Take out what `install` added. The vault and every memory stay."""

from argparse import ArgumentParser, Namespace

from ....store.locate import find_project
from ..installing import add_options, carry_out

GROUP = "Agents"


def configure(parser: ArgumentParser) -> None:
    add_options(parser, all_means="every host; touches no global file")


def run(args: Namespace) -> int:
    from ...install import wiring

    project = find_project(args.cwd)
    hosts = wiring.everything_local(project) if args.all else wiring.named(project, args.host)
    notes = [
        f"{host.name}: Its hooks are in your home folder, which --all leaves alone: run `uninstall --host {host.name}`."
        for host in wiring.HOSTS.values()
        if args.all and wiring.has_global_files(host) and wiring.is_installed(project, host)
    ]
    return carry_out(wiring.uninstall_plan(project, hosts), hosts, notes, args)
