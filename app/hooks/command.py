"""One simple command of a shell line, and the files that it changes."""

import os
import re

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
_MOST_ALTERNATIVES = 200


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
        word = word.replace("${PWD}", self.folder).replace("$PWD", self.folder)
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
        elif program == "dd":
            words += [word[3:] for word in arguments if word.startswith("of=")]
        return [path for word in words if word for path in _expanded(self.path(word))]

    def _copied_or_moved(self, program: str, operands: list[str], options: dict[str, str]) -> list[str]:
        operands = operands + [options[name] for name in _INTO if name in options]
        if len(operands) < 2 or (program == "rsync" and ":" in operands[-1].partition("/")[0]):  # to another host
            return []
        *sources, target = operands
        into = os.path.isdir(self.path(target))
        written = [os.path.join(target, os.path.basename(source)) for source in sources] if into else [target]
        return written + (sources if program == "mv" else [])


def program_of(word: str) -> str:
    return os.path.basename(word).removesuffix(".exe")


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
        words = [start + choice for start in words for choice in choices][:_MOST_ALTERNATIVES]
    return words


def _expanded(path: str) -> list[str]:
    if not {"*", "?", "["} & set(path):
        return [path]
    import glob

    return glob.glob(path) or [path]
