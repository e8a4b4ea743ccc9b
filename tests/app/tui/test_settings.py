import pytest

from soroban_memory.app.tui.app import MemoryApp
from soroban_memory.app.tui.app_base import PRECONDITIONS
from soroban_memory.app.tui.external import editor_command
from soroban_memory.app.tui.keymap import BINDINGS, Keymap
from soroban_memory.app.tui.settings import load_settings, settings_path
from soroban_memory.store.errors import Misuse


def settings_from(text, encoding="utf-8"):
    settings_path().parent.mkdir(parents=True, exist_ok=True)
    settings_path().write_bytes(text.encode(encoding))
    return load_settings()


def test_every_binding_and_every_precondition_names_an_action():
    actions = {binding.action.partition("(")[0] for binding in BINDINGS.values()}
    assert [name for name in actions if not hasattr(MemoryApp, f"action_{name}")] == []
    assert set(PRECONDITIONS) <= actions


def test_no_default_key_is_taken_twice():
    keymap = Keymap()
    assert keymap.overrides() == {}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_key_given_to_another_action_leaves_its_old_one(encoding):
    settings = settings_from('theme = "light"\r\n[keys]\r\nmemory.retire = "r"\r\n"app.quit" = ["Z Z"]\r\n', encoding)
    keymap = settings.keymap
    assert (settings.theme, keymap.id_for("r"), keymap.keys("scan.again")) == ("light", "memory.retire", [])
    assert keymap.id_for("q") is None and keymap.menu("Z")["Z"] == "app.quit"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("theme = ", "Invalid value"),
        ('theme = "pink"', "dark, light, terminal"),
        ('view = "sea"', "overview, contracts"),
        ('colour = "dark"', "no setting `colour`"),
        ('mouse = "no"', "true or false"),
        ('keys = "j"', "must be a table"),
        ('[keys]\n"memory.retir" = "R"', "Did you mean `memory.retire`"),
        ('[keys]\n"memory.retire" = "Ctrl-R"', "is no key"),
        ('[keys]\n"memory.retire" = "R"\n"memory.forget" = "R f"', "wanted by both"),
    ],
)
def test_a_bad_setting_names_the_file_and_the_cause(text, cause):
    with pytest.raises(Misuse, match=cause) as refusal:
        settings_from(text)
    assert "tui.toml" in str(refusal.value)


@pytest.mark.parametrize(
    ("editor", "arguments"),
    [("nvim", "+7 /a.rs"), ("code", "--goto /a.rs:7"), ("hx", "/a.rs:7"), ("rustrover", "--line 7 /a.rs")],
)
def test_each_editor_is_told_the_line_in_its_own_way(editor, arguments, tmp_path, monkeypatch):
    (tmp_path / editor).touch(0o755)
    monkeypatch.setenv("VISUAL", str(tmp_path / editor))
    assert editor_command("/a.rs", 7)[1:] == arguments.split()
