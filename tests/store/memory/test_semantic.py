"""Search by meaning, with a tiny ONNX model made here: a table that gives synonyms one vector."""

import socket

import pytest

pytest.importorskip("onnxruntime", reason="the semantic extra has no wheel for this Python")

import numpy
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers

from soroban_memory.store.search import embedder
from support.memories import found, save

SYNONYMS = [("refunds", "reimbursement"), ("fees", "commission"), ("oracle", "feed")]


def message(**fields):
    """Protocol buffers: `f3=…` is field 3."""

    def varint(number):
        return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)

    def field(number, value):
        if isinstance(value, list):
            return b"".join(field(number, each) for each in value)
        if isinstance(value, int):
            return varint(number << 3) + varint(value)
        raw = value.encode() if isinstance(value, str) else value
        return varint(number << 3 | 2) + varint(len(raw)) + raw

    return b"".join(field(int(name[1:]), value) for name, value in fields.items())


@pytest.fixture
def model(tmp_path):
    folder = tmp_path / "model"
    (folder / "onnx").mkdir(parents=True)
    words = ["[UNK]", *(word for pair in SYNONYMS for word in pair)]
    tokenizer = Tokenizer(models.WordLevel({word: at for at, word in enumerate(words)}, "[UNK]"))
    tokenizer.normalizer, tokenizer.pre_tokenizer = normalizers.Lowercase(), pre_tokenizers.Whitespace()
    tokenizer.save(str(folder / "tokenizer.json"))
    table = numpy.vstack([numpy.zeros(3), numpy.eye(3).repeat(2, axis=0)]).astype("<f4")
    graph = message(
        f1=message(f1=["table", "input_ids"], f2="tokens", f4="Gather"),
        f2="synonyms",
        f5=message(f1=list(table.shape), f2=1, f8="table", f9=table.tobytes()),
        f11=message(f1="input_ids", f2=message(f1=message(f1=7))),
        f12=message(f1="tokens", f2=message(f1=message(f1=1))),
    )
    (folder / "onnx/model_quantized.onnx").write_bytes(message(f1=8, f7=graph, f8=message(f2=13)))
    return folder


@pytest.fixture(autouse=True)
def no_network(monkeypatch):
    monkeypatch.setattr(socket, "socket", lambda *_, **__: pytest.fail("nothing may be downloaded"))


def test_search_blends_meaning_in_from_index_until_drop(cli, project, model):
    refunds, _ = save(cli), save(cli, "Fees round up", "Otherwise dust is free.")
    assert cli("index", "--dry-run", "--json").json["pending"] == 2
    assert found(cli, "reimbursement") == []
    assert cli("index", "--model", model, "--json").json["embedded"] == 2
    assert cli("index", "--json").json["embedded"] == 0
    assert found(cli, "reimbursement", "--strict") == [refunds]
    assert found(cli, "feed", "--strict") == []
    assert cli("index", "--drop", "--json").json == {"dropped": True}
    assert (found(cli, "reimbursement"), project.vault.exists()) == ([], False)


def test_embeddings_follow_saves_edits_and_retirements(cli, model):
    cli("index", "--model", model)
    memory_id = save(cli)
    assert found(cli, "reimbursement", "--strict") == [memory_id]
    cli("edit", memory_id, "--title", "The oracle lags")
    assert (found(cli, "reimbursement", "--strict"), found(cli, "feed", "--strict")) == ([], [memory_id])
    cli("retire", memory_id, "--reason", "mended")
    assert found(cli, "feed") == []


def test_an_exact_word_that_the_model_does_not_know_is_still_found(cli, model):
    _, exact = save(cli), save(cli, "Use div_ceil", "It rounds up.")
    cli("index", "--model", model)
    assert found(cli, "div_ceil")[0] == found(cli, "div_ceil \udcff")[0] == exact


@pytest.mark.parametrize("lost", ["model", "vectors"])
def test_without_the_model_or_the_vectors_words_answer_and_doctor_says_so(cli, project, model, lost):
    memory_id = save(cli)
    cli("index", "--model", model)
    if lost == "model":
        (model / "tokenizer.json").unlink()
    else:
        next(project.cache.glob("vectors-*")).write_bytes(b"rubbish" * 999)
    assert found(cli, "refunds") == [memory_id]
    assert "Run `index`" in cli("doctor").out


def test_index_names_what_it_lacks(cli, model, monkeypatch):
    (model / "onnx/model_quantized.onnx").write_bytes(b"rubbish")
    assert "does not load" in cli("index", "--model", model).err
    monkeypatch.setattr(embedder, "is_installed", lambda: False)
    assert "`semantic`" in cli("index").err
