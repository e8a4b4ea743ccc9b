"""Random programs, each written in random spellings and run in Python, say what the diff may and must tell."""

import operator
import random
from itertools import product
from pathlib import Path

import pytest

from soroban_memory.scanner.behaviour import behaviours
from soroban_memory.scanner.trace.render import render
from soroban_memory.scanner.workspace.tree import MemoryTree
from support.processes import seeds
from support.versions import compared
from support.workspaces import workspace

FRAME = """
//- sums/src/lib.rs
use soroban_sdk::*;
{helpers}
#[contract]
pub struct Sums;
#[contractimpl]
impl Sums {{
    pub fn run(env: Env, {a}: i128, {b}: i128) {{
{body}
    }}
}}
"""
RELATIONS = {
    "<": operator.lt,
    "<=": operator.le,
    "==": operator.eq,
    "!=": operator.ne,
    ">": operator.gt,
    ">=": operator.ge,
}
OPERATORS = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "&&": operator.and_,
    "||": operator.or_,
} | RELATIONS
MIRRORED = dict(zip(RELATIONS, (">", ">=", "==", "!=", "<", "<="), strict=True))
OPPOSITE = dict(zip(RELATIONS, (">=", ">", "!=", "==", "<=", "<"), strict=True))
INPUTS = [{"a": a, "b": b} for a, b in product(range(-3, 6), repeat=2)]
SEEDS = seeds(60)


def number(dice, depth=1):
    if not depth or dice.random() < 0.5:
        return dice.choice("ab")
    return dice.choice("+-*"), number(dice, depth - 1), dice.choice(["a", "b", 2, 3])


def condition(dice, depth=1):
    if depth and dice.random() < 0.3:
        return dice.choice(["&&", "||"]), condition(dice, 0), condition(dice, 0)
    return dice.choice(list(RELATIONS)), number(dice), dice.choice(["b", 0, 1, 2])


def statement(dice, depth=1):
    kind = dice.choice(["refuse", "set", "set", "if"] if depth else ["refuse", "set"])
    if kind == "if":
        return kind, condition(dice), [statement(dice, 0)], [statement(dice, 0)]
    return (kind, condition(dice)) if kind == "refuse" else (kind, dice.randrange(2), number(dice, 2))


def value(term, given):
    if isinstance(term, tuple):
        return OPERATORS[term[0]](value(term[1], given), value(term[2], given))
    return given.get(term, term)


def outcome(program, given):
    """What it stores, or None if it fails."""
    stored, waiting = {}, list(program)
    while waiting:
        kind, *parts = waiting.pop(0)
        if kind == "if":
            waiting[:0] = parts[1] if value(parts[0], given) else parts[2]
        elif kind == "set":
            stored[parts[0]] = value(parts[1], given)
        elif value(parts[0], given):
            return None
    return stored


class Spelling:
    def __init__(self, dice):
        self.dice, self.helpers = dice, []
        self.names = dict(zip("ab", dice.sample(["x", "y", "amount", "least"], 2), strict=True))

    def source(self, program):
        body = self.block(program)
        return FRAME.format(helpers="\n".join(self.helpers), body=body, **self.names)

    def block(self, statements):
        return "\n".join(map(self.statement, statements))

    def statement(self, statement):
        kind, *parts = statement
        if kind == "set":
            text = f"let stored: i128 = {self.term(parts[1])};\nenv.storage().instance().set(&{parts[0]}u32, &stored);"
        elif kind == "refuse":
            test = self.term(parts[0])
            text = self.dice.choice(
                [f"if {test} {{ panic!() }}", f"assert!(!{test});", f"let no = {test};\nif no {{ panic!() }}"]
            )
        else:
            test, then, otherwise = self.term(parts[0]), *map(self.block, parts[1:])
            arms = self.arms(test, then, otherwise)
            text = "if {} {{\n{}\n}} else {{\n{}\n}}".format(*arms)
        if self.dice.random() < 0.7:
            return text
        name, (a, b) = f"step_{len(self.helpers)}", self.names.values()
        self.helpers.append(f"fn {name}(env: &Env, {b}: i128, {a}: i128) {{\n{text}\n}}")
        return f"{name}(&env, {b}, {a});"

    def arms(self, test, then, otherwise):
        return self.dice.choice([(test, then, otherwise), (f"!{test}", otherwise, then)])

    def term(self, term):
        if not isinstance(term, tuple):
            return self.names.get(term, str(term))
        symbol, left, right = term[0], self.term(term[1]), self.term(term[2])
        ways = [f"({left} {symbol} {right})"]
        if symbol in RELATIONS:
            ways += f"({right} {MIRRORED[symbol]} {left})", f"(!({left} {OPPOSITE[symbol]} {right}))"
        elif symbol != "-":
            ways.append(f"({right} {symbol} {left})")
        return self.dice.choice(ways)


class Refactoring(Spelling):
    """Keeps what a trace repeats from the source: the parameters' names, and the order of operands and of arms."""

    def __init__(self, dice):
        super().__init__(dice)
        self.names = {"a": "a", "b": "b"}

    def arms(self, test, then, otherwise):
        return test, then, otherwise

    def term(self, term):
        if not isinstance(term, tuple):
            return str(term)
        symbol, left, right = term[0], self.term(term[1]), self.term(term[2])
        ways = [f"({left} {symbol} {right})", f"({{ let left = {left}; left {symbol} {right} }})"]
        return self.dice.choice([*ways, *([f"(!({left} {OPPOSITE[symbol]} {right}))"] if symbol in RELATIONS else [])])


def traced(source):
    """Its steps, with each helper's in the place of its call."""

    def unfolded(steps):
        for step in steps:
            inner = list(unfolded(step.steps))
            yield from inner if step.word == "runs" else [] if step.is_plumbing else [(step.word, step.text, inner)]

    return list(unfolded(render("function:Sums.run", behaviours(MemoryTree(workspace(source)))).steps))


@pytest.mark.parametrize("seed", SEEDS)
def test_a_refactoring_changes_no_trace(seed):
    dice = random.Random(seed)
    program = [*(statement(dice) for _ in range(3)), ("set", 2, number(dice))]
    old, new = (traced(Refactoring(dice).source(program)) for _ in range(2))
    assert old == new != []


def mutated(dice, part):
    """With one operator, number or statement replaced."""
    if isinstance(part, list | tuple):
        at = dice.choice([at for at, each in enumerate(part) if each not in ("if", "set", "refuse")])
        is_dropped = isinstance(part, list) and dice.random() < 0.3
        return type(part)([*part[:at], *([] if is_dropped else [mutated(dice, part[at])]), *part[at + 1 :]])
    kin = next((each for each in (list(RELATIONS), list("+-*"), ["&&", "||"], list("ab")) if part in each), [0, 1, 2])
    return dice.choice([each for each in kin if each != part])


@pytest.mark.parametrize("seed", SEEDS)
def test_two_spellings_of_one_program_do_not_differ(seed):
    dice = random.Random(seed)
    program = [statement(dice) for _ in range(4)]
    old, new = (Spelling(dice).source(program) for _ in range(2))
    assert [each.summary for each in compared(old, new).changes] == []
    assert compared(old, old.replace("\n", "\n\n") + "const UNUSED: u32 = 0;").changes == []


@pytest.mark.parametrize("seed", SEEDS)
def test_programs_that_run_differently_are_never_told_as_the_same(seed):
    dice, runs = random.Random(seed), [None, None]
    while runs[0] == runs[1]:
        program = [statement(dice) for _ in range(3)]
        programs = program, mutated(dice, program)
        runs = [[outcome(each, given) for given in INPUTS] for each in programs]
    assert compared(*(Spelling(dice).source(each) for each in programs)).changes


@pytest.mark.parametrize("seed", SEEDS)
def test_a_dropped_requirement_that_lets_a_call_through_is_lost(seed):
    dice, lets_through = random.Random(seed), False
    while not lets_through:
        before, after = [statement(dice)], [statement(dice), statement(dice)]
        programs = [*before, ("refuse", condition(dice)), *after], [*before, *after]
        lets_through = any(outcome(programs[0], each) != outcome(programs[1], each) for each in INPUTS)
    assert any(each.lost for each in compared(*(Spelling(dice).source(each) for each in programs)).changes)


@pytest.mark.parametrize(
    "case", sorted((Path(__file__).parents[2] / "cases").glob("*.rs"))[::4], ids=lambda each: each.stem
)
def test_a_contract_does_not_differ_from_itself_on_other_lines(case):
    text = case.read_text()
    text = text if "\n//- " in text else f"//- case/src/lib.rs\n{text}"
    moved = text.replace(";\n", ";\n\n").replace("#[contract]\n", "const UNUSED: u32 = 0;\n#[contract]\n", 1)
    found = compared(text, moved)
    assert (found.changes, found.unread) == ([], [])
