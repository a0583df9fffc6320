"""A default GKL fit's time and memory: python -m benchmarks.gkl FOLDER_OF_ARFF_AND_XML_FILES"""

from functools import partial
from pathlib import Path
from typing import Annotated

import numpy as np
import typer
from scipy import sparse
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from app import GKLClassifier
from app.arrays import Flags, Integers, Matrix
from app.multilabel.metrics import ranking_metrics
from benchmarks.measure import in_fresh_process, interleaved, seconds_of
from benchmarks.mulan import read_arrays

N_FEATURES, N_LABELS, N_TESTED = 50_000, 100, 2_000


def main(
    folder: Path,
    data: Annotated[list[str], typer.Option()] = ["scene"],  # noqa: B006
    repeats: int = 3,
    large: bool = True,
) -> None:
    for name in data:
        X, Y = read_arrays(folder, name)
        labelsets = GKLClassifier().fit(X, Y).labelsets_
        scaled = StandardScaler().fit_transform(X.toarray()) if X.nnz > np.prod(X.shape) / 4 else X
        timers = {
            "peer": partial(seconds_of, partial(_svc_loop, scaled, Y, labelsets)),
            "ours": partial(seconds_of, partial(GKLClassifier().fit, X, Y)),
        }
        theirs, ours = interleaved(timers, repeats).values()
        print(
            f"{name}, {len(labelsets)} members: the SVC loop takes {theirs:.1f} s, and a default "
            f"fit with its tuning {ours:.1f} s, which is {theirs / ours:.1f} times as fast.",
            flush=True,
        )
    if large:
        print("\n| Rows | Members | Fit, s | Average precision | Peak memory, MB |")
        print("|--:|---|--:|--:|--:|")
        for n_rows in (10_000, 100_000):
            print(f" {in_fresh_process(partial(_fit_documents, n_rows))[1]:.0f} |", flush=True)


def _svc_loop(X: Matrix, Y: Flags, labelsets: Integers) -> None:
    """RAkEL as people write it, with nothing tuned."""
    for labelset in labelsets:
        SVC().fit(X, np.unique(Y[:, labelset], axis=0, return_inverse=True)[1])


def _fit_documents(n_rows: int) -> None:
    X, Y = _documents(n_rows + N_TESTED)
    model = GKLClassifier()
    seconds = seconds_of(partial(model.fit, X[:n_rows], Y[:n_rows]))
    quality = ranking_metrics(Y[n_rows:], model.decision_function(X[n_rows:]))["average_precision"]
    members = "{n_models} {members}, k = {k}".format(**model.settings_)
    print(f"| {n_rows:,} | {members} | {seconds:.1f} | {quality:.3f} |", end="", flush=True)


def _documents(n_rows: int) -> tuple[sparse.csr_array, Flags]:
    """Each has 1 to 3 topics. Of its 60 words, a fifth come from them; all follow Zipf's law."""
    rng, rows = np.random.default_rng(0), np.arange(n_rows)[:, None]
    vocabularies = rng.integers(N_FEATURES, size=(N_LABELS, 1000))

    def zipf(n_choices: int, per_row: int) -> Integers:
        odds = 1 / np.arange(5, n_choices + 5)
        return rng.choice(n_choices, (n_rows, per_row), p=odds / odds.sum())

    topics = zipf(N_LABELS, 3)
    topics = np.where(rng.random(topics.shape) < 0.6, topics, topics[:, :1])
    own_words = vocabularies[np.tile(topics, 4), zipf(1000, 12)]
    words = np.hstack([own_words, zipf(N_FEATURES, 48)])
    Y = np.zeros((n_rows, N_LABELS), bool)
    Y[rows, topics] = True
    entries = np.ones(words.size), (np.repeat(rows, words.shape[1]), words.ravel())
    return sparse.csr_array(entries, shape=(n_rows, N_FEATURES)), Y


if __name__ == "__main__":
    typer.run(main)
