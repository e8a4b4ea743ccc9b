"""Write the project as a Markdown report, JSON or one HTML page, or the TUI's screen as SVG or text."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ....store.errors import Misuse
from ....store.locate import find_project
from ..output import show_json, tell
from ..parser import add_json_flag

GROUP = "Look"
_SUFFIXES = {".md": "markdown", ".json": "json", ".html": "html", ".svg": "svg", ".txt": "text"}


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("-f", "--format", choices=_SUFFIXES.values(), help="default: by --out's suffix, else markdown")
    parser.add_argument("-o", "--out", metavar="PATH", help="a file, from the project's root, or - for stdout")
    parser.add_argument("--force", action="store_true", help="replace a file that is not an earlier export")
    parser.add_argument("--personal", action="store_true", help="include personal memories")
    add_json_flag(parser)


def run(args: Namespace) -> None:
    from ...services import export

    project = find_project(args.cwd)
    implied = "json" if args.json and not args.out else _SUFFIXES.get(Path(args.out or "").suffix.lower(), "markdown")
    format: str = args.format or implied
    if format in export.FORMATS:
        text = export.render(project, format, personal=args.personal)
    else:
        from ...tui.screenshot import screen_svg, screen_text

        text = (screen_svg if format == "svg" else screen_text)(project, personal=args.personal)
    if args.out == "-" or (not args.out and format not in ("html", "svg")):
        if args.json and format != "json":
            raise Misuse(f"--json and {format} cannot share stdout. Give --out a file, or leave --json out.")
        sys.stdout.flush()
        sys.stdout.buffer.write(text.encode())  # the same bytes whatever the platform's newline and encoding
        return
    path = Path(args.out or export.default_path(project, format))
    path = export.save(project, path, text, personal=args.personal, force=args.force)
    if args.json:
        show_json({"format": format, "path": str(path)})
    else:
        tell(f"Wrote {path}")
