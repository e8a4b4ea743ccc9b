import click

from ....store.errors import Misuse
from ....store.locate import find_project
from ....store.vault import layout
from ...pipeline.rescan import scanned
from ...services.export import write
from ..command import Command
from ..output import tell


@click.command(cls=Command)
@click.option("-p", "--port", default=0, metavar="PORT", help="on 127.0.0.1 (default: the last one, else any free one)")
@click.option("--watch", is_flag=True, help="rescan offline on every save, and keep the page current")
@click.option("--no-open", is_flag=True, help="do not open a browser")
@click.option("--once", is_flag=True, help="write stellar-memory-graph.html, and serve nothing")
@click.option("--force", is_flag=True, help="with --once, replace a file that is no export")
@click.option("--personal", is_flag=True, help="include personal memories")
def ui(cwd: str | None, port: int, watch: bool, no_open: bool, once: bool, force: bool, personal: bool) -> None:
    """Show the project's contracts, keys and findings in a browser.

    The address that it prints holds a token, without which nothing is served.
    """
    if not 0 <= port <= 65535:
        raise Misuse(f"There is no port {port}. Give --port a number from 0 to 65535.")
    project = find_project(cwd)
    snapshot = scanned(project)
    if once:
        return tell(f"Wrote {write(project, 'html', personal=personal, snapshot=snapshot, force=force)}")
    from ...web.serving import serve

    def started(url: str) -> None:
        print(url, flush=True)
        tell(f"Serving {snapshot.name}{' and watching for saves' if watch else ''}. Ctrl+C stops.")
        if notice := layout.notice(project):
            tell(notice)

    return serve(snapshot, port=port, started=started, watch=watch, personal=personal, open_browser=not no_open)
