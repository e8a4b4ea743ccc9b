# pyright: basic
"""A sentence model run with ONNX, and exact nearest neighbours among its vectors. Only `fetch` uses the network."""

import os
from collections.abc import Iterable
from functools import cache, lru_cache
from importlib.util import find_spec
from typing import Any

from ..errors import Failure

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
_WEIGHTS, _TOKENIZER = "onnx/model_quantized.onnx", "tokenizer.json"
_MAX_TOKENS = 256


def is_installed() -> bool:
    return all(map(find_spec, ("numpy", "onnxruntime", "tokenizers", "huggingface_hub")))


def fetch(model: str) -> str:
    """The folder of a model: the one named, or a download by name from Hugging Face."""
    if not is_installed():
        raise Failure("Embeddings need the extra `semantic`. In a checkout: pip install '.[semantic]'.")
    if os.path.isdir(model):
        if not is_there(model):
            raise Failure(f"{model} must hold {_TOKENIZER} and {_WEIGHTS}.")
        return os.path.abspath(model)
    from huggingface_hub import hf_hub_download

    try:
        hf_hub_download(model, _WEIGHTS)
        return os.path.dirname(hf_hub_download(model, _TOKENIZER))
    except Exception as error:  # the hub's client raises its own errors and its HTTP library's
        cause = str(error).strip().partition("\n")[0]
        raise Failure(f"Could not download {model}: {cause} Check the network, or give --model a folder.") from error


def is_there(folder: str) -> bool:
    return all(os.path.isfile(os.path.join(folder, name)) for name in (_WEIGHTS, _TOKENIZER))


def embed(folder: str, text: str) -> Any:
    """A unit vector for the whole text."""
    return _unit(_tokens(folder, text).mean(axis=0))


def coverage(folder: str, query: str, text: str) -> float:
    """How well each token of the query is met by some token of the text: late interaction, as in ColBERT."""
    similarities = _unit(_tokens(folder, query)) @ _unit(_tokens(folder, text)).T
    return float(similarities.max(axis=1).mean())


def _unit(vectors: Any) -> Any:
    import numpy

    return vectors / numpy.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-9)


@lru_cache(maxsize=32)
def _tokens(folder: str, text: str) -> Any:
    """A vector a token. One text at a time: an int8 model scales by the batch, so a batch would change the result."""
    import numpy

    tokenizer, session = _load(folder)
    encoded = tokenizer.encode(text[: _MAX_TOKENS * 16].encode(errors="replace").decode())
    known = {"input_ids": encoded.ids, "attention_mask": encoded.attention_mask, "token_type_ids": encoded.type_ids}
    inputs = {each.name: numpy.array([known[each.name]], numpy.int64) for each in session.get_inputs()}
    return session.run(None, inputs)[0][0].astype(numpy.float32)


@cache
def _load(folder: str) -> tuple[Any, Any]:
    import onnxruntime
    from tokenizers import Tokenizer

    try:
        tokenizer = Tokenizer.from_file(os.path.join(folder, _TOKENIZER))
        tokenizer.no_padding()
        tokenizer.enable_truncation(_MAX_TOKENS)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # short texts gain nothing from more, and idle threads spin
        weights = os.path.join(folder, _WEIGHTS)
        return tokenizer, onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # both libraries raise bare exceptions
        raise Failure(f"The model in {folder} does not load. Delete it and run `index` again.") from error


class Vectors:
    def __init__(self) -> None:
        self._ids: list[str] = []
        self._places: dict[str, int] = {}
        self._bytes = bytearray()  # grows without copying what is there

    def put(self, rows: Iterable[tuple[str, bytes]]) -> None:
        for name, vector in rows:
            place = self._places.setdefault(name, len(self._ids))
            if place == len(self._ids):
                self._ids.append(name)
            self._bytes[place * len(vector) : (place + 1) * len(vector)] = vector

    def cosines(self, query: Any, nearest: int, also: list[str]) -> dict[str, float]:
        """Of the `nearest` vectors, and of those named in `also`."""
        import numpy

        if not self._ids:
            return {}
        matrix = numpy.frombuffer(self._bytes, numpy.float32).reshape(len(self._ids), -1)
        scores = numpy.einsum("ij,j->i", matrix, query)  # not `@`, whose threads wait for each other on a busy machine
        top = numpy.argpartition(-scores, min(nearest, len(scores) - 1))[:nearest]
        places = [*top, *(self._places[name] for name in also if name in self._places)]
        return {self._ids[place]: float(scores[place]) for place in places}
