import json
import subprocess

from support.mcp import call, with_client
from support.processes import COMMAND

GRAPH_TOOLS = {
    *("project_overview", "search_memory", "describe_node", "list_contracts"),
    *("storage_layout", "value_surface", "project_signals", "recent_changes"),
}


def test_the_tool_list_stays_affordable(project):
    listed = with_client(project, lambda client: client.list_tools())
    assert len(json.dumps(listed.model_dump(by_alias=True, exclude_none=True, mode="json"))) < 30_000
    sent = [
        {"name": f"mcp__stellar-memory__{t.name}", "description": t.description, "input_schema": t.input_schema}
        for t in listed.tools
    ]
    assert len(sent) == 20 and len(json.dumps(sent, separators=(",", ":"))) < 7_600, "hosts add to this"


def test_graph_tools_are_read_only_and_have_schemas(project):
    tools = {tool.name: tool for tool in with_client(project, lambda client: client.list_tools()).tools}
    for name in GRAPH_TOOLS:
        assert tools[name].annotations.read_only_hint
        assert bool(tools[name].output_schema) == (name != "project_overview")


def test_a_failure_reaches_the_agent_with_its_way_out(project):
    result = call(project, "list_contracts")
    assert result.is_error
    assert "stellar-memory scan" in result.content[0].text


def test_a_refused_vault_does_not_keep_the_server_from_saying_why(project):
    project.vault.mkdir(exist_ok=True)
    (project.vault / "index.json").write_text('{"version": 99, "nodes": []}')
    for tool in ("search_memory", "mem_search"):
        assert "Upgrade stellar-memory" in call(project, tool, query="pay").content[0].text


def test_a_size_may_be_written_as_text(project, cli):
    cli("init")
    assert not call(project, "project_overview", max_chars="12000.0").is_error


def test_a_misspelt_argument_is_refused_not_ignored(project):
    result = call(project, "storage_layout", contarct="Shop")
    assert result.is_error
    assert "no argument contarct" in result.content[0].text


def test_stdio_serves_instructions_and_ends_with_its_input(project):
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    command = [*COMMAND, "--cwd", project.root, "--mcp"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:
        print(json.dumps({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello}), file=server.stdin)
        server.stdin.flush()
        result = json.loads(server.stdout.readline())["result"]
        server.stdin.close()
        assert server.wait(30) == 0
    assert result["serverInfo"]["name"] == "stellar-memory"
    assert "project_overview" in result["instructions"]


def test_mcp_call_names_what_is_wrong(cli):
    assert "describe_node(id, step, cursor)" in cli("mcp", "call").out
    assert cli("mcp", "call", "nope").code == 3
    assert cli("mcp", "call", "describe_node", "{id}").code == 2
    assert cli("mcp", "call", "describe_node", "[]").code == 2
    assert cli("mcp", "--port", "80").code == 2
    failed = cli("mcp", "call", "describe_node", "{}")
    assert (failed.code, failed.out) == (1, "")
    assert "id" in failed.err
