"""One node of eLasso as its paper defines it, with no shortcut and none of Spinet's code.

Every point of glmnet's path is solved by Newton steps, each an exact lasso from SciPy's NNLS.
"""

from typing import NamedTuple

import numpy as np
from scipy.optimize import linprog, nnls
from scipy.special import expit, logit


class Point(NamedTuple):
    penalty: float
    coefficients: np.ndarray  # of the standardised columns, and then the intercept
    deviance: float

    @property
    def n_slopes(self):
        return np.count_nonzero(abs(self.coefficients[:-1]) > 1e-8)


class Regression:
    def __init__(self, X, y):
        self.y, self.means, self.sds = y, X.mean(axis=0), X.std(axis=0)
        self.design = np.c_[(X - self.means) / self.sds, np.ones(len(X))]

    @staticmethod
    def of(X, node):
        return Regression(np.delete(X, node, axis=1), X[:, node].astype(float))

    def point(self, penalty, coefficients):
        margins = (2 * self.y - 1) * (self.design @ coefficients)
        return Point(penalty, coefficients, 2 * np.logaddexp(0, -margins).sum())

    def objective(self, point):
        return point.deviance / 2 / len(self.y) + point.penalty * abs(point.coefficients[:-1]).sum()

    def ebic(self, point, gamma):
        cost = np.log(len(self.y)) + 2 * gamma * np.log(len(self.sds))
        return point.deviance + cost * point.n_slopes

    def path(self):
        n, p = len(self.y), len(self.sds)
        largest = abs(self.y @ self.design[:, :-1]).max() / n
        points = [self.point(largest, np.r_[np.zeros(p), logit(self.y.mean())])]
        for penalty in largest * np.geomspace(1, 1e-2 if n < p else 1e-4, 100)[1:]:
            points.append(self._solved(self.point(penalty, points[-1].coefficients)))
            null, before, now = (points[at].deviance for at in (0, -2, -1))
            if len(points) >= 5 and (before - now < 1e-5 * null or now < 1e-3 * null):
                break
        return points

    def other_optimum(self, point):
        """One with the same fit that also uses columns which this one leaves out, if there is."""
        scores, columns = self.design @ point.coefficients, self.design[:, :-1]
        pulls = (self.y - expit(scores)) @ columns / len(scores)
        signs = np.r_[np.sign(pulls) * (abs(pulls) > point.penalty * (1 - 1e-6)), 1]
        is_unused = np.r_[abs(point.coefficients[:-1]) <= 1e-8, False] & (signs != 0)
        bounds = [(0, None)] * len(pulls) + [(None, None)]
        found = linprog(-1.0 * is_unused, A_eq=self.design * signs, b_eq=scores, bounds=bounds)
        return self.point(point.penalty, (found.x * signs + point.coefficients) / 2)

    def _solved(self, point):
        for _ in range(100):
            step = self._target(point) - point.coefficients
            before, point = point, self.point(point.penalty, point.coefficients + step)
            while self.objective(point) > self.objective(before) + 1e-14:
                step /= 2
                point = self.point(point.penalty, before.coefficients + step)
            if abs(step).max() < 1e-7:
                break
        return point

    def _target(self, point):
        """The lasso's dual is a least-distance problem, which NNLS solves (Lawson and Hanson)."""
        scores, columns = self.design @ point.coefficients, self.design[:, :-1]
        weights = (expit(scores) * expit(-scores)).clip(min=1e-14)
        working = scores + (self.y - expit(scores)) / weights
        centres, middle = (np.average(own, axis=0, weights=weights) for own in (columns, working))
        A, b = (
            (columns - centres) * np.sqrt(weights)[:, None],
            (working - middle) * np.sqrt(weights),
        )
        both = np.c_[A, -A]
        excess = b @ both - len(self.y) * point.penalty
        parts, _ = nnls(np.r_[both, [excess]], np.r_[np.zeros(len(b)), 1], maxiter=10_000)
        slopes = np.subtract(*np.split(parts, 2)) / (1 - excess @ parts)
        return np.r_[slopes, middle - centres @ slopes]


def assert_no_single_solution(regression, *penalties):
    """At one of these, two optima have different numbers of slopes, and so different EBICs."""
    path = regression.path()
    points = [min(path, key=lambda point: abs(point.penalty - own)) for own in penalties]
    assert any(
        other.n_slopes != point.n_slopes
        and abs(regression.objective(other) - regression.objective(point)) < 1e-10
        for point, other in zip(points, map(regression.other_optimum, points), strict=True)
    )
