import json

from support.mcp import call, data, with_client
from support.shop import FEE_GATE, SHOP, edit, open_shop


def pages(project, tool, **arguments):
    async def walk(client):
        replies = []
        while not replies or "next_cursor" in replies[-1]:
            cursor = {"cursor": replies[-1]["next_cursor"]} if replies else {}
            result = await client.call_tool(tool, arguments | cursor)
            assert len(result.content[0].text) <= 16_000
            assert len(json.dumps(result.structured_content, separators=(",", ":"))) <= 16_000
            assert json.loads(result.content[0].text) == result.structured_content
            assert "truncated" not in result.structured_content
            replies.append(result.structured_content)
        return replies

    return with_client(project, walk)


def test_list_contracts_is_the_authority_table(shop):
    reply = data(shop, "list_contracts")
    contracts = {contract["name"]: contract for contract in reply["contracts"]}
    refund = next(function for function in contracts["Shop"]["functions"] if function["name"] == "refund")
    assert reply["entry_points"] == ["Shop"]
    assert (contracts["Shop"]["calls"], contracts["Ledger"]["called_by"]) == (["Ledger"], ["Shop"])
    assert (refund["requires_auth"], refund["writes"]) == (True, ["DataKey::LastRefund"])
    assert refund["moves"][0].startswith("transfer out")
    assert refund["authorizes"][0]["gates_callers"] is True
    assert contracts["Ledger"]["functions"][0]["authorizes"][0]["gates_callers"] is False
    assert refund["calls"] == ["Ledger.record"]
    assert data(shop, "list_contracts", contract="ledg")["total_contracts"] == 1
    assert "Ledger, Shop" in call(shop, "list_contracts", contract="Shp").content[0].text


def test_storage_and_value(shop):
    [unextended] = data(shop, "storage_layout", missing_ttl_only=True)["keys"]
    assert (unextended["key"], unextended["written_by"]) == ("DataKey::LastRefund", ["refund"])
    [temporary] = data(shop, "storage_layout", contract="Ledger")["keys"]
    assert (temporary["can_expire"], temporary["can_be_lost"]) == (False, True)
    assert "note" in data(shop, "storage_layout", contract="Shop", durability="temporary")
    surface = data(shop, "value_surface", contract="contract:Shop")
    assert [(asset["address_origin"], asset["called_from"]) for asset in surface["assets"]] == [("storage", ["refund"])]
    assert [(error["name"], error["raised_by"]) for error in surface["errors"]] == [("ShopError", ["refund"])]


def test_describe_node_carries_what_people_wrote(shop, cli):
    essay = "\n".join(f"Line {at} of why refunds are capped, café." for at in range(900))
    with (shop.vault / "notes/functions/shop.refund.md").open("a", encoding="utf-8") as note:
        note.write(f"\n{essay}\n")
    cli("save", "--title", "Refunds round down", "--what", "Always.", "--anchor", "function:Shop.refund")
    replies = pages(shop, "describe_node", id="Shop.refund")
    assert replies[0]["node"]["id"] == "function:Shop.refund"
    assert "Who may call it" in replies[0]["story"]
    assert essay in "".join(reply.get("human_text", "") for reply in replies)
    assert [memory["title"] for reply in replies for memory in reply["memories"]] == ["Refunds round down"]
    assert ("calls", "contract:Ledger") in [(to["relationship"], to["id"]) for r in replies for to in r["points_to"]]


def test_a_hand_written_note_is_found_and_read(shop):
    (shop.vault / "notes/lore.md").write_text("# Lore\n\nThe flamingo \x1b[31mincident.\n")
    [hit] = data(shop, "search_memory", query="flamingo")["results"]
    assert "The flamingo [31mincident." in data(shop, "describe_node", id=hit["id"])["human_text"]


def test_a_wrong_id_gets_suggestions(shop):
    reply = data(shop, "describe_node", id="function:Shop.refnud")
    assert (reply["found"], reply["suggestions"][0]) == (False, "function:Shop.refund")


def test_search_answers_filters_and_lists(shop):
    assert "Shop.renew" in data(shop, "search_memory", query="who can upgrade this?")["answer"]
    assert {hit["kind"] for hit in data(shop, "search_memory", query="fee", kind="storage")["results"]} == {"storage"}
    listed = pages(shop, "search_memory", query="*", kind="function", limit=3)
    assert [len(reply["results"]) for reply in listed] == [3, 3, 1]


def test_signals_and_changes_follow_an_edit_with_no_scan(shop):
    assert data(shop, "project_signals", severity="warn")["signals"] == []
    edit(shop, FEE_GATE, "")
    edit(shop, "TooMuch = 7", "TooMuch = 8")
    [signal] = data(shop, "project_signals", category="auth", severity="warn", contract="Shop")["signals"]
    assert signal["nodeId"] == "function:Shop.set_fee"
    changes = data(shop, "recent_changes")
    assert "function:Shop.set_fee" in [change["id"] for change in changes["changed"]]
    assert changes["upgrade_baseline"] == "HEAD"
    assert "TooMuch" in changes["upgrade_findings"][0]["message"]


def test_a_file_that_does_not_parse_is_mentioned(shop):
    edit(shop, "-> u32 {", "-> u32 { {{")
    assert "shop/src/lib.rs" in data(shop, "list_contracts")["note"]


def test_one_large_contract_is_paged(project, cli):
    setter = 'pub fn set_{0}(e: Env) {{ require_admin(&e); e.storage().instance().set(&symbol_short!("k{0}"), &1); }}\n'
    open_shop(project, cli, SHOP.replace("impl Shop {\n", "impl Shop {\n" + "".join(map(setter.format, range(200)))))
    replies = pages(project, "list_contracts", contract="Shop")
    names = [function["name"] for reply in replies for function in reply["contracts"][0]["functions"]]
    assert len(replies) > 1
    assert len(set(names)) == len(names) == replies[0]["total"] == 206
    assert sum(len(reply["keys"]) for reply in pages(project, "storage_layout", contract="Shop")) == 206
    described = pages(project, "describe_node", id="contract:Shop")
    assert sum(to["relationship"] == "defines" for reply in described for to in reply["points_to"]) == 206
    overview = call(project, "project_overview", max_chars=2000).content[0].text
    assert len(overview) <= 2000
    assert "Ledger" in overview
    assert "round the fee up" in overview


def test_a_memory_stays_on_the_first_page_under_an_answer(shop, cli):
    saved = cli("save", "--title", "Refund limits", "--what", "Finance sets the cap of a refund", "--json").json
    reply = data(shop, "search_memory", query="refund")
    assert reply["answer"]
    assert saved["id"] in [hit["id"] for hit in reply["results"]]
