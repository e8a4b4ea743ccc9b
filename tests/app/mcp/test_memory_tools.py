import json

from support import mcp
from support.memories import TITLE, WHAT, found, get, save, strkey


def test_an_agent_saves_finds_reads_and_cites_in_the_store_that_the_cli_sees(cli, project):
    saved = mcp.data(project, "mem_save", title=TITLE, what=f"{WHAT} {strkey('S')}", kind="decision", tags=["a", "b"])
    memory_id = saved["id"]
    assert (saved["status"], saved["scrubbed"], found(cli, "refunds")) == ("saved", {"stellar_seed": 1}, [memory_id])
    (hit,) = mcp.data(project, "mem_search", query="refund cap", strict=True)["results"]
    assert (hit["id"], hit["title"], "personal, by agent" in hit["origin"]) == (memory_id, TITLE, True)
    assert mcp.data(project, "mem_search", query="refunds of the moon landing", strict=True)["results"] == []
    assert mcp.data(project, "mem_get", id=memory_id)["tags"] == ["a", "b"]
    assert mcp.data(project, "mem_cite", id=memory_id, verdict="untrue")["untrue"] == 1
    last = get(cli, memory_id, "--history")
    assert (last["state"], last["history"][-1]["by"].startswith("agent")) == ("active", True)
    assert not project.vault.exists()


def test_a_duplicate_gives_the_existing_id_and_a_refusal_its_cause(cli, project):
    memory_id = save(cli)
    again = mcp.data(project, "mem_save", title=TITLE, what=WHAT)
    assert (again["id"], again["status"]) == (memory_id, "duplicate")
    cli("forget", memory_id, "--reason", "it never happened")
    for tool, arguments, cause in (
        ("mem_save", {"title": TITLE, "what": WHAT}, "it never happened"),
        ("mem_save", {"title": "x" * 201, "what": "Text"}, "limit is 200"),
        ("mem_get", {"id": "nod_absent"}, "no memory"),
    ):
        result = mcp.call(project, tool, **arguments)
        assert (result.is_error, cause in result.content[0].text) == (True, True)
    assert "ombudsman" not in json.dumps(mcp.data(project, "mem_get", id=memory_id))


def test_mem_context_is_the_bundle_of_the_command(cli, project):
    save(cli)
    cli("rule", "add", "Never deploy on a Friday.")
    text = mcp.call(project, "mem_context", task="refunds").content[0].text
    assert (f"{text}\n", TITLE in text, "Friday" in text) == (cli("context", "refunds").out, True, True)


def test_no_tool_decides_about_a_memory(project):
    tools = mcp.with_client(project, lambda client: client.list_tools()).tools
    assert {each.name for each in tools if not each.annotations.read_only_hint} == {"mem_save", "mem_cite"}


def test_rules_that_outgrow_a_reply_come_whole_in_pages(cli, project):
    texts = [" ".join(f"{word}{number}" for number in range(1000)) for word in ("ant", "bee", "cow", "doe")]
    for text in texts:
        assert cli("rule", "add", text).code == 0
    pages = [mcp.call(project, "mem_context").content[0].text]
    while "Ask for page" in pages[-1]:
        pages.append(mcp.call(project, "mem_context", page=len(pages) + 1).content[0].text)
    assert all(f"> {text}\n" in "".join(pages) for text in texts)
    assert len(pages) > 1 and max(map(len, pages)) <= 16_000


def test_loosely_typed_arguments_are_coerced(cli, project):
    (project.root / "pay.ts").write_text("export {}\n")
    loose = {"title": 404, "what": WHAT, "learned": None, "tags": None, "kind": "Task pattern", "anchors": "pay.ts"}
    saved = get(cli, mcp.data(project, "mem_save", **loose)["id"])
    assert (saved["title"], saved["kind"], saved["anchors"][0]["target"]) == ("404", "task_pattern", "pay.ts")
    assert mcp.data(project, "mem_search", query=404, limit=None)["total"] == 1
    refusal = mcp.call(project, "mem_save", title=TITLE, what=None).content[0].text
    assert refusal == "mem_save was not run. `what`: Field required."
