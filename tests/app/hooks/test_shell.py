import os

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


def test_each_here_document_ends_at_its_own_next_closing_line():
    line = "A\necho $((1 << B))\ncat <<A\ncat <<C\nA\nrm a\ncat <<A\nrm b\n  A\nrm c\nC"
    assert [each.words[1] for each in commands(line, "/") if each.words[0] == "rm"] == ["a", "c"]


@pytest.mark.parametrize(
    ("line", "changed"),
    [
        (r"Set-Content a\b.rs 'x y'", ["a/b.rs"]),
        (r"set-content -Value x -LiteralPath .\a\b.rs", ["a/b.rs"]),
        (r'Add-Content -Encoding utf8 -Force "a\b.rs" x', ["a/b.rs"]),
        ("@'\nit's rm c\n'@ | Out-File -FilePath:a/b.rs", ["a/b.rs"]),
        (r"Remove-Item -Recurse a\b\ -Force", ["a/b"]),
        (r"Remove-Item a, b,c -ErrorAction Stop", ["a", "b", "c"]),
        (r"Copy-Item a\b.rs -Dest c.rs", ["c.rs"]),
        (r"Move-Item a\b.rs c.rs", ["a/b.rs", "c.rs"]),
        (r"Rename-Item a\b.rs c.rs", ["a/b.rs", "a/c.rs"]),
        (r"New-Item -ItemType File -Path a -Name b.rs", ["a/b.rs"]),
        (r"Set-Location a\b; echo x > ..\c.rs", ["a/c.rs"]),
        (r"[IO.File]::WriteAllText('a\b.rs', $text)", ["a/b.rs"]),
        (r"powershell.exe -NoProfile -Command Remove-Item a\b.rs", ["a/b.rs"]),
        (r'cmd /c "del /q a\b.rs"', ["a/b.rs"]),
        (r"rm a\b.rs my\ file", ["a/b.rs", "my file"]),
        (r"Get-Content a\b.rs; Remove-Item a -WhatIf", []),
    ],
)
def test_powershell_and_windows_paths(tmp_path, line, changed):
    paths = [path for command in commands(line, str(tmp_path)) for path in command.changed_paths()]
    assert [os.path.relpath(path, tmp_path) for path in paths] == changed
