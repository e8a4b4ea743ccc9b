from unittest import mock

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
def test_a_teammate_without_orjson_writes_the_same_bytes(value):
    with mock.patch.object(encoding, "orjson", None):
        plain = encoding.compact(value)
    assert encoding.compact(value) == plain
