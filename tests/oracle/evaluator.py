"""Predicts a call from its step tree alone. Its own knowledge is the host's rules: signatures, lifetimes, tokens."""

from itertools import count

from oracle.bindings import FAILED, BadTree, Bindings, NoPrediction
from oracle.ledger import ASSET, LIFETIMES, TRAP, UNSIGNED, Outcome, Place
from oracle.operators import UNDEFINED, bounds
from oracle.values import Map, Wrapped, stored
from soroban_memory.scanner.flow import steps, terms

MOST_ROUNDS = 10_000
NEGATIVE_AMOUNT, LOW_BALANCE, OVERFLOW = 8, 10, 12  # the built-in token's errors


class Failure(Exception):
    def __init__(self, error):
        self.error = error


class Jump(Exception):
    def __init__(self, step):
        self.step = step


def predict(behaviours, ledger, request):
    """Raises `NoPrediction` or `BadTree`."""
    transaction = Transaction(behaviours, Outcome(ledger.copy()), request.signers)
    try:
        transaction.outcome.value = transaction.invoke(request.contract, request.function, request.arguments, ())
    except Failure as failure:
        return Outcome(ledger, failure.error)
    except (*UNDEFINED, TypeError) as error:
        raise BadTree(f"a term has no value, and no step rules that out: {error!r}") from error
    return transaction.outcome


class Transaction:
    def __init__(self, behaviours, outcome, signers):
        self.behaviours, self.outcome, self.signers = behaviours, outcome, signers

    @property
    def ledger(self):
        return self.outcome.after

    def invoke(self, contract, function, arguments, callers):
        name = self.ledger.names[contract]
        if name == ASSET:
            return self._invoke_asset(contract, function, arguments, callers)
        behaviour = self.behaviours.get(f"function:{name}.{function}")
        if contract in callers or behaviour is None or len(behaviour.parameters) != len(arguments):
            raise Failure(TRAP)
        frame = Frame(self, behaviour, contract, arguments, callers)
        returned = frame.run_summary(behaviour.summary)
        value = stored(frame.value(returned)) if returned else None
        if isinstance(value, Wrapped):
            raise BadTree("an entry point returns an Err that is no Fail")
        return value

    def try_invoke(self, *call):
        outcome = self.outcome
        before = outcome.after.copy(), list(outcome.transfers), list(outcome.events)
        try:
            return self.invoke(*call)
        except Failure:
            outcome.after, outcome.transfers, outcome.events = before
            return FAILED

    def require_signature(self, signer, callers):
        if signer not in self.signers and signer not in callers[-1:]:
            raise Failure(UNSIGNED)

    def _invoke_asset(self, token, function, arguments, callers):
        ledger = self.ledger
        if function == "balance":
            return ledger.balance(token, *arguments)
        if function != "transfer":
            raise NoPrediction(f"the built-in token's {function}")
        payer, payee, amount = arguments
        if amount < 0:
            raise Failure(NEGATIVE_AMOUNT)
        self.require_signature(payer, callers)
        if ledger.balance(token, payer) < amount:
            raise Failure(LOW_BALANCE)
        ledger.set_balance(token, payer, ledger.balance(token, payer) - amount)
        if ledger.balance(token, payee) + amount > bounds("i128")[1]:
            raise Failure(OVERFLOW)
        ledger.set_balance(token, payee, ledger.balance(token, payee) + amount)
        return None


class Frame:
    """One contract's part of a transaction."""

    def __init__(self, transaction, behaviour, contract, arguments, callers):
        self.transaction, self.contract, self.arguments, self.callers = transaction, contract, arguments, callers
        context = {"this": contract, "timestamp": self.ledger.timestamp, "sequence": self.ledger.sequence}
        self.bindings = Bindings(behaviour, arguments, context | {"handle": None})
        self.value = self.bindings.value

    @property
    def ledger(self):
        return self.transaction.ledger

    def run_summary(self, summary):
        try:
            self.run(summary.steps)
        except Jump as jump:
            if not isinstance(jump.step, steps.Return):
                raise BadTree("a break leaves its function") from jump
            return jump.step.value
        return None

    def run(self, block):
        for step in block:
            self._take(step)

    def _take(self, step):
        match step:
            case steps.Row() | steps.Ignore():
                pass
            case steps.Call():
                self.run_summary(step.summary)
            case steps.Branch():
                self.run(step.then if self.value(step.condition) else step.otherwise)
            case steps.Require():
                if not self.value(step.condition):
                    self.run(step.otherwise)
                    raise BadTree("a requirement is not met, and nothing fails")
            case steps.Fail():
                raise Failure(self.value(step.error) if step.error else TRAP)
            case steps.Compute():
                if not self.bindings.fits(step.value):
                    raise Failure(TRAP)
            case steps.Return() | steps.Break() | steps.Continue():
                raise Jump(step)
            case steps.Loop():
                self._loop(step)
            case steps.Sign():
                # Signers consent to each call with the arguments that it has.
                if step.arguments and stored(self.value(step.arguments)) != self.arguments:
                    raise Failure(UNSIGNED)
                self.transaction.require_signature(self.value(step.signer), self.callers)
            case steps.Read():
                self._read(step)
            case steps.Write():
                self._write(step)
            case steps.Extend(target=None):
                self._extend(step)
            case steps.Invoke(method=str()):
                self._invoke(step)
            case steps.Emit():
                self._emit(step)
            case steps.Upgrade():
                self._upgrade(step)
            case _:
                raise NoPrediction(f"{type(step).__name__} {getattr(step, 'name', '')}")

    def _loop(self, step):
        bind, over = self.bindings.bind, step.round.over
        rounds = len(self.value(over)) if over else None
        self._carry([(each, each.initial) for each in step.carried])
        bind(terms.make(terms.Left, step.round), True)
        for number in count():
            bind(step.round, number)
            if number == rounds:
                bind(terms.make(terms.Left, step.round), False)
                return
            if number == MOST_ROUNDS:
                raise BadTree("a loop does not end")
            try:
                self.run(step.body)
            except Jump as jump:
                if isinstance(jump.step, steps.Return) or jump.step.round is not step.round:
                    raise
                if isinstance(jump.step, steps.Break):
                    return
            self._carry([(each, each.next) for each in step.carried])

    def _carry(self, changes):
        """All at once. A variable may be without a value for as long as nothing uses it."""
        values = []
        for _, term in changes:
            try:
                values.append(self.value(term))
            except (NoPrediction, BadTree, *UNDEFINED) as error:
                values.append(error)
        for (variable, _), value in zip(changes, values, strict=True):
            self.bindings.bind(variable, value)

    def _place(self, slot):
        return Place(self.contract, slot.tier, stored(self.value(slot.key)))

    def _read(self, step):
        place, entries = self._place(step.slot), self.ledger.entries
        held = Wrapped("Some", entries[place]) if place in entries else None
        found = step.value
        while isinstance(found, terms.Choice):
            found = found.then if self.value(found.condition) else found.otherwise
        if isinstance(found, terms.Load):
            self.bindings.bind(found, held)
        elif stored(self.value(found)) != stored(held):
            raise BadTree(f"a read of {place.key} is told as {self.value(found)}, but it holds {held}")

    def _write(self, step):
        place, ledger = self._place(step.slot), self.ledger
        if step.value is None:
            ledger.remove(place)
            return
        ledger.entries[place] = stored(self.value(step.value))
        if place.tier != "instance":
            ledger.live_until.setdefault(place, ledger.sequence + LIFETIMES[place.tier] - 1)

    def _extend(self, step):
        place, ledger = self._place(step.slot) if step.slot else Place(self.contract, "code"), self.ledger
        threshold, wanted, longest = self.value(step.low), self.value(step.high), LIFETIMES["longest"] - 1
        if threshold > wanted or place not in ledger.live_until or (place.tier == "temporary" and wanted > longest):
            raise Failure(TRAP)
        if ledger.live_until[place] - ledger.sequence <= threshold:
            ledger.live_until[place] = max(ledger.live_until[place], ledger.sequence + min(wanted, longest))

    def _invoke(self, step):
        transaction, callee, moved = self.transaction, self.value(step.address), step.movement
        arguments = stored(tuple(map(self.value, step.arguments)))
        invoke = transaction.try_invoke if step.is_tried else transaction.invoke
        reply = invoke(callee, step.method, arguments, (*self.callers, self.contract))
        if moved and moved.sender and moved.recipient and reply is not FAILED:
            parts = map(self.value, (moved.sender, moved.recipient, moved.amount))
            transaction.outcome.transfers.append((callee, *parts))
        self.bindings.bind(step.reply, reply)

    def _emit(self, step):
        topics, data = stored(self.value(step.topics)), stored(self.value(step.data))
        self.transaction.outcome.events.append((self.contract, topics, _event_data(step.declared, data)))

    def _upgrade(self, step):
        code = self.value(step.code)
        if code not in (held for place, held in self.ledger.entries.items() if place.tier == "code"):
            raise Failure(TRAP)
        self.ledger.entries[Place(self.contract, "code")] = code


def _event_data(declared, data):
    """The SDK publishes the fields that are no topics, in the declared format. A map leaves out each `None`."""
    if declared is None:
        return data
    fields = {each.name: data[each.name] for each in declared.members if not _is_topic(each)}
    form = declared.attribute("contractevent").string("data_format") or "map"
    if form == "map":
        return Map.of({name: value for name, value in fields.items() if value is not None})
    return tuple(fields.values()) if form == "vec" else next(iter(fields.values()), None)


def _is_topic(member):
    return any(each.path == ("topic",) for each in member.attributes)
