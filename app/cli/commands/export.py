import sys
from pathlib import Path

import click

from ....store.errors import Misuse
from ....store.locate import find_project
from ...services import export
from ..command import Command
from ..options import PATH, force_export_option, json_option
from ..output import show_json, tell

_SUFFIXES = {".md": "markdown", ".json": "json", ".html": "html", ".svg": "svg", ".txt": "text"}


@click.command(cls=Command)
@click.option("-f", "--format", type=click.Choice(_SUFFIXES.values()), help="default: by --out's suffix, else markdown")
@click.option("-o", "--out", type=PATH, help="a file, from the project's root, or - for stdout")
@force_export_option
@click.option("--personal", is_flag=True, help="include personal memories, and the words of untracked files")
@json_option
def export_command(
    cwd: str | None, format: str | None, out: str | None, force: bool, personal: bool, as_json: bool
) -> None:
    """Write the project as a Markdown report, JSON or one HTML page, or the TUI's screen as SVG or text."""
    project = find_project(cwd)
    if format is None:
        format = "json" if as_json and not out else _SUFFIXES.get(Path(out or "").suffix.lower(), "markdown")
    if format in export.FORMATS:
        text = export.render(project, format, personal=personal)
    else:
        from ...tui.screenshot import screen_svg, screen_text

        text = (screen_svg if format == "svg" else screen_text)(project, personal=personal)
    if out == "-" or (not out and format not in ("html", "svg")):
        if as_json and format != "json":
            raise Misuse(f"--json and {format} cannot share stdout. Give --out a file, or leave --json out.")
        sys.stdout.flush()
        sys.stdout.buffer.write(text.encode())  # the same bytes whatever the platform's newline and encoding
        return
    path = Path(out or export.default_path(project, format))
    path = export.save(project, path, text, personal=personal, force=force)
    if as_json:
        show_json({"format": format, "path": str(path)})
    else:
        tell(f"Wrote {path}")
