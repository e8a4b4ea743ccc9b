import pytest

from soroban_memory.app.pipeline.rescan import current
from soroban_memory.app.pipeline.symbols import code_of
from support.lender import LENDER
from support.shop import open_shop


@pytest.fixture
def code(project, cli):
    return code_of(current(open_shop(project, cli, LENDER)))


def one(code, name):
    (symbol,) = code.named(name)
    return symbol


def source(code, references):
    root = code.snapshot.project.root
    return [(root / each.path).read_text().split("\n")[each.line - 1].strip() for each in references]


def test_a_method_is_called_only_where_the_receiver_is_of_its_type(code):
    method = one(code, "Quote.get")
    assert method.id == "helper:lender::Quote::get"
    assert source(code, code.callers(method)) == ["quote.get(e) + extra"]
    assert code.at(method.path, method.line + 2) is method
    assert code.members(one(code, "struct:lender::Quote")) == [method]


def test_a_local_that_hides_a_function_is_no_call_of_it(code):
    assert [code.title(each.user) for each in code.callers(one(code, "curve"))] == ["Lender.deposit"]


def test_a_constant_has_its_value_its_users_and_the_entry_points_behind_them(code):
    ttl, day = one(code, "SHARES_TTL"), one(code, "limits::DAY")
    assert (ttl.value, ttl.doc) == ("518400", "a month")
    assert code.definition(ttl).text == "const SHARES_TTL: u32 = 30 * DAY, which is 518,400"
    assert [each.user.name for each in code.references(day)] == ["set_shares", "SHARES_TTL"]
    assert [each.title for each in code.entry_points(day)] == ["deposit", "withdraw"]
    assert code.references(one(code, "NEVER_USED")) == []


def test_the_call_tree_runs_both_ways(code):
    def names(branches):
        return {each.symbol.name: "…" if each.is_cut else names(each.branches) for each in branches}

    withdraw = code.of_node(code.snapshot.nodes["function:Lender.withdraw"])
    assert names(code.call_tree(withdraw)) == {"price": {"get": {}}, "set_shares": {}}
    assert names(code.call_tree(withdraw, 1)) == {"price": "…", "set_shares": {}}
    assert names(code.call_tree(one(code, "Quote::get"), upwards=True)) == {"price": {"withdraw": {}}}


def test_a_call_from_another_contract_is_a_caller(project, cli):
    code = code_of(current(open_shop(project, cli)))
    (call,) = code.callers(code.of_node(code.snapshot.nodes["function:Ledger.record"]))
    assert (code.title(call.user), call.how) == ("Shop.refund", "contract call")


def test_the_index_follows_an_edit_and_writes_nothing_in_the_project(code, project):
    limits = project.root / "lender/src/limits.rs"
    limits.write_bytes(b"\xef\xbb\xbf" + limits.read_bytes().replace(b"30 * DAY", b"2 * DAY").replace(b"\n", b"\r\n"))
    before = set(project.root.rglob("*"))
    ttl = one(code_of(current(project)), "SHARES_TTL")
    assert (ttl.value, ttl.doc, ttl.line) == ("34560", "a month", 2)
    assert set(project.root.rglob("*")) == before


def test_no_secret_enters_the_index(project, cli):
    secret = "ghp_" + "a1B2c3D4e5F6" * 3
    leaky = f'/// {secret}\nconst TOKEN: &str = "{secret}";\nconst SAME: &str = TOKEN;\nfn f() {{ // {secret}\n}}\n'
    index = code_of(current(open_shop(project, cli, LENDER + leaky))).index
    assert "TOKEN" in repr(index)
    assert secret not in repr(index)
