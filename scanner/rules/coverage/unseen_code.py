"""A crate or macro that hides part of some entry points. Accepting the note vouches for it."""

from collections.abc import Iterator

from ...coverage import UNSEEN_RULE, coverage
from ...model import Evidence, Finding, Graph, Rule

RULE = Rule(
    UNSEEN_RULE,
    "auth",
    "info",
    "A crate or macro hides code",
    "Entry points run code that could sign or touch storage, and whose source is absent or made by a procedural "
    "macro. They cannot be judged. When over a quarter of the entry points cannot, `check` exits 2.",
    "Read what it does, then run `stellar-memory accept NAME --reason WHY` with the name of the crate or macro.",
)
EXAMPLE = """
  pub fn set_fee(env: Env, fee: u32) {
-     access::check(&env);
+     let admin: Address = env.storage().instance().get(&Key::Admin).unwrap();
+     admin.require_auth();
      env.storage().instance().set(&Key::Fee, &fee);
  }
"""


def check(graph: Graph) -> Iterator[Finding]:
    for name, hidden in coverage(graph).by_source.items():
        first = min(hidden, key=lambda node: node.id)
        evidence = [Evidence(first.path, first.line or 1, f"`{first.title}` depends on it")] if first.path else []
        yield RULE.finding(None, f"`{name}` hides code that entry points run.", evidence, about=name)
