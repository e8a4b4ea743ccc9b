"""Show the project's contracts, keys and findings in a browser.

The address that it prints holds a token, without which nothing is served.
"""

from argparse import ArgumentParser, Namespace

from ....store.errors import Misuse
from ....store.locate import find_project
from ..output import tell

GROUP = "Look"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("-p", "--port", type=int, default=0, help="on 127.0.0.1 (default: any free one)")
    parser.add_argument("--watch", action="store_true", help="rescan offline on every save, and keep the page current")
    parser.add_argument("--no-open", action="store_true", help="do not open a browser")
    parser.add_argument("--once", action="store_true", help="write stellar-memory-graph.html, and serve nothing")
    parser.add_argument("--force", action="store_true", help="with --once, replace a file that is no export")
    parser.add_argument("--personal", action="store_true", help="include personal memories")


def run(args: Namespace) -> None:
    from ...pipeline.rescan import scanned

    if not 0 <= args.port <= 65535:
        raise Misuse(f"There is no port {args.port}. Give --port a number from 0 to 65535.")
    project = find_project(args.cwd)
    snapshot = scanned(project)
    if args.once:
        from ...services.export import write

        return tell(f"Wrote {write(project, 'html', personal=args.personal, snapshot=snapshot, force=args.force)}")
    from ...web.serving import serve

    def started(url: str) -> None:
        print(url, flush=True)
        tell(f"Serving {snapshot.name}{' and watching for saves' if args.watch else ''}. Ctrl+C stops.")

    options = {"watch": args.watch, "personal": args.personal, "open_browser": not args.no_open}
    return serve(snapshot, port=args.port, started=started, **options)
