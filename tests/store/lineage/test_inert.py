import re

import pytest
from markdown_it import MarkdownIt

from soroban_memory.store.lineage.impact_text import inert
from support.memories import save
from support.pages import CONTRACT
from support.workspaces import commit_all, workspace, write_files

LIVE = [
    "ask @ada, (@org/team) and _@bob_",
    "fixes #12, GH-12, gh-12, owner/repo#12 and !12",
    "[click](https://example.invalid) ![](//example.invalid/x.png) [a]: b www.example.invalid",
    "<img src=x> <!-- <details>",
    r"&#64;ada &commat;ada &num;12 GH\-12 \`@ada\` ` @ada ``@ada` @bob`@eve",
]


def live_parts(markdown):
    """What a forge would act on: markup, and mentions or references in the text outside code."""
    tokens = [child for block in MarkdownIt().parse(markdown) for child in block.children or [block]]
    markup = [each.type for each in tokens if re.match("html|link|image", each.type)]
    texts = [each.content for each in tokens if each.type == "text"]
    return markup + [text for text in texts if re.search(r"(?i)@\w|[#!]\d|gh-\d|://|www\.", text)]


@pytest.mark.parametrize("text", LIVE)
def test_no_mention_link_or_html_stays_active(text):
    assert live_parts(text) and not live_parts(f"- {inert(text)}")


def test_ordinary_text_reads_as_it_was():
    assert inert("Anyone may call `Vec<T>` (see #12).") == "Anyone may call `Vec<T>` (see `#12`)."


def test_the_comment_of_impact_is_inert(cli, project):
    write_files(project.root, workspace(CONTRACT))
    cli("scan", "--offline")
    commit_all(project.root)
    save(cli, "Ask @ada about #12", "She knows.", "--shared", "--anchor", "till/src/lib.rs")
    write_files(project.root, workspace(CONTRACT.replace("// more", "pub fn open(e: Env) {}")) | {"@bob #13.txt": ""})
    comment = cli("impact").out
    assert "@ada" in comment and not live_parts(comment)
