"""Anyone can make the contract call any function of any contract."""

from collections.abc import Iterator

from ...flow.sources import is_given, sources
from ...model import Rule
from ..queries.harms import Harm
from ..queries.parties import has_a_stake, holds_no_rights_at, is_on_record
from ..queries.stranger import Stranger

RULE = Rule(
    "open-call",
    "auth",
    "warn",
    "Anyone can act as this contract",
    "A contract that calls another directly counts as having signed. A call whose target and function the caller picks "
    "can therefore move this contract's tokens and use its roles. A forwarder that keeps no state is not reported.",
    "Require the signature of the stored administrator, or of the contract itself, before the call.",
)
REPLACES = ("wrong-party-debited",)
EXAMPLE = """
  pub fn __constructor(env: Env, admin: Address) {
      env.storage().instance().set(&Key::Admin, &admin);
  }
  pub fn execute(env: Env, target: Address, function: Symbol, arguments: Vec<Val>) -> Val {
+     let admin: Address = env.storage().instance().get(&Key::Admin).unwrap();
+     admin.require_auth();
      env.invoke_contract(&target, &function, arguments)
  }
"""


def check(stranger: Stranger) -> Iterator[Harm]:
    entry = stranger.entry
    if entry.writes or entry.movements:
        return  # with state of its own, the call is carrying out something that was decided
    for call in stranger.calls:
        target = call.step.address
        is_listed = is_on_record(entry, target) or any(sources(each) & sources(target) for each in call.guards.tested)
        is_open = call.step.method is None and is_given(target) and not is_listed
        if is_open and not has_a_stake(entry, call) and not holds_no_rights_at(entry, call):
            detail = f" `{stranger.describe(target)}` as this contract"
            yield Harm(RULE, call, "call any function of any", detail, is_total=True)
