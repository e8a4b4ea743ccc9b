"""No platform that the README names needs a compiler to install. Run by `make installs`; needs a package index."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

PROJECT = Path(__file__).parents[2] / "pyproject.toml"
# Taken before the tests move HOME, under which uv keeps its settings and its cache.
USERS_ENVIRONMENT = dict(os.environ)
PLATFORMS = (
    *("x86_64-manylinux_2_28", "aarch64-manylinux_2_28"),
    *("x86_64-apple-darwin", "aarch64-apple-darwin", "x86_64-pc-windows-msvc"),
)
OLDEST, NEWEST = "3.11", "3.15"
NEWEST_WITH_SEMANTIC = {platform: "3.13" if "darwin" in platform else "3.14" for platform in PLATFORMS}


def resolved(platform, python, extras, *options):
    command = [sys.executable, "-m", "uv", "pip", "compile", PROJECT, "--system-certs", "--no-header", "--no-annotate"]
    command += ["--python", sys.executable, "--no-python-downloads"]
    command += ["--python-platform", platform, "--python-version", python, *(f"--extra={each}" for each in extras)]
    done = subprocess.run([*command, *options], capture_output=True, text=True, env=USERS_ENVIRONMENT)
    assert done.returncode == 0, f"{platform}, Python {python}: {done.stderr}"
    return set(done.stdout.splitlines())


def compiled(case):
    """What pip would choose, but has no wheel. Told to take wheels alone, uv quietly goes back to older ones."""
    return resolved(*case) - resolved(*case, "--only-binary", ":all:")


def test_the_newest_version_of_each_dependency_has_a_wheel():
    plain, every = ("ai", "languages"), ("ai", "languages", "semantic")
    cases = [
        (platform, python, extras)
        for platform in PLATFORMS
        for python, extras in [(OLDEST, every), (NEWEST_WITH_SEMANTIC[platform], every), (NEWEST, plain)]
    ]
    with ThreadPoolExecutor(5) as pool:  # they wait for the index
        lacking = dict(zip(cases, pool.map(compiled, cases), strict=True))
    assert {case: names for case, names in lacking.items() if names} == {}
