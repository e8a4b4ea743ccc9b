"""The short cuts by which a large store is read give what the long way gives, and the wait is counted."""

import re
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st
from whoosh.index import open_dir

from soroban_memory.store.memory import claims, log_reader, recall, tables
from soroban_memory.store.memory.events import Event
from soroban_memory.store.memory.markdown import render
from soroban_memory.store.memory.model import Actor, Memory, MemoryFields, dump, load
from soroban_memory.store.memory.store import Memories
from soroban_memory.store.memory.validation import scrubbed, scrubbed_if_need_be
from soroban_memory.store.search import words
from soroban_memory.store.search.fulltext import Document, FullText
from soroban_memory.store.search.ranking import rank
from support.memories import lessons, noise, strkey
from support.workspaces import write_files

PHRASE = " ".join(["abandon"] * 11 + ["about"])
PARTS = ["public", "hash", "key", "password is", "API_KEY=", "bearer", "://", "\n", "\x1b", "ada@example.com", PHRASE]
TEXTS = st.lists(st.sampled_from([*PARTS, noise(32), "hunter22", strkey("S")]), max_size=3).map(" ".join)


@given(st.lists(st.builds(MemoryFields, TEXTS, TEXTS, TEXTS, tags=st.lists(TEXTS, max_size=2)), max_size=4))
def test_one_look_at_many_memories_finds_what_a_look_at_each_does(entries):
    assert scrubbed_if_need_be(entries) == [scrubbed(entry)[0] for entry in entries]


@given(st.text("abEs1 -.,_'=<\n\x1c`#é中", max_size=20))
def test_a_text_split_at_its_spaces_has_the_words_of_the_whole(text):
    assert claims._words(text) == re.findall(claims._WORD, text)
    assert words.terms(text) == [term for term in words.terms(text, stop_words=True) if term not in words.STOP_WORDS]


def test_removing_a_document_spares_those_that_share_its_bucket(monkeypatch):
    monkeypatch.setattr("soroban_memory.store.search.fulltext._BUCKETS", 2)
    index = FullText(None)
    index.update((), [Document(str(number), "Fees", "", "They round up.", "fact") for number in range(300)])
    index.update(["7", "299", "never added"], [Document("7", "Rent", "", "It is due.", "fact")])
    assert {each.id for each in rank(index, "fees")} == set(map(str, range(299))) - {"7"}
    assert [each.id for each in rank(index, "rent")] == ["7"]


def test_a_row_keeps_what_json_barely_holds():
    odd = Memory("Fees", "Up", path="/caf\udce9.md", extra={"weight": float("inf"), "count": 10**30})
    assert [load(dump(each)) for each in (odd, odd.but(extra={}))] == [odd, odd.but(extra={})]


def test_an_index_filled_at_once_scores_as_one_that_grew():
    known = lessons()[0]
    documents = [Document(str(at), each.title, each.tags, each.what, "fact") for at, each in enumerate(known)]
    filled, grown = FullText(None), FullText(None)
    filled.update((), [])
    filled.update((), documents)
    grown.update((), [Document("gone", "Fees", "", "They round up.", "fact")])
    grown.update(["gone"], documents)
    for question in (each for lesson in known for each in lesson.questions.values()):
        assert [*rank(filled, question)] == [*rank(grown, question)]
    before = [*rank(filled, known[0].title)]
    filled.optimize()
    assert [*rank(filled, known[0].title)] == before != []


def test_whoosh_reads_a_filled_index_as_one_that_it_wrote(tmp_path):
    documents = [Document(str(at), f"Fee {at % 7}", "", "rent " * (at % 5) + "due", "fact") for at in range(300)]

    def as_read(name, *updates):
        (folder := tmp_path / name).mkdir()
        index = FullText(folder)
        for update in updates:
            index.update((), update)
        if len(updates) > 1:
            index.optimize()
        with open_dir(folder).reader() as reader:
            return {
                term: (
                    (info.weight(), info.doc_frequency(), info.max_weight(), info.min_id(), info.max_id()),
                    (info.min_length(), info.max_length()),
                    [*reader.postings("terms", term).items_as("frequency")],
                )
                for term, info in reader.iter_field("terms")
            }

    assert as_read("filled", documents) == as_read("merged", documents[:1], documents[1:])


@pytest.mark.parametrize("bytes_at_once", [1, 1 << 20])
def test_a_citation_counts_once_however_the_log_is_read(project, monkeypatch, bytes_at_once):
    monkeypatch.setattr(log_reader, "_BYTES_A_REPORT", bytes_at_once)
    monkeypatch.setattr(log_reader, "_BYTES_A_BATCH", bytes_at_once)
    write_files(project.personal / "memories", {"nod_1.md": render(MemoryFields("Fees", "Up", id="nod_1"))})
    memories = Memories(project)
    memories.count()
    verdicts = {2: "useful", 3: "untrue", 4: "useful", 5: "useful"}
    events = [Event(f"evt_{at}", "nod_1", "cited", at, "", "person", {"verdict": it}) for at, it in verdicts.items()]
    first, second, third, last = (event.line() for event in events)
    for more in (third + first + first, last[:20], last[20:-1], "\n" + second + third):
        with memories.places.log.open("a") as log:
            log.write(more)
        memories.refresh()
    for _ in ("as it grew", "afresh"):
        assert memories.events("nod_1")[1:] == events
        assert (memories.get("nod_1").useful, memories.get("nod_1").streak, memories.problems()) == (3, 2, [])
        assert memories.new_event("nod_1", "cited", Actor("person")).lamport == 6
        assert memories.ask(tables.event_ids) == {event.id for event in memories.events("nod_1")}
        memories.rebuild()


def test_each_step_of_a_rebuild_is_counted_to_its_end(project):
    entries = (MemoryFields(f"Lesson {number}", "By hand", id=f"nod_{number}") for number in range(60))
    write_files(project.personal / "memories", {f"{each.id}.md": render(each) for each in entries})
    Memories(project).count()
    shutil.rmtree(project.cache)
    memories, steps = Memories(project), []
    memories.progress = lambda *step: steps.append(step)
    recall.search(memories, "lesson")
    names = ("Reading memories", "Applying their events", "Indexing memories")
    assert steps == [(name, done, 60) for name in names for done in (0, 50, 60)]
