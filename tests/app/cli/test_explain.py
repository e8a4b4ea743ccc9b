import pytest

from support.shop import SHOP, open_shop, place_of


def sections(cli, question):
    """The answer's sections by title, each as one text."""
    answers = [hit["answer"] for hit in cli("explain", question, "--json").json if "answer" in hit]
    found = (section for answer in answers for section in answer["sections"])
    return {section["title"]: "\n".join(fact["text"] for fact in section["facts"]) for section in found}


def test_a_function_is_told_in_full_with_its_places(shop, cli):
    told = sections(cli, "how does refund work?")
    assert "Admin" in told["Who may call it"]
    assert "DataKey::Coin" in told["Reads"]
    assert told["Writes"].startswith("DataKey::LastRefund")
    assert "Ledger: record" in told["Calls"]
    assert "transfer out" in told["Moves"]
    assert told["Emits"] == "(refunded) with amount: i128"
    assert told["Raises"] == "ShopError: TooMuch = 7"
    text = cli("explain", "how", "does", "refund", "work?").out
    for line in ("admin.require_auth()", ".set(&DataKey::LastRefund", ".transfer(", ".publish("):
        assert place_of(shop, line) in text


def test_upgrading_is_found_by_its_effect_not_its_name(shop, cli):
    told = sections(cli, "who can upgrade this, and what does it write?")
    who, writes, *setters = told["Shop.renew"].split("\n")
    assert "Admin" in who
    assert writes == "Writes DataKey::Version (instance)"
    assert any("set_admin" in setter for setter in setters)
    assert told["Cannot replace their code"] == "Ledger"
    assert told["Shop"] == "instance: Admin, Coin, Fee, Ledger, Version\npersistent: LastRefund"
    assert "Nobody" in sections(cli, "who can upgrade the ledger?")


def test_a_question_gets_the_part_that_it_asks_for(shop, cli):
    assert set(sections(cli, "what does set_fee write?")) == {"About", "Writes"}
    assert sections(cli, "what does `fee` write?")["Writes"] == "None seen."
    assert "Shop.set_fee" in sections(cli, "who can change the fee?")["Written by"]
    assert "Shop.refund" in sections(cli, "what can the admin do?")["Decides who may call"]
    assert "Shop.refund" in sections(cli, "who calls record?")["Called by"]


@pytest.mark.parametrize("name", ["lastRefund", "last refund", "DataKey::LastRefund"])
def test_a_key_is_found_however_it_is_spelt(shop, cli, name):
    assert cli("explain", name, "--json").json[0]["id"] == "storage:Shop.persistent.DataKey::LastRefund"


@pytest.mark.parametrize("question", ["what raises TooMuch?", "Error(Contract, #7)", "what is error 7"])
def test_an_error_is_found_by_name_or_code(shop, cli, question):
    assert sections(cli, question) == {
        "Variants": "TooMuch = 7: raised by Shop.refund",
        "Where each is raised": "TooMuch in Shop.refund, step 2: when amount > 100",
    }


def test_wide_questions(shop, cli):
    assert sections(cli, "which tokens does Shop move?")["Moves"].startswith("Shop.refund: transfer out")
    assert "Key::Seen" in sections(cli, "which keys are temporary?")["Temporary (lost on expiry)"]
    assert sections(cli, "what can anyone call?")["No write or token move seen"] == "Shop.fee"
    assert "refund" in sections(cli, "what is the Shop contract?")["Entry points"]


def test_notes_and_memories_join_the_answer(shop, cli):
    with (shop.vault / "notes/functions/shop.refund.md").open("a") as note:
        note.write("\nCapped because of the flamingo incident.\n")
    cli("save", "--title", "Refunds round down", "--what", "Always.", "--anchor", "function:Shop.refund")
    lessons = sections(cli, "how does refund work?")["Notes and memories"]
    assert "flamingo" in lessons
    assert "Refunds round down" in lessons
    assert cli("explain", "flamingo", "--json").json[0]["id"] == "function:Shop.refund"


def test_anything_else_is_searched(shop, cli):
    assert cli("explain", "ombudsman", "--json").json[0].keys() >= {"id", "kind", "title", "path", "why"}
    nothing = cli("explain", "zzyzx", "--json")
    assert (nothing.code, nothing.json) == (0, [])
    assert "round the fee up" in cli("explain", "--kind", "task").out
    assert cli("explain", "--kind", "tsak").code == 2
    assert "Refunds buyers" in cli("explain", "--json").json["digest"]


def test_without_a_scan_it_says_to_scan(cli):
    for command in ("explain", "resume", "graph"):
        reply = cli(command)
        assert reply.code == 1
        assert "stellar-memory scan" in reply.err


def test_each_move_has_its_own_line_and_an_unidentified_callee_is_told(project, cli):
    calls = """token::Client::new(&env, &coin).transfer(&buyer, &env.current_contract_address(), &1);
        env.invoke_contract::<()>(&buyer, &symbol_short!("notify"), soroban_sdk::Vec::new(&env));
        let ledger:"""
    open_shop(project, cli, SHOP.replace("let ledger:", calls))
    moves = [line for line in cli("explain", "how does refund work?").out.split("\n") if ", in Token" in line]
    assert ["transfer out" in line for line in moves] == [True, False]
    assert place_of(project, "&buyer, &amount") in moves[0]
    assert place_of(project, ".transfer(&buyer") in moves[1]
    calls = sections(cli, "what does Shop call?")["Calls"]
    assert "An unidentified contract: notify (address chosen by the caller)" in calls
