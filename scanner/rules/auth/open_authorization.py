"""The contract signs a transfer of its tokens to a contract that the caller names."""

from collections.abc import Iterator

from ...flow.effects import Effect
from ...flow.queries import before
from ...flow.sources import general, is_given
from ...flow.steps import Authorize, Invoke
from ...flow.terms import THIS, Const, Record, Term
from ...model import Rule
from ...soroban.contract import Entry
from ..queries.amounts import chosen_in, goes_into, identity, is_balance, made_of
from ..queries.books import postings, receipts
from ..queries.faults import Fault
from ..queries.outsiders import is_open_to_users, unvetted
from ..queries.stranger import Stranger

RULE = Rule(
    "open-authorization",
    "auth",
    "warn",
    "The contract signs for a caller's contract to take its tokens",
    "`authorize_as_current_contract` lets the next contract that is called move this one's tokens. The caller names "
    "that contract, has not paid those tokens in, and nothing is measured afterwards.",
    "Keep the contract's address in storage or on a stored list, or gate the function.",
)
REPLACES = ("open-call",)
EXAMPLE = """
  pub fn swap(env: Env, router: Address, amount: i128) {
+     assert!(env.storage().persistent().has(&Key::Listed(router.clone())));
      let coin: Address = env.storage().instance().get(&Key::Coin).unwrap();
      let this = env.current_contract_address();
      let args = (this.clone(), router.clone(), amount).into_val(&env);
      let context = auth::ContractContext { contract: coin.clone(), fn_name: symbol_short!("transfer"), args };
      let call = auth::SubContractInvocation { context, sub_invocations: vec![&env] };
      env.authorize_as_current_contract(vec![&env, auth::InvokerContractAuthEntry::Contract(call)]);
      env.invoke_contract::<()>(&router, &symbol_short!("take"), (coin, this, amount).into_val(&env));
  }
"""


def check(stranger: Stranger) -> Iterator[Fault]:
    entry = stranger.entry
    for grant in entry.of(Authorize):
        call = next((each for each in entry.of(Invoke) if before(grant, each)), None)
        named = call and unvetted(stranger, grant, call.step.address)
        if not (call and named and is_open_to_users(stranger, grant)) or _is_measured(entry, call):
            continue
        if any(_gives_away(entry, each) for each in _signed_calls(grant.step.entries)):
            name = stranger.describe(general(named))
            yield Fault(
                RULE,
                entry,
                f"signs for the contract's tokens to be moved, and then calls any `{name}` that the caller names",
                "",
                [(grant, "the contract signs"), (call, f"`{name}` is called, and can use that signature")],
                [(entry, f"with a contract of your own as `{name}`, which takes the tokens and gives nothing")],
            )


def _signed_calls(entries: Term) -> list[dict[str, Term]]:
    """The fields of each of the SDK's `ContractContext`s."""
    records = (each.fields for each in made_of(entries) if isinstance(each, Record))
    return [each for each in records if each.keys() == {"contract", "fn_name", "args"}]


def _gives_away(entry: Entry, signed: dict[str, Term]) -> bool:
    method, arguments = signed["fn_name"], list(signed["args"].parts())
    if is_given(method):
        return is_given(signed["contract"])
    if not (isinstance(method, Const) and method.value in ("transfer", "approve") and arguments[2:]):
        return False
    owner, _, amount, *_ = arguments
    paid = [each.amount for each in receipts(entry)] + [each.amount for each in postings(entry) if each.sign < 0]
    is_theirs = any(goes_into(part, each) for each in paid for part in chosen_in(amount))
    return owner is THIS and not is_theirs and identity(amount) not in map(identity, paid)


def _is_measured(entry: Entry, call: Effect[Invoke]) -> bool:
    """The call fails unless a balance passes a test afterwards."""
    later = (each.step.reply for each in entry.of(Invoke) if before(call, each))
    return any(is_balance(each) and each in call.guards.tested for each in later)
