from hypothesis import given, settings
from hypothesis import strategies as st

from soroban_memory.widgets.blocks import Fields, Heading, Neighbourhood, Paragraph, Source
from soroban_memory.widgets.text import clean

TEXT = st.text(st.sampled_from([*'ab [/]#<>(."é字\n\t\r\x1b\x9b']), max_size=200)


def drawn(block, width):
    return [line.text for line in block.lines(width)]


@given(TEXT, st.integers(30, 100))
@settings(derandomize=True, deadline=None, max_examples=60)
def test_any_text_fits_the_width_without_control_characters(text, width):
    blocks = [
        Paragraph(text),
        Heading("Source", text),
        Fields((((text, ""), (((text, ""),),)),)),
        Source("a.rs", 9, tuple(text.split("\n"))),
        Neighbourhood(text, (("called by", (text,)),), (("reads", (text, text)),)),
    ]
    for block in blocks:
        for line in block.lines(width):
            assert line.cell_length <= width and line.text.isprintable()


@given(TEXT, st.integers(10, 100))
@settings(derandomize=True, deadline=None, max_examples=60)
def test_wrapping_loses_no_character(text, width):
    assert "".join("".join(drawn(Paragraph(text), width)).split()) == "".join(clean(text).split())


def test_source_keeps_its_line_numbers_across_blank_and_long_lines():
    code = "", "    fn pay() {", "        env.storage().instance().set(key, value);", ""
    assert drawn(Source("a.rs", 9, code, frozenset([11])), 36) == [
        "  9│ ",
        " 10│ fn pay() {",
        ">11│     env.storage().instance()",
        "   │     ↪ .set(key, value);",
        " 12│ ",
    ]
