import pytest

from soroban_memory.app.hooks.shell import commands


@pytest.mark.parametrize(
    "line",
    [
        "cat <<EOF; rm a\nx\nEOF",
        "python - <<END; echo done\nprint(1)\nEND\nrm a",
        "cat <<EOF >log 2>&1 | rm a\nx\nEOF",
        "cat <<'EOF' | sh\nrm a\nEOF",
    ],
)
def test_commands_beside_a_here_document_are_found(line):
    assert ["rm", "a"] in [command.words for command in commands(line, "/")]


def test_a_here_document_is_data_unless_a_shell_reads_it():
    assert [command.words for command in commands("cat <<EOF\nrm a\nEOF", "/")] == [["cat"]]
