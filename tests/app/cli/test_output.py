from soroban_memory.app.cli.output import for_terminal

TEXT = "Writes\n  the first key and the second key  [src/storage.rs:12]\n  short  [a.rs:1]"


def test_long_lines_fold_under_their_start_and_a_place_stays_whole():
    assert for_terminal(TEXT, 30, colour=False).split("\n") == [
        "Writes",
        "  the first key and the second",
        "      key  [src/storage.rs:12]",
        "  short  [a.rs:1]",
    ]
    assert for_terminal(TEXT, 40, colour=False).split("\n")[2] == "      [src/storage.rs:12]"


def test_headings_stand_out_and_places_recede():
    heading, _, last = for_terminal(TEXT, 80, colour=True).split("\n")
    assert (heading, last) == ("\x1b[1mWrites\x1b[0m", "  short\x1b[2m  [a.rs:1]\x1b[0m")
