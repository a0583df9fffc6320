"""The stored form of datasets and models: a zip of plain arrays and one JSON document.

Nothing is pickled, and only the dataclasses that an archive is given can come out of it. Their
class and field names are part of the format, so a new field needs a default, and any other change
needs a new `FORMAT_VERSION` with a conversion in `load`.
"""

import io
import json
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np
from scipy import sparse

from app.arrays import Array
from app.errors import ConflictError

FORMAT_VERSION = 1


class Archive:
    def __init__(self, *types: type) -> None:
        self._types = {kind.__name__: kind for kind in types}

    def dump(self, value: Any) -> bytes:
        arrays: dict[str, Any] = {}
        document = {"format": FORMAT_VERSION, "value": self._encode(value, arrays)}
        arrays["document"] = np.frombuffer(json.dumps(document).encode(), np.uint8)
        buffer = io.BytesIO()
        np.savez(buffer, allow_pickle=False, **arrays)
        return buffer.getvalue()

    def load(self, payload: bytes) -> Any:
        with np.load(io.BytesIO(payload), allow_pickle=False) as arrays:
            document = json.loads(arrays["document"].tobytes())
            if document["format"] > FORMAT_VERSION:
                raise ConflictError("A later release of Spinet stored this. Upgrade to open it.")
            return self._decode(document["value"], arrays)

    def _encode(self, value: Any, arrays: dict[str, Array]) -> Any:
        def each(parts: dict[str, Any]) -> dict[str, Any]:
            return {key: self._encode(part, arrays) for key, part in parts.items()}

        if value is None or isinstance(value, str | int | float):
            return value
        if isinstance(value, np.generic):
            return value.item()
        if isinstance(value, list):
            return [self._encode(item, arrays) for item in value]
        if isinstance(value, dict):
            return {"type": "dict", "parts": each(value)}
        if isinstance(value, np.ndarray):
            key = str(len(arrays))
            arrays[key] = value
            return {"type": "array", "key": key}
        if isinstance(value, sparse.csr_array):
            parts = {name: getattr(value, name) for name in ("data", "indices", "indptr")}
            return {"type": "csr", "parts": each(parts | {"shape": list(value.shape)})}
        name = type(value).__name__
        if not is_dataclass(value) or self._types.get(name) is not type(value):
            raise TypeError(f"This archive cannot hold a {name}.")
        return {
            "type": name,
            "parts": each({f.name: getattr(value, f.name) for f in fields(value)}),
        }

    def _decode(self, value: Any, arrays: Any) -> Any:
        if isinstance(value, list):
            return [self._decode(item, arrays) for item in value]
        if not isinstance(value, dict):
            return value
        if value["type"] == "array":
            return arrays[value["key"]]
        parts = {key: self._decode(part, arrays) for key, part in value["parts"].items()}
        if value["type"] == "dict":
            return parts
        if value["type"] == "csr":
            layout = (parts["data"], parts["indices"], parts["indptr"])
            return sparse.csr_array(layout, shape=tuple(parts["shape"]))
        return self._types[value["type"]](**parts)
