"""Bring what an earlier release stored into today's form. No other module knows of releases.

An object is stored as an archive and a JSON view. Release 0.1.0 wrote archive format 1, and 0.2.0
format 2. Views have no version, so their upgrade fills in what is absent and changes nothing else.
"""

import json
from collections.abc import Mapping
from typing import Any

import numpy as np

Fields = dict[str, Any]
Types = Mapping[str, type]

_RENAMED_CLASSES = {
    "Ballot": "VoteRule",
    "Tally": "VoteSum",
    "View": "Scaling",
    "NamedModel": "StoredNetwork",
}
_RENAMED_FIELDS = {
    "Members": {"ballot": "vote_rule"},
    "Ensemble": {"tally": "vote_sum"},
    "StoredNetwork": {"model": "parameters"},
    **{name: {"view": "scaling"} for name in ("Anchors", "Examples", "Forest", "Perceptron")},
}
# Notices of 0.1.0 have no severity. Those with these codes are warnings.
_WARNINGS = frozenset({
    "header-assumed", "sheet", "words-among-numbers",
    "many-rows-dropped", "no-variance", "no-variance-given-min-sum", "identical-columns",
    "separation", "determined-nodes", "not-converged", "empty-network",
    "baseline-differs", "draws-without-variance", "few-draws", "groups-overlap", "min-sum-ignored",
    "no-shift",
    "constant-labels", "labels-left-out", "training-data", "unknown-categories", "unknown-text",
})  # fmt: skip


def upgraded_object(name: str, parts: Fields, types: Types) -> Any:
    """Make today's object from the class name and the decoded fields of an earlier archive."""
    name = _RENAMED_CLASSES.get(name, name)
    renamed = _RENAMED_FIELDS.get(name, {})
    parts = {renamed.get(field, field): value for field, value in parts.items()}
    match name:
        case "Notice":
            parts = _with_severity(parts)
        case "Origin":
            parts["design"] = types["Design"](len(parts["rows"]))
        case "FitSettings":
            return _settings_of_model(parts, types)
        case "ModelFile":
            return _model_file(parts, types)
    return types[name](**parts)


def upgraded_view(view: Fields) -> Fields:
    """Upgrade the view of any kind of object, or the summary of it that a list shows."""
    if "notices" in view:
        view = view | {"notices": list(map(_with_severity, view["notices"]))}
    if "n_rows_a" in view and "names" not in view:  # A comparison had two groups.
        view = {"name_a": "network A", "name_b": "network B"} | view
        view["names"], view["n_rows"] = (
            [view[f"{f}_a"], view[f"{f}_b"]] for f in ("name", "n_rows")
        )
    # In a recovery study, `graph` is the name of a family of graphs.
    graph = view["graph"] if isinstance(view.get("graph"), dict) else {}
    if graph and "weight_scale" not in graph:
        view = view | {"graph": _graph_fields(graph) | graph}
    if "nodes" in view and graph.get("n_rows") is not None:
        view = view | {"nodes": [_estimated_node(node, graph) for node in view["nodes"]]}
    return view


def _graph_fields(graph: Fields) -> Fields:
    """Imputation always made 16 tables."""
    if graph["settings"]["method"] == "glasso":
        return {"weight_scale": "partial_correlation"}
    return {
        "weight_scale": "log_odds_ratio",
        "n_imputations": 16 if graph.get("n_missing") else None,
    }


def _with_severity(notice: Fields) -> Fields:
    return {"severity": "warning" if notice["code"] in _WARNINGS else "info"} | notice


def _settings_of_model(shared: Fields, types: Types) -> Any:
    """One class held the settings of every model."""
    if shared["method"] == "glasso":
        fields = ("gamma", "lambda_min", "missing", "correlation")
        return types["GaussianSettings"](**{field: shared[field] for field in fields})
    shared.pop("correlation", None)
    return types["IsingSettings"](**{"missing": "listwise"} | shared)


def _model_file(parts: Fields, types: Types) -> Any:
    """A network's file held only its view, so the parameters are taken from that."""
    view = upgraded_view(json.loads(parts["view"]))
    if parts["kind"] == "classifier":
        return types["ClassifierFile"](json.dumps(view), parts["payload"])
    positions = {node["id"]: at for at, node in enumerate(view["nodes"])}
    weights = np.zeros((len(positions), len(positions)))
    for edge in view["edges"]:
        j, k = positions[edge["source"]], positions[edge["target"]]
        weights[j, k] = weights[k, j] = edge["weight"]
    if view["graph"]["settings"]["method"] == "glasso":
        parameters = types["GaussianModel"](weights)
    else:
        thresholds = np.array([node["threshold"] for node in view["nodes"]], float)
        parameters = types["IsingModel"](weights, thresholds)
    return types["NetworkFile"](json.dumps(view), parameters)


def _estimated_node(node: Fields, graph: Fields) -> Fields:
    """0.1.0 used complete rows only, and recorded neither a node's coding nor its descriptives."""
    if node.get("n_answered") is not None or node.get("prevalence") is None:
        return node
    n_rows, prevalence, settings = graph["n_rows"], node["prevalence"], graph["settings"]
    set_aside = round(n_rows * min(prevalence, 1 - prevalence)) < 2
    if settings["method"] == "elasso" and not graph.get("calibration"):
        set_aside = node["lambda"] is None
    node = node | {"set_aside": set_aside, "n_answered": n_rows, "mean": prevalence}
    rules = settings.get("recode", {})
    if rule := rules.get(node["id"], rules.get("*")):
        n_discarded = None if "zeros" in rule else 0
        node["recoded"] = {"rule": rule, "scores": [], "n_discarded": n_discarded}
    return node
