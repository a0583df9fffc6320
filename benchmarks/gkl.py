"""A default GKL fit beside a RAkEL loop over scikit-learn's SVC, and on large data."""

import statistics
from functools import partial
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from benchmarks.measure import Ratio, in_fresh_process, in_turns, print_head, print_row, seconds_of
from benchmarks.mulan import read_arrays
from spinet import GKLClassifier
from spinet.core.arrays import Flags, Integers, Matrix
from spinet.maths.multilabel.metrics import ranking_metrics

N_FEATURES, N_LABELS, N_TESTED = 50_000, 100, 2_000
_LONGEST_LOOP_SECONDS = 10


def beside_svc(folder: Path, repeats: int) -> None:
    print_head("Data", "Members", "SVC loop, s", "Spinet, s", "Speed-up", "Peak memory, MB")
    for name in ("scene", "bibtex"):
        X, Y = read_arrays(folder, name)
        fit = partial(GKLClassifier().fit, X, Y)
        labelsets = fit().labelsets_
        scaled = StandardScaler().fit_transform(X.toarray()) if X.nnz > np.prod(X.shape) / 4 else X
        timers = {
            "peer": partial(_svc_loop_seconds, scaled, Y, labelsets),
            "ours": partial(seconds_of, fit),
        }
        theirs, ours = in_turns(timers, repeats)
        seconds = (f"{statistics.median(times):.1f}" for times in (theirs, ours))
        print_row(
            name, len(labelsets), *seconds, Ratio(theirs, ours), f"{in_fresh_process(fit)[1]:.0f}"
        )


def on_large_data() -> None:
    print_head("Rows", "Members", "Fit, s", "Average precision", "Peak memory, MB")
    for n_rows in (10_000, 100_000):
        print(f" {in_fresh_process(partial(_fit_documents, n_rows))[1]:.0f} |", flush=True)


def _svc_loop_seconds(X: Matrix, Y: Flags, labelsets: Integers) -> float:
    """RAkEL as people write it, with nothing tuned. A long loop is timed in part, and scaled."""
    times: list[float] = []
    for labelset in labelsets:
        classes = np.unique(Y[:, labelset], axis=0, return_inverse=True)[1]
        times.append(seconds_of(partial(SVC().fit, X, classes)))
        if sum(times) > _LONGEST_LOOP_SECONDS:
            break
    return statistics.mean(times) * len(labelsets)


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
