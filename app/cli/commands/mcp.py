"""Serve the memory to coding agents over MCP, or call one of its tools.

`mcp` serves over stdio, and `mcp --http` on loopback behind a bearer token.
`mcp call TOOL [JSON]` prints what an agent would get; with no TOOL it lists the tools.
"""

import json
from argparse import ArgumentParser, Namespace
from typing import cast

from ....scanner.model import Json
from ....store.errors import Failure, Misuse, NotFound
from ....store.locate import find_project
from ....store.project import Project
from ..output import show, show_json, tell
from ..parser import add_json_flag

GROUP = "Agents"
DEFAULT_PORT = 7457


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("action", nargs="?", choices=["call"], help="call one tool instead of serving")
    parser.add_argument("tool", nargs="?", metavar="TOOL", help="the tool's name")
    parser.add_argument("arguments", nargs="?", default="{}", metavar="JSON", help="its arguments, as one object")
    parser.add_argument("--http", action="store_true", help="serve Streamable HTTP on 127.0.0.1")
    parser.add_argument("-p", "--port", type=int, help=f"for --http (default {DEFAULT_PORT}; 0 takes a free one)")
    add_json_flag(parser)


def run(args: Namespace) -> None:
    project = find_project(args.cwd)
    if args.port is not None and not (args.http and 0 <= args.port <= 65535):
        raise Misuse("--port goes with --http, and takes a number from 0 to 65535.")
    if args.action and args.http:
        raise Misuse("`mcp call` needs no server. Leave out --http.")
    if args.action:
        _call(project, args.tool, _parsed(args.arguments), as_json=args.json)
    elif args.http:
        _serve_http(project, DEFAULT_PORT if args.port is None else args.port)
    else:
        from ...mcp.server import build_server

        server = build_server(project)
        tell(f"stellar-memory is serving {project.root} over stdio")
        server.run()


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
    if as_json:
        show_json(result.structured_content or {"text": text})
    else:
        show(text)
