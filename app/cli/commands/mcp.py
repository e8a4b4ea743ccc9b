"""The MCP library takes most of a second to import, so help and completion do without it."""

import json
from typing import Any, cast

import click

from ....store.errors import Failure, Misuse, NotFound
from ....store.locate import find_project
from ....store.project import Project
from ..command import Command
from ..options import json_option
from ..output import show, show_json, show_result, tell

DEFAULT_PORT = 7457
Json = dict[str, Any]


@click.command(cls=Command)
@click.argument("action", type=click.Choice(["call"]), required=False, help="call one tool instead of serving")
@click.argument("tool", required=False, help="the tool's name")
@click.argument("arguments", default="{}", metavar="[JSON]", help="its arguments, as one object")
@click.option("--http", is_flag=True, help="serve Streamable HTTP on 127.0.0.1")
@click.option("-p", "--port", type=int, metavar="PORT", help=f"for --http (default {DEFAULT_PORT}; 0 takes a free one)")
@json_option
def mcp_command(
    cwd: str | None, action: str | None, tool: str | None, arguments: str, http: bool, port: int | None, as_json: bool
) -> None:
    """Serve the memory to coding agents over MCP, or call one of its tools.

    `mcp` serves over stdio, and `mcp --http` on loopback behind a bearer token.
    `mcp call TOOL [JSON]` prints what an agent would get; with no TOOL it lists the tools.
    """
    project = find_project(cwd)
    if port is not None and not (http and 0 <= port <= 65535):
        raise Misuse("--port goes with --http, and takes a number from 0 to 65535.")
    if action and http:
        raise Misuse("`mcp call` needs no server. Leave out --http.")
    if action:
        _call(project, tool, _parsed(arguments), as_json=as_json)
    elif http:
        _serve_http(project, DEFAULT_PORT if port is None else port)
    else:
        from ...mcp.stdio import serve

        serve(project)


def _serve_http(project: Project, port: int) -> None:
    from ...mcp import http

    with http.listen(port) as listener:
        port = listener.getsockname()[1]
        app = http.http_app(project, http.load_token(project), port)
        tell(f"stellar-memory is serving {project.root} at http://{http.HOST}:{port}/mcp")
        tell(f"The bearer token is in {http.token_file(project)}")
        http.serve(app, listener)


def _parsed(text: str) -> Json:
    example = """Write them as one JSON object, such as '{"query": "admin"}'."""
    try:
        arguments = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise Misuse(f"The arguments are not JSON ({error}). {example}") from error
    if not isinstance(arguments, dict):
        raise Misuse(f"The arguments are not an object. {example}")
    return cast("Json", arguments)


def _call(project: Project, name: str | None, arguments: Json, *, as_json: bool) -> None:
    import asyncio

    from mcp import Client
    from mcp.types import CallToolResult, TextContent

    from ...mcp.server import build_server

    server = build_server(project)
    tools = {tool.name: tool for tool in asyncio.run(server.list_tools())}
    if name is None:
        if as_json:
            show_json({"tools": [tool.model_dump(by_alias=True, exclude_none=True) for tool in tools.values()]})
        else:
            show("\n".join(f"{t.name}({', '.join(t.input_schema.get('properties', ()))})" for t in tools.values()))
        return
    if name not in tools:
        raise NotFound(f"There is no tool {name}. The tools: {', '.join(tools)}.")

    async def ask() -> CallToolResult:
        async with Client(server) as client:
            return await client.call_tool(name, arguments)

    result = asyncio.run(ask())
    text = "\n".join(part.text for part in result.content if isinstance(part, TextContent))
    if result.is_error:
        raise Failure(text)
    show_result(result.structured_content or {"text": text}, text, as_json)
