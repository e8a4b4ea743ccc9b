import time
from dataclasses import replace

import pytest

from soroban_memory.scanner.model import Run, TestRun
from soroban_memory.store.errors import Refused
from soroban_memory.store.lineage import run as lineage
from soroban_memory.store.lineage.runs import Runs
from soroban_memory.store.memory import saving
from soroban_memory.store.memory.model import Actor, MemoryFields
from soroban_memory.store.memory.permissions import agent
from soroban_memory.store.team import distill
from support.agents import Agent, edit

AGREEING = [
    ("Oracle price was stale", "The oracle price was stale on testnet, so the swap quote failed."),
    ("Stale oracle price", "On testnet the swap quote failed because the oracle price was stale."),
    ("Swap quote failed", "A stale oracle price on testnet made the swap quote fail again."),
]
PROCEDURE = "Rebuild the Wasm before running tests", "Imported contracts come from the last build."


def proposals(clone):
    return clone("distill")["proposals"]


def episodes(clone, texts=AGREEING, runs="abcdefgh"):
    return [
        clone.save(text, "--kind", "episode", "--run", run, "--anyway") for text, run in zip(texts, runs, strict=False)
    ]


def ran(clone, results, **fields):
    """A run for each letter: its tests passed, failed or were not run."""
    for number, letter in enumerate(results):
        tests = [TestRun("cargo test", {"p": "passed", "f": "failed"}[letter], True)] if letter != "-" else []
        Runs(clone.project).save(Run(lineage.run_id(str(number)), tests=tests, **fields))


def test_three_runs_that_agree_give_a_fact_that_waits_for_a_person(alpha):
    sources = episodes(alpha)
    alpha.save(2, "--kind", "episode", "--run", "z")
    [proposal] = proposals(alpha)
    assert (proposal["kind"], proposal["sources"], proposal["runs"]) == ("fact", sources, ["a", "b", "c"])
    assert (alpha.memories.count(kind="fact"), proposals(alpha)) == (0, [proposal])
    for decide in (distill.accept, distill.reject):
        with pytest.raises(Refused, match="Only a person"):
            decide(alpha.memories, proposal["id"], agent())
    fact = alpha("get", alpha("distill", "--accept", proposal["id"])["id"], "--history")
    assert (fact["kind"], fact["what"], fact["shared"]) == ("fact", AGREEING[0][1], False)
    assert ("from distilled" in fact["origin"], fact["history"][-1]["reason"]) == (True, "episodes from 3 runs agree")
    assert (proposals(alpha), alpha.run("distill", "--accept", proposal["id"]).code) == ([], 3)


@pytest.mark.parametrize("runs", ["aab", ["", "", ""]])
def test_one_run_that_repeats_itself_is_not_three(alpha, runs):
    for text, run in zip(AGREEING, runs, strict=True):
        alpha.save(text, "--kind", "episode", "--run", run, "--anyway")
    assert proposals(alpha) == []


def test_runs_whose_episode_was_refused_as_a_duplicate_agree_with_it(alpha):
    ran(alpha, "---", lessons=episodes(alpha, AGREEING[:1], [""]))
    assert len(proposals(alpha)[0]["runs"]) == 3


def test_hooks_tell_which_run_saved_an_episode(alpha):
    for number, memory_id in enumerate(episodes(alpha, runs=["", "", ""])):
        Runs(alpha.project).save(Run(lineage.run_id(str(number)), lessons=[memory_id]))
    assert len(proposals(alpha)[0]["runs"]) == 3


@pytest.mark.parametrize(
    "third",
    [
        "The oracle price was not stale on testnet, so the swap quote failed for 5 ledgers.",
        "The oracle price was stale on testnet, so the swap quote failed for 50 ledgers.",
    ],
)
def test_a_negation_or_another_number_is_not_agreement(alpha, third):
    same = AGREEING[0][0], "The oracle price was stale on testnet, so the swap quote failed for 5 ledgers."
    episodes(alpha, [same, same, (same[0], third)])
    assert proposals(alpha) == []
    episodes(alpha, [same], "x")
    assert "and 1 may not" in proposals(alpha)[0]["why"]
    episodes(alpha, [(same[0], third)] * 2, "yz")
    assert proposals(alpha) == []


def test_another_word_is_not_agreement_and_a_forgotten_claim_does_not_silence_its_correction(alpha):
    down, up = (("Swap fees", f"Swap fees round {way} in the pool.") for way in ("down", "up"))
    wrong, *_ = episodes(alpha, [down, up, up])
    assert proposals(alpha) == []
    alpha("forget", wrong)
    episodes(alpha, [up], "x")
    assert [each["what"] for each in proposals(alpha)] == [up[1]]


def test_lessons_in_one_pattern_about_other_code_are_proposed_apart(alpha):
    for name in ("get_price", "set_fee"):
        episodes(alpha, [(f"{name} trapped", f"A call to {name} trapped once the instance was archived.")] * 3)
    assert sorted(each["title"] for each in proposals(alpha)) == ["get_price trapped", "set_fee trapped"]


@pytest.mark.parametrize("doubt", [["forget"], ["retire", "--reason", "old"], ["cite", "--untrue"]])
def test_a_withdrawn_or_disputed_episode_is_no_evidence(alpha, doubt):
    alpha(doubt[0], episodes(alpha)[-1], *doubt[1:])
    assert proposals(alpha) == []


@pytest.mark.parametrize("way", ["reject", "forget", "retire"])
def test_what_a_person_turned_down_is_not_proposed_again(alpha, way):
    episodes(alpha)
    proposal = proposals(alpha)[0]["id"]
    if way == "reject":
        alpha("distill", "--reject", proposal)
    else:
        alpha(way, alpha("distill", "--accept", proposal)["id"], "--reason", "a fluke")
    assert (proposals(alpha), alpha.memories.count(kind="episode")) == ([], 3)


@pytest.mark.parametrize(
    ("results", "expected"), [("ppppf", 1), ("pppp-", 0), ("pppff", 0), ("pppppppff", 0), ("ppppppppff", 1)]
)
def test_a_procedure_needs_four_fifths_of_five_runs(alpha, results, expected):
    ran(alpha, results, cited=[alpha.save(PROCEDURE, "--kind", "task_pattern")])
    assert len(proposals(alpha)) == expected


def test_an_accepted_rule_is_in_force_for_the_feature_that_its_runs_served(alpha):
    ran(alpha, "ppppf", cited=[alpha.save(PROCEDURE, "--kind", "task_pattern")], features=["payments"])
    [proposal] = proposals(alpha)
    assert (proposal["why"], alpha("rule", "list")["rules"]) == ("it succeeded in 4 of 5 runs", [])
    alpha("distill", "--accept", proposal["id"], "--deny-path", "*.wasm")
    [rule] = alpha("rule", "list")["rules"]
    assert (rule["title"], rule["applies_to"], rule["deny_paths"]) == (PROCEDURE[0], ["payments"], ["*.wasm"])
    alpha("rule", "unpin", rule["id"])
    assert proposals(alpha) == []


def tried(clone, tags):
    for number, tag in enumerate(tags):
        what = "It went well." if tag == "success" else "That did not help: the linker ran out of memory."
        clone.save((PROCEDURE[0], what), "--kind", "episode", "--tags", tag, "--run", lineage.run_id(str(number)))


def test_failures_told_in_other_words_count_against_a_procedure(alpha):
    tried(alpha, ["failure"] * 2 + ["success"] * 5)
    assert "rule" not in [each["kind"] for each in proposals(alpha)]


def test_reported_outcomes_are_labelled_and_what_a_hook_saw_outweighs_them(alpha):
    tried(alpha, ["failure"] + ["success"] * 4)
    [proposal] = proposals(alpha)
    assert (proposal["kind"], proposal["what"], "5 of those outcomes were reported" in proposal["why"]) == (
        "rule",
        "It went well.",
        True,
    )
    ran(alpha, "-f")
    assert "rule" not in [each["kind"] for each in proposals(alpha)]


def test_distill_makes_no_vault(cli, project):
    assert ("Nothing to propose" in cli("distill").out, project.vault.exists()) == (True, False)


def test_unused_episodes_fade_and_human_and_failed_ones_last_longest(alpha, monkeypatch, capsys):
    (alpha.root / "pay.rs").write_text("")
    episode = MemoryFields("Heron", "", kind="episode", anchors=["pay.rs"])
    writers = {
        "routine": (episode, agent()),
        "cited": (episode, agent()),
        "failed": (replace(episode, tags=["failure"]), agent()),
        "human": (episode, Actor("person", "Tester")),
        "fact": (replace(episode, kind="fact"), agent()),
    }
    ids = {
        name: saving.save(alpha.memories, replace(entry, what=name), who).id for name, (entry, who) in writers.items()
    }
    now = time.time()

    def recalled_after(days):
        monkeypatch.setattr(time, "time", lambda: now + days * 86_400)
        hook = Agent(alpha.project, monkeypatch, capsys, conversation=f"day{days}")
        told = hook.says("before-tool", tool=edit("claude", alpha.root / "pay.rs"))
        ways = alpha.found("heron", "--strict"), alpha("context", "--file", "pay.rs")["text"], told
        [recalled] = {frozenset(name for name, memory_id in ids.items() if memory_id in way) for way in ways}
        return recalled

    assert recalled_after(25) == set(writers)
    alpha("cite", ids["cited"])
    assert recalled_after(31) == {"cited", "failed", "human", "fact"}
    assert recalled_after(85) == {"failed", "human", "fact"}
    assert recalled_after(91) == {"fact"}
    assert set(alpha.found("heron")) == set(ids.values())
