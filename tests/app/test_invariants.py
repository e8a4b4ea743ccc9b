"""Invariants, from `invariant add` to the gate."""

import json
import shutil

import pytest

from soroban_memory.app.pipeline import invariants as verifying
from soroban_memory.scanner.diff import forms, pins
from soroban_memory.store.invariants.files import FOLDER
from support.versions import BANK, edited
from support.workspaces import commit_all, git, workspace, write_files

WHY = "Or the shares are paid out for ever."
SIGNS, LOCKED, STORES = "signs owner", "else Locked", "writes Account(owner)"
NO_STORE = "store(&env, &owner, &held);", ""
RENAMED = "fn withdraw", "fn take_out"
PAUSE = "pub fn pause(env: Env, on: bool) {\n        admin(&env).require_auth();"
LOCK = "if env.ledger().timestamp() < held.until {"
ASK = "fn ask(who: &Address) { who.require_auth() }\nfn coin"
LAST = "    pub fn pause("


class Bank:
    def __init__(self, project, cli):
        self.root, self.cli, self.source = project.root, cli, BANK

    def change(self, *edit):
        write_files(self.root, workspace(edited(self.source, *edit)))

    def start_from(self, *edit):
        self.source = edited(BANK, *edit)
        self.change()

    def number(self, words, function="withdraw"):
        steps = self.cli("trace", function, "--json").json["steps"]
        return next(each["number"] for each in steps if words in f"{each['kind']} {each['text']}")

    def keep(self, words):
        return self.add("withdraw", "--step", self.number(words))

    def add(self, *words):
        reply = self.cli("invariant", "add", *words, "--why", WHY, "--json")
        assert reply.code == 0, reply.err
        return self.root / reply.json["path"]

    def failing(self, *more):
        return self.cli("check", "--json", "--fail-on", "invariant", *more).json["failing"]

    @property
    def states(self):
        return [each["state"] for each in self.cli("invariant", "list", "--json").json["invariants"]]


@pytest.fixture
def bank(project, cli):
    made = Bank(project, cli)
    made.change()
    cli("scan", "--offline")
    commit_all(project.root)
    return made


def test_a_lost_step_fails_check_and_quotes_the_reason(bank, cli):
    file = bank.keep(STORES)
    assert file.read_text().startswith(
        f"# `Bank.withdraw` must keep this step\n\n    writes Account(owner).shares -= amount\n\n## Why\n\n{WHY}\n"
    )
    assert not bank.failing()
    bank.change(*NO_STORE)
    (finding,) = bank.failing()
    assert (finding["rule"], finding["nodeId"]) == ("invariant-broken", "function:Bank.withdraw")
    reply = cli("check")
    assert reply.code == 1 and WHY in reply.out and WHY in cli("resume").out
    assert WHY in cli("mcp", "call", "project_signals").out
    assert cli("invariant", "remove", file.stem).code == 0
    assert not bank.failing() and not file.exists()


@pytest.mark.parametrize(
    ("step", "edit", "state"),
    [
        (SIGNS, ("owner", "holder"), "holds"),
        (SIGNS, ("env: Env, owner:", "env: Env, memo: u32, owner:"), "holds"),
        (SIGNS, ("owner.require_auth();", "ask(&owner);", "fn coin", ASK), "holds"),
        (SIGNS, RENAMED, "holds"),
        (SIGNS, (*RENAMED, "* 30 /", "* 31 /"), "holds"),
        (SIGNS, ("Bank", "Vault", *RENAMED), "holds"),
        (LOCKED, (LOCK, "if held.until > env.ledger().timestamp() {"), "holds"),
        (LOCKED, (LOCK, "if env.ledger().timestamp() <= held.until {"), "holds"),
        (LOCKED, (LOCK, "if env.ledger().timestamp() + 5 < held.until {"), "broken"),
        (SIGNS, ("owner.require_auth();", "to.require_auth();"), "broken"),
        (SIGNS, ("owner.require_auth();", "if amount > 9 { owner.require_auth(); }"), "broken"),
        (SIGNS, (*RENAMED, "owner.require_auth();", ""), "broken"),
        (STORES, ("held.shares -= amount", "held.shares -= amount / 2"), "broken"),
        (SIGNS, ("pub fn withdraw", "fn withdraw"), "unverified"),
        (SIGNS, ("let fee =", "elsewhere::settle(&env, &owner);\nlet fee ="), "unverified"),
    ],
)  # fmt: skip
def test_a_step_outlasts_a_refactoring_and_not_a_loss(bank, step, edit, state):
    bank.keep(step)
    bank.change(*edit)
    assert bank.states == [state]
    assert len(bank.failing()) == (state != "holds")


@pytest.mark.parametrize(
    ("edit", "state"),
    [
        (("sum", "total"), "holds"),
        (("theirs.shares += each", "theirs.shares += each - 1"), "holds"),
        (("sum += each", "sum += each / 2"), "broken"),
        (("sum += each;", "sum += each; if each > 5 { break; }"), "broken"),
    ],
)
def test_a_step_rests_on_the_loops_that_work_out_its_values(bank, edit, state):
    bank.start_from("        sum\n", "        assert!(sum < 100);\n        sum\n")
    bank.add("grant", "--step", bank.number("< 100", "grant"))
    bank.change(*edit)
    assert bank.states == [state]


def test_an_entry_point_that_was_there_already_is_no_successor(bank):
    start, end = BANK.index("    pub fn withdraw"), BANK.index("    pub fn grant")
    bank.start_from(LAST, BANK[start:end].replace(*RENAMED) + LAST)
    bank.keep(SIGNS)
    bank.change("pub fn withdraw", "fn withdraw")
    assert bank.states == ["unverified"]


def test_an_edit_of_a_macro_is_an_edit_of_the_code(bank):
    macro = "macro_rules! ask {\n($who:expr) => {\n$who.require_auth();\n};\n}\nfn coin"
    bank.start_from("owner.require_auth();", "ask!(owner);", "fn coin", macro)
    bank.keep(SIGNS)
    bank.change("$who.require_auth();", "")
    assert bank.states == ["broken"]


def test_an_entry_point_is_followed_only_when_its_code_has_changed(bank, monkeypatch):
    bank.keep(SIGNS)
    runs, standings = [], pins.standings
    monkeypatch.setattr(pins, "standings", lambda *given: runs.append(1) or standings(*given))
    for edit, followed in (
        (("&1u32", "&2u32"), 0),
        (("* 30 /", "* 31 /"), 1),
        (("* 30 /", "* 31 /", "&1u32", "&3u32"), 1),
    ):
        bank.change(*edit)
        assert (bank.states, len(runs)) == (["holds"], followed)


def test_a_later_release_with_other_digests_still_verifies_it(bank, monkeypatch):
    bank.keep(STORES)
    blake2b = forms.blake2b
    monkeypatch.setattr(forms, "blake2b", lambda data, **more: blake2b(b"later" + data, **more))
    monkeypatch.setattr(verifying, "release", lambda: "99.0")
    for edit, state in ((("* 30 /", "* 31 /"), "holds"), (NO_STORE, "broken"), ((), "holds")):
        bank.change(*edit)
        assert bank.states == [state]
    assert WHY in bank.cli("trace", "withdraw").out


SETTER = "pub fn unpause(env: Env) { admin(&env).require_auth(); env.storage().instance().remove(&Key::Paused); }\n"
BY_CALLER = "pub fn pause(env: Env, on: bool, who: Address) { who.require_auth(); assert!(who == admin(&env));"


@pytest.mark.parametrize(
    ("key", "edit", "state"),
    [
        ("Paused", ("fn pause", "fn halt"), "holds"),
        ("Paused", ("Key::", "DataKey::", "enum Key", "enum DataKey"), "holds"),
        ("Paused", ("Key::Paused", "Key::Halted", "Paused, Total", "Halted, Total"), "holds"),
        ("Paused", (PAUSE, BY_CALLER), "holds"),
        ("Bank.Account", ("owner", "holder"), "holds"),
        ("Bank.Account", ("pub fn grant", "fn grant"), "holds"),
        ("Bank.Account", ("owner.require_auth();", "to.require_auth();"), "broken"),
        ("Paused", (LAST, SETTER + LAST), "broken"),
        ("Paused", (PAUSE, "pub fn pause(env: Env, on: bool) {"), "broken"),
        ("Paused", (PAUSE, "pub fn pause(env: Env, on: bool) { if on { admin(&env).require_auth(); }"), "broken"),
        ("Paused", (PAUSE, BY_CALLER.partition(" assert")[0]), "broken"),
        ("Paused", ("pub fn pause", "fn pause"), "unverified"),
        ("Paused", ("let fee =", "elsewhere::settle(&env);\nlet fee ="), "unverified"),
    ],
)
def test_a_key_keeps_its_writers_and_their_signers(bank, key, edit, state):
    bank.add(key)
    bank.change(*edit)
    assert bank.states == [state]
    assert [WHY in each["message"] for each in bank.failing()] == [True] * (state != "holds")


def test_a_writer_that_needed_two_roles_may_not_lose_one(bank):
    second = "assert!(Some(who.clone()) == env.storage().instance().get(&Key::Token));"
    checks = f"who.require_auth(); assert!(who == admin(&env)); {second}"
    bank.start_from(PAUSE, f"pub fn pause(env: Env, on: bool, who: Address) {{ {checks}")
    bank.add("Paused")
    bank.change(second, "")
    assert bank.states == ["broken"]


def test_a_writer_that_ran_only_once_may_not_run_again(bank):
    guard = "assert!(!env.storage().instance().has(&Key::Admin));"
    head = "(env: Env, admin: Address, token: Address) {"
    bank.start_from(f"__constructor{head}", f"initialize{head} {guard}")
    bank.add("Token")
    bank.change(guard, "")
    assert bank.states == ["broken"]


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda text: "", "one whole record"),
        (lambda text: text[:-40], "one whole record"),
        (lambda text: text + text, "one whole record"),
        (lambda text: text.replace("signs owner", "signs to", 1), "edited outside its reason"),
        (lambda text: text.replace('"name":"withdraw"', '"name":"deposit"'), "edited outside its reason"),
        (lambda text: text.replace('"pins":[', '"pins":[['), "damaged record"),
        (lambda text: text.replace('"format":1', '"format":2'), "later release"),
        (lambda text: text.replace(WHY, ""), "lost its reason"),
        (lambda text: text.replace(WHY, f"<<<<<<< HEAD\n{WHY}\n=======\nOther.\n>>>>>>> topic"), "merge conflict"),
    ],
)
def test_a_spoilt_file_fails_check(bank, cli, spoil, words):
    file = bank.keep(SIGNS)
    file.write_text(spoil(file.read_text()))
    (finding,) = bank.failing()
    assert words in finding["message"] and finding["path"] == f"{FOLDER}/{file.name}"
    assert cli("invariant", "remove", file.stem).code == 0


def test_the_reason_may_be_edited_and_the_file_saved_in_any_way(bank):
    file = bank.keep(SIGNS)
    text = file.read_text().replace(WHY, "Für die Prüfung.").replace("    signs owner", "```\nsigns owner\n```")
    for encoding in ("utf-8-sig", "utf-16", "cp1252"):
        file.write_bytes(f"---\ntags: [audit]\n---\n{text}More.\n".replace("\n", "\r\n").encode(encoding))
        (listed,) = bank.cli("invariant", "--json").json["invariants"]
        assert (listed["state"], listed["why"].split()) == ("holds", ["Für", "die", "Prüfung.", "More."])


def test_neither_accept_nor_a_base_that_was_broken_lets_it_pass(bank, cli):
    bank.keep(STORES)
    bank.change(*NO_STORE)
    (finding,) = bank.failing()
    assert cli("accept", finding["id"], "--reason", "Meant.").code == 5
    write_files(bank.root, {f".stellar-memory/accepted/{finding['id']}.md": "Meant.\n"})
    bank.change(
        *NO_STORE, "    pub fn withdraw", "    // stellar-memory: accept invariant-broken: meant\n    pub fn withdraw"
    )
    commit_all(bank.root)
    assert [each["id"] for each in bank.failing("--against", "HEAD")] == [finding["id"]]


def test_one_that_a_branch_removes_is_listed_for_its_reviewers(bank, cli):
    kept, gone = bank.keep(SIGNS), bank.keep(STORES)
    commit_all(bank.root)
    gone.unlink()
    assert cli("check", "--against", "HEAD", "--json").json["removedInvariants"] == [{"id": gone.stem, "why": WHY}]
    assert WHY in cli("check", "--against", "HEAD").out and kept.exists()


def test_code_that_does_not_parse_leaves_it_unverified(bank, cli):
    bank.keep(SIGNS)
    bank.change("owner.require_auth();", "owner.require_auth(; {{")
    assert (bank.states, cli("check").code) == (["unverified"], 2)


def test_branches_merge_and_a_clone_gives_the_same_verdict(bank, cli, tmp_path_factory):
    git(bank.root, "branch", "other")
    first = bank.keep(SIGNS)
    text = first.read_text()
    commit_all(bank.root)
    git(bank.root, "branch", "one")
    git(bank.root, "checkout", "other")
    bank.keep(STORES)
    assert bank.keep(SIGNS).read_text() == text
    bank.change(*RENAMED)
    cli("scan", "--offline")
    commit_all(bank.root)
    git(bank.root, "merge", "--no-edit", "one")
    assert first.read_text() == text
    clone = tmp_path_factory.mktemp("clone")
    git(bank.root, "clone", ".", str(clone))
    listed = cli("invariant", "--json", cwd=clone).json
    assert listed == cli("invariant", "--json").json
    assert [(each["state"], each["nodeId"]) for each in listed["invariants"]] == [
        ("holds", "function:Bank.take_out")
    ] * 2


@pytest.mark.parametrize(
    ("words", "code", "told"),
    [
        (["withdraw", "--why", WHY], 2, "--step N"),
        (["withdraw", "--step", "1"], 2, "needs a reason"),
        (["withdraw", "--step", "1", "--why", "a\n<<<<<<< b"], 2, "conflict marker"),
        (["withdraw", "--step", "99", "--why", WHY], 3, "no step 99"),
        (["pause", "--step", "0a", "--why", WHY], 5, "only reads"),
        (["grant", "--step", "2", "--why", WHY], 5, "Choose one within it: 2.1"),
        (["Paused", "--step", "1", "--why", WHY], 2, "has no steps"),
        (["Nothing", "--why", WHY], 3, "no storage key"),
    ],
)
def test_what_cannot_be_recorded_is_refused(bank, cli, words, code, told):
    reply = cli("invariant", "add", *words)
    assert (reply.code, told in reply.err, bank.states) == (code, True, []), reply.err


def test_it_is_recorded_once(bank, cli):
    bank.keep(SIGNS)
    assert cli("invariant", "add", "withdraw", "--step", "1", "--why", "Again.").code == 5


def test_it_shows_on_its_step_and_key_wherever_they_are_told(bank, cli):
    bank.keep(LOCKED)
    bank.add("Paused")
    bank.change("owner.require_auth();", "\n\nowner.require_auth();\nassert!(amount != 7);")
    (line,) = (each for each in cli("trace", "withdraw").out.splitlines() if WHY in each)
    assert LOCKED in line
    for node in ("function:Bank.withdraw", "Paused"):
        assert WHY in cli("mcp", "call", "describe_node", json.dumps({"id": node})).out
    report = cli("export", "--format", "markdown").out
    assert "## Invariants" in report and report.count(WHY) == 3
    assert len(cli("export", "--format", "json").json["invariants"]) == 2


def test_an_agent_proposes_and_a_person_records(bank, cli):
    draft = {"title": "signs owner", "what": WHY, "tags": ["invariant"], "anchors": ["function:Bank.withdraw"]}
    cli("mcp", "call", "mem_save", json.dumps(draft))
    listed = cli("invariant", "--json").json
    (proposed,) = listed["proposed"]
    assert (listed["invariants"], proposed["step"]["number"]) == ([], "1")
    assert cli("invariant", "add", proposed["id"], "--json").json["why"] == WHY
    assert (bank.states, cli("invariant", "--json").json["proposed"]) == (["holds"], [])


def test_a_link_or_a_folder_in_its_place_is_reported(bank, tmp_path_factory):
    file, elsewhere = bank.keep(SIGNS), tmp_path_factory.mktemp("elsewhere") / "invariants"
    (file.parent / "old").mkdir()
    assert sorted(bank.states) == ["holds", "unverified"]
    shutil.move(file.parent, elsewhere)
    file.parent.symlink_to(elsewhere)
    assert len(bank.failing()) == 1
