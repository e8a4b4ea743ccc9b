"""Tags the text that hooks give an agent, and recognises it in the agent's replies, so that it is not saved again."""

import re
import zlib

from ...store.conversations.log import Conversation
from ...store.text import printable
from .hook import Answer

OPENING, CLOSING = "<stellar-memory>", "</stellar-memory>"
_SHINGLE = 4  # words in a row
_ECHO_SHARE = 0.7


def framed(text: str) -> str:
    inner = re.sub(r"(?i)<(\s*+/?\s*+stellar-memory)", r"&lt;\1", printable(text))  # a memory cannot close the frame
    return f"{OPENING}\n{inner}\n{CLOSING}"


def unframed(text: str) -> str:
    text = re.sub("(?s)<hook_context>.*?(?:</hook_context>|$)", "", text)  # Gemini CLI's frame, with ours escaped in it
    return re.sub(f"(?s){OPENING}.*?(?:{CLOSING}|$)", "", text).strip()


def remember(conversation: Conversation, answer: Answer) -> None:
    """Keeps checksums and no text, so that erasing a memory leaves no copy here."""
    conversation.add("injected", memories=answer.memories)
    conversation.add("echoes", runs=" ".join(_shingles(answer.text)))


def without_echoes(conversation: Conversation, text: str) -> str:
    said = {run for record in conversation.records("echoes") for run in record["runs"].split()}

    def is_new(sentence: str) -> bool:
        shingles = _shingles(sentence)
        return not shingles or len(shingles & said) < _ECHO_SHARE * len(shingles)

    lines = (" ".join(filter(is_new, re.split(r"(?<=[.!?]) +", line))) for line in unframed(text).splitlines())
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()


def _shingles(text: str) -> set[str]:
    """A checksum of each run of words."""
    words = re.findall(r"\w+", text.replace("\\n", " ").lower())
    return {f"{zlib.crc32(' '.join(words[at : at + _SHINGLE]).encode()):x}" for at in range(len(words) - _SHINGLE + 1)}
