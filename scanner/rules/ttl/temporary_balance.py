"""What a contract owes is recorded in temporary storage."""

from collections.abc import Iterator

from ...flow.effects import Effect
from ...flow.facts import IN_TIME
from ...flow.sources import leaves, sources, sources_of
from ...flow.steps import Write
from ...flow.terms import THIS
from ...model import Finding, Rule
from ...soroban.contract import Contract, Entry
from ...soroban.keys import Key
from ..queries.faults import story
from ..queries.parties import given_addresses, pays

RULE = Rule(
    "temporary-balance",
    "ttl",
    "warn",
    "A balance is kept in a key that expires",
    "A temporary entry is deleted for good when its TTL ends, and with it the record of funds that were paid in. It is "
    "not reported where the claim has a deadline and the key is extended to outlive it.",
    "Keep balances in persistent storage.",
)
EXAMPLE = """
  pub fn deposit(env: Env, from: Address, amount: i128) {
      let token: Address = env.storage().instance().get(&Key::Token).unwrap();
      token::Client::new(&env, &token).transfer(&from, &env.current_contract_address(), &amount);
-     let balances = env.storage().temporary();
+     let balances = env.storage().persistent();
      balances.update(&Key::Balance(from), |old: Option<i128>| old.unwrap_or(0) + amount);
  }
  pub fn burn(env: Env, from: Address, amount: i128) {
      from.require_auth();
      assert!(amount >= 0);
-     let balances = env.storage().temporary();
+     let balances = env.storage().persistent();
      balances.update(&Key::Balance(from), |old: Option<i128>| old.unwrap_or(0) - amount);
  }
"""


def check(contract: Contract) -> Iterator[Finding]:
    for key, writes in contract.writers.items():
        if key.tier != "temporary" or _has_a_deadline(contract, key):
            continue
        credit = next((each for each in writes if _is_a_credit(*each)), None)
        if credit and (spender := _spender(contract, key)):
            entry, write = credit
            message = (
                f"`{entry.name}` records funds in `{key.short}`, which is temporary: when it expires, they are lost."
            )
            calls = [(entry, "to be credited"), (spender, f"once `{key.short}` has expired: nothing is on record")]
            told = story(entry, calls, [(write, "the amount is written here")])
            yield RULE.finding(contract.key_nodes[key], message, told)


def _is_a_credit(entry: Entry, write: Effect[Write]) -> bool:
    return _records_a_payment(entry, write) or _is_transferred(entry, write) or _is_awarded(entry, write)


def _is_awarded(entry: Entry, write: Effect[Write]) -> bool:
    """One address's amount goes up here, and another function pays it out."""
    key, contract = entry.key(write), entry.contract
    named = [each for each in leaves(write.step.slot.key) if contract.is_a(each, "Address")]
    payers = (each for each, other in contract.writers[key] if each.movements and not other.raises)
    return write.raises and len(named) == 1 and not entry.movements and any(payers)


def _records_a_payment(entry: Entry, write: Effect[Write]) -> bool:
    paid_in = sources_of(each.amount for each in pays(entry, THIS))
    return write.step.value is not None and not write.lowers and bool(sources(write.step.value) & paid_in)


def _is_transferred(entry: Entry, write: Effect[Write]) -> bool:
    """One address's entry goes up as another's goes down: the contract is a token."""
    debits = (each for each in entry.writes if each.lowers and each.step.slot is not write.step.slot)
    is_personal = bool(given_addresses(write.step.slot.key))
    return is_personal and write.raises and any(entry.key(each) == entry.key(write) for each in debits)


def _spender(contract: Contract, key: Key) -> Entry | None:
    """An entry point that draws on it later, as none does on a statistic or a rate limit."""
    readers = dict.fromkeys(entry for entry, _ in contract.readers.get(key, ()))
    payouts = ((entry, each) for entry in readers for _, each in entry.movements if each.recipient is not THIS)
    paying = [entry for entry, each in payouts if key in contract.keys_in(each.amount)]
    return next(iter([*paying, *(entry for entry, write in contract.writers[key] if write.lowers)]), None)


def _has_a_deadline(contract: Contract, key: Key) -> bool:
    """It is extended, and can be drawn on only until some time."""
    users = (entry for entry, _ in contract.readers.get(key, ()) if entry.changes)
    return key in contract.extenders and any(IN_TIME in entry.on_success for entry in users)
