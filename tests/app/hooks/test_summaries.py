from support.agents import shell

SUMMARY = "Made withdrawals check the cap first. Splitting the key failed, so it stays whole."


def work(agent):
    for name in ("a.ts", "b.ts", "a.ts"):
        agent.edits(name)
    return agent.says("stop", reply="Done.")


def sessions(cli):
    return [(session["state"], session["summary"]) for session in cli("sessions", "--json").json["sessions"]]


def test_the_reply_is_staged_and_then_saved_at_the_end(agent, cli):
    assert "No summaries yet" in cli("sessions").out
    assert "next reply" in work(agent)
    agent.send("stop", reply=SUMMARY, continued=True)
    assert sessions(cli) == [("staged", SUMMARY)]
    assert work(agent) == "", "it asks once"
    agent.send("end"), agent.send("end")
    assert sessions(cli) == [("saved", SUMMARY)]
    assert "Made withdrawals check the cap first.\n" in cli("sessions").out


def test_the_next_start_recovers_what_a_crash_left(agent_of, cli, project):
    agent = agent_of()
    work(agent)
    with (project.personal / "hooks/c1.jsonl").open("a") as log:
        log.write('\n{"kind": "asked", "at": 1')
    agent.send("stop", reply=SUMMARY, continued=True)
    assert "Splitting the key failed" in agent_of("gemini", "c2").says("start")
    assert sessions(cli) == [("saved", SUMMARY)]


def test_a_host_with_no_end_saves_at_once(agent_of, cli):
    agent = agent_of("zcode")
    work(agent)
    agent.send("stop", reply=SUMMARY, continued=True)
    assert sessions(cli) == [("saved", SUMMARY)]


def test_of_all_that_gemini_said_since_the_prompt_only_the_reply_is_kept(agent_of, cli):
    agent = agent_of("gemini")
    work(agent)
    agent.send("stop", reply=f"Done.\n{SUMMARY}", continued=True)
    assert sessions(cli) == [("staged", SUMMARY)]


def test_a_host_that_hides_the_reply_is_asked_to_call_the_tool(agent_of):
    assert "`mem_save`" in work(agent_of("cursor"))


def test_what_was_injected_and_secrets_are_never_stored(agent, cli, project, save):
    lesson = "The oracle rounds half up, which once cost the pool a stroop on every swap."
    save("Oracle rounding", lesson, kind="decision")
    briefing = agent.says("start")
    secret = "ghp_" + "aB3dE6gH9" * 4
    agent.send("prompt", prompt=f"Push it with {secret}")
    work(agent)
    agent.send("stop", reply=f"{SUMMARY} {lesson}\n{briefing}\nThe token was {secret}", continued=True)
    assert not any(secret.encode() in path.read_bytes() for path in project.personal.rglob("*") if path.is_file())
    agent.send("end")
    [(_, text)] = sessions(cli)
    assert text.startswith(SUMMARY) and "The token was" in text and "oracle" not in text.lower()


def test_an_answer_to_something_else_is_no_summary(agent, cli):
    work(agent)
    agent.send("prompt", prompt="Never mind that. What time is it?")
    agent.send("stop", reply="It is about noon here.")
    assert sessions(cli) == []


def test_it_does_not_ask_about_reading_or_recorded_work_or_a_turn_cut_short(agent_of):
    agent = agent_of()
    for _ in range(5):
        agent.send("after-tool", tool=("Read", {"file_path": "a.ts"}))
        agent.send("after-tool", tool=shell("claude", "cargo test > /dev/null"))
        agent.send("after-tool", tool=("Edit", {"file_path": "a.ts"}), error="old_string was not found")
    assert agent.send("stop", reply="Looked.") is None

    for name in "abc":
        agent.edits(name)
    assert agent.send("stop", reply="Another hook sent me back.", continued=True) is None
    assert agent.send("stop", status="aborted") is None
    agent.send("after-tool", tool=("mcp__stellar-memory__mem_save", {"kind": "session_summary"}))
    assert agent.send("stop", reply="Saved.") is None
