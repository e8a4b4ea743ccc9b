from soroban_memory.base.data import distinct, grouped, map_strings, reached


def test_groups_keep_the_order_of_keys_and_of_values():
    assert list(grouped([("b", 2), ("a", 3), ("b", 1)]).items()) == [("b", [2, 1]), ("a", [3])]


def test_distinct_keeps_the_first_of_equal_values():
    assert distinct([{"a": 1}, {"a": 2}, {"a": 1}]) == [{"a": 1}, {"a": 2}]


def test_strings_are_changed_at_every_depth_and_keys_by_their_own_function():
    value = {"key": ["a", ("b", {"inner": "c"}), 1, None]}
    assert map_strings(value, str.upper, str.title) == {"Key": ["A", ["B", {"Inner": "C"}], 1, None]}


def test_a_walk_goes_nearest_first_and_ends_in_a_cycle():
    steps = {"a": ["b", "c"], "b": ["d", "a"], "c": ["d"]}
    assert list(reached(["a"], steps.get).items()) == [("b", "a"), ("c", "a"), ("d", "b")]
