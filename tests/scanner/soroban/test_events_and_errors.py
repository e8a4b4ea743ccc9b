import pytest

from support.facts import cases, does, scan_body

EVENTS = {
    "first topic": ('e.events().publish((symbol_short!("paid"), symbol_short!("out"), who), n)', "", {"paid"}),
    "first literal topic": ('e.events().publish((who, Symbol::new(&e, "paid")), n)', "", {"paid"}),
    "constant": ("e.events().publish((PAID,), n)", 'const PAID: Symbol = symbol_short!("paid");', {"paid"}),
    "list": ('e.events().publish(vec![&e, symbol_short!("paid")], n)', "", {"paid"}),
    "list that is built up": (
        'let mut topics = vec![&e, symbol_short!("paid").to_val()]; '
        "for _ in 0..n { topics.push_back(who.to_val()); } e.events().publish(topics, n)",
        "",
        {"paid"},
    ),
    "list that starts empty": (
        'let mut topics: Vec<Val> = Vec::new(&e); topics.push_back(symbol_short!("paid").to_val()); '
        'topics.push_back(symbol_short!("out").to_val()); e.events().publish(topics, n)',
        "",
        {"paid"},
    ),
    "one of two": ('e.events().publish((if flag { "on" } else { "off" },), n)', "", {"on", "off"}),
    "no literal": ("e.events().publish((who,), n)", "", {"<computed>"}),
    "wrapper": (
        'Log(e).say("paid")',
        "struct Log(Env); "
        "impl Log { fn say(&self, name: &str) { self.0.events().publish((Symbol::new(&self.0, name),), ()) } }",
        {"paid"},
    ),
    "struct": ("PaidOut { n }.publish(&e)", "#[contractevent] struct PaidOut { n: i128 }", {"paid_out"}),
    "struct with topics": (
        "Paid { n }.publish(&e)",
        '#[contractevent(topics = ["pay", "v2"])] struct Paid { n: i128 }',
        {"pay"},
    ),
    "struct given to the Env": (
        "e.events().publish_event(&Paid { n })",
        "#[contractevent] struct Paid { n: i128 }",
        {"paid"},
    ),
    "struct through a generic helper": (
        "say(&e, Paid { n })",
        "#[contractevent] struct Paid { n: i128 } fn say(e: &Env, x: impl Event) { x.publish(e) }",
        {"paid"},
    ),
    "one of two structs": (
        "let x: &dyn Event = if flag { &On {} } else { &Off {} }; x.publish(&e)",
        "#[contractevent] struct On {} #[contractevent] struct Off {}",
        {"on", "off"},
    ),
    "struct that is never published": ("Paid { n };", "#[contractevent] struct Paid { n: i128 }", set()),
    "rolled back": ('if flag { e.events().publish(("paid",), n); panic!() }', "", set()),
}


@pytest.mark.parametrize(("body", "items", "topics"), **cases(EVENTS))
def test_events(body, items, topics):
    assert does(body, items) == {f"emits {topic}" for topic in topics}


FAIL = "fn fail() -> Result<(), Error> { Err(Error::One) }"
RAISES_ONE = {
    "panic_with_error": ("if flag { panic_with_error!(&e, Error::One) } Ok(())", ""),
    "method of the Env": ("if flag { e.panic_with_error(Error::One) } Ok(())", ""),
    "assert_with_error": ("soroban_sdk::assert_with_error!(&e, flag, Error::One); Ok(())", ""),
    "returned": ("if flag { return Err(Error::One); } Ok(())", ""),
    "ok_or": ("n.checked_add(1).ok_or(Error::One)?; Ok(())", ""),
    "map_err": ("u32::try_from(n).map_err(|_| Error::One)?; Ok(())", ""),
    "propagated": ("fail()?; Ok(())", FAIL),
    "returned, then thrown": ("fail().unwrap_or_else(|error| panic_with_error!(&e, error)); Ok(())", FAIL),
    "passed to a helper": (
        "need(&e, flag, Error::One); Ok(())",
        "fn need(e: &Env, ok: bool, x: Error) { if !ok { panic_with_error!(e, x) } }",
    ),
    "house macro": (
        "ensure!(flag, Error::One); Ok(())",
        "macro_rules! ensure { ($c:expr, $x:expr) => { if !$c { return Err($x); } } }",
    ),
    "aliased enum": ("Err(Fault::One)", "use Error as Fault;"),
    "converted by From": (
        "inner()?; Ok(())",
        "#[contracterror] enum Low { X = 9 } fn inner() -> Result<(), Low> { Err(Low::X) } "
        "impl From<Low> for Error { fn from(_: Low) -> Self { Error::One } }",
    ),
    "converted by Into": (
        "Err(Low::X).map_err(Into::into)",
        "#[contracterror] enum Low { X = 9 } impl From<Low> for Error { fn from(_: Low) -> Self { Error::One } }",
    ),
    "collected": ("(0..n).map(|_| fail()).collect::<Result<Vec<()>, Error>>()?; Ok(())", FAIL),
    "through combinators": ("flag.then(fail).transpose().inspect_err(|_| {}).and(Ok(()))", FAIL),
    "replaced by another": ("two().map_err(|_| Error::One)", "fn two() -> Result<(), Error> { Err(Error::Two) }"),
}
RAISES_NONE = {
    "handled": ("if fail().is_err() {} Ok(())", FAIL),
    "unwrapped, which has no code": ("if flag { fail().unwrap(); } Ok(())", FAIL),
    "string panic": ('if flag { panic!("no") } Ok(())', ""),
    "only compared": ("let _ = Error::One == Error::Two; Ok(())", ""),
    "in a branch that a literal rules out": (
        "check(&e, 1); Ok(())",
        "fn check(e: &Env, n: i128) { if n < 0 { panic_with_error!(e, Error::One) } }",
    ),
}


@pytest.mark.parametrize(("body", "items"), **cases(RAISES_ONE))
def test_a_function_raises_the_variant_that_its_caller_sees(body, items):
    assert does(body, items, returns="Result<(), Error>") == {"raises Error::One"}


@pytest.mark.parametrize(("body", "items"), **cases(RAISES_NONE))
def test_a_variant_that_no_caller_sees_is_not_raised(body, items):
    assert does(body, items, returns="Result<(), Error>") == set()


def test_an_enum_in_a_shared_crate_keeps_its_own_codes():
    items = "\n//- kit/src/lib.rs\n#[contracterror] #[repr(u32)] pub enum Error { One = 1_000, Big = 0x10 }"
    graph = scan_body("panic_with_error!(&e, kit::Error::One)", items)
    assert [edge.target for edge in graph.edges if edge.kind == "raises"] == ["error:kit.Error"]
    assert graph.nodes["error:kit.Error"].data_json()["variants"] == [
        {"name": "One", "code": 1000},
        {"name": "Big", "code": 16},
    ]
