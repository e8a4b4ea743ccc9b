import pytest

from support.agents import Agent
from support.model import model_api
from support.payroll import open_payroll


@pytest.fixture
def payroll(tmp_path, cli):
    return open_payroll(tmp_path / "payroll", cli)


@pytest.fixture
def start(payroll, monkeypatch, capsys):
    """Starts a conversation."""

    def start(conversation="c1"):
        agent = Agent(payroll.project, monkeypatch, capsys, conversation=conversation)
        agent.send("start")
        return agent

    return start


@pytest.fixture
def api(monkeypatch):
    with model_api(monkeypatch) as server:
        yield server
