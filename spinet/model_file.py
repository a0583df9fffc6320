"""A network or a classifier as one file, for the library and for any server.

The file is an archive followed by its SHA-256. What comes in is not trusted: a network is rebuilt
from spinet.networks.view import FARTHEST
from its checked view, and a classifier must predict a row before it is accepted.
"""

import hashlib
import json
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from spinet.core.archive import Archive
from spinet.core.arrays import Array
from spinet.core.errors import ConflictError, TooMuchWorkError, UnreadableFileError
from spinet.core.limits import Limits
from spinet.core.notices import Notice
from spinet.core.operation import Context
from spinet.core.schema import Request
from spinet.data.table import Column, Table
from spinet.data.table.values import tidy
from spinet.multilabel.curves import CURVES
from spinet.multilabel.fitted import FittedClassifier
from spinet.multilabel.prediction import PredictionRequest, Predictor
from spinet.multilabel.review import MOST_SUSPECTS
from spinet.multilabel.suspects import SUSPECTS, SuspectsRequest
from spinet.networks.fitted import FittedNetwork
from spinet.networks.registry import model_for
from spinet.networks.request import NetworkRequest
from spinet.networks.view import FARTHEST, NetworkView

_DIGEST_BYTES = 32


@dataclass(frozen=True)
class ModelFile:
    kind: str
    view: str  # JSON
    payload: Array  # bytes; empty for a network, whose rows stay behind


_ARCHIVE = Archive(ModelFile)


def write_model_file(model: FittedNetwork | FittedClassifier) -> bytes:
    kind, payload = "network", b""
    if isinstance(model, FittedClassifier):
        kind, payload = "classifier", model.dump()
    view = model.view.model_dump_json(by_alias=True)
    content = _ARCHIVE.dump(ModelFile(kind, view, np.frombuffer(payload, np.uint8)))
    return content + hashlib.sha256(content).digest()


def read_model_file(content: bytes, limits: Limits) -> FittedNetwork | FittedClassifier:
    body, digest = content[:-_DIGEST_BYTES], content[-_DIGEST_BYTES:]
    try:
        if hashlib.sha256(body).digest() != digest:
            raise ValueError("its checksum is wrong")
        file = _ARCHIVE.load(body)
        view = json.loads(file.view)
        json.dumps(view, allow_nan=False, ensure_ascii=False).encode()  # both must be servable
        if file.kind == "network":
            return _network(NetworkView.model_validate(view), limits)
        return _classifier(view, file.payload.tobytes(), limits)
    except (ConflictError, TooMuchWorkError):
        raise
    except Exception:  # a damaged archive can break anything
        raise UnreadableFileError(
            "This is not a model file, or it is damaged. Get one from `save`, or from /export "
            "under a network or a classifier. A server takes it by `curl --data-binary @FILE`."
        ).as_case("not-a-model") from None


def _network(view: NetworkView, limits: Limits) -> FittedNetwork:
    n_nodes, settings = len(view.nodes), view.graph.settings
    limits.check_work("max_nodes", n_nodes, "The network has {} nodes", "Send a smaller one")
    for node in view.nodes:
        if node.id != tidy(node.id) or max(abs(node.x), abs(node.y)) > FARTHEST:
            raise ValueError("its nodes are not as Spinet makes them")
    if len({node.label or node.id for node in view.nodes}) < n_nodes:
        raise ValueError("its nodes cannot be told apart")
    if view.graph.n_rows is not None:
        request = NetworkRequest.model_validate(settings)
        request.check_fields()
        if request.as_recorded().keys() - settings.keys() or (request.min_sum or 0) > n_nodes:
            raise ValueError("its settings are not as Spinet records them")
    parameters = model_for(settings["method"]).rebuild(view)
    notices = _as_imported(view.notices)
    return FittedNetwork(parameters, view.graph, view.nodes, notices, name=view.name)


def _classifier(fields: dict[str, Any], payload: bytes, limits: Limits) -> FittedClassifier:
    classifier = FittedClassifier.load(fields, payload)
    view = classifier.view
    blanks = Table([Column.from_cells(name, np.full(1, np.nan)) for name in view.features])
    trial = Predictor(PredictionRequest(top_k=1, explain=True), limits, classifier, blanks).whole()
    if classifier.trained.review:
        CURVES.run(Request(), Context(limits), classifier)
        SUSPECTS.run(SuspectsRequest(limit=MOST_SUSPECTS), Context(limits), classifier)
    if trial.labels != view.labels or np.isfinite(trial.scores).sum() != len(view.labels):
        raise ValueError("its model does not fit its description")
    return replace(classifier, view=view.model_copy(update={"notices": _as_imported(view.notices)}))


def _as_imported(notices: list[Notice]) -> list[Notice]:
    imported = Notice("imported", "This came from a model file. Its dataset stayed behind.")
    return [notice for notice in notices if notice != imported] + [imported]
