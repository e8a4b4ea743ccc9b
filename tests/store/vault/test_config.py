import pytest

from soroban_memory.store.errors import Failure
from soroban_memory.store.vault import config
from soroban_memory.store.vault.config import Config
from support.workspaces import write_files


def test_defaults_need_no_file(project):
    settings = Config.load(project)
    assert (settings.name, settings.networks) == ("project", ["testnet", "mainnet"])
    assert settings.get("tui.watch", True) is True


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_file_as_people_save_it(project, encoding):
    write_files(project.root, {config.FILE: '[project]\r\nname = "café"\r\n'.encode(encoding)})
    assert Config.load(project).name == "café"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[tui]\nwatch = 1", "`tui.watch` must be true or false"),
        ("tui = 3", "`tui` must be a table"),
        ("[tui", "not valid TOML"),
        ("<<<<<<< a\n=======\n>>>>>>> b", "merge conflict"),
    ],
)
def test_a_bad_setting_is_named(project, text, message):
    write_files(project.root, {config.FILE: text})
    with pytest.raises(Failure, match=message):
        Config.load(project).get("tui.watch", True)


@pytest.mark.parametrize(
    "written", ['[project]\nnetworks = ["local"]', 'project.networks = ["local"]', 'project = { networks = ["local"] }']
)
def test_pinning_a_name_keeps_the_rest(project, written):
    write_files(project.root, {config.FILE: f'# ours\n{written}\n[other]\nname = "x" # why\n'})
    for name in ("first", 'a "second" \\1\x1b\x7f'):
        config.pin_name(project, name)
        settings = Config.load(project)
        assert (settings.name, settings.networks, settings.get("other.name", "")) == (name, ["local"], "x")
    assert config.text(project).startswith("# ours\n") and config.text(project).endswith("# why\n")


def test_a_new_file_holds_the_name_and_the_networks(project):
    config.pin_name(project, "bank")
    assert config.text(project) == '[project]\nname = "bank"\nnetworks = ["testnet", "mainnet"]\n'
