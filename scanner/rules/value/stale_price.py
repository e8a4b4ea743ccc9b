"""A price feed's answer moves value, and the time that comes with it is never looked at."""

from collections.abc import Iterator

from ...flow.effects import Effect
from ...flow.normal import is_op
from ...flow.sources import CLOCK, general, sources, sources_of
from ...flow.steps import Invoke, Step, Unseen
from ...flow.terms import THIS, Context, Field, Reply, Term, is_a
from ...model import Rule
from ...rust.items import Struct
from ...rust.types import Type
from ...soroban.contract import Entry, per_entry
from ..queries.amounts import made_of, unconverted
from ..queries.books import amounts
from ..queries.faults import Fault, Sibling
from ..queries.stranger import Stranger

RULE = Rule(
    "stale-price",
    "value",
    "warn",
    "A price of any age is used",
    "A feed such as SEP-40's answers with its last price, however old, and the time of that price. When it stalls, "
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
_LATEST, _PRICE_DATA = ("lastprice", "x_last_price"), ("price", "timestamp")
_SCALINGS = "*", "/", "mul_div_floor", "mul_div_ceil"


def check(stranger: Stranger) -> Iterator[Fault]:
    entry = stranger.entry
    for call, (price, time) in _quotes(entry).items() if entry.changes else ():
        use = _use(entry, call.step.reply, price)
        if use and not any(_is_dated(entry, each, time) for each in _alike(entry, call)):
            feed, method = stranger.describe(call.step.address), call.step.method
            careful = (
                Sibling(other, "checks the price's age", each)
                for other in entry.contract.entries
                for each, (_, its_time) in _quotes(other).items()
                if _is_dated(other, each.step.reply, its_time)
            )
            yield Fault(
                RULE,
                entry,
                f"acts on the price from `{feed}.{method}()` and never checks its age against the clock",
                f"{'|'.join(key.short for key in entry.contract.keys_in(call.step.address))}.{method}",
                [(call, f"the price is fetched, and decides what happens at {use.site.path}:{use.site.line}")],
                [(entry, "once the feed has stalled and the market has moved")],
                next(careful, None),
            )


@per_entry
def _quotes(entry: Entry) -> dict[Effect[Invoke], tuple[str, str]]:
    """Each with the fields of its price and its time."""
    calls = (each for each in entry.of(Invoke) if not each.step.token)
    return {each: fields for each in calls if (fields := _fields(entry, each.exact.reply))}


def _fields(entry: Entry, reply: Reply) -> tuple[str, str] | None:
    """Another feed is known by its shape: one amount and one time, about nobody, where the amount scales another."""
    if reply.method in _LATEST:
        return _PRICE_DATA
    kind = reply.type or entry.found.types.get(general(reply))
    members = _members(kind.argument(0) if kind and kind.head == "Option" else kind)
    if not members or any(is_a(each, "u64") or CLOCK in sources(each) for each in reply.arguments):
        return None  # a price at a given time has no age to check
    if members.keys() >= set(_PRICE_DATA):
        return _PRICE_DATA
    prices, times = ([name for name in members if members[name] in each] for each in (("i128", "u128"), ("u64",)))
    is_personal = any(each is THIS or general(each) in entry.signers for each in reply.arguments)
    if len(prices) != 1 or len(times) != 1 or is_personal or "Address" in members.values():
        return None
    values = (*(amount for _, amount, _ in amounts(entry)), *entry.found.comparisons)
    scalings = (each for value in values for each in made_of(value) if is_op(each, *_SCALINGS))
    return (prices[0], times[0]) if any(_has(each, prices[0], general(reply)) for each in scalings) else None


def _members(kind: Type | None) -> dict[str, object]:
    """Each field's type."""
    if kind and isinstance(kind.head, Struct):
        return {each.name: each.written for each in kind.head.members}
    return {str(at): each and each.head for at, each in enumerate(kind.arguments)} if kind and kind.head == "()" else {}


def _alike(entry: Entry, quote: Effect[Invoke]) -> list[Reply]:
    """Those that may be the same price: loops over two lists may well ask the feed about the same assets."""
    others = (each for each in _quotes(entry) if each.step.address is quote.step.address)
    return [
        quote.step.reply,
        *(each.step.reply for each in others if each.exact.reply.varies and quote.exact.reply.varies),
    ]


def _has(value: Term, field: str, reply: Term) -> bool:
    parts = made_of(value) if reply in sources(value) else ()
    return any(isinstance(each, Field) and each.name == field and reply in sources(each) for each in parts)


def _use(entry: Entry, reply: Reply, price: str) -> Effect[Step] | None:
    """The first change whose amount the price sets, or that depends on a test of it."""
    values = [(call, movement.amount) for call, movement in entry.movements]
    values += [(write, write.exact.value) for write in entry.writes if write.exact.value]
    priced = (effect for effect, value in values if _has(value, price, reply))
    is_tested = any(_has(each, price, reply) and sources(each) - sources(reply) for each in entry.found.comparisons)
    decided = (each for each in entry.changes if is_tested and reply in each.guards.tested)
    return next(priced, None) or next(decided, None)


def _is_dated(entry: Entry, reply: Reply, time: str) -> bool:
    """Its time is tested, kept or handed on. That it is not in the future says nothing of its age."""
    for test in entry.found.comparisons:
        others = sources(test) - sources(reply)
        is_bare = test.operator == "<" and all(isinstance(unconverted(each), Field | Context) for each in test.operands)
        if _has(test, time, reply) and others and not (is_bare and not others - {CLOCK}):
            return True
        if CLOCK in others and any(_is_from(each, reply.address) for each in others):
            return True  # the feed is asked in another call when it was last updated
    handed = [each for call in entry.of(Invoke) for each in call.exact.arguments]
    kept = [write.exact.value for write in entry.writes if write.exact.value]
    is_unseen = reply in sources_of(each for call in entry.of(Unseen) for each in call.step.arguments)
    return is_unseen or any(_has(each, time, reply) for each in (*handed, *kept))


def _is_from(source: Term, feed: Term) -> bool:
    return isinstance(source, Reply) and general(source.address) is feed and not source.arguments
