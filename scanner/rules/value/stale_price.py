"""A price feed's answer moves value, and the time that comes with it is never looked at."""

from collections.abc import Iterator

from ...flow.effects import Effect
from ...flow.sources import CLOCK, general, sources, sources_of
from ...flow.steps import Invoke, Step, Unseen
from ...flow.terms import Context, Field, Reply, Term
from ...model import Rule
from ...rust.items import Struct
from ...soroban.contract import Entry
from ..queries.amounts import made_of, unconverted
from ..queries.faults import Fault, Sibling
from ..queries.stranger import Stranger

RULE = Rule(
    "stale-price",
    "value",
    "warn",
    "A price of any age is used",
    "A SEP-40 feed answers with its last price, however old, and the time of that price. When the feed stalls, "
    "anyone can trade, borrow or liquidate at a price that the market has left.",
    "Fail when the ledger's timestamp is further past the price's `timestamp` than you can bear.",
)
EXAMPLE = """
  #[contracttype]
  pub struct PriceData { pub price: i128, pub timestamp: u64 }
  pub fn buy(env: Env, buyer: Address, asset: Symbol, bars: u32) {
      buyer.require_auth();
      let feed: Address = env.storage().instance().get(&Key::Feed).unwrap();
      let quote: Option<PriceData> = env.invoke_contract(&feed, &symbol_short!("lastprice"), (asset,).into_val(&env));
      let quote = quote.unwrap();
+     assert!(env.ledger().timestamp() <= quote.timestamp + 600);
      let coin = token::Client::new(&env, &env.storage().instance().get(&Key::Coin).unwrap());
      coin.transfer(&buyer, &env.current_contract_address(), &(quote.price * i128::from(bars)));
      env.storage().persistent().update(&Key::Bars(buyer), |old: Option<u32>| old.unwrap_or(0) + bars);
  }
"""
# SEP-40: the functions that give the latest `PriceData`, and that struct's fields.
_LATEST, _PRICE, _TIME = ("lastprice", "x_last_price"), "price", "timestamp"


def check(stranger: Stranger) -> Iterator[Fault]:
    entry = stranger.entry
    for call in _quotes(entry) if entry.changes else ():
        if (use := _use(entry, call.step.reply)) and not any(_is_dated(entry, each) for each in _alike(entry, call)):
            feed, method = stranger.describe(call.step.address), call.step.method
            careful = (
                Sibling(other, "checks the price's age", each)
                for other in entry.contract.entries
                for each in _quotes(other)
                if _is_dated(other, each.step.reply)
            )
            yield Fault(
                RULE,
                entry,
                f"acts on the price from `{feed}.{method}()` and never checks its `{_TIME}` against the clock",
                f"{'|'.join(key.short for key in entry.contract.keys_in(call.step.address))}.{method}",
                [(call, f"the price is fetched, and decides what happens at {use.site.path}:{use.site.line}")],
                [(entry, "once the feed has stalled and the market has moved")],
                next(careful, None),
            )


def _quotes(entry: Entry) -> list[Effect[Invoke]]:
    """A feed that is asked for the price at a given time has no age to check."""
    calls = (each for each in entry.of(Invoke) if not each.step.token and each.step.method != "price")
    return [each for each in calls if each.step.method in _LATEST or _gives_price_data(each.exact.reply)]


def _alike(entry: Entry, quote: Effect[Invoke]) -> list[Reply]:
    """Those that may be the same price: loops over two lists may well ask the feed about the same assets."""
    others = (each for each in _quotes(entry) if each.step.address is quote.step.address)
    return [
        quote.step.reply,
        *(each.step.reply for each in others if each.exact.reply.varies and quote.exact.reply.varies),
    ]


def _gives_price_data(reply: Reply) -> bool:
    kind = reply.type and (reply.type.argument(0) if reply.type.head == "Option" else reply.type)
    is_timed = any(CLOCK in sources(each) for each in reply.arguments)
    members = {each.name for each in kind.head.members} if kind and isinstance(kind.head, Struct) else ()
    return _PRICE in members and _TIME in members and not is_timed


def _has(value: Term, field: str, reply: Reply) -> bool:
    parts = made_of(value) if reply in sources(value) else ()
    return any(isinstance(each, Field) and each.name == field and reply in sources(each) for each in parts)


def _use(entry: Entry, reply: Reply) -> Effect[Step] | None:
    """The first change whose amount the price sets, or that depends on a test of it."""
    values = [(call, movement.amount) for call, movement in entry.movements]
    values += [(write, write.exact.value) for write in entry.writes if write.exact.value]
    priced = (effect for effect, value in values if _has(value, _PRICE, reply))
    is_tested = any(_has(each, _PRICE, reply) and sources(each) - sources(reply) for each in entry.found.comparisons)
    decided = (each for each in entry.changes if is_tested and reply in each.guards.tested)
    return next(priced, None) or next(decided, None)


def _is_dated(entry: Entry, reply: Reply) -> bool:
    """Its time is tested, kept or handed on. That it is not in the future says nothing of its age."""
    for test in entry.found.comparisons:
        others = sources(test) - sources(reply)
        is_bare = test.operator == "<" and all(isinstance(unconverted(each), Field | Context) for each in test.operands)
        if _has(test, _TIME, reply) and others and not (is_bare and others == {CLOCK}):
            return True
        if CLOCK in others and any(_is_from(each, reply.address) for each in others):
            return True  # the feed is asked in another call when it was last updated
    handed = [each for call in entry.of(Invoke) for each in call.exact.arguments]
    kept = [write.exact.value for write in entry.writes if write.exact.value]
    is_unseen = reply in sources_of(each for call in entry.of(Unseen) for each in call.step.arguments)
    return is_unseen or any(_has(each, _TIME, reply) for each in (*handed, *kept))


def _is_from(source: Term, feed: Term) -> bool:
    return isinstance(source, Reply) and general(source.address) is feed and not source.arguments
