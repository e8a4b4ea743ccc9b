import pytest
from stellar_sdk import Keypair

from support.mcp import call
from support.workspaces import write_files


def get_file(project, path, **lines):
    result = call(project, "get_file", path=path, **lines)
    return ("refused: " if result.is_error else "") + result.content[0].text


def test_at_most_500_numbered_lines(project):
    write_files(project.root, {"a.txt": "".join(f"row {at}\n" for at in range(1, 701))})
    rows = get_file(project, "a.txt").splitlines()
    assert (rows[0], rows[1], rows[-2]) == ("a.txt, lines 1-500 of 700", "1\trow 1", "500\trow 500")
    assert rows[-1] == "[Ask again from line 501 to go on.]"
    assert get_file(project, "./a.txt", start_line=699, end_line=900).endswith("699\trow 699\n700\trow 700")
    assert "has lines 1 to 700" in get_file(project, "a.txt", start_line=701)


def test_long_lines_still_fit_a_reply(project):
    write_files(project.root, {"a.txt": ("x" * 5000 + "\n") * 100})
    text = get_file(project, "a.txt")
    assert len(text) <= 16_000 and "[line cut]" in text and text.endswith("to go on.]")


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("logo.png", "binary"),
        ("huge.txt", "over 2 MiB"),
        ("ignored.txt", "ignored"),
        (".env.local", "secrets"),
        (".stellar/identity/admin.toml", "secrets"),
        (".git/config", "not read"),
        ("to-env.txt", "a secret"),
        ("../outside.txt", "outside"),
        ("src/../../outside.txt", "outside"),
        ("link.txt", "outside"),
        ("linked/outside.txt", "outside"),
        ("{outside}", "outside"),
        ("loop", "cannot be followed|not read"),
        ("src", "is a folder"),
        ("a.py", "Did you mean src/a.py"),
        ("a\0b", "NUL"),
        ("x" * 5000, "no file|cannot be followed"),
    ],
    ids=lambda value: value[:30].replace("\0", ""),
)
def test_refusals_name_their_cause(project, path, cause):
    root = project.root
    secret = dict.fromkeys(["ignored.txt", ".env.local", ".stellar/identity/admin.toml", "../outside.txt"], "PRIVATE")
    write_files(root, {**secret, ".gitignore": "ignored.txt\n", "src/a.py": ""})
    write_files(root, {"logo.png": b"\x89PNG\0PRIVATE", "huge.txt": "PRIVATE\n" * 300_000})
    for name, target in {
        "link.txt": "../outside.txt",
        "linked": "..",
        "to-env.txt": ".env.local",
        "loop": "loop",
    }.items():
        (root / name).symlink_to(target)
    text = get_file(project, path.replace("{outside}", str(root.parent / "outside.txt")))
    assert text.startswith("refused: ") and "PRIVATE" not in text
    assert any(words in text for words in cause.split("|"))


def test_a_key_in_a_script_is_redacted_and_lines_keep_their_numbers(project, cli):
    seed = Keypair.random().secret
    pem = "\n".join(["-----BEGIN " + "PRIVATE KEY-----", "QUJD" * 16, "-----END " + "PRIVATE KEY-----"])
    source = f'PEM = """{pem}"""\ndef fund(key="{seed}"):\n    token = pair.token_b\n'
    write_files(project.root, {"fund.py": source})
    text = get_file(project, "fund.py")
    assert '4\tdef fund(key="[REDACTED_STELLAR_SEED]"):\n5\t    token = pair.token_b' in text
    for shown in (text, cli("chart").out, cli("symbol", "fund", "--json").out):
        assert seed not in shown and "QUJD" not in shown
