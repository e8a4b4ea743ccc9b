"""The short cuts by which a large store is read give what the long way gives, and the wait is counted."""

import re
import shutil

from hypothesis import given
from hypothesis import strategies as st

from soroban_memory.store.memory import claims, recall
from soroban_memory.store.memory.markdown import render
from soroban_memory.store.memory.model import Memory, MemoryFields, dump, load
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


@given(TEXTS, TEXTS, TEXTS, TEXTS)
def test_one_look_at_all_fields_finds_what_a_look_at_each_does(title, what, learned, tag):
    entry = MemoryFields(title, what, learned, tags=[tag])
    assert scrubbed_if_need_be(entry) == scrubbed(entry)[0]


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
