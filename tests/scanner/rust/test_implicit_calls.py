"""What the project's operators, iterators and `Drop` do is followed, though no call is written."""

import pytest

from support.facts import does, scan_body

NUMBER = "struct N(Env); fn n0(e: &Env) -> N { N(e.clone()) }"
CURSOR = """
    struct Cursor { e: Env, at: u32 }
    impl Iterator for Cursor { type Item = Key;
        fn next(&mut self) -> Option<Key> {
            self.at += 1;
            if self.at < 3 { return None }
            put(&self.e, Key::A);
            Some(Key::B)
        } }
    struct All(Env);
    impl IntoIterator for All { type Item = Key; type IntoIter = Cursor;
        fn into_iter(self) -> Cursor { Cursor { e: self.0, at: 0 } } }
"""
LOCK = """
    struct Lock { e: Env }
    impl Lock { fn take(e: &Env) -> Self {
        if e.storage().instance().has(&Key::A) { panic!() }
        put(e, Key::A);
        Lock { e: e.clone() } } }
"""
RELEASE = "impl Drop for Lock { fn drop(&mut self) { self.e.storage().instance().remove(&Key::A) } }"


@pytest.mark.parametrize(
    ("body", "implementation"),
    [
        ("n0(&e) + n0(&e);", "core::ops::Add for N { type Output = N; fn add(self, o: N) -> N"),
        ("n0(&e) * 2;", "Mul<i128> for N { type Output = N; fn mul(self, by: i128) -> N"),
        ("-n0(&e);", "Neg for N { type Output = N; fn neg(self) -> N"),
        ("let mut x = n0(&e); x -= n0(&e);", "SubAssign for N { fn sub_assign(&mut self, o: Self)"),
        ("n0(&e) == n0(&e);", "PartialEq for N { fn eq(&self, o: &N) -> bool"),
        ("n0(&e) != n0(&e);", "PartialEq for N { fn eq(&self, o: &N) -> bool"),
    ],
)
def test_an_operator_runs_its_impl(body, implementation):
    assert does(body, f"{NUMBER} impl {implementation} {{ put(&self.0, Key::A); other() }} }}") == {"writes Key::A"}


def test_the_right_side_picks_among_impls_and_a_namesake_is_no_operator():
    items = f"""{NUMBER}
        impl N {{ fn mul(self, by: i128) -> N {{ put(&self.0, Key::B); self }} }}
        impl Mul for N {{ type Output = N; fn mul(self, by: N) -> N {{ put(&self.0, Key::B); self }} }}
        impl Mul<i128> for N {{ type Output = N; fn mul(self, by: i128) -> N {{ put(&self.0, Key::A); self }} }}
    """
    assert does("n0(&e) * n; n * n;", items) == {"writes Key::A"}


def test_not_equal_is_the_opposite_of_the_projects_equal():
    items = f"{NUMBER} impl PartialEq for N {{ fn eq(&self, o: &N) -> bool {{ true }} }}"
    assert does("put(&e, if n0(&e) != n0(&e) { Key::B } else { Key::A })", items) == {"writes Key::A"}


@pytest.mark.parametrize(
    "body",
    [
        "for k in (Cursor { e: e.clone(), at: 0 }) { put(&e, k) }",
        "for k in All(e.clone()) { put(&e, k) }",
        "All(e.clone()).into_iter().rev().for_each(|k| put(&e, k))",
    ],
)
def test_an_iterator_runs_and_gives_its_elements(body):
    assert does(body, CURSOR) == {"writes Key::A", "writes Key::B"}


def test_a_lock_that_is_released_on_drop_does_not_make_a_call_run_once():
    def summary(items):
        return scan_body("let _lock = Lock::take(&e);", items).nodes["function:C.f"].auth_summary

    assert (summary(LOCK), summary(LOCK + RELEASE)) == ("Anyone may call it, once.", "Anyone may call it.")


def test_drop_sees_the_state_that_the_value_may_have_by_then():
    items = "struct Batch(Env, bool); impl Drop for Batch { fn drop(&mut self) { if self.1 { put(&self.0, Key::A) } } }"
    assert does("let mut batch = Batch(e.clone(), false); batch.1 = flag;", items) == {"writes Key::A"}
