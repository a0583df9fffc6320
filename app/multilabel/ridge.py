"""The `auto` preset's members: kernel ridge models, all trained by one factorisation."""

from itertools import product

import numpy as np
from scipy import linalg, sparse

from app.arrays import Flags, Floats
from app.multilabel.kernel import Kernel
from app.multilabel.labelsets import Powerset, stack_signs
from app.multilabel.members import Members, Trained
from app.multilabel.views import candidate_views
from app.parallel import Progress

WIDTHS = (0.25, 0.5, 1.0, 2.0, 4.0)
PENALTIES = (0.01, 0.03, 0.1, 0.3, 1.0, 3.0)
SEARCH_ROWS = 1500


def train_ridge_members(
    features: sparse.csr_array,
    labels: Flags,
    tasks: list[Powerset],
    rng: np.random.Generator,
    progress: Progress,
) -> Trained:
    """Pick the kernel, train every member, and give each row's leave-one-out votes."""
    rows = np.sort(rng.permutation(len(labels))[:SEARCH_ROWS])
    candidates = list(product(candidate_views(features), WIDTHS))
    trials = []
    for done, (view, width) in enumerate(candidates, start=1):
        errors = _leave_one_out_errors(Kernel.fit(view, features[rows], width).gram(), labels[rows])
        trials.append((min(errors), view, width, PENALTIES[int(np.argmin(errors))]))
        progress(done, len(candidates) + 1)
    _, view, width, penalty = min(trials, key=lambda trial: trial[0])

    kernel = Kernel.fit(view, features, width)
    signs, offsets = stack_signs(tasks)
    targets = np.zeros((len(labels), len(signs)))
    for task, offset in zip(tasks, offsets, strict=False):
        targets[np.arange(len(labels)), offset + task.classes] = 1.0
    dual, intercepts, left_out = fit_ridge(kernel.gram(), targets, penalty)
    members = Members(False, dual, intercepts, signs, offsets)
    choices: dict[str, float | str] = {"kernel_width": width, "member_ridge": penalty}
    return Trained(kernel, members, members.votes_from(left_out), choices)


def fit_ridge(gram: Floats, targets: Floats, penalty: float) -> tuple[Floats, Floats, Floats]:
    """Return the dual weights, the free intercepts and the exact leave-one-out outputs.

    The Gram matrix is overwritten, as it is by far the largest array.
    """
    gram[np.diag_indices_from(gram)] += penalty
    factor = linalg.cholesky(gram.T, lower=True, overwrite_a=True, check_finite=False)
    whitener = linalg.lapack.dtrtri(factor, lower=True, overwrite_c=True)[0]
    per_intercept = whitener.T @ whitener.sum(axis=1)
    intercepts = per_intercept @ targets / per_intercept.sum()
    dual = whitener.T @ (whitener @ (targets - intercepts))
    diagonal = np.einsum("ij,ij->j", whitener, whitener) - per_intercept**2 / per_intercept.sum()
    return dual, intercepts, targets - dual / diagonal[:, None]


def _leave_one_out_errors(gram: Floats, labels: Flags) -> list[float]:
    """The labels' squared error under each penalty, from one decomposition."""
    values, vectors = linalg.eigh(gram, driver="evd", overwrite_a=True, check_finite=False)
    projected, squares = vectors.T @ (labels - labels.mean(axis=0)), vectors**2
    errors = []
    for penalty in PENALTIES:
        inverse = 1 / (values + penalty)
        residuals = vectors @ (projected * inverse[:, None]) / (squares @ inverse)[:, None]
        errors.append(float(np.mean(residuals**2)))
    return errors
