import json
import sys

import pytest

from soroban_memory.scanner.model import Run
from soroban_memory.store.lineage.run import run_id
from soroban_memory.store.lineage.runs import Runs
from support.model import model_api
from support.shop import open_shop


@pytest.fixture
def api(project, cli, monkeypatch):
    open_shop(project, cli)
    with model_api(monkeypatch) as server:
        yield server


def test_the_answer_is_labelled_and_the_digest_is_scrubbed(api, project, cli, monkeypatch):
    from stellar_sdk import Keypair

    secret = Keypair.random().secret
    (project.root / "README.md").write_text(f"# Shop\n\nRefund with {secret} at hand.\n")
    cli("save", "--title", "Refund diary", "--what", "flamingo", "--anchor", "function:Shop.refund")
    Runs(project).save(
        Run(run_id("a"), task="How does the flamingo refund work?", entry_points=["function:Shop.refund"])
    )
    monkeypatch.setenv("STELLAR_MEMORY_MODEL", "some-model")
    reply = cli("explain", "--ai", "--json", "how does refund work?")
    assert reply.json == {"text": "The admin refunds.", "model": "some-model", "inferred": True}
    [request] = api.requests
    sent = json.dumps(request)
    assert request["model"] == "some-model"
    assert "DataKey::LastRefund" in sent
    assert "at hand" in sent
    assert secret not in sent
    assert "flamingo" not in sent
    assert cli("explain", "--ai", "refund").out.startswith("Inferred by some-model")


@pytest.mark.parametrize(
    ("reply", "reason"),
    [((401, "{}"), "HTTP 401"), ((200, "garbage"), "could not be read"), ((200, '{"content": []}'), "no text")],
)
def test_a_failure_falls_back_with_its_reason(api, cli, reply, reason):
    api.reply = reply
    answer = cli("explain", "--ai", "how does refund work?")
    assert (answer.code, answer.out) == (0, cli("explain", "how does refund work?").out)
    assert reason in answer.err


def test_nothing_is_sent_without_the_flag_the_key_or_the_package(api, cli, monkeypatch):
    cli("explain", "refund")
    monkeypatch.setitem(sys.modules, "anthropic", None)
    assert "[ai]" in cli("explain", "--ai", "refund").err
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    assert "ANTHROPIC_API_KEY" in cli("explain", "--ai", "refund").err
    assert api.requests == []
