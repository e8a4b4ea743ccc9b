import pytest
from hypothesis import given
from hypothesis import strategies as st

from soroban_memory.base.text import decode, decode_for_editing, legible, plain_newlines

TEXT = "The fee is 5 € “at most”\nnaïve\n"


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("bom", "encoding"),
    [("", "utf-8"), ("\ufeff", "utf-8"), ("\ufeff", "utf-16-le"), ("\ufeff", "utf-16-be"), ("", "cp1252")],
)
def test_text_reads_the_same_however_it_was_saved(bom, encoding, newline):
    assert decode((bom + TEXT.replace("\n", newline)).encode(encoding)) == TEXT


def test_a_file_that_two_editors_wrote_loses_nothing_of_either():
    assert decode("字 é\r".encode() + TEXT.encode("cp1252")) == "字 é\n" + TEXT


def test_utf16_that_is_cut_short_is_read_up_to_the_cut():
    cut = "née".encode("utf-16")[:-1]
    assert (decode(cut), decode_for_editing(cut)[0]) == ("né\ufffd", "née")


@given(st.binary().map(b"#".__add__))
def test_text_for_editing_gives_back_its_bytes_and_reads_as_any_other(raw):
    text, encoding = decode_for_editing(raw)
    assert text.encode(encoding, "surrogateescape") == raw
    assert plain_newlines(legible(text)) == decode(raw)
