"""No secret reaches a tracked file, a file's name or an output, and no untracked file's words reach the vault."""

import json
import random
import shutil
from urllib.request import urlopen

import pytest
from mnemonic import Mnemonic
from stellar_sdk import Keypair

from soroban_memory.app.pipeline.rescan import current
from soroban_memory.app.tui.app import MemoryApp
from soroban_memory.app.tui.pages.page import source_around
from soroban_memory.app.tui.settings import Settings
from soroban_memory.base.secrets import redact
from soroban_memory.scanner.model import StorageNode
from soroban_memory.store.project import Project
from support.agents import Agent
from support.mcp import call
from support.memories import noise
from support.pages import running_ui
from support.vaults import add_text, contents, dead_links
from support.workspaces import commit_all, git, scan_text, workspace, write_files

SEED, OTHER = (Keypair.from_raw_ed25519_seed(random.Random(each).randbytes(32)).secret for each in (1, 2))
PHRASE = Mnemonic("english").to_mnemonic(random.Random(3).randbytes(32))
HEX = noise(64, "0123456789abcdef")
TRACES = SEED[8:28], OTHER[8:28], " ".join(PHRASE.split()[2:6]), HEX[:20]
SAFE = f"""
//- safe/src/lib.rs
#![no_std]
use soroban_sdk::{{contract, contractimpl, Address, Env, String}};

/// Deployed by {SEED}.
#[contract]
pub struct Safe;

#[contractimpl]
impl Safe {{
    /// Try it with the private key:
    /// {HEX}
    pub fn fill(env: Env, owner: Address) {{
        // TODO: rotate {SEED} soon
        // TODO: restore the wallet of the treasury, which Ada made, from {PHRASE}
        env.storage().persistent().set(&String::from_str(&env, "{SEED}"), &owner);
        env.storage().persistent().set(&String::from_str(&env, "{OTHER}"), &1u32);
    }}
}}
//- README.md
# Safe

Fund it from {SEED} first.

- [ ] Retire {OTHER}
//- deploy.sh
# Deploys as {SEED}
DEPLOYER_KEY=0x{HEX}
//- tool.py
def fund(key="{OTHER}"):
    pass
//- keys/{OTHER}.md
The wallet of the treasury.
"""


def leaked(text):
    return [trace for trace in TRACES if trace.lower() in text.lower()]


def leaking(folder):
    return [name for name, content in contents(folder).items() if leaked(name + content.decode(errors="replace"))]


def vault_text(project):
    return "\n".join(name + content.decode() for name, content in contents(project.vault).items())


def note_with(project, folder, words):
    (found,) = [path for path in (project.vault / "notes" / folder).rglob("*.md") if words in path.read_text()]
    return found


def scan(cli):
    reply = cli("scan", "--offline")
    assert reply.code == 0, reply.err
    return reply.out + reply.err


@pytest.fixture
def safe(project):
    commit_all(project.root, f"Fund {SEED}")
    write_files(project.root, workspace(SAFE))
    git(project.root, "add", "-A")
    return project


@pytest.fixture
def old(safe, cli, monkeypatch, home):
    """A vault and a history as a release without redaction wrote them."""
    with monkeypatch.context() as older:
        older.setattr(redact, "find", lambda text: [])
        scan(cli)
        cli("resume")
    for path in (safe.personal / "history").rglob("*.json"):
        path.write_text(path.read_text().replace('"redacted":true,', ""))
    shutil.rmtree(home / "cache")
    (safe.root / "safe/src/lib.rs").touch()
    assert any(leaked(path.name) for path in safe.vault.rglob("*.md"))
    return safe


def test_no_file_and_no_output_holds_a_secret(safe, cli, home):
    assert not leaked(scan(cli))
    commands = (
        *("resume", "impact", "impact --json", "check --all --json", "check --format sarif", "graph --json", "doctor"),
        *("explain Safe.fill", "explain rotate restore fund", "chart tool.py", "symbol fund --json", "symbol fill"),
        *("trace fill --all", "trace fill --json"),
        *(f"export -o - -f {kind}" for kind in ("markdown", "json", "html", "text")),
    )
    replies = {words: cli(*words.split()) for words in commands}
    assert [words for words, reply in replies.items() if leaked(reply.out + reply.err)] == []
    assert all(reply.out for reply in replies.values())
    assert replies["doctor"].code == 0
    for path in ("safe/src/lib.rs", "deploy.sh", "README.md"):
        text = call(safe, "get_file", path=path).content[0].text
        assert "REDACTED" in text and not leaked(text)
    assert leaking(safe.vault) + leaking(safe.personal) + leaking(home) == []
    assert "rotate [REDACTED_STELLAR_SEED] soon" in json.dumps(replies["graph --json"].json)


def test_no_hook_passes_a_secret_on(safe, cli, monkeypatch, capsys, home):
    scan(cli)
    agent, source = Agent(safe, monkeypatch, capsys), safe.root / "safe/src/lib.rs"
    said = [agent.says("start"), agent.says("prompt", prompt=f"Fill the safe from {SEED}")]
    source.write_text(source.read_text().replace("fn fill", "fn refill"))
    said += [agent.edits("safe/src/lib.rs"), str(agent.about_to_run(f"stellar keys add a --secret-key {OTHER}"))]
    said += [agent.says("stop", reply=f"I used {OTHER}."), agent.says("end")]
    assert "REDACTED" in said[0] and "REDACTED" in said[2] and not leaked(" ".join(said) + agent.log)
    assert leaking(safe.vault) + leaking(safe.personal) + leaking(home) == []


def test_the_served_page_holds_no_secret(safe, cli):
    scan(cli)
    with running_ui(safe, "--personal") as ui, urlopen(ui.url) as response:
        page = response.read().decode()
    assert "REDACTED" in page and not leaked(page)


@pytest.mark.parametrize("path", ["safe/src/lib.rs", "deploy.sh", "README.md"])
def test_the_source_pane_shows_no_secret(safe, path):
    model = MemoryApp(current(safe), Settings()).model
    lines = range(1, len((safe.root / path).read_text().splitlines()) + 1)
    shown = repr([source_around(model, path, line, context=0) for line in lines])  # a key may stand under its name
    assert "REDACTED" in shown and not leaked(shown)


def test_a_reason_written_by_hand_does_not_carry_a_secret_on(safe, cli):
    scan(cli)
    assert cli("accept", scan_text(SAFE).findings[0].id, "--reason", "It is a drill.").code == 0
    (file,) = (safe.vault / "accepted").iterdir()
    file.write_text(file.read_text().replace("a drill", SEED))
    scan(cli)
    assert "It is [REDACTED" in (shown := cli("check", "--all", "--json").out) and not leaked(shown)
    assert leaking(safe.vault / "notes") == []


def test_a_complaint_does_not_quote_a_secret(safe, cli):
    write_files(safe.vault, {"features/pay.md": f"---\nentry_points: [{SEED}]\n---\n# Pay\n"})
    write_files(safe.vault, {"memories/fund.md": f"---\ncreated: {SEED}\n---\n# Fund\n\nFirst.\n"})
    for reply in (cli("scan", "--offline"), cli("list"), cli("get", SEED), cli("get", SEED, "--json")):
        assert "REDACTED" in reply.err and not leaked(reply.out + reply.err)
    assert sorted(leaking(safe.vault)) == ["features/pay.md", "memories/fund.md"]


def test_two_secret_literals_stay_two_keys_and_lines_stay():
    graph = scan_text(SAFE)
    keys = graph.of_kind(StorageNode)
    assert [(key.value_type, key.line) for key in keys] == [("Address", 15), ("u32", 16)]
    assert graph.problems == [] and graph.findings


@pytest.mark.parametrize(
    "code",
    [
        f'const K: &str = concat!("{SEED[:30]}",\n "{SEED[30:]}");',
        f"const WORDS: [&str; 24] = {json.dumps(PHRASE.split())};",
        f'const K: &str = r#"{SEED}"#; const Q: char = \'"\'; const L: &[u8] = b"\\n{SEED}";',
        f"/** {SEED[:20]}\n * {SEED[20:]} */ struct {OTHER};",
        f'const SIGNING_KEY: &str =\n    "{HEX}";',
    ],
    ids=["joined", "list", "raw", "wrapped", "named"],
)
def test_redacted_rust_still_parses(code):
    redacted = redact.redact_file("lib.rs", code)
    assert not leaked(redacted) and PHRASE.split()[3] not in redacted and SEED[-20:] not in redacted
    assert redacted.count("\n") == code.count("\n")
    assert scan_text(f"//- a/src/lib.rs\n{code}\n#[contract]\npub struct A;\n").problems == []


def test_a_scan_cleans_an_old_vault_and_what_people_wrote_follows(old, cli):
    add_text(note_with(old, "storage", f"persistent.{SEED}"), "Holds the owner.")
    add_text(note_with(old, "tasks", "rotate"), "Ask Ada.")
    add_text(note_with(old, "tasks", "restore"), "Ask Bob.")
    assert not leaked(scan(cli) + cli("resume").out + cli("resume", "--json").out)
    assert leaking(old.vault) == [] and dead_links(old) == []
    for folder, words in (("storage", "Holds the owner."), ("tasks", "Ask Ada."), ("tasks", "Ask Bob.")):
        assert "stale: true" not in note_with(old, folder, words).read_text()


def test_a_scan_cleans_stale_notes_and_keeps_what_people_wrote(old, cli):
    add_text(note_with(old, "storage", f"persistent.{SEED}"), "Holds the owner.")
    add_text(note_with(old, "tasks", "rotate"), "Ask Ada.")
    write_files(old.root, {"safe/src/lib.rs": "#[contract]\npub struct Safe;\n", "README.md": "# Safe\n"})
    assert not leaked(scan(cli) + cli("resume").out + cli("explain", "Ada", "owner").out)
    assert leaking(old.vault) == []
    assert "stale: true" in note_with(old, "storage", "Holds the owner.").read_text()
    assert "rotate" in note_with(old, "tasks", "Ask Ada.").read_text()
    before = contents(old.vault)
    (old.root / "README.md").touch()
    scan(cli)
    assert contents(old.vault) == before


def test_doctor_finds_what_is_left_and_rescrub_removes_it(old, cli):
    write_files(old.vault, {f"notes/{OTHER}.md": f"# Wallets\r\n\r\nThe quokka one is {SEED}.\r\n"})
    assert "quokka" in (shown := cli("explain", "quokka").out) and not leaked(shown)
    reply = cli("doctor")
    assert (reply.code, leaked(reply.out), "index.json holds" in reply.out) == (1, [], True)
    assert cli("doctor", "--rescrub").code == 0
    assert leaking(old.vault) + leaking(old.personal) == []
    expected = b"# Wallets\r\n\r\nThe quokka one is [REDACTED_STELLAR_SEED].\r\n"
    assert (old.vault / "notes/redacted.md").read_bytes() == expected


TRACKED = """
//- till/src/lib.rs
use soroban_sdk::{contract, contractimpl, Env};
mod keys;

/// Counts the takings.
#[contract]
pub struct Till;

#[contractimpl]
impl Till {
    pub fn count(env: Env) {
        env.storage().instance().set(&keys::Key::Sum, &1u32);
    }
}
"""
UNTRACKED = {
    "README.md": "# Till\n\nWhisper of a sale.\n",
    "NOTES.md": "# Whisper plans\n\nWhisper about `Till`.\n\n- [ ] Whisper to Ada\n",
    "run.sh": "# Whisper of a script\n",
    "till/src/keys.rs": """/// Whisper of a type.
#[contracttype]
pub enum Key {
    /// Whisper of a key.
    Sum, // TODO: whisper of a task
}
""",
}


@pytest.fixture
def till(project):
    write_files(project.root, workspace(TRACKED))
    commit_all(project.root)
    write_files(project.root, UNTRACKED)
    return project


def test_untracked_words_are_shown_and_reach_the_vault_only_once_added(till, cli):
    scan(cli)
    assert "whisper" not in vault_text(till).lower() and dead_links(till) == []
    assert "Counts the takings." in vault_text(till) and "Key::Sum" in vault_text(till)
    shown = cli("graph", "--json").out
    git(till.root, "add", *UNTRACKED)
    scan(cli)
    for words in ("of a sale", "to Ada", "of a script", "of a type", "of a key", "of a task"):
        assert words in shown and words in vault_text(till)


@pytest.mark.parametrize("kind", ["markdown", "json", "html"])
def test_untracked_words_reach_only_a_personal_export(till, cli, kind):
    scan(cli)
    assert "whisper" not in cli("export", "-f", kind, "-o", "-").out.lower()
    assert "Whisper" in cli("export", "-f", kind, "-o", "-", "--personal").out


def test_untracked_words_leave_a_vault_that_held_them_and_what_people_wrote_stays(till, cli):
    git(till.root, "add", *UNTRACKED)
    scan(cli)
    add_text(note_with(till, "tasks", "to Ada"), "She knows.")
    git(till.root, "rm", "-q", "--cached", *UNTRACKED)
    (till.root / "run.sh").unlink()
    scan(cli)
    assert "whisper" not in vault_text(till).lower() and "She knows." in vault_text(till)


def test_before_the_first_add_only_the_sources_and_the_readme_count_as_tracked(project, cli):
    write_files(project.root, workspace(TRACKED) | UNTRACKED)
    scan(cli)
    text = vault_text(project)
    assert "of a sale" in text and "of a key" in text
    assert "to Ada" not in text and "of a script" not in text


def test_a_submodule_says_itself_which_files_it_tracks(till, cli, tmp_path):
    write_files(tmp_path / "guide", {"guide.md": "# Guide\n\nOpen words for all.\n"})
    git(tmp_path / "guide", "init", "-q")
    commit_all(tmp_path / "guide")
    git(till.root, "-c", "protocol.file.allow=always", "submodule", "add", "-q", tmp_path / "guide", "guide")
    write_files(till.root, {"guide/draft.md": "# Draft\n\nWhisper in a submodule.\n"})
    scan(cli)
    assert "Open words" in vault_text(till) and "whisper" not in vault_text(till).lower()


def test_without_git_nothing_is_withheld(cli, tmp_path):
    write_files(tmp_path / "plain", workspace(TRACKED) | UNTRACKED)
    cli("scan", "--offline", cwd=tmp_path / "plain")
    assert "Whisper to Ada" in vault_text(Project(tmp_path / "plain"))
