import pytest

from soroban_memory.app.hooks import work
from soroban_memory.app.hooks.hook import Event, Hook
from support.workspaces import write_files

OK = "test result: ok. 3 passed; 0 failed; 0 ignored"


def result(line, output="", *, vouched=False, background=False, **response):
    call = {"tool_name": "Bash", "tool_input": {"command": line, "run_in_background": background}}
    event = Event("claude", "after-tool", {**call, "tool_response": {"stdout": output, **response}})
    found = work.tests_run(event.tool, reports_failures=vouched)
    return found and found[1]


@pytest.mark.parametrize(
    ("line", "output", "more", "expected"),
    [
        ("cd a && RUST_LOG=x cargo +nightly test -p a 2>&1 | tail", OK, {}, "passed"),
        ("cargo test | tail", f"{OK}\ntest result: \x1b[31mFAILED\x1b[0m. 0 passed", {"exit_code": 0}, "failed"),
        ("cargo test", "error: could not compile `a`", {"exit_code": 101}, "failed"),
        ("cargo nextest run", "Summary 4 tests run: 3 passed, 1 failed", {}, "failed"),
        ("cargo test nothing", "test result: ok. 0 passed; 0 failed", {"vouched": True}, "unknown"),
        ("cargo test --bad", "error: unexpected argument", {"exit_code": 1}, "unknown"),
        ("cargo test | head", OK, {}, "unknown"),
        ("cargo test && cargo clippy", OK, {"exit_code": 1}, "unknown"),
        ("make test", "", {"vouched": True}, "passed"),
        ("make test", "", {}, "unknown"),
        ("make test", "", {"vouched": True, "background": True}, "unknown"),
        ("make test || true", "", {"exit_code": 0}, "unknown"),
        ("npm run test:unit", "", {"exit_code": 1}, "failed"),
        ("uv run pytest -q", "5 passed in 0.1s", {}, "passed"),
        ("uv run --with x pytest -q", "", {"vouched": True}, "passed"),
        ("pnpm --filter web exec vitest", "3 passed", {}, "passed"),
        ("yarn workspace web jest", "3 passed", {}, "passed"),
        ("find . -name 'test_*' -exec pytest {} ';'", "", {"vouched": True}, "unknown"),
        ("uv pip install pytest", "", {"vouched": True}, None),
        ("pnpm -w add -D vitest", "", {"vouched": True}, None),
        ("command -v pytest", "", {"vouched": True}, None),
        ("make -n test", "", {"vouched": True}, None),
        ("pytest --co", "", {"vouched": True}, None),
        ("cargo test --no-run", "", {}, None),
        ("echo cargo test; test -f x; cargo tree", OK, {}, None),
    ],
)
def test_a_result_needs_evidence(line, output, more, expected):
    assert result(line, output, **more) == expected


@pytest.mark.parametrize(
    ("line", "files"),
    [
        ("rustfmt --edition 2021 a.rs; truncate -s 0 log", ["a.rs", "log"]),
        ("sudo apt install curl git; rsync -a src host:/srv", []),
        ("echo x > $TMPDIR/out; ls | xargs -I {} rm {}", []),
        ("touch 'routes/$id.tsx'", ["routes/$id.tsx"]),
    ],
)
def test_only_files_are_noted_as_edited(project, line, files):
    write_files(project.root, {"routes/$id.tsx": ""})
    event = Event(
        "claude", "after-tool", {"cwd": str(project.root), "tool_name": "Bash", "tool_input": {"command": line}}
    )
    assert Hook(event, project).changed_files() == files
