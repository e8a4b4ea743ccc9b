"""Tools that read the code itself, in any language."""

from typing import Annotated

from mcp.server.mcpserver import MCPServer
from pydantic import Field

from ....scanner.workspace.disk import DiskTree
from ....store.project import Project
from ...pipeline.rescan import current
from ...services.chart.charts import chart
from ...services.chart.codemap import CodeMap
from ...services.chart.packages import surface
from ...services.chart.pages import page_of
from ...services.chart.sources import file_text
from ...services.chart.state import state_list, state_of
from ...services.chart.symbols import MAX_DEPTH, Direction, describe_symbol
from ..replies import READ_ONLY


def register(server: MCPServer, project: Project) -> None:
    text_tool = server.tool(annotations=READ_ONLY, structured_output=False)

    @text_tool
    def get_chart(path: str = ".", page: int = 1) -> str:
        """Symbols, imports and callers in a folder or file, in any language. Use before reading files."""
        return page_of(chart(CodeMap(project), path).text(), page)

    @text_tool
    def get_file(path: str, start_line: int = 1, end_line: int | None = None) -> str:
        """Up to 500 numbered lines of a file, with secrets redacted."""
        return file_text(project, DiskTree(project.root), path, start_line, end_line)

    @text_tool
    def get_project_state(id: str | None = None, page: int = 1) -> str:
        """People's notes on a crate, module or contract: purpose, state, what is left. No id lists them."""
        snapshot = current(project)
        return page_of(state_of(snapshot, id) if id else state_list(snapshot), page)

    @text_tool
    def graph_symbol(
        symbol: Annotated[str, Field(description="name, Type.name, a::b::name or path:line")],
        depth: Annotated[int, Field(ge=1, le=MAX_DEPTH)] = 1,
        direction: Direction = "both",
        source: bool = True,
        page: int = 1,
    ) -> str:
        """A function's or type's source, callers, callees and members. Outside Rust, matched by name."""
        return page_of(describe_symbol(CodeMap(project), symbol, depth, direction, source).text(), page)

    @text_tool
    def graph_package(package: str, page: int = 1) -> str:
        """The public symbols of a crate, crate::module or path, with their outside callers."""
        return page_of(surface(CodeMap(project), package).text(), page)
