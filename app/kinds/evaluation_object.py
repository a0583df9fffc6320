"""A stored evaluation, and how the outcomes of its folds add up to it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from pydantic import BaseModel, Field
from scipy.stats import rankdata

from app.kinds.base import ObjectType, Stored, example
from spinet.core.arrays import Floats
from spinet.core.notices import Notice
from spinet.multilabel.metrics import HIGHER_IS_BETTER, METRICS, Assessment, Metric
from spinet.multilabel.settings import Method, Preset


class Figure(BaseModel):
    mean: float | None = Field(description="Over the folds. Null if no row has a ranking.")
    sd: float | None = Field(description="Over the folds. Null if there is only one.")


class LabelResult(BaseModel):
    label: str
    precision: float | None = Field(description="Null if the label was never predicted.")
    recall: float | None = Field(description="Null if no row has the label.")
    support: int = Field(description="The rows that have the label.")


class MethodResult(BaseModel):
    method: Method
    preset: Preset | None
    settings: dict[str, Any] = Field(description="The commonest value of each, over the folds.")
    fold_settings: list[dict[str, Any]]
    metrics: dict[Metric, Figure]
    ranks: dict[Metric, float | None] = Field(description="1 is the best. Ties share their mean.")
    mean_rank: float
    per_label: list[LabelResult]


class EvaluationSummary(Stored):
    dataset_id: str
    classifier_id: str | None = Field(
        None, description="The classifier that was scored, or that `train_best` stored."
    )
    n_rows: int
    n_rows_unranked: int = Field(description="With no label or all, so not in ranking metrics.")
    folds: int | None = None
    repeats: int | None = None
    seed: int | None = None


class Evaluation(EvaluationSummary):
    model_config = example(
        id="b39d5e7102fa6c84",
        created_at="2027-01-05T09:30:00Z",
        notices=[],
        dataset_id="3f2a9c1e7b5d4068",
        classifier_id=None,
        n_rows=400,
        n_rows_unranked=12,
        folds=3,
        repeats=1,
        seed=1,
        labels=["rock"],
        best=0,
        results=[
            {
                "method": "gkl",
                "preset": "auto",
                "settings": {"k": 1},
                "fold_settings": [{"k": 1}] * 3,
                "metrics": {"hamming_loss": {"mean": 0.08, "sd": 0.01}},
                "ranks": {"hamming_loss": 1},
                "mean_rank": 1,
                "per_label": [{"label": "rock", "precision": 0.9, "recall": 0.8, "support": 150}],
            }
        ],
    )

    labels: list[str]
    best: int = Field(description="The position in `results` of the lowest `mean_rank`.")
    results: list[MethodResult]


EVALUATION = ObjectType("evaluation", "evaluations", Evaluation, EvaluationSummary)


@dataclass(frozen=True)
class Outcome:
    """Of one method on one set of test rows."""

    assessment: Assessment
    settings: dict[str, Any]
    notices: list[Notice]


def compare(
    by_method: Sequence[Sequence[Outcome]], labels: list[str], repeats: int
) -> dict[str, Any]:
    """The fields of an evaluation that its outcomes decide."""
    figures = [{name: _figure(folds, name) for name in METRICS} for folds in by_method]
    ranks = np.array([_ranks([own[name] for own in figures], name) for name in METRICS]).T
    results = [
        MethodResult(
            method=folds[0].settings["method"],
            preset=folds[0].settings.get("preset"),
            settings=_commonest([fold.settings for fold in folds]),
            fold_settings=[fold.settings for fold in folds],
            metrics=metrics,
            ranks={name: _defined(rank) for name, rank in zip(METRICS, own_ranks, strict=True)},
            mean_rank=np.nanmean(own_ranks),
            per_label=_per_label(folds, labels, repeats),
        )
        for folds, metrics, own_ranks in zip(by_method, figures, ranks, strict=True)
    ]
    return {
        "labels": labels,
        "n_rows_unranked": sum(fold.assessment.n_unranked for fold in by_method[0]) // repeats,
        "best": int(np.argmin([result.mean_rank for result in results])),
        "results": results,
    }


def _figure(folds: Sequence[Outcome], metric: Metric) -> Figure:
    values = np.array([fold.assessment.metrics[metric] for fold in folds])
    values = values[~np.isnan(values)]
    return Figure(
        mean=values.mean() if len(values) else None,
        sd=values.std(ddof=1) if len(values) > 1 else None,
    )


def _ranks(figures: list[Figure], metric: Metric) -> Floats:
    means = np.array([figure.mean for figure in figures], float).round(12)
    ranks: Floats = rankdata(-means if metric in HIGHER_IS_BETTER else means)
    return ranks


def _commonest(settings: list[dict[str, Any]]) -> dict[str, Any]:
    values = {name: [own.get(name) for own in settings] for name in settings[0]}
    return {name: max(seen, key=seen.count) for name, seen in values.items()}


def _per_label(folds: Sequence[Outcome], labels: list[str], repeats: int) -> list[LabelResult]:
    """From the counts of all folds together, since one fold may hold few rows of a label."""
    counts = np.sum([fold.assessment.counts for fold in folds], axis=0).T.tolist()
    return [
        LabelResult(
            label=label,
            precision=both / predicted if predicted else None,
            recall=both / true if true else None,
            support=true // repeats,
        )
        for label, (true, predicted, both) in zip(labels, counts, strict=True)
    ]


def _defined(value: float) -> float | None:
    return None if np.isnan(value) else value
