"""The public sets of text, and the usual pipeline to tag them: TF-IDF and a tuned linear SVM."""

from pathlib import Path
from zlib import crc32

import numpy as np
import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import f1_score
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.multiclass import OneVsRestClassifier
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import LinearSVC

import spinet
from spinet.core.arrays import Flags, Floats

_COSTS = (0.1, 0.3, 1.0, 3.0)
_THRESHOLDS = np.linspace(-0.8, 0, 17)


def read_text(folder: Path, name: str, part: str) -> pd.DataFrame:
    """The columns are `text` and `tags`."""
    frame = pd.read_csv(folder / "text" / f"{name}-{part}.csv.xz", keep_default_na=False)
    return frame.rename(columns={"category": "tags"})[["text", "tags"]]


def sample_of(rows: pd.DataFrame, size: str) -> pd.DataFrame:
    if size == "10 a class":
        return rows.groupby("tags").sample(10, random_state=1)
    return rows if size == "all" else rows.sample(int(size.replace(",", "")), random_state=1)


def with_other_columns(rows: pd.DataFrame) -> pd.DataFrame:
    """Add simulated columns: a category and a number that hint at the first tag, and noise."""
    rng, n_rows = np.random.default_rng(len(rows)), len(rows)
    hints = np.array([crc32(tags.split("|")[0].encode()) for tags in rows["tags"]])
    queues = np.where(rng.random(n_rows) < 0.5, hints % 8, rng.integers(8, size=n_rows))
    return rows.assign(
        queue=[f"queue{queue}" for queue in queues],
        town=[f"town{town}" for town in rng.integers(30, size=n_rows)],
        amount=np.exp(hints % 5 / 2 + rng.normal(size=n_rows)).round(2),
        age=rng.integers(18, 80, n_rows),
    )


def tags_of(rows: pd.DataFrame, names: list[str]) -> Flags:
    return np.array(rows["tags"].str.get_dummies().reindex(columns=names, fill_value=0), bool)


def answers_of(model: spinet.Classifier, rows: pd.DataFrame) -> tuple[Floats, Flags]:
    answer = model.predict(rows)
    predicted = [[name in chosen for name in model.labels] for chosen in answer.predictions]
    return np.array(answer.scores), np.array(predicted)


class TunedSvm:
    """Three folds choose its cost and, where rows have several tags, its threshold."""

    def __init__(self, rows: pd.DataFrame) -> None:
        self.labels = list(rows["tags"].str.get_dummies())
        words = TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True)
        grams = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), min_df=2, sublinear_tf=True)
        self._vectoriser = make_column_transformer(
            (words, "text"),
            (grams, "text"),
            (OneHotEncoder(handle_unknown="ignore"), rows.columns.intersection(["queue", "town"])),
            (StandardScaler(), rows.select_dtypes("number").columns),
        )
        features, truth = self._vectoriser.fit_transform(rows), tags_of(rows, self.labels)
        self._has_one_class = bool(np.all(truth.sum(axis=1) == 1))
        folds, found = KFold(3, shuffle=True, random_state=1), {}
        for cost in _COSTS:
            scores = cross_val_predict(
                _svm(cost), features, truth, cv=folds, method="decision_function"
            )
            for threshold in [0.0] if self._has_one_class else _THRESHOLDS:
                predicted = self._decide(scores, threshold)
                found[cost, threshold] = f1_score(truth, predicted, average="micro")
        cost, self._threshold = max(found, key=lambda pair: found[pair])
        self._svm = _svm(cost).fit(features, truth)

    def answers(self, rows: pd.DataFrame) -> tuple[Floats, Flags]:
        scores = self._svm.decision_function(self._vectoriser.transform(rows))
        return scores, self._decide(scores, self._threshold)

    @property
    def n_bytes(self) -> int:
        """Count its terms and its arrays, with nothing for a format around them."""
        parts = [part for _, part, _ in self._vectoriser.transformers_[:2]]
        terms = sum(len(term.encode()) + 8 for part in parts for term in part.vocabulary_)
        return terms + sum(svm.coef_.nbytes for svm in self._svm.estimators_)

    def _decide(self, scores: Floats, threshold: float) -> Flags:
        is_top: Flags = scores == scores.max(axis=1, keepdims=True)
        return is_top if self._has_one_class else is_top | (scores > threshold)


def _svm(cost: float) -> OneVsRestClassifier:
    return OneVsRestClassifier(LinearSVC(C=cost, random_state=1))
