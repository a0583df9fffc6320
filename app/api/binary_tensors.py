"""The protocol's binary extension: a body is JSON, and then some of its tensors as plain bytes."""

import json
import math
import struct
from collections.abc import Collection, Iterator
from typing import Any

import numpy as np
from fastapi import Response

from app.api.bodies import strict_json
from app.api.tensors import InferenceRequest, InferenceResponse, OutputTensor
from spinet.core.errors import InvalidInputError, pointer_to
from spinet.core.limits import Limits

HEADER = "Inference-Header-Content-Length"  # the size of the JSON

_SIZE = struct.Struct("<I")  # which stands before each text
_DTYPES = {"BOOL": "?", "FP16": "<f2", "FP32": "<f4", "FP64": "<f8"} | {
    f"{name}{8 * size}": f"<{kind}{size}"
    for name, kind in (("INT", "i"), ("UINT", "u"))
    for size in (1, 2, 4, 8)
}


def read_body(raw: bytes, json_size: str | None, limits: Limits) -> Any:
    """Parse the body, with each binary tensor's values in its `data`, as if they were JSON."""
    if json_size is None:
        return strict_json(raw, limits)
    if not (json_size.isdecimal() and len(json_size) < 20 and int(json_size) <= len(raw)):
        raise InvalidInputError(f"{HEADER} must be the size of the JSON that opens the body.")
    body, rest = strict_json(raw[: int(json_size)], limits), memoryview(raw)[int(json_size) :]
    for at, tensor in enumerate(_binary_inputs(body)):
        if tensor is None:
            continue
        size = tensor["parameters"]["binary_data_size"]
        try:
            if type(size) is not int or not 0 <= size <= len(rest):
                raise ValueError("the body is shorter than binary_data_size")
            tensor["data"], rest = _values(rest[:size], str(tensor.get("datatype"))), rest[size:]
        except (ValueError, struct.error) as error:
            message = f"The bytes of input {at + 1} cannot be read ({error})."
            raise InvalidInputError(message, pointer_to("inputs", at)) from None
    if rest:
        raise InvalidInputError(f"The body has {len(rest):,} bytes that belong to no input.")
    return body


def binary_outputs(request: InferenceRequest, answer: InferenceResponse) -> set[str]:
    by_default = (request.parameters or {}).get("binary_data_output", False)
    asked = {output.name: output.parameters or {} for output in request.outputs or []}
    names = (output.name for output in answer.outputs)
    return {name for name in names if asked.get(name, {}).get("binary_data", by_default) is True}


def response(answer: InferenceResponse, binary: Collection[str]) -> Response:
    body, tails = answer.model_dump(exclude_none=True), []
    for tensor, fields in zip(answer.outputs, body["outputs"], strict=True):
        if tensor.name in binary:
            tails.append(_bytes(tensor))
            fields["parameters"] = {"binary_data_size": len(tails[-1])}
            del fields["data"]
    head = json.dumps(body).encode()
    headers = {HEADER: str(len(head))}
    return Response(
        b"".join([head, *tails]), headers=headers, media_type="application/octet-stream"
    )


def _binary_inputs(body: Any) -> Iterator[dict[str, Any] | None]:
    """None for any other. What is malformed is left for validation to name."""
    inputs = body.get("inputs") if isinstance(body, dict) else None
    for tensor in inputs if isinstance(inputs, list) else []:
        parameters = tensor.get("parameters") if isinstance(tensor, dict) else None
        yield tensor if isinstance(parameters, dict) and "binary_data_size" in parameters else None


def _values(data: memoryview, datatype: str) -> list[Any]:
    """NaN is how an array says that a value is missing."""
    if datatype == "BYTES":
        return list(_texts(data))
    if datatype not in _DTYPES:
        raise ValueError("its datatype is not known")
    numbers = np.frombuffer(data, _DTYPES[datatype])
    if np.isinf(numbers).any():
        raise ValueError("it holds an infinite number")
    return [None if math.isnan(number) else number for number in numbers.tolist()]


def _texts(data: memoryview) -> Iterator[str]:
    while data:
        end = _SIZE.size + _SIZE.unpack_from(data)[0]
        if end > len(data):
            raise ValueError("a text is cut short")
        yield str(data[_SIZE.size : end], "utf-8")
        data = data[end:]


def _bytes(tensor: OutputTensor) -> bytes:
    if tensor.datatype != "BYTES":
        return np.array(tensor.data, _DTYPES[tensor.datatype]).tobytes()
    return b"".join(_SIZE.pack(len(text)) + text for text in map(str.encode, tensor.data))
