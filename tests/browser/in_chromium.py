"""The page in a real browser. `make browser` runs these, in the Chromium on PATH or the one that CHROMIUM names."""

import os
import shutil
import threading

import pytest
from playwright.sync_api import expect, sync_playwright

from soroban_memory.app.services.demo import copy_demo
from soroban_memory.app.services.export import write
from soroban_memory.app.web.server import Server
from soroban_memory.app.web.site import Site
from soroban_memory.scanner.model import CallsEdge, ContractNode, Graph, UnknownCall
from soroban_memory.store.project import Project
from soroban_memory.store.snapshot import Snapshot
from support.club import CLUB
from support.pages import AWKWARD, CONTRACT, KEY, running_ui, sample
from support.workspaces import scan_text, workspace, write_files

expect.set_options(timeout=20_000)


@pytest.fixture(scope="session")
def browser():
    names = (os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    program = next(filter(None, map(shutil.which, names)), None)
    assert program, "These tests need Chromium. Install it, or set CHROMIUM to its path."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def page(browser):
    """Any script error, and anything that the page's policy blocks, fails the test."""
    tab, errors = browser.new_page(viewport={"width": 1360, "height": 800}), []
    tab.on("pageerror", lambda error: errors.append(str(error)))
    tab.on("console", lambda message: message.type == "error" and errors.append(message.text))
    yield tab
    tab.close()
    assert [each for each in errors if "ERR_CONNECTION_REFUSED" not in each] == []  # a tab looks for the next server


@pytest.fixture
def visit(project, page):
    def go(graph, fragment="#table=map"):
        page.goto(write(project, "html", personal=True, snapshot=Snapshot(project, graph)).as_uri() + fragment)

    return go


def test_it_opens_on_the_overview_and_a_table_stays_while_its_links_are_read(page, visit):
    visit(scan_text(CLUB), "")
    expect(page.locator(".sheet tbody th")).to_contain_text(["Club", "Archive", "AMock (test only)"])
    page.click(".views >> text=Roles")
    page.click(".sheet td a >> text=nominate")
    expect(page.locator(".subject h1")).to_have_text("Club.nominate")
    expect(page.locator(".sheet")).to_contain_text("take_over: signed by Next")
    for table, fact in (("Events", "<member: Address>"), ("Errors", "#7 TooSmall"), ("Lifetimes", "120 days")):
        page.click(f".views >> text={table}")
        expect(page.locator(".sheet")).to_contain_text(fact)
    page.click(".sheet .part a >> text=Club")
    expect(page.locator(".box.function").first).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.locator(".views [aria-current]")).to_have_text("Lifetimes")


def test_the_map_draws_contracts_calls_keys_and_deployments_from_one_file(page, visit):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    visit(sample())
    expect(page.locator(".card .title .name")).to_have_text(["Payroll", "Treasury"])
    expect(page.locator(".card .row .name")).to_have_text(["Token", "testnet"])
    expect(page.locator("#canvas .wire title")).to_have_text("Payroll calls Treasury: withdraw")
    expect(page.locator("#panel .finding")).to_contain_text("Anyone can set the token")
    assert page.locator(".card").evaluate_all("cards => cards.map(card => card.scrollHeight - card.clientHeight)") == [
        0,
        0,
    ]
    assert len(requests) == 1


def test_namesakes_and_long_names_stay_legible(page, visit):
    graph = Graph()
    for name, folder in (("a.Pool", "flat"), ("b.Pool", "curved"), ("LiquidityPoolLiquidityCalculator", "sums")):
        title = name.rpartition(".")[2]
        graph.add(ContractNode(f"contract:{name}", title, f"{folder}/src/lib.rs", 1, crate=folder))
    visit(graph)
    expect(page.locator(".card")).to_contain_text(["Poolflat", "Poolcurved", "LiquidityPoolLiquidityCalculator"])
    cut = "all => all.filter(each => each.scrollWidth > each.clientWidth || each.scrollHeight > each.clientHeight + 3)"
    assert page.locator(".card, .card .name").evaluate_all(f"{cut}.map(each => each.textContent)") == []


def test_a_call_to_an_unidentified_contract_is_drawn(page, visit):
    graph = sample()
    graph.nodes["function:Payroll.set_token"].unknown_calls = [
        UnknownCall(method="swap", address="pool", address_origin="param", path="lib.rs")
    ]
    visit(graph)
    page.click(".card >> text=Calls unidentified contracts")
    expect(page.locator(".box.contract")).to_have_text(["Treasury", "Unidentifiedswap"])
    expect(page.locator("#canvas .wire.calls")).to_have_count(2)


def test_a_contract_opens_and_a_click_shows_source_and_links(page, visit):
    visit(sample())
    page.click(".card .top >> text=Payroll")
    expect(page.locator("#canvas .wire")).to_have_count(2)
    page.click(".box >> text=set_token")
    expect(page.locator(".subject .place")).to_have_text("payroll/src/lib.rs:20")
    page.click(".facts a >> text=DataKey::Token")
    expect(page.locator("#canvas .selected")).to_have_attribute("data-id", KEY)
    page.click(".switch >> text=Grid")
    expect(page.locator(".grid .mark")).to_have_text(["C", "W"])
    page.go_back()
    page.go_back()
    expect(page.locator(".subject h1")).to_have_text("Payroll.set_token")


def test_a_finding_leads_to_its_function_and_evidence(page, visit):
    visit(sample())
    page.click(".finding a")
    expect(page.locator("#canvas .selected .name")).to_have_text("set_token")
    expect(page.locator(".unfolded")).to_contain_text("payroll/src/lib.rs:21")
    expect(page.locator(".unfolded")).to_contain_text("Ask the admin to sign.")


def test_search_and_escape_by_keyboard(page, visit):
    visit(sample())
    page.keyboard.type("/set_tok\n")
    expect(page.locator(".subject h1")).to_have_text("Payroll.set_token")
    expect(page.locator("#hits")).to_be_hidden()
    page.keyboard.press("Escape")
    expect(page.locator("#canvas .selected")).to_have_count(0)
    page.keyboard.press("Escape")
    expect(page.locator(".card")).to_have_count(2)


def test_awkward_text_stays_text_in_every_view(page, visit, cli):
    assert cli("save", "--title", AWKWARD, "--what", AWKWARD).code == 0
    graph = sample(AWKWARD)
    visit(graph, "")
    address = page.url
    for view in (
        "table=lifetimes",
        "tab=memories",
        "tab=findings",
        *(f"open=contract:Payroll&tab=details&node={id}" for id in graph.nodes),
    ):
        page.goto("about:blank")
        page.goto(f"{address}#{view}")
        if "Treasury" not in view:
            expect(page.locator("#panel")).to_contain_text("<script>window.ran=1</script>")
        assert page.evaluate("[window.ran ?? 0, document.images.length, document.scripts.length]") == [0, 0, 3]
        assert "\x1b" not in page.inner_text("body")


def test_an_empty_project_and_a_stale_link(page, visit):
    visit(Graph(), "")
    page.goto(f"{page.url}#open=contract:Gone&node=constructor&tab=toString")
    expect(page.locator("#canvas")).to_have_text("No Soroban contract was found in this folder.")


def test_a_save_reaches_the_open_page(project, page, cli):
    write_files(project.root, workspace(CONTRACT))
    cli("scan", "--offline")

    def save(source):
        write_files(project.root, workspace(source))

    with running_ui(project, "--watch") as ui:
        page.goto(f"{ui.url}#open=contract:Till&node=function:Till.fill&tab=details")
        expect(page.locator("#live")).to_have_text("LIVE")
        page.evaluate("window.drawn = document.querySelector('.lines')")
        save(CONTRACT.replace("#[contract]", "\n\n#[contract]"))
        expect(page.locator(".subject .place")).to_have_text("till/src/lib.rs:8")
        assert page.evaluate("window.drawn.isConnected")
        save(CONTRACT.replace("// more", "pub fn empty_it(e: Env) {}"))
        expect(page.locator(".box.function")).to_have_count(2)
        expect(page.locator("#canvas .selected .name")).to_have_text("fill")
        save(CONTRACT.replace("// more", "pub fn broken(e: Env {"))
        expect(page.locator("#live")).to_have_text("STALE")
        expect(page.locator("#alerts")).to_contain_text("till/src/lib.rs")
        expect(page.locator(".box.function")).to_have_count(2)
    expect(page.locator("#live")).to_have_text("STOPPED")


def test_the_link_that_starts_the_browser_leads_to_the_live_page(project, page):
    with Server(Site(Snapshot(project, sample()), watching=True), 0) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        page.goto(server.one_time_url())
        expect(page.locator("#live")).to_have_text("LIVE")
        page.reload()
        expect(page.locator("#live")).to_have_text("LIVE")
        server.site.close()
        server.shutdown()


def test_an_entry_points_steps_fold_in_an_export_and_follow_a_save_in_a_live_page(tmp_path, page, cli):
    copy_demo(root := tmp_path / "payroll")
    cli("scan", "--offline", cwd=root)
    pay, source = "#open=contract:Payroll&node=function:Payroll.pay&tab=details", root / "contracts/payroll/src/lib.rs"
    page.goto(write(Project(root), "html").as_uri() + pay)
    move = page.get_by_text("amount of PayToken: Treasury -> employee")
    expect(move).to_be_visible()
    page.locator(".steps summary .number").get_by_text("6", exact=True).click()
    expect(move).to_be_hidden()
    page.get_by_text("LastPaid(employee) != Period, else AlreadyPaid").click()
    expect(page.locator(".traced")).to_contain_text("when LastPaid(employee) == Period")

    with running_ui(Project(root), "--watch") as ui:
        page.goto(ui.url + pay)
        expect(page.locator(".traced")).to_contain_text("!= Period, else")
        source.write_text(source.read_text().replace("== Some(period)", "== Some(period + 1)"))
        expect(page.locator(".traced")).to_contain_text("!= Period + 1, else")


def test_a_live_page_shows_a_lost_protection_until_the_edit_is_undone(tmp_path, page, cli):
    copy_demo(root := tmp_path / "payroll")
    cli("scan", "--offline", cwd=root)
    source = root / "contracts/payroll/src/lib.rs"
    text = source.read_text()
    with running_ui(Project(root), "--watch") as ui:
        page.goto(ui.url)
        expect(page.locator("#live")).to_have_text("LIVE")
        source.write_text(text.replace("storage::require_admin(&env);", "", 1))
        expect(page.locator("#lost")).to_contain_text("In Payroll.pay, signer is gone: signs the stored Admin")
        page.reload()
        page.locator("#lost a").click()
        expect(page.locator(".subject")).to_contain_text("pay")
        source.write_text(text)
        expect(page.locator("#lost")).to_be_empty()
        page.close()  # it may still be fetching


KEYS = [f"Shelf{name}{n}" for name in ("", "WithAVeryLongNameIndeed") for n in range(9)]
SHOP = f"""
//- shop/src/lib.rs
use soroban_sdk::{{contract, contractimpl, contracttype, symbol_short, Env, Symbol}};
#[contracttype] pub enum Key {{ {", ".join(KEYS)}, StockOfAllThatIsOnSale, Stock }}
const TAKINGS_KEY: Symbol = symbol_short!("Cash");
#[contract] pub struct ShopContract;
#[contractimpl] impl ShopContract {{
    /// Fills the shelves:
    /// * the first from the front
    ///   of the van
    /// - the rest from the back
    pub fn restock(e: Env) {{ {" ".join(f"e.storage().instance().set(&Key::{each}, &1u32);" for each in KEYS)} }}
    pub fn stocks(e: Env) {{ e.storage().persistent().set(&Key::Stock, &1u32); }}
    pub fn sell(e: Env) {{ e.storage().persistent().set(&Key::StockOfAllThatIsOnSale, &1u32); }}
    pub fn count(e: Env) {{ e.storage().instance().set(&TAKINGS_KEY, &1u32); }}
    {" ".join(f"pub fn keep{n}(e: Env) {{ e.storage().instance().extend_ttl(10, 20); }}" for n in range(6))}
}}
"""
PHONE = {"width": 375, "height": 667}


def test_on_a_phone_a_grids_header_leaves_room_for_its_rows(page, visit):
    page.set_viewport_size(PHONE)
    visit(scan_text(SHOP), "#open=contract:ShopContract&view=grid&node=function:ShopContract.sell&tab=details")
    canvas, header, row = (page.locator(each).bounding_box() for each in ("#canvas", ".grid thead", ".box.selected"))
    assert header["height"] < canvas["height"] / 2
    assert header["y"] + header["height"] <= row["y"] <= canvas["y"] + canvas["height"] - row["height"]
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


@pytest.mark.parametrize("size", [PHONE, {"width": 1360, "height": 500}])
def test_fit_shows_every_card_whole(page, visit, size):
    graph = sample()
    for n in range(12):
        graph.add(ContractNode(f"contract:C{n}", f"C{n}", "lib.rs", 1))
        graph.edges.append(CallsEdge(f"contract:C{n // 2}" if n else "contract:Treasury", f"contract:C{n}"))
    page.set_viewport_size(size)
    visit(graph)
    page.click("text=Fit")
    assert page.locator(".card").count() == 14
    for card in page.locator(".card").all():
        expect(card).to_be_in_viewport(ratio=0.99)


@pytest.mark.parametrize(
    ("typed", "first"),
    [
        ("stock", "Key::Stock (persistent)"),
        ("stocks", "ShopContract.stocks"),
        ("ShopContract.Stock", "Key::Stock (persistent)"),
        ("shop.Key::Shelf3", "Key::Shelf3 (instance)"),
        ("cash", "TAKINGS_KEY"),
    ],
)
def test_search_puts_the_exact_name_first(page, visit, typed, first):
    visit(scan_text(SHOP))
    page.fill("#search", typed)
    expect(page.locator("#hits a").first).to_contain_text(first)


def test_search_can_show_every_hit_and_closes_when_it_is_left(page, visit):
    visit(scan_text(SHOP))
    page.fill("#search", "key::shelf")
    page.click("#hits >> text=and 6 more")
    expect(page.locator("#hits a")).to_have_count(len(KEYS))
    page.click("#legend")
    expect(page.locator("#hits")).to_be_hidden()
    page.click("#search")
    expect(page.locator("#hits")).to_be_visible()
    page.keyboard.press("Shift+Tab")
    expect(page.locator("#hits")).to_be_hidden()


def test_what_a_card_or_a_table_leaves_out_is_one_click_away(page, visit):
    visit(scan_text(SHOP))
    page.click(".card >> text=and 16 more")
    expect(page.locator(".box.storage")).to_have_count(len(KEYS) + 3)
    visit(scan_text(SHOP), "#table=lifetimes")
    page.locator(".sheet >> text=and 3 more").first.click()
    expect(page.locator(".sheet >> text=keep5")).to_have_count(1)


def test_each_bullet_of_a_doc_comment_has_its_own_line(page, visit):
    visit(scan_text(SHOP), "#open=contract:ShopContract&node=function:ShopContract.restock&tab=details")
    lines = page.locator("#panel .facts").first.locator("li").all_inner_texts()
    assert lines[1:] == ["Fills the shelves:", "• the first from the front of the van", "• the rest from the back"]


def test_more_tabs_than_a_browser_has_connections_all_follow_a_save(project, browser, cli):
    write_files(project.root, workspace(CONTRACT))
    cli("scan", "--offline")
    with running_ui(project, "--watch") as ui, browser.new_context() as context:
        tabs = [context.new_page() for _ in range(8)]
        for tab in tabs:
            tab.goto(f"{ui.url}#open=contract:Till")
            expect(tab.locator("#live")).to_have_text("LIVE")
        tabs.pop().close()  # the one that holds the stream
        write_files(project.root, workspace(CONTRACT.replace("// more", "pub fn empty_it(e: Env) {}")))
        for tab in tabs:
            expect(tab.locator(".box.function")).to_have_count(2)


@pytest.mark.parametrize(("end", "word"), [("terminate", "STOPPED"), ("kill", "OFFLINE")])
def test_open_tabs_carry_on_when_the_server_starts_again(project, browser, end, word, cli):
    write_files(project.root, workspace(CONTRACT))
    cli("scan", "--offline")
    with browser.new_context() as context:
        tabs = [context.new_page(), context.new_page()]
        with running_ui(project, "--watch") as first:
            for tab in tabs:
                tab.goto(f"{first.url}#open=contract:Till")
                expect(tab.locator("#live")).to_have_text("LIVE")
            getattr(first, end)()
            for tab in tabs:
                expect(tab.locator("#live")).to_have_text(word)
        write_files(project.root, workspace(CONTRACT.replace("// more", "pub fn empty_it(e: Env) {}")))
        with running_ui(project, "--watch") as second:
            assert second.url != first.url
            for tab in tabs:
                expect(tab.locator("#live")).to_have_text("LIVE")
                expect(tab.locator(".box.function")).to_have_count(2)
                assert tab.url == f"{second.url}#open=contract:Till"


def test_a_live_page_says_that_there_is_no_vault(project, page):
    write_files(project.root, workspace(CONTRACT))
    with running_ui(project) as ui:
        page.goto(ui.url)
        expect(page.locator("#notice")).to_contain_text("No vault yet")
