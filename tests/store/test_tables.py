import pytest

from soroban_memory.scanner.flow.interpreter.runs import RUNS_WITH_NUMBERS, SHARED_CALLS
from soroban_memory.scanner.model import ContractNode
from soroban_memory.store.snapshot import Snapshot
from soroban_memory.store.tables.catalog import OVERVIEW, TABLES
from support.club import CLUB
from support.facts import scan_body, scan_crate
from support.workspaces import scan_text


@pytest.fixture
def club(project):
    return Snapshot(project, scan_text(CLUB))


def rows(snapshot, table_id, contract="Club"):
    table = TABLES[table_id]
    entries = table.entries(snapshot, snapshot.get(f"contract:{contract}", ContractNode))
    titles = [column.title for column in table.columns]
    return {
        entry.name.text: dict(zip(titles, ([fact.text for fact in cell] for cell in entry.cells()), strict=True))
        for entry in entries
    }


def test_a_role_has_its_calls_who_appoints_it_and_what_it_can_send(club):
    found = rows(club, "roles")
    assert list(found) == ["`Chair`", "`Next`", "`Rules.clerk`", "Any signer", "Anyone, unsigned"]
    assert found["`Chair`"]["Can call"] == [
        "`nominate`",
        "`set_rules`",
        "`renew` (replaces the code)",
        "`spend` (with `Rules.clerk`)",
        "`report` (on some paths)",
    ]
    assert found["`Chair`"]["Appointed by"] == ["`__constructor`: at deployment", "`take_over`: signed by `Next`"]
    assert found["`Rules.clerk`"] == {
        "Can call": ["`spend` (with `Chair`)"],
        "Appointed by": ["`set_rules` writes `Rules`: signed by `Chair`"],
        "Can send": ["`spend`: transfer out to `to`, in Token at Token"],
    }
    assert found["Any signer"]["Can call"] == ["`join` (as `member`)"]
    assert found["Anyone, unsigned"]["Can call"] == ["`report` (if it takes a path that asks no signature)"]


def test_either_of_two_roles_can_call_alone(project):
    other = "fn other(e: &Env) -> Address { e.storage().instance().get(&Key::A).unwrap() }"
    body = "if flag { admin(&e).require_auth() } else { self::other(&e).require_auth() } put(&e, Key::B)"
    found = rows(Snapshot(project, scan_body(body, other)), "roles", "C")
    assert {name: row["Can call"] for name, row in found.items()} == {"`A`": ["`f`"], "`Admin`": ["`f`"]}
    assert found["`A`"]["Appointed by"] == ["No entry point sets it"]


def test_roles_under_one_key_are_told_apart_by_name(project):
    code = """
    #[contracttype] pub enum Access { Has(Address, Symbol) }
    fn need(e: &Env, who: Address, role: Symbol) {
        who.require_auth();
        assert!(e.storage().persistent().has(&Access::Has(who, role)))
    }
    #[contractimpl] impl C {
        pub fn mint(e: Env, who: Address) { need(&e, who, symbol_short!("minter")) }
        pub fn burn(e: Env, who: Address) { need(&e, who, symbol_short!("burner")) }
        pub fn grant(e: Env, who: Address, role: Symbol) {
            admin(&e).require_auth();
            e.storage().persistent().set(&Access::Has(who, role), &true)
        }
    }"""
    found = rows(Snapshot(project, scan_crate(code)), "roles", "C")
    assert [found[f"`Has({name})`"]["Can call"] for name in ("minter", "burner")] == [["`mint`"], ["`burn`"]]
    assert found["`Has(minter)`"]["Appointed by"] == ["`grant` writes `Has`: signed by `Admin`"]


def test_unseen_code_is_never_told_as_open_or_as_never_extended(project):
    graph = scan_body("absent::run(&e); e.storage().persistent().set(&Key::A, &1u32)", dependencies='absent = "1"')
    snapshot = Snapshot(project, graph)
    assert list(rows(snapshot, "roles", "C")) == ["Not known"]
    assert rows(snapshot, "lifetimes", "C")["`Key::A`"]["Extended to"] == ["not known"]
    assert "No privileged signer was seen" not in rows(snapshot, "calls", "C")["C"]["Trusts"]


def test_events_have_topics_payload_and_emitters(club):
    assert rows(club, "events")["`club:joined`"] == {
        "Topics": ["`club`, `joined`, `<member: Address>`"],
        "Payload": ["`amount: i128`"],
        "Emitted by": ["`join`"],
    }


def test_an_event_has_a_row_for_each_shape_and_a_cast_makes_no_new_one(project):
    code = """
    enum Kind { First = 0 }
    fn tell(e: &Env, kind: u32) { e.events().publish(("sold", kind), ()) }
    #[contractimpl] impl C {
        pub fn a(e: Env, kind: u32) { tell(&e, kind) }
        pub fn b(e: Env) { tell(&e, Kind::First as u32) }
        pub fn c(e: Env, n: i128) { e.events().publish(("sold",), n) }
    }"""
    snapshot = Snapshot(project, scan_crate(code))
    ((_, entries),) = TABLES["events"].by_contract(snapshot)
    assert sorted(entry.gist for entry in entries) == ["a, b", "c"]


def test_errors_go_by_code_with_those_that_raise_at_one_line_together(club):
    found = rows(club, "errors")
    assert {name: row["Raised by"] for name, row in found.items()} == {
        "#2 `Unused`": ["none seen"],
        "#7 `TooSmall`": ["`spend`, `join`"],
    }
    assert list(found) == ["#2 `Unused`", "#7 `TooSmall`"]


def test_lifetimes_are_in_days(club):
    lives = {name: row["Extended to"] for name, row in rows(club, "lifetimes").items()}
    assert lives["`Key::Dues`"] == ["120 days, once down to 100 days"]
    assert lives["`Key::Chair`"] == ["12 hours"]
    assert lives["`Key::Pass`"] == ["an unknown TTL"]
    assert lives["`Key::Motto`"] == ["never extended"]


def test_the_overview_has_the_main_contract_first_and_test_support_last(club):
    assert [contract.title for contract, _ in OVERVIEW.by_contract(club)] == ["Club", "Archive", "AMock"]
    found = rows(club, "calls")["Club"]
    assert found["Calls"][0] == "possibly Archive: file, at `archive`"
    assert found["Trusts"][0] == "`Chair`: 5 entry points, upgrades"
    assert found["Trusts"][-1] == "Upgrade: `renew`, signed by `Chair`"
    assert rows(club, "calls", "Archive")["Archive"]["Called by"] == ["possibly Club"]


ROLES = """
#[contracttype] pub enum Access { Has(Address, Symbol) }
fn has(e: &Env, who: &Address, role: Symbol) -> bool { e.storage().persistent().has(&Access::Has(who.clone(), role)) }
fn other(e: &Env) -> Address { e.storage().instance().get(&Key::A).unwrap() }
#[contractimpl] impl C {
    pub fn f(e: Env, who: Address, flag: bool) {
        who.require_auth();
        let (x, y) = (has(&e, &who, symbol_short!("x")), has(&e, &who, symbol_short!("y")));
        CHECKS
    }
}"""


@pytest.mark.parametrize(
    ("checks", "against", "calls"),
    [
        ("assert!(x && y)", "`Has(x)` and `Has(y)`", {"`Has(x)`": "if also `Has(y)`", "`Has(y)`": "if also `Has(x)`"}),
        ("assert!(x || y)", "`Has(x)` or `Has(y)`", {"`Has(x)`": "", "`Has(y)`": ""}),
        ("if flag { assert!(x) } else { assert!(y) }", "`Has(x)` or `Has(y)`", {"`Has(x)`": "", "`Has(y)`": ""}),
        (
            "assert!(who == admin(&e)); assert!(x)",
            "`Admin` and `Has(x)`",
            {"`Admin`": "if also `Has(x)`", "`Has(x)`": "if also `Admin`"},
        ),
        (
            "if who != admin(&e) || who != other(&e) { panic!() }",
            "`A` and `Admin`",
            {"`A`": "if also `Admin`", "`Admin`": "if also `A`"},
        ),
        (
            "assert!(who == admin(&e) || who == other(&e)); assert!(x)",
            "(`A` or `Admin`) and `Has(x)`",
            {"`A`": "if also `Has(x)`", "`Admin`": "if also `Has(x)`", "`Has(x)`": "if also `A` or `Admin`"},
        ),
        ("assert!(who == admin(&e)); if who == other(&e) { put(&e, Key::B) }", "`Admin`", {"`Admin`": ""}),
        ("assert!(who == admin(&e) && !x)", "`Admin`", {"`Admin`": ""}),
    ],
)
def test_checks_that_a_signer_must_all_pass_are_not_told_as_alternatives(project, checks, against, calls):
    snapshot = Snapshot(project, scan_crate(ROLES.replace("CHECKS", checks)))
    assert snapshot.nodes["function:C.f"].auth_summary == f"`who` must sign, and is checked against {against}."
    found = {name: row["Can call"] for name, row in rows(snapshot, "roles", "C").items()}
    assert found == {name: [f"`f` ({remark})" if remark else "`f`"] for name, remark in calls.items()}


def test_a_much_used_helper_keeps_the_ttl_that_a_constant_gives_it(project):
    code = """
    const DAY: u32 = 17280;
    fn keep(e: &Env, key: Key, n: u32, ledgers: u32) {
        e.storage().persistent().set(&key, &n);
        e.storage().persistent().extend_ttl(&key, ledgers, ledgers)
    }
    #[contractimpl] impl C { pub fn f(e: Env) { MANY keep(&e, Key::B, 0, DAY) } }"""
    many = "".join(f"keep(&e, Key::A, {n}, DAY);" for n in range(SHARED_CALLS + RUNS_WITH_NUMBERS))
    found = rows(Snapshot(project, scan_crate(code.replace("MANY", many))), "lifetimes", "C")
    assert found["`Key::B`"]["Extended to"] == ["1 day"]


def test_contracts_that_may_each_be_the_one_called_name_their_addresses_once(project):
    items = """
        #[contractclient(name = "FeedClient")] pub trait Feed { fn price(e: Env) -> i128; }
        #[contract] pub struct Fast;
        #[contractimpl] impl Feed for Fast { fn price(e: Env) -> i128 { 1 } }
        #[contract] pub struct Slow;
        #[contractimpl] impl Feed for Slow { fn price(e: Env) -> i128 { 2 } }
    """
    graph = scan_body("FeedClient::new(&e, &who).price(); FeedClient::new(&e, &admin(&e)).price();", items)
    assert rows(Snapshot(project, graph), "calls", "C")["C"]["Calls"] == [
        "possibly Fast: price, at `Admin`, `who`",
        "possibly Slow: price, at the same addresses as Fast",
    ]
