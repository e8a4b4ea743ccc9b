import pytest

from support.agents import Agent
from support.shop import SHOP, open_shop

TESTS = """
//- shop/tests/refunds.rs
use shop::{Shop, ShopClient};
#[test]
fn refunds() {
    let env = soroban_sdk::Env::default();
    let client = ShopClient::new(&env, &env.register(Shop, ()));
    client.refund(&buyer, &1);
}
"""


@pytest.fixture
def shop(project, cli):
    open_shop(project, cli, SHOP + TESTS)
    assert cli("feature", "add", "Refunds", "--entry", "Shop.refund", "--path", "web/refund/**").code == 0
    return project


@pytest.fixture
def agent_of(shop, monkeypatch, capsys):
    def started(conversation="c1", host="claude", task="Raise the refund cap", **fields):
        agent = Agent(shop, monkeypatch, capsys, host, conversation)
        agent.send("start", **fields)
        agent.send("prompt", prompt=task)
        return agent

    return started
