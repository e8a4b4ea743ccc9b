"""Reads a shell line for its commands and the files that they change. It cannot see inside a script.

tree-sitter-bash 0.25 is no substitute: it loses the commands after `cat <<EOF;`, so a guard would let them through.
"""

import os
import re
from bisect import bisect

from . import powershell

_CHANGES_EVERY_OPERAND = {"rm", "rmdir", "unlink", "shred", "tee", "touch", "truncate", "rustfmt"}
_CHANGES_LAST_OPERAND = {"cp", "mv", "ln", "install", "rsync"}
_INTO = ("-t", "--target-directory")
# The word after one of these is its value, and no operand.
_VALUED_OPTIONS = {
    "cp": _INTO,
    "mv": _INTO,
    "ln": _INTO,
    "install": (*_INTO, "-m", "-o", "-g"),
    "rsync": ("-e", "-f", "--exclude", "--exclude-from", "--include", "--include-from", "--filter"),
    "rustfmt": ("--edition", "--config", "--config-path", "--emit"),
    "shred": ("-n", "-s"),
    "touch": ("-d", "-r", "-t", "--date", "--reference"),
    "truncate": ("-r", "-s", "--reference", "--size"),
}
_IN_PLACE = r"-[0-9aElnprsuwz]*i|--in-place"  # of sed and perl; `-Mstrict` and `-Ilib` are not
_MAX_ALTERNATIVES = 200
_HEREDOC_START = r"(?<!<)<<-?[ \t]*['\"\\]?([\w.-]++)['\"]?"
_HEREDOC_END = r"(?m)^[ \t]*+([\w.-]++)[ \t\r]*+(?=$|\))"
_TOKEN = (
    r"#[^\n]*|\d*(?:&>>?|[<>]&|>[>|]?|<+)|\(\([^()\n]*\)\)|[;&|()`\n]"
    r"""|(?:'[^']*'|"(?:[^"\\]|\\.)*"|\\.|[^\s;&|()`<>'"\\]+)+"""
)
_QUOTED = r"""'([^']*)'|"((?:[^"\\]|\\.)*)"|(?<=[\w.:~*-])(\\[\w.*])|\\(.)"""  # `a\b` is a Windows path
_WINDOWS_FOLDER = r"""([\w.:]\\[\w.-]+)\\(?=[\s"',;]|$)"""  # its last backslash escapes nothing
_HERE_STRING = r"""(?s)@(['"])\r?\n.*?\n\1@"""  # PowerShell's
_DOTNET_WRITE = r"""(?i)\[(?:System\.)?IO\.(?:File|Directory)\]::(?:Write|Append|Delete)\w*\(\s*('[^']*'|"[^"]*")"""
_PUSHES_FOLDER = ("pushd", "push-location")
_SHELLS = {"sh", "bash", "zsh", "dash", "ksh", "fish", "pwsh", "powershell"}
_KEYWORDS = {"if", "then", "elif", "else", "while", "until", "do", "!", "{"}
_WRAPPERS = {"sudo", "doas", "env", "time", "nice", "nohup", "timeout", "xargs", "command", "exec", "watch", "stdbuf"}
_RUNNERS = {"uv", "uvx", "pipx", "poetry", "npx", "pnpm", "yarn", "bunx"}
_RUNNING_VERBS = {"run", "tool", "dlx", "workspace"}
_PACKAGE_VERBS = {"add", "remove", "install", "rm", "unlink", "ln", "patch"}  # a runner's own, and no programs
_MAX_SCRIPTS = 64  # within one line
_MAX_WRAPPING_WORDS = 32


class Command:
    def __init__(self, words: list[str], folder: str, redirects: list[tuple[str, str]]) -> None:
        self.words = words
        self.folder = folder
        self.redirects = redirects
        self.program = program_of(words[0]) if words else ""
        self.arguments = words[1:]
        while self.program == "git" and len(self.arguments) > 1 and self.arguments[0].startswith("-"):
            option, value = self.arguments[:2]
            self.folder = self.path(value) if option == "-C" else self.folder
            self.arguments = self.arguments[2 if option in ("-C", "-c", "--git-dir", "--work-tree") else 1 :]

    @property
    def spellings(self) -> set[str]:
        return {" ".join(self.words), " ".join([self.program, *self.arguments])}

    @property
    def applies_patch(self) -> bool:
        return self.program in ("patch", "apply_patch") or (self.program, *self.arguments[:1]) == ("git", "apply")

    def path(self, word: str) -> str:
        word = word.replace("\\", "/").replace("${PWD}", self.folder).replace("$PWD", self.folder)
        return os.path.join(self.folder, os.path.expanduser(word))

    def changed_paths(self) -> list[str]:
        program, arguments = self.program, self.arguments
        if program == "git" and arguments[:1] in (["rm"], ["mv"]):
            program, *arguments = arguments
        words = [target for operator, target in self.redirects if ">" in operator and not operator.endswith("&")]
        if program in _CHANGES_EVERY_OPERAND and "--check" not in arguments:
            words += _operands(program, arguments)[0]
        elif program in _CHANGES_LAST_OPERAND:
            words += self._copied_or_moved(program, *_operands(program, arguments))
        elif program in ("sed", "perl") and any(re.match(_IN_PLACE, word) for word in arguments):
            operands = _operands(program, arguments)[0]
            words += [word for word in operands if any(map(os.path.isfile, _expanded(self.path(word))))]
        elif program.lower() in powershell.PROGRAMS:
            changed, copied = powershell.changed(program.lower(), arguments)
            words += changed + self._copied_or_moved("cp", copied, {})
        elif program == "dd":
            words += [word[3:] for word in arguments if word.startswith("of=")]
        return [path for word in words if word for path in _expanded(self.path(word))]

    def _copied_or_moved(self, program: str, operands: list[str], options: dict[str, str]) -> list[str]:
        operands = operands + [options[name] for name in _INTO if name in options]
        if len(operands) < 2 or (program == "rsync" and ":" in operands[-1].partition("/")[0]):  # to another host
            return []
        *sources, target = operands
        into = os.path.isdir(self.path(target))
        written = (
            [os.path.join(target, os.path.basename(self.path(source))) for source in sources] if into else [target]
        )
        return written + (sources if program == "mv" else [])


def program_of(word: str) -> str:
    return os.path.basename(word.replace("\\", "/")).removesuffix(".exe")


def _operands(program: str, arguments: list[str]) -> tuple[list[str], dict[str, str]]:
    """The operands, and the values of the options that are known to take one."""
    operands: list[str] = []
    options: dict[str, str] = {}
    rest = iter(arguments)
    for word in rest:
        name, joined, value = word.partition("=")
        if word == "--":
            operands += rest
        elif name in _VALUED_OPTIONS.get(program, ()):
            options[name] = value if joined else next(rest, "")
        elif not word.startswith("-"):
            operands += _alternatives(word)
    return operands, options


def _alternatives(word: str) -> list[str]:
    """`src/{a,b}.rs` names two files."""
    words = [""]
    for at, part in enumerate(re.split(r"\{([^{},]*,[^{}]*)\}", word) if "{" in word else [word]):
        choices = part.split(",") if at % 2 else [part]
        words = [start + choice for start in words for choice in choices][:_MAX_ALTERNATIVES]
    return words


def _expanded(path: str) -> list[str]:
    if not {"*", "?", "["} & set(path):
        return [path]
    import glob

    return glob.glob(path) or [path]


def commands(line: str, folder: str) -> list[Command]:
    """Each simple command, without quotes. One behind `sudo`, `sh -c` or `$(...)` is listed in its own right."""
    return _commands(line.replace("\0", "").encode(errors="replace").decode(), folder, set())  # no path has those


def _commands(line: str, folder: str, seen: set[tuple[str, str]]) -> list[Command]:
    """Follows `cd`, `pushd`, `popd` and subshells, so that each command has its folder. `seen` ends recursion."""
    found: list[Command] = []
    if (line, folder) in seen or len(seen) > _MAX_SCRIPTS:
        return found
    seen.add((line, folder))
    words: list[str] = []
    redirects: list[tuple[str, str]] = []
    operator = ""
    outer_folders: list[str] = []
    pushed_folders: list[str] = []
    last_folder = folder
    for token in [*re.findall(_TOKEN, _as_posix(_without_heredocs(line)).replace("\\\n", " "), re.DOTALL), "\n"]:
        if token in ";&|()`\n":  # the end of a command
            found += _unwrapped(words, folder, [] if words[-1:] == ["]]"] else redirects, seen)  # `>` compares there
            program = words[0].lower() if words else ""
            if program in ("popd", "pop-location") and pushed_folders:
                last_folder, folder = folder, pushed_folders.pop()
            elif program in ("cd", "chdir", "set-location", "sl", *_PUSHES_FOLDER):
                if program in _PUSHES_FOLDER:
                    pushed_folders.append(folder)
                target = words[-1] if words[1:] else "~"
                last_folder, folder = folder, last_folder if target == "-" else found[-1].path(target)
            if token == "(":
                outer_folders.append(folder)
            elif token == ")" and outer_folders:
                folder = outer_folders.pop()
            words, redirects, operator = [], [], ""
        elif not token.strip("0123456789&<>|") and not token.isdigit():  # a redirection, such as `2>>`
            operator = token
        elif not token.startswith("#"):
            if '"' in token and ("$(" in token or "`" in token) and not token.startswith("'"):
                for inner in re.findall(r"\$\((.*)\)|(?<!\\)`([^`]*)`", token, re.DOTALL):
                    found += _commands("".join(inner), folder, seen)
            word = _unquoted(token)
            if operator:
                redirects.append((operator, word))
            elif words or not (word in _KEYWORDS or (word.partition("=")[0].isidentifier() and "=" in word)):
                words.append(word)
            operator = ""
    return found


def _unwrapped(
    words: list[str], folder: str, redirects: list[tuple[str, str]], seen: set[tuple[str, str]]
) -> list[Command]:
    """The command, and those that it runs through a wrapper, `find -exec`, `eval` or `sh -c`."""
    if not words:
        return [Command(words, folder, redirects)] if redirects else []
    # These come first, since the line's exit code is that of `find`.
    executed = [words[at + 1 :] for at, word in enumerate(words[:-1]) if word in ("-exec", "-execdir")][:_MAX_SCRIPTS]
    found = [Command(each[at:], folder, []) for each in executed for at in _starts(each)]
    found += [Command(words[at:], folder, [] if at else redirects) for at in _starts(words)]
    for command in list(found):
        flagged = any(word.startswith("-") and ("c" in word.lower()) for word in command.arguments)
        if command.program == "eval":
            found += _commands(" ".join(command.arguments), folder, seen)
        elif command.program.lower() in ("cmd", "pwsh", "powershell"):  # the script is all the words that follow
            flags = (at for at, word in enumerate(command.arguments) if re.fullmatch(r"(?i)/[ck]|-c(om\w*)?", word))
            script = command.arguments[next(flags, len(command.arguments)) + 1 :]
            found += _commands(" ".join(script), folder, seen)
        elif command.program in _SHELLS and flagged:
            script = next((word for word in command.arguments if " " in word), command.arguments[-1])
            found += _commands(script, folder, seen)
    return found


def _starts(words: list[str]) -> list[int]:
    """Where a command may start. A wrapper's options are unknown, so a word after one may be its value."""
    starts: list[int] = []
    in_runner = False
    for at, word in enumerate(words[:_MAX_WRAPPING_WORDS]):
        if at and (word.startswith("-") or "=" in word or word in _KEYWORDS):
            continue
        if in_runner and word in _PACKAGE_VERBS:
            break
        starts.append(at)
        if at and (word[:1].isdigit() or word.startswith("$")):  # such as the seconds of `timeout`
            continue
        program, may_be_value = program_of(word), at and (words[at - 1].startswith("-") or words[at - 1] == "workspace")
        if program in _WRAPPERS | _RUNNERS or (at and word in _RUNNING_VERBS):
            in_runner = program in _RUNNERS
        elif not may_be_value:
            break
        if words[at : at + 2] in (["command", "-v"], ["command", "-V"]):  # only looks the program up
            break
    return starts


def _without_heredocs(line: str) -> str:
    """A here-document is data, unless a shell reads it. With no closing line, `<<` is a shift or text in quotes."""
    if "<<" not in line:
        return line
    closings: dict[str, list[re.Match[str]]] = {}
    for found in re.finditer(_HEREDOC_END, line):
        closings.setdefault(found[1], []).append(found)
    kept: list[str] = []
    done = 0
    for start in re.finditer(_HEREDOC_START, line):
        ends = closings.get(start[1], [])
        if start.start() < done or not ends or ends[-1].start() < start.end():
            continue
        end = ends[bisect(ends, start.end(), key=lambda each: each.start())]
        rest, _, body = line[start.end() : end.start()].partition("\n")
        opening = line[line.rfind("\n", 0, start.start()) + 1 : start.start()] + " " + rest
        kept += line[done : start.start()], rest, "\n", body if _SHELLS & set(opening.split()) else ""
        done = end.end()
    return "".join([*kept, line[done:]])


def _as_posix(line: str) -> str:
    """Respells what PowerShell or Windows writes in a way that a POSIX shell would misread."""
    if "@'" in line or '@"' in line:
        line = re.sub(_HERE_STRING, "''", line)
    if "]::" in line:
        line = re.sub(_DOTNET_WRITE, r"; touch \1; (", line)
    return re.sub(_WINDOWS_FOLDER, r"\1/", line) if "\\" in line else line


def _unquoted(token: str) -> str:
    def plain(found: re.Match[str]) -> str:
        return found[1] or found[3] or found[4] or (found[2] or "").replace('\\"', '"')

    return re.sub(_QUOTED, plain, token, flags=re.DOTALL) if {"'", '"', "\\"} & set(token) else token
