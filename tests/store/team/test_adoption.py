from pathlib import Path

import pytest

from soroban_memory.store.errors import Refused
from soroban_memory.store.memory.permissions import agent
from soroban_memory.store.team import adoption
from support.agents import Agent, edit


def offers(clone):
    return [(each["id"], each["offer"]) for each in clone("adopt")["offers"]]


def guards(clone):
    return [rule["deny_paths"] for rule in clone("rule", "list")["rules"]]


def pass_on(source, target):
    source.sync()
    target.sync()


@pytest.fixture
def advice(alpha, beta, pool):
    rule = beta("rule", "add", "Leave audited code alone", "--deny-path", "vault/**")["id"]
    beta.share()
    assert [each["what"] for each in beta.sync("--rules", "--pool", pool)["sent"]] == ["rule"]
    alpha.sync("--pool", pool)
    return rule


@pytest.fixture
def adopted(alpha, advice):
    alpha("adopt", advice)
    return advice


def test_a_rule_is_advice_until_a_person_adopts_it(alpha, advice, monkeypatch, capsys):
    def decision():
        answer = Agent(alpha.project, monkeypatch, capsys).send(
            "before-tool", tool=edit("claude", alpha.root / "vault/a.rs")
        )
        return answer and answer["hookSpecificOutput"].get("permissionDecision")

    assert (guards(alpha), decision(), offers(alpha)) == ([], None, [(advice, "rule")])
    assert "advice" in alpha("get", advice)["origin"]
    assert "> deny paths: vault/**" in alpha.run("adopt").out
    with pytest.raises(Refused, match="Only a person"):
        adoption.adopt(alpha.memories, advice, agent())
    alpha("adopt", advice)
    assert (guards(alpha), decision(), offers(alpha)) == ([["vault/**"]], "deny", [])
    assert "pool:pool/beta" in alpha.clone("mate")("rule", "list")["rules"][0]["origin"]
    assert alpha.sync("--shared")["sent"] == []


@pytest.mark.parametrize(
    "words", ["sync", "sync --pool x", "adopt nod_1", "distill --accept pro_1", "distill --rej=pro_1"]
)
def test_hooks_ask_the_person_before_these_commands(alpha, monkeypatch, capsys, words):
    answer = Agent(alpha.project, monkeypatch, capsys).about_to_run(f"stellar-memory {words}")
    assert answer["hookSpecificOutput"]["permissionDecision"] == "ask"


@pytest.mark.parametrize("words", ["distill --json", "rule verify"])
def test_an_agent_may_propose_and_verify(alpha, monkeypatch, capsys, words):
    assert Agent(alpha.project, monkeypatch, capsys).about_to_run(f"stellar-memory {words}") is None


def test_a_promoted_fact_is_a_rule_too(alpha, beta, pool):
    fact = beta.share()
    for _ in range(11):
        beta("cite", fact)
    beta("promote", fact)
    beta.sync("--rules", "--pool", pool)
    alpha.sync("--pool", pool)
    assert alpha("adopt", fact)["state"] == "promoted"


def test_adopting_with_paths_of_our_own_is_not_offered_again(alpha, advice):
    alpha("adopt", advice, "--deny-path", "contracts/safe/**")
    alpha.sync()
    assert (guards(alpha), offers(alpha)) == ([["contracts/safe/**"]], [])


def test_a_declined_rule_can_still_be_adopted(alpha, advice):
    alpha("adopt", advice, "--decline")
    assert offers(alpha) == []
    assert alpha("adopt", advice)["state"] == "promoted"


def test_a_pool_never_changes_a_rule_in_force(alpha, beta, adopted, pool):
    mate = alpha.clone("mate")
    beta("edit", adopted, "--what", "Leave everything alone")
    file = Path(beta("get", adopted)["path"])
    file.write_text(file.read_text().replace("vault/**", "**"))
    pass_on(beta, alpha)
    mate.sync("--pool", pool)
    for clone in (alpha, mate):
        assert (guards(clone), offers(clone)) == ([["vault/**"]], [(adopted, "update")])
        assert (clone("get", adopted)["what"], clone.git("status", "--porcelain")) == ("Leave audited code alone", "")
    alpha("adopt", adopted)
    assert mate.pull(alpha) == []
    for clone in (alpha, mate):
        assert (guards(clone), offers(clone), clone("get", adopted)["what"]) == ([["**"]], [], "Leave everything alone")


def test_a_withdrawn_rule_holds_until_a_person_lifts_it(alpha, beta, adopted):
    beta("rule", "unpin", adopted)
    pass_on(beta, alpha)
    assert offers(alpha) == [(adopted, "withdrawn")]
    alpha("adopt", adopted, "--decline")
    assert offers(alpha) == []
    beta("forget", adopted, "--reason", "the audit lapsed")
    pass_on(beta, alpha)
    assert guards(alpha) == [["vault/**"]]
    assert "the audit lapsed" in alpha.run("adopt", adopted).err
    alpha("rule", "unpin", adopted)
    assert alpha("get", adopted)["state"] == "forgotten"


def test_a_rule_that_its_own_project_unpinned_is_no_longer_offered(alpha, beta, advice):
    beta("rule", "unpin", advice)
    pass_on(beta, alpha)
    assert offers(alpha) == []


def test_a_teammates_edit_is_offered_until_git_brings_it(alpha, pool):
    memory_id = alpha.share()
    alpha.sync(memory_id, "--pool", pool)
    mate = alpha.clone("mate")
    alpha("edit", memory_id, "--what", "Ask a notary.")
    alpha.sync()
    mate.sync("--pool", pool)
    assert [each["what"] for each in mate("adopt")["offers"]] == ["Ask a notary."]
    assert mate.pull(alpha) == []
    assert (offers(mate), mate("get", memory_id)["conflict"], mate.found("notary")) == ([], False, [memory_id])


def test_adopting_says_when_the_feature_is_missing_here(alpha, beta, pool):
    rule = beta("rule", "add", "Gate payments", "--applies-to", "payments", "--forbid-finding", "auth")["id"]
    beta.sync(rule, "--pool", pool)
    alpha.sync("--pool", pool)
    assert "`payments` names no feature" in alpha.run("adopt", rule).err


def test_an_edit_made_before_git_brought_the_file_is_offered_not_hidden(alpha, beta, pool):
    mate, memory_id = alpha.clone("mate"), alpha.share()
    alpha.sync(memory_id, "--pool", pool)
    mate.sync("--pool", pool)
    mate("edit", memory_id, "--what", "Ask a notary.")
    alpha("edit", memory_id, "--what", "Ask an auditor.")
    mate.pull(alpha)
    mate.sync()
    assert [each["what"] for each in mate("adopt")["offers"]] == ["Ask a notary."]
    assert beta("sync", "--pool", pool)["conflicts"] == [memory_id]
    mate("adopt", memory_id, "--decline")
    pass_on(mate, beta)
    assert [beta("get", memory_id)[name] for name in ("what", "conflict")] == ["Ask an auditor.", False]
