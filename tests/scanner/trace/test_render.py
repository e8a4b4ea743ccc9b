import pytest

from soroban_memory.scanner.model.traces import SCREEN, all_steps
from soroban_memory.scanner.trace.render import MOST_STEPS
from soroban_memory.store.queries.traces.outline import opened_to_fit, outline
from soroban_memory.store.queries.traces.text import listing
from support.traces import told, trace_of


@pytest.mark.parametrize(
    ("body", "steps"),
    [
        ("admin(&e).require_auth();", ["signs the stored Admin"]),
        ("if n <= 0 { panic_with_error!(&e, Error::One) }", ["requires n > 0, else One"]),
        ('assert!(n <= MOST, "too much");', ['requires n <= MOST (1e9), else panic "too much"']),
        ("if flag || who == other { panic!() }", ["requires not flag and who != other, else panic"]),
        ("if e.storage().instance().has(&Key::A) { panic!() }", ["requires A is not set, else panic"]),
        ("panic_with_error!(&e, Error::Two)", ["fails Two"]),
        ("set(&e, &who, get(&e, &who) - n);", ["writes Of(who) -= n"]),
        ("set(&e, &who, n + get(&e, &who));", ["writes Of(who) += n"]),
        ("set(&e, &who, get(&e, &other) + n);", ["writes Of(who) = Of(other) + n"]),
        ("set(&e, &who, n * 3 / (n - 1) - (n - 2));", ["writes Of(who) = n * 3 / (n - 1) - (n - 2)"]),
        ("e.storage().instance().remove(&Key::A);", ["writes A is removed"]),
        (
            "let mut p = pot(&e); p.count += 1; p.total -= n; e.storage().instance().set(&Key::A, &p);",
            ["writes A.total -= n, .count += 1"],
        ),
        (
            "let mut m = rows(&e); m.set(who.clone(), m.get(who).unwrap_or(0) + n); "
            "e.storage().instance().set(&Key::B, &m);",
            ["writes B[who] += n"],
        ),
        ("coin(&e).transfer(&who, &e.current_contract_address(), &n);", ["moves n of B: who -> this contract"]),
        (
            "coin(&e).transfer_from(&other, &who, &admin(&e), &n);",
            ["moves n of B: who -> Admin, on the allowance of other"],
        ),
        (
            "let mut m = rows(&e); m.set(who.clone(), m.get(who).unwrap_or(0) - n); "
            "m.set(other.clone(), m.get(other).unwrap_or(0) + n); e.storage().instance().set(&Key::B, &m);",
            ["writes B[who] -= n, [other] += n"],
        ),
        (
            "let mut m = rows(&e); let had = m.get(other.clone()).unwrap_or(0); m.set(who, 0); "
            "m.set(other, had + n); e.storage().instance().set(&Key::B, &m);",
            ["writes B[who] = 0, [other] = B[other] + n"],
        ),
        ("let mut k = 0; while k < n { set(&e, &who, k); k += 2; }", ["loop while k < n", "  writes Of(who) = k"]),
        (
            "if n > 9 { panic_with_error!(&e, if flag { Error::One } else { Error::Two }) }",
            ["requires not flag or n <= 9, else One", "requires flag or n <= 9, else Two"],
        ),
        ("coin(&e).burn(&who, &n);", ["moves n of B: who -> burnt"]),
        ('e.events().publish((symbol_short!("paid"), who), (n, flag));', ["emits paid(who) with n, flag"]),
        ("elsewhere::check(&e, &who);", ["unseen elsewhere::check(who): its source is not here"]),
        (
            "if n > 5 { who.require_auth() } else if flag { other.require_auth() } else { set(&e, &who, 0) }",
            [
                *("if n > 5", "  signs who", "else if flag", "  signs other"),
                *("else none of the above", "  writes Of(who) = 0"),
            ],
        ),
        (
            "let k = match n { 1 => 5, 2 => 6, 3 => 9, _ => panic_with_error!(&e, Error::One) };",
            ["requires n is one of 1, 2, 3, else One"],
        ),
    ],
)
def test_a_step_says_what_happens(body, steps):
    assert told(body) == steps


def test_a_declared_event_parts_its_topics_from_its_fields():
    event = "#[contractevent] pub struct GotPaid { #[topic] pub who: Address, pub amount: i128 }"
    assert told("GotPaid { who, amount: n * 2 }.publish(&e);", event) == ["emits got_paid(who) with amount: n * 2"]


def test_plumbing_is_folded_and_takes_no_number_from_the_steps():
    body = "admin(&e).require_auth(); e.storage().instance().extend_ttl(DAY / 2, 30 * DAY); set(&e, &who, 1);"
    assert [(step.number, step.kind, step.is_plumbing) for step in trace_of(body).steps] == [
        ("0a", "reads", True),
        ("1", "signs", False),
        ("1a", "extends", True),
        ("2", "writes", False),
    ]
    extension = "extends the instance to 30 days (518,400 ledgers), if it has at most 12 hours (8,640 ledgers) left"
    assert extension in told(body, plumbing=True)


def test_a_function_that_only_does_upkeep_shows_it():
    assert [line.split()[0] for line in told("e.storage().instance().extend_ttl(DAY, DAY);")] == ["extends"]


def test_the_signer_is_whoever_the_key_holds_at_that_moment():
    swap = "let old = admin(&e); e.storage().instance().set(&Key::Admin, &who);"
    assert told(f"{swap} admin(&e).require_auth();") == ["writes Admin = who", "signs who"]
    assert told(f"{swap} old.require_auth();") == ["writes Admin = who", "signs the old Admin"]


def test_a_stale_value_is_never_told_as_an_increase():
    assert told("let a = get(&e, &who); set(&e, &who, a - 1); set(&e, &who, a + n);") == [
        "writes Of(who) -= 1",
        "writes Of(who) = old Of(who) + n",
    ]


def test_two_keys_that_may_be_one_show_whether_the_second_was_read_in_time():
    sound = told("set(&e, &who, get(&e, &who) - n); set(&e, &other, get(&e, &other) + n);")
    faulty = told("let (a, b) = (get(&e, &who), get(&e, &other)); set(&e, &who, a - n); set(&e, &other, b + n);")
    assert sound == ["writes Of(who) -= n", "writes Of(other) += n"]
    assert faulty == ["writes Of(who) -= n", "writes Of(other) += n, from a read before the write to Of(who)"]


def test_a_key_that_some_paths_wrote_is_still_that_key():
    body = "if flag { set(&e, &who, 7) } set(&e, &who, get(&e, &who) + n);"
    assert told(body) == ["if flag", "  writes Of(who) = 7", "writes Of(who) += n"]


def test_what_follows_a_helpers_early_return_is_conditional():
    helper = "fn gate(who: &Address, skip: bool) { if skip { return; } who.require_auth(); }"
    assert told("gate(&who, flag); set(&e, &who, 1);", helper) == ["if not flag", "  signs who", "writes Of(who) = 1"]


def test_a_helper_that_is_left_from_a_loop_stays_a_group():
    helper = """fn member(e: &Env, who: &Address) {
        let all: Vec<Address> = e.storage().instance().get(&Key::A).unwrap();
        for each in all.iter() { if each == *who { return; } }
        panic_with_error!(e, Error::One) }"""
    assert told("member(&e, &who); set(&e, &who, 1);", helper) == [
        *("runs member", "  loop for each in A", "    if each == who", "      leaves member", "  fails One"),
        "writes Of(who) = 1",
    ]


def test_loops_in_loops_count_with_different_letters():
    helper = "fn inner(e: &Env, who: &Address, k: i128) { for x in 0..3 { set(e, who, k + x) } }"
    assert told("for y in 0..n { inner(&e, &who, y) }", helper) == [
        "loop for i in 0..n",
        "  loop for j in 0..3",
        "    writes Of(who) = i + j",
    ]


def test_long_terms_go_by_their_names_and_namesakes_are_told_apart():
    body = """let fee = (n * 30 + 9_999) / 10_000 + get(&e, &other) / 7; coin(&e).transfer(&who, &other, &fee);
              let fee = (n * 50 + 9_999) / 10_000 + get(&e, &other) / 9; coin(&e).transfer(&other, &who, &fee);"""
    assert told(body) == ["moves fee of B: who -> other", "moves fee#2 of B: other -> who"]
    assert {name: term.text for name, term in trace_of(body).terms.items()} == {
        "fee": "(n * 30 + 9999) / 10_000 + Of(other) / 7",
        "fee#2": "(n * 50 + 9999) / 10_000 + Of(other) / 9",
    }


def test_a_macro_is_followed():
    macro = "macro_rules! need { ($e:expr, $c:expr) => { if !$c { panic_with_error!($e, Error::Two) } } }"
    assert told(f"{macro} need!(&e, n < 9);") == ["requires n < 9, else Two"]


def test_another_contract_is_told_in_the_callers_words_and_a_cycle_ends():
    other = """#[contract] pub struct Bank;
    #[contractimpl] impl Bank { pub fn lend(e: Env, from: Address, sum: i128) {
        from.require_auth(); set(&e, &from, sum * 2); CClient::new(&e, &from).f(&from, &from, &1, &true); } }"""
    assert told("BankClient::new(&e, &other).lend(&e.current_contract_address(), &(n + 1));", other) == [
        "calls Bank.lend(this contract, n + 1) at other",
        "  signs C",
        "  writes Bank.Of(C) = (n + 1) * 2",
        "  calls C.f(C, C, 1, true)",
    ]


def test_a_librarys_steps_say_that_they_come_from_a_sketch():
    trace = trace_of("stellar_access::ownable::enforce_owner_auth(&e);")
    assert [(step.text, step.library) for step in all_steps(trace.steps) if step.kind == "signs"] == [
        ("the stored Owner", "stellar-access")
    ]
    assert "built-in sketch" in str(listing(trace).rows[-1])


def test_helpers_that_fan_out_give_a_bounded_trace_and_a_short_outline():
    helpers = [f"fn h{at}(who: &Address) {{ h{at + 1}(who); h{at + 1}(who); }}" for at in range(24)]
    trace = trace_of(
        "h0(&who); set(&e, &who, 1);", "\n".join([*helpers, "fn h24(who: &Address) { who.require_auth() }"])
    )
    assert len(list(all_steps(trace.steps))) < MOST_STEPS
    assert trace.steps[-1].text == "Of(who) = 1"
    assert sum(len(str(row)) + 1 for row in listing(trace).rows) < 16_000


def test_a_long_trace_opens_as_an_outline_of_its_helpers():
    checks = "".join(f"if n == {at} + k {{ panic_with_error!(e, Error::One) }}" for at in range(30))
    trace = trace_of(
        "one(&e, n, 0); one(&e, n, 100); who.require_auth();", f"fn one(e: &Env, n: i128, k: i128) {{ {checks} }}"
    )
    lines = list(outline(trace.steps, opened_to_fit(trace.steps)))
    assert len(lines) <= SCREEN
    assert [(step.number, step.word, is_folded) for step, depth, is_folded in lines if not depth] == [
        ("1", "runs", False),
        ("2", "runs", True),
        ("3", "signs", False),
    ]


def test_the_outline_opens_the_larger_part_of_two_that_do_not_both_fit():
    small, large = ("".join(f"set(&e, &who, {at});" for at in range(count)) for count in (5, 8))
    trace = trace_of(f"if flag {{ {small} }} if n > 0 {{ {large} }} if n > 9 {{ who.require_auth() }}")
    assert opened_to_fit(trace.steps, room=13) == {"2", "3"}


def test_a_term_that_doubles_at_each_line_stays_short():
    trace = trace_of("let x = n;" + "let x = x * x + x;" * 60 + "set(&e, &who, x);")
    assert max(len(text) for text in [trace.steps[-1].text, *(term.text for term in trace.terms.values())]) < 300


def test_a_tuple_struct_is_told_as_it_is_written():
    key = "#[contracttype] pub struct Seat(Address, u32);"
    (step,) = told("e.storage().persistent().set(&Key::A, &Seat(who, 3));", key)
    assert step.endswith("= Seat(who, 3)")
