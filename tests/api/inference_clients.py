"""Ask a classifier with each real client, at its defaults: inference_clients.py HOST MODEL

It runs in the clients' own environment, and prints what each got as JSON.
"""

import asyncio
import json
import sys

import kserve
import numpy as np
import tritonclient.http as triton
from tritonclient.utils import InferenceServerException

HOST, MODEL = sys.argv[1:]
COLUMNS = [
    ("tempo", "FP32", np.array([130, np.nan], np.float32)),
    ("review", "BYTES", np.array(["a club track with a synth groove", "müde guitar"], object)),
]


def with_triton():
    client = triton.InferenceServerClient(HOST)
    assert client.is_server_ready()
    assert client.is_model_ready(MODEL)
    inputs = [
        triton.InferInput(name, [2], kind).set_data_from_numpy(x) for name, kind, x in COLUMNS
    ]
    answer = client.infer(MODEL, inputs)
    found = {name: answer.as_numpy(name).tolist() for name in ("scores", "predictions")}
    found["labels"] = [label.decode() for label in answer.as_numpy("labels")]
    try:
        client.infer(MODEL, inputs[:1])
    except InferenceServerException as error:
        found["error"] = str(error)
    return found


async def with_kserve():
    client, url = kserve.InferenceRESTClient(kserve.RESTConfig(protocol="v2")), f"http://{HOST}"
    assert await client.is_server_ready(url)
    assert await client.is_model_ready(url, MODEL)
    inputs = [kserve.InferInput(name, [2], kind) for name, kind, _ in COLUMNS]
    for tensor, (_, _, values) in zip(inputs, COLUMNS, strict=True):
        tensor.set_data_from_numpy(values)
    answer = await client.infer(url, kserve.InferRequest(MODEL, inputs), MODEL)
    found = {output.name: output.as_numpy().tolist() for output in answer.outputs}
    try:
        await client.infer(url, kserve.InferRequest(MODEL, inputs[:1]), MODEL)
    except Exception as error:
        found["error"] = str(error)
    return found


print(json.dumps([with_triton(), asyncio.run(with_kserve())]))
