"""Questions about code whose logic lies in helpers, methods and constants."""

import json

import pytest

from support.lender import LENDER
from support.mcp import data
from support.shop import open_shop

FRAME = len('{"total":0,"answer":"","results":[]}')
# A question, how it is read, and what the answer says.
QUESTIONS = [
    ("Why would withdraw revert?", "why Lender.withdraw can fail.", "TooSmall = 3: when amount < MIN_AMOUNT"),
    ("why can't I withdraw?", "why Lender.withdraw can fail.", "BadPrice = 1"),
    ("who may freeze the market?", "who may call Lender.set_status (a guess", "The stored `Admin` must sign"),
    ("where do we reject stale prices?", "where in the code, nearest first: Quote::get", "A stale price is worse"),
    ("where is interest computed?", "where in the code, nearest first: curve", "Lender.deposit"),
    ('where does "worse than none" come from?', "where the code says", "lender::Quote::get"),
    ("who writes Data?", "what writes Key::Data (instance) of Lender.", "Lender.set_status"),
    ("who writes data", "what writes Key::Data (instance) of Lender.", "Lender.set_status"),
    ("what state does deposit change?", "what Lender.deposit writes.", "Key::Shares"),
    ("how long do shares live?", "how long Key::Shares (persistent) of Lender lives.", "to 30 days (SHARES_TTL"),
    ("what is SHARES_TTL?", "what SHARES_TTL is.", "30 * DAY, which is 518,400"),
    ("what is the minimum amount?", "the value of MIN_AMOUNT (a guess", "= 10"),
    ("where is MAX_AGE used?", "what calls or uses MAX_AGE.", "Quote::get"),
    ("who calls set_shares?", "what calls or uses set_shares.", "Lender.deposit, Lender.withdraw"),
    ("which helpers does withdraw call?", "the project's functions that", "price, which calls Quote::get"),
    ("which error do I get when the deadline has passed?", "what raises DeadlinePassed (a guess", "Lender.withdraw"),
    ("what error do I get if it rains?", "which error means “rains”", "BadPrice = 1, DeadlinePassed = 2"),
    ("what is error 77?", "the error with the code #77.", "A contract that is called may have raised it"),
    ("which events can withdraw emit?", "the events that Lender.withdraw emits.", "paid_out"),
    ("who emits paid_out?", "what emits paid_out.", "Lender.withdraw"),
    ("I am writing an indexer. What events does the lender publish?", "events, in Lender.", "deposited"),
    ("which data can be lost for good?", "storage, in the whole project.", "Key::Offer"),
    ("who can suspend the market?", "who may call Lender.set_status (a guess", "The stored `Admin` must sign"),
    ("what happens if I am late?", "what raises DeadlinePassed (a guess", "Lender.withdraw"),
    ("what stops a stale price?", "what raises BadPrice (a guess", "Quote::get"),
    ("which entry points end up using the curve?", "where in the code, nearest first: curve", "Lender.deposit"),
    ("does deposit move tokens?", "the value that Lender.deposit moves.", "transfer in"),
]


@pytest.fixture
def lender(project, cli):
    return open_shop(project, cli, LENDER)


def test_the_answer_comes_first_under_how_the_question_was_read(lender, cli):
    for question, reading, said in QUESTIONS:
        first, _, rest = cli("explain", question).out.partition("\n")
        assert first.startswith(f"Read as: {reading}"), question
        assert said in rest, question


def test_an_answer_points_at_the_line_that_fails(lender, cli):
    source = (lender.root / "lender/src/lib.rs").read_text().split("\n")
    (hit, *_) = cli("explain", "Why would withdraw revert?", "--json").json
    lines = [source[fact["line"] - 1] for fact in hit["answer"]["sections"][0]["facts"]]
    assert "Fault::DeadlinePassed" in lines[0]
    assert "Fault::TooSmall" in lines[1]
    assert hit["answer"]["readAs"] == "why Lender.withdraw can fail"


@pytest.mark.parametrize(
    "question",
    ["what does freezing the market call?", "who can mint a badge?", "who calls the ombudsman?", "who emits rain?"],
)
def test_absence_is_never_asserted_on_a_guess(lender, cli, question):
    reply = cli("explain", question).out
    assert "None seen" not in reply
    assert "No entry point" not in reply


HIDDEN = """
//- lender/src/hidden.rs
use soroban_sdk::{contract, contractimpl, Env};
use crate::Fault;

pub enum RequestType { Supply, Borrow }
pub struct Book;
impl Book {
    pub fn settle(&self) -> Result<(), Fault> { Err(Fault::Halted) }
}

#[contract]
pub struct Desk;
#[contractimpl]
impl Desk {
    pub fn close(e: Env) { elsewhere::load(&e).settle(); }
}
"""


def test_what_is_not_seen_through_is_not_told_as_absent(project, cli):
    open_shop(project, cli, LENDER.replace("mod limits;", "mod limits;\nmod hidden;") + HIDDEN.lstrip())
    for question, said in {
        "what does `close` emit?": "Cannot be told",
        "which events does the desk publish?": "There may be more in what is not seen through",
        "who calls Book::settle?": "could not be resolved\n    Desk.close",
        "what raises Halted?": "Book::settle: Halted",
        "is anything in the desk stored as temporary?": "Key::Offer",  # one Wasm has one storage
        "which request types are there?": "Borrow",
    }.items():
        assert said in cli("explain", question).out, question


def test_a_question_with_no_direct_answer_says_that_it_was_searched_for(lender, cli):
    question = "is the deadline on a full moon in winter?"
    assert cli("explain", question).out.startswith("Read as: a search for its words")
    assert "a search for its words" in data(lender, "search_memory", query=question)["note"]


def test_absence_is_told_of_what_is_named(lender, cli):
    assert "None seen" in cli("explain", "who uses NEVER_USED?").out
    assert "None seen" in cli("explain", "what does `offer` emit?").out


@pytest.mark.parametrize(
    ("words", "found"),
    [
        ("set_shares", "helper:lender::set_shares"),
        ("Quote::get", "helper:lender::Quote::get"),
        ("square utilisation", "helper:lender::curve"),
        ("stale", "helper:lender::Quote::get"),
        ("bad price", "helper:lender::Quote::get"),
        ("max age", "constant:lender::limits::MAX_AGE"),
    ],
)
def test_code_is_found_by_its_names_comments_and_errors(lender, cli, words, found):
    assert found in [hit["id"] for hit in cli("explain", words, "--json").json]
    assert found in [hit["id"] for hit in data(lender, "search_memory", query=words, limit=8)["results"]]


def test_a_kind_of_symbol_is_listed_and_one_is_described(lender, cli):
    listed = cli("explain", "--kind", "constant", "--json").json
    assert [hit["title"] for hit in listed] == ["DAY", "SHARES_TTL", "MAX_AGE", "MIN_AMOUNT", "NEVER_USED"]
    assert "set_shares" in "\n".join(data(lender, "describe_node", id=listed[1]["id"])["story"])
    assert "set_shares" in cli("explain", listed[1]["id"]).out
    assert cli("symbol", listed[1]["id"], "--json").json["name"] == "SHARES_TTL"


def test_an_agent_gets_the_same_answer_in_no_more_characters(lender, cli):
    for question in ("Why would withdraw revert?", "how does withdraw work?", "who calls set_shares?", "price"):
        printed, reply = cli("explain", question).out, data(lender, "search_memory", query=question)
        assert len(json.dumps(reply, separators=(",", ":"), ensure_ascii=False)) <= len(printed) + FRAME, question
        assert reply["answer"].split()[-20:] == printed.partition("See also")[0].split()[-20:]


def test_a_long_list_is_cut_but_still_named_unless_all_is_asked_for(project, cli):
    callers = "".join(f"pub fn a_rather_long_name_{n}() -> u32 {{ DAY }}\n" for n in range(40))
    open_shop(project, cli, LENDER + callers)
    cut, whole = (cli("explain", "who uses DAY?", *flag).out for flag in ([], ["--all"]))
    assert " more: a_rather_long_name_" in cut
    assert len(cut) < len(whole)
    assert "a_rather_long_name_39  [" in whole


@pytest.mark.parametrize(
    "question", ["?", "who", '""', "where is `(`?", "why would ``[ fail?", "谁 writes 钥匙?", "a " * 5000]
)
def test_an_odd_question_is_no_error(lender, cli, question):
    assert cli("explain", question).code == 0
