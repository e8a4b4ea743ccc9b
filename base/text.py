"""Where bytes become text. A BOM names the encoding, and without one it is UTF-8: nothing is guessed.

Libraries that guess one encoding for a whole file (charset-normalizer, ftfy, Beautiful Soup) garble a UTF-8 note into
which another editor has put one byte. webencodings follows the rule of browsers, and leaves such a byte to us.
"""

import codecs
import re
from pathlib import Path


def decode(raw: bytes) -> str:
    """Text as people save it. CRLF and a lone CR both become a newline, as in Python's text files and in Markdown."""
    return plain_newlines(raw.decode() if raw.isascii() else _decode(raw, "stellar-memory.windows")[0])


def read_text(path: Path) -> str:
    return decode(path.read_bytes())


def decode_for_editing(raw: bytes) -> tuple[str, str]:
    """The text, with its own line ends, and its encoding. Stray bytes survive an `encode` with `surrogateescape`."""
    return _decode(raw, "stellar-memory.escape")


def legible(text: str) -> str:
    """Turns escaped stray bytes, from `decode_for_editing` or the command line, into letters as `decode` does."""
    return re.sub("[\udc80-\udcff]+", lambda stray: _windows(stray[0].encode(errors="surrogateescape")), text)


def plain_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _decode(raw: bytes, errors: str) -> tuple[str, str]:
    import webencodings  # pyright: ignore[reportMissingTypeStubs]

    text, encoding = webencodings.decode(raw, "utf-8", errors)  # pyright: ignore[reportUnknownMemberType]
    return text, encoding.name


def _windows(stray: bytes) -> str:
    return stray.decode("cp1252", "replace")


def _read_as_windows(error: UnicodeError) -> tuple[str, int]:
    """A byte that is not UTF-8 most often comes from Windows' Western code page."""
    assert isinstance(error, UnicodeDecodeError)
    return _windows(error.object[error.start : error.end]) if error.encoding == "utf-8" else "\ufffd", error.end


def _escape(error: UnicodeError) -> tuple[str, int]:
    """`surrogateescape`, which itself gives up on damaged UTF-16."""
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("ascii", "surrogateescape"), error.end


codecs.register_error("stellar-memory.windows", _read_as_windows)
codecs.register_error("stellar-memory.escape", _escape)
