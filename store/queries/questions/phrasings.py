"""How English puts each kind of question. The patterns see it in lower case, with "it" for each name spelt as code."""

ANY = ""
QUESTION = r"^(wh(o|om|ose|at|ich|ere|en|y)|how|can|is|are|do|does|list|find|show)\b|\?"

FAILING = r"\b(fail|revert|panic|trap|abort|error|throw|rais|go(es)? wrong|rejected|can.?t\b|cannot)"
REASON = (
    rf"^(why|how come)\b((?!.*{FAILING})|.*\b(instead of|rather than)\b| (do|did|was|were) (?!i\b|my\b|it\b))"
    rf"|^what\b(?!.*{FAILING}).*\b(reason(ing|s)?|rationale|motivation|purpose) (for|of|behind|to|that|we|why)\b"
)
FORBIDDEN = r"^why (can.?t|cannot) (?!i\b|we\b)"  # asks for the check, and for its reason
SYMPTOM = r"\b(what|which) error\b.*\b(if|when|for|on|means?)\b"
FAILURE = (
    rf"^(?!who|where|how (do|does|is|are) ).*({FAILING}(?!\w* (mode|codes? (are|exist)))"
    r"|\b(preconditions?|requirements?)\b|\bwhat (checks|does .* (check|validate)\W*$))"
)

EVENTS = r"\b(events?|emit\w*|publish\w*|fire[sd]?)\b"
EMITTERS = r"^(who|where|when)\b|\b(functions?|methods?|entry ?points?)\b|^what (emits|fires|publishes)"
TESTS = r"\btest(s|ed)?\b"

CALLEES = (
    r"\b(does|do|can|will)\b.* (call|invoke|talk|interact|depend)\w*( (out|into|to|with|on|the|any\w*|an?other)\b|\W*$)"
    r"|\b(external|cross.contract|outgoing) calls?|\b(called|invoked) by (?!wh)|\b(callees|call tree)\b"
)
CALLERS = (
    r"\b(callers?|call sites?|usages?|references?|uses|reach(es)?|calls|invokes|depends?|called|used|invoked)\b"
    r"|\b(functions|points|contracts|methods) (call|use|invoke)\b"
)

READING = r"\bread(s|ing|ers?)?\b"
WRITING = (
    r"\b(writ|chang|modif|sets?\b|updat|mutat|increment|decrement|overwrit|remov|delet|clear|alter"
    r"|appoint|rotat|assign)"
)
EFFECTS = (
    r"^(what|which)\b.*\b(does|do|can|will) .+ (write|change|touch|modify|update|read|store|set|access|use|mutate)"
    r"( (to|from|in storage))?\W*$"
    r"|^(what|which)\b.*\b(written|changed|touched|modified|updated|read|stored|set|accessed) (by|in|during) (?!wh)"
    r"|\bside.effects\b"
)
STORED = r"\b(stored?|kept|saved|holds?)\b"
LIFETIME = (
    r"\b(ttl|lifetime|bump\w*|archiv\w+)\b|\bhow long\b.*\b(live|last|kept|stay|stored)"
    r"|^(when|does|do|can|will)\b.* expire|^(is|are)\b.*\b(temporary|persistent|instance storage|extended)\b"
)
AMOUNT = (
    r"\bvalue of\b|\bhow (long|many|much|big|large|often|old)\b"
    r"|^(what|which)\b.*\b(max(imum)?|min(imum)?|limit|default|cap|constant)\b"
)
MOVING = (
    r"\b(mov|send|sent|leav|transfer|pay|drain|pull|take|out\b).*\b(funds|money|tokens?|assets)\b"
    r"|\b(funds|money|tokens|assets)\b.*\b(mov|sent|leav|enter|transfer|out\b)"
)

ROLE = r"^what\b.*\b(can|may|allowed to|able to)\b.*\bdo\W*$|\b(powers|privileges)\b"
SIGNERS = (
    r"\b(who|whose|whom)\b.*\b(can|may|able|allowed|permitted|must|has to)|\b(permission|auth|require_auth)"
    r"|\bsign(s|ers?|atures?)?\b|\b(any|every)(one|body)\b|\b(gated|protected|restricted|admin.only|which role)\b"
)
KINDS = r"(?<!contracts)(?<!events)(?<!keys) (exist|are there|are (supported|defined))\W*$"
WORKINGS = r"\bhow (do|does)\b.*\bwork|\bwhat happens\b|^what does\b.*\bdo\W*$|^(explain|describe|walk)\b"
CHECKING = r"\b(reject|check|enforc|validat|verif|prevent|ensur|guard|protect|refus|block|stop)"
PLACE = r"^(where|how)\b|^(which|what) (function|entry ?point|helper|method|file|module|code)s?\b"
PREVENTS = r"(stops|prevents|keeps|guards|protects|limits)\b"
GUARD = (
    rf"^what {PREVENTS}|\bwhat (happens )?if\b"
    r"|^(is|are) there\b.*\b(cap|limit|check|guard|protection|max|min)"
    r"|^(can|could|may) (i|we|an?|some\w+)\b|^is it possible\b"
)


def not_where(pattern: str) -> str:
    return rf"^(?!where).*({pattern})"
