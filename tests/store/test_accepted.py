import pytest

from soroban_memory.scanner.model import Accepted, FunctionNode, Rule
from soroban_memory.store.accepted import accept, mark_accepted, withdraw
from soroban_memory.store.errors import Misuse, NotFound, Refused
from support.memories import strkey

RULE = Rule("open-setter", "auth", "warn", "Open setter", "Anyone can call it.", "Gate it.")


@pytest.fixture
def finding():
    return RULE.finding(FunctionNode("function:Shop.poke", "poke"), 'Anyone can "poke":\n---\nit.')


def reason(project, finding):
    return accepted.reason if (accepted := mark_accepted(project, [finding])[0].accepted) else None


def test_an_acceptance_can_be_withdrawn(project, finding):
    accept(project, finding, "Meant to be open.\n\n---\n\nSee the audit.")
    [marked] = mark_accepted(project, [finding])
    assert finding.accepted is None
    assert withdraw(project, finding.id) == marked.accepted.reason == "Meant to be open.\n\n---\n\nSee the audit."
    assert reason(project, marked) is None
    with pytest.raises(NotFound):
        withdraw(project, finding.id)


def test_a_reason_is_required_and_never_overwritten(project, finding):
    with pytest.raises(Misuse):
        accept(project, finding, " \n")
    accept(project, finding, "first")
    with pytest.raises(Refused):
        accept(project, finding, "second")
    assert reason(project, finding) == "first"


def test_a_reason_too_long_to_read_is_not_overwritten(project, finding):
    accept(project, finding, "first").write_text("essay " * 20_000)
    with pytest.raises(Refused, match="Shorten"):
        accept(project, finding, "second")


def test_a_reason_is_made_fit_for_a_tracked_file(project, finding):
    accept(project, finding, f"Approuv\udce9: {strkey('S')} in {project.root}/keys.rs")
    assert reason(project, finding) == "Approuvé: [REDACTED_STELLAR_SEED] in keys.rs"


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8-sig", "\n"), ("utf-16", "\r\n"), ("cp1252", "\r\n")])
def test_the_file_is_read_as_editors_save_it(project, finding, encoding, newline):
    path = accept(project, finding, "Approuvé")
    path.write_text(path.read_text("utf-8"), encoding, newline=newline)
    assert reason(project, finding) == "Approuvé"


@pytest.mark.parametrize("text", ["", "---\nformat: 1\n---\n \n", "---\nformat: 1\nrule: x\n"])
def test_a_file_with_no_reason_accepts_nothing(project, finding, text):
    accept(project, finding, "why").write_text(text)
    assert reason(project, finding) is None


def test_links_and_paths_out_of_the_folder_are_refused(project, finding, tmp_path):
    path = accept(project, finding, "why")
    path.unlink()
    (tmp_path / "outside").write_text("private")
    path.symlink_to(tmp_path / "outside")
    assert reason(project, finding) is None
    with pytest.raises(Misuse):
        withdraw(project, "../README")


def test_an_acceptance_in_a_source_comment_is_kept(project, finding):
    finding.accepted = Accepted("in the source", "lib.rs", 3)
    assert reason(project, finding) == "in the source"
