import json

from hypothesis import given, settings
from hypothesis import strategies as st

from soroban_memory.store import encoding

FACTS = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=4), inner, max_size=3),
    max_leaves=8,
)


@settings(derandomize=True, deadline=None, database=None)
@given(FACTS)
def test_a_broken_character_changes_how_nothing_else_is_written(value):
    assert encoding.compact([value, "\ud800"]) == b'[%b,"\\ud800"]' % encoding.compact(value)
    assert json.loads(encoding.compact(value)) == value
