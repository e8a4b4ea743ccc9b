import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from soroban_memory.app.mcp.replies import MAX_CHARS, clipped, fitted, paged, size
from soroban_memory.app.mcp.server import lean
from soroban_memory.store.errors import Misuse


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.integers(0, 2500), max_size=40), st.none() | st.integers(1, 9))
def test_pages_fit_and_give_every_item_once(lengths, limit):
    items = [f"{at}" + "é" * length for at, length in enumerate(lengths)]
    seen, cursor = [], None
    while True:
        reply = paged("rows", items, cursor, limit=limit, note="fixed")
        assert size(reply) <= MAX_CHARS
        assert reply["total"] == len(items)
        assert len(reply["rows"]) <= (limit or len(items))
        seen += reply["rows"]
        if not (cursor := reply.get("next_cursor")):
            break
    assert seen == items


def test_a_page_is_as_full_as_it_can_be():
    reply = paged("rows", ["x" * 97] * 1000, None)
    assert MAX_CHARS - 100 < size(reply) <= MAX_CHARS


def test_one_oversized_item_is_cut_and_paging_goes_on():
    reply = fitted(paged("rows", [{"id": "a", "text": "x" * 99_000, "names": ["n"] * 9_000}, {"id": "b"}], None))
    assert size(reply) <= MAX_CHARS
    assert (reply["truncated"], reply["next_cursor"], reply["rows"][0]["id"]) == (True, "1", "a")


@pytest.mark.parametrize("cursor", ["-1", "abc", "4", "9" * 5000, "²"])
def test_a_foreign_cursor_is_refused(cursor):
    with pytest.raises(Misuse, match="without one"):
        paged("rows", [1, 2, 3], cursor)


def test_clipped_text_says_how_much_is_missing():
    text = clipped("line\n" * 1000, 500)
    kept, _, remark = text.rpartition("\n")
    assert len(text) <= 500
    assert remark == f"[{5000 - len(kept)} more characters left out]"


def test_a_lean_schema_keeps_an_argument_called_title():
    optional = {"title": "Title", "anyOf": [{"type": "string"}, {"type": "null"}], "default": None}
    assert lean({"title": "A", "properties": {"title": optional}}, arguments=True) == {
        "properties": {"title": {"type": "string"}}
    }
