import pytest

from soroban_memory.store.vault import front_matter


@pytest.mark.parametrize(
    ("value", "is_refused"),
    [
        ("[" * 50 + "]" * 50, False),
        ("[" * 51 + "]" * 51, True),
        ("{a: " * 51, True),
        ("]" * 51 + "[" * 51, True),
        ("[a] " * 500, False),
        ('"\\"' + "[" * 500 + '"', False),
    ],
)
def test_only_brackets_that_are_open_at_once_count_as_nesting(value, is_refused):
    assert front_matter.is_too_nested(f"tags: {value}") is is_refused


def test_an_entry_that_nests_too_deeply_still_gives_its_words():
    assert front_matter.strings(front_matter.split("tags: " + "[" * 5000 + "mine"), "tags") == ["mine"]
