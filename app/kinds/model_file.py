"""A network or a classifier as one file, to take to another server.

The file is an archive followed by its SHA-256. What comes in is not trusted: a network is rebuilt
from its checked view, and a classifier must predict a row before it is stored.
"""

import hashlib
import json
from dataclasses import dataclass
from typing import Any

import numpy as np

from app.kinds.base import NewObject, Stored
from app.kinds.classifier_object import CLASSIFIER, Classifier, TrainedClassifier
from app.kinds.classifier_queries import PredictionRequest, Predictor
from app.kinds.network import NetworkRequest
from app.kinds.network_import import NetworkImport, checked_model
from app.kinds.network_object import ARCHIVE, NETWORK, Network
from spinet.core.archive import Archive
from spinet.core.arrays import Array
from spinet.core.errors import ConflictError, TooMuchWorkError, UnreadableFileError
from spinet.core.limits import Limits
from spinet.core.notices import Notice
from spinet.data.table import Column, Table

_DIGEST_BYTES = 32


@dataclass(frozen=True)
class ModelFile:
    kind: str
    view: str  # JSON
    payload: Array  # bytes; empty for a network, whose rows stay behind


_ARCHIVE = Archive(ModelFile)


def write_model_file(kind: str, view: Stored, payload: bytes = b"") -> bytes:
    file = ModelFile(kind, view.model_dump_json(by_alias=True), np.frombuffer(payload, np.uint8))
    content = _ARCHIVE.dump(file)
    return content + hashlib.sha256(content).digest()


def read_model_file(content: bytes, limits: Limits) -> NewObject:
    body, digest = content[:-_DIGEST_BYTES], content[-_DIGEST_BYTES:]
    try:
        if hashlib.sha256(body).digest() != digest:
            raise ValueError("its checksum is wrong")
        file = _ARCHIVE.load(body)
        view = json.loads(file.view)
        json.dumps(view, allow_nan=False, ensure_ascii=False).encode()  # both must be servable
        if file.kind == NETWORK.name:
            return _network(Network.model_validate(view), limits)
        return _classifier(Classifier.model_validate(view), file.payload.tobytes(), limits)
    except (ConflictError, TooMuchWorkError):
        raise
    except Exception:  # a damaged archive can break anything
        raise UnreadableFileError(
            "This is not a model file, or it is damaged. Get one from /export under a network or a "
            "classifier, and send it with `curl --data-binary @FILE`."
        ) from None


def _network(view: Network, limits: Limits) -> NewObject:
    limits.check_work(
        "max_nodes", len(view.nodes), "The network has {} nodes", "Send a smaller one"
    )
    names, thresholds = [n.id for n in view.nodes], [n.threshold for n in view.nodes]
    known = NetworkImport(nodes=names, weights=view.weights().tolist(), thresholds=thresholds)
    network = checked_model(known, limits)
    if network.names != names or not all(abs(n.x) <= 1 >= abs(n.y) for n in view.nodes):
        raise ValueError("its nodes are not as this service makes them")
    if view.graph.n_rows is not None:
        NetworkRequest.model_validate(view.graph.settings | {"dataset_id": ""})
    view.graph.dataset_id = None
    return NETWORK.product(_imported(view), ARCHIVE.dump(network))


def _classifier(view: Classifier, payload: bytes, limits: Limits) -> NewObject:
    classifier: TrainedClassifier = CLASSIFIER.load(payload)
    blanks = Table([Column.from_cells(name, np.full(1, np.nan)) for name in view.features])
    trial = Predictor(classifier, blanks, PredictionRequest(rows=[[]])).whole(limits)
    if trial.labels != view.labels or np.isfinite(trial.scores).sum() != len(view.labels):
        raise ValueError("its model does not fit its description")
    return CLASSIFIER.product(_imported(view), payload)


def _imported(view: Stored) -> dict[str, Any]:
    notice = Notice("imported", "This came from a model file. Its dataset stayed behind.")
    notices = [own for own in view.notices if own != notice]
    return view.model_dump(by_alias=True) | {"notices": [*notices, notice]}
