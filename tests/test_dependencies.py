"""pyproject.toml declares every package that the code imports, and none that it does not use."""

import ast
import re
import sys
import tomllib
from functools import cache
from importlib.metadata import packages_distributions
from pathlib import Path

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
EXTRAS = PROJECT["optional-dependencies"]
PRODUCT = ("app", "base", "scanner", "store", "widgets")
FOR_USERS = [*PROJECT["dependencies"], *(each for extra in EXTRAS.keys() - {"dev"} for each in EXTRAS[extra])]


def normalised(requirement):
    return re.match(r"[\w.-]+", requirement)[0].lower().replace("_", "-")


@cache
def imported(*folders):
    """The distributions that the code in `folders` imports. One that is not installed goes by its module's name."""
    modules = set()
    for path in (path for folder in folders for path in (ROOT / folder).rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                modules.update(alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                modules.add(node.module.partition(".")[0])
    modules -= {*sys.stdlib_module_names, *(path.stem for path in (ROOT / "tests").iterdir())}
    distributions = packages_distributions()
    return {normalised(distributions.get(module, [module])[0]) for module in modules}


def test_what_the_product_imports_is_declared_for_users():
    assert imported(*PRODUCT) - set(map(normalised, FOR_USERS)) == set()


def test_what_the_tests_import_is_declared():
    assert imported("tests", "docs") - set(map(normalised, FOR_USERS + EXTRAS["dev"])) == set()


def test_every_dependency_is_used():
    unimported = set(map(normalised, PROJECT["dependencies"])) - imported(*PRODUCT)
    # Grammars are loaded by name, of mnemonic only the word lists are read, and cryptography is only bounded.
    assert {name for name in unimported if not name.startswith("tree-sitter-")} <= {"cryptography", "mnemonic"}
