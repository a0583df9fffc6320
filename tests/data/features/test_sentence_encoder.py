"""Encoders other than the default one, as tiny graphs that look each token's vector up."""

import json
import os
import subprocess
import sys

import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper
from sklearn.preprocessing import normalize

from spinet.core.errors import ConflictError
from spinet.data.features import sentence_encoder
from spinet.data.features.embedding import Embedding

WORDS = {"[UNK]": 0, "red": 1, "green": 2, "blue": 3}
VECTORS = np.random.default_rng(0).normal(size=(4, 300)).astype(np.float32)
TEXTS, TOKENS = ["green blue red", "blue"], [VECTORS[[2, 3, 1]], VECTORS[[3]]]
POOLINGS = {
    "mean_tokens": lambda tokens: tokens.mean(axis=0),
    "cls_token": lambda tokens: tokens[0],
    "lasttoken": lambda tokens: tokens[-1],
    "max_tokens": lambda tokens: tokens.max(axis=0),
}


@pytest.fixture
def export(tmp_path, monkeypatch):
    def write(pooling=None, *, more_inputs=(), pools=False, vectors=VECTORS):
        nodes = [helper.make_node("Gather", ["vectors", "input_ids"], ["tokens"])]
        outputs = [helper.make_tensor_value_info("tokens", TensorProto.FLOAT, [None, None, 300])]
        if pools:
            nodes.append(helper.make_node("Gather", ["tokens", "zero"], ["pooled"], axis=1))
            outputs = [helper.make_tensor_value_info("pooled", TensorProto.FLOAT, [None, 300])]
        inputs = [
            helper.make_tensor_value_info(name, TensorProto.INT64, [None, None])
            for name in ("input_ids", *more_inputs)
        ]
        constants = map(numpy_helper.from_array, (vectors, np.array(0)), ("vectors", "zero"))
        graph = helper.make_graph(nodes, "encoder", inputs, outputs, list(constants))
        model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
        for folder in ("onnx", "1_Pooling"):
            (tmp_path / folder).mkdir(exist_ok=True)
        (tmp_path / "onnx/weights").unlink(missing_ok=True)
        onnx.save(
            model, tmp_path / "onnx/model.onnx", save_as_external_data=True, location="weights"
        )
        tokeniser = {
            "version": "1.0",
            "pre_tokenizer": {"type": "Whitespace"},
            "model": {"type": "WordLevel", "vocab": WORDS, "unk_token": "[UNK]"},
        }
        (tmp_path / "tokenizer.json").write_text(json.dumps(tokeniser))
        if pooling:
            settings = {f"pooling_mode_{mode}": mode == pooling for mode in POOLINGS}
            (tmp_path / "1_Pooling/config.json").write_text(json.dumps(settings))
        monkeypatch.setenv("SPINET_EMBEDDING_MODEL", str(tmp_path))
        sentence_encoder.load.cache_clear()

    return write


@pytest.mark.parametrize("pooling", POOLINGS)
def test_tokens_are_pooled_as_the_model_says(export, pooling):
    export(pooling, more_inputs=["attention_mask", "position_ids"])
    expected = normalize(list(map(POOLINGS[pooling], TOKENS)))
    np.testing.assert_allclose(Embedding.of_settings()(TEXTS), expected, atol=1e-6)


def test_a_pooled_output_is_taken_as_it_is(export):
    export(pools=True)
    np.testing.assert_allclose(Embedding.of_settings()(TEXTS), normalize(VECTORS[2:]), atol=1e-6)


@pytest.mark.parametrize(
    ("fields", "words"),
    [({}, "1_Pooling"), ({"pooling": "cls_token", "more_inputs": ["task_id"]}, "task_id")],
)
def test_what_would_be_a_guess_is_refused(export, fields, words):
    export(**fields)
    with pytest.raises(ConflictError, match=words):
        Embedding.of_settings()


def test_other_weights_are_noticed_and_a_stored_classifier_keeps_its_mean(export):
    export("cls_token")
    recorded = Embedding.of_settings()
    of_an_earlier_release = Embedding(recorded.model, recorded.digest)
    expected = normalize(list(map(POOLINGS["mean_tokens"], TOKENS)))
    np.testing.assert_allclose(of_an_earlier_release(TEXTS), expected, atol=1e-6)
    export("cls_token", vectors=-VECTORS)
    with pytest.raises(ConflictError, match="differ"):
        recorded(TEXTS)


WITHOUT_THE_HUB = """
import os, sys
import huggingface_hub

def watch(event, arguments):
    if event == "import" and arguments[0] == "onnxruntime":
        print(os.environ.get("ORT_DISABLE_TELEMETRY"))

sys.addaudithook(watch)
huggingface_hub.hf_hub_download = None
from spinet.data.features.embedding import Embedding
print(Embedding.of_settings().revision)
"""


@pytest.mark.slow
def test_the_default_is_pinned_and_loads_from_the_cache_with_no_telemetry():
    try:
        revision = Embedding.of_settings().revision
    except ConflictError as error:
        pytest.skip(f"The default encoder cannot be downloaded. {error}")
    variables = {name: value for name, value in os.environ.items() if not name.startswith("ORT_")}
    printed = subprocess.check_output([sys.executable, "-c", WITHOUT_THE_HUB], env=variables)
    assert printed.decode().split() == ["1", revision]
    assert revision == sentence_encoder._DEFAULT_REVISION
