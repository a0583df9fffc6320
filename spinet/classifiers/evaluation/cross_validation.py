"""Compare methods on the same folds. Each method on each fold is one task."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from spinet.classifiers.evaluation.outcomes import Outcome, compare
from spinet.classifiers.evaluation.schema import Evaluated, EvaluationView
from spinet.classifiers.fitting import fit_classifier, prepare
from spinet.compute.tasks import SplitWork
from spinet.compute.threads import Threads
from spinet.core.arrays import Flags
from spinet.core.errors import InvalidInputError, listing
from spinet.core.notices import Notice
from spinet.data.features.preparation import Preparation
from spinet.maths.multilabel.folds import stratify
from spinet.maths.multilabel.metrics import assess
from spinet.maths.multilabel.settings import MethodSettings
from spinet.maths.multilabel.training import MIN_ROWS, check_training, train
from spinet.plan.training import TrainingSet


@contextmanager
def blaming_method(position: int, name: str) -> Iterator[None]:
    """Makes a refusal say which of the request's `methods` it is about."""
    try:
        yield
    except InvalidInputError as error:
        raise type(error)(f"{name}: {error}", f"/methods/{position}{error.pointer or ''}") from None


@dataclass(frozen=True)
class CrossValidation:
    data: TrainingSet
    methods: list[MethodSettings]
    n_folds: int
    repeats: int
    seed: int
    train_best: bool

    def check(self) -> None:
        labels = self.data.labels
        n_trained = len(labels) * (self.n_folds - 1) // self.n_folds
        if self.n_folds > len(labels) or n_trained < MIN_ROWS:
            raise InvalidInputError(
                f"{len(labels)} rows are too few for {self.n_folds} folds: each needs a row to "
                f"test, and {MIN_ROWS} to train on. Use fewer folds, or more rows.",
                "/folds",
            )
        for at, method in enumerate(self.methods):
            with blaming_method(at, method.method):
                used = self.data.for_method(method).labels
                check_training(used if self.train_best else used[:n_trained], method)

    def split(self) -> SplitWork[Evaluated]:
        splits = []
        for repeat in np.random.SeedSequence(self.seed).spawn(self.repeats):
            folds = stratify(self.data.labels, self.n_folds, np.random.default_rng(repeat))
            for fold, fold_seed in enumerate(repeat.spawn(self.n_folds)):
                splits.append((folds == fold, int(fold_seed.generate_state(1)[0])))
        tasks = [
            partial(self._test, replace(method, seed=seed), tested)
            for method in self.methods
            for tested, seed in splits
        ]
        return SplitWork(tasks, self._finish)

    def _test(self, method: MethodSettings, tested: Flags, threads: Threads) -> Outcome:
        known = self.data.take(~tested)
        known = known.with_labels() if method.unlabelled == "drop" else known
        preparation, features = prepare(known, method)
        fit = train(features, known.labels, known.label_names, method, threads)
        test = self.data.take(tested)
        scores = fit.model.scores(preparation.encode(test.features.columns))
        assessment = assess(test.labels, scores, fit.model.decide(scores))
        notices = [notice for notice in fit.notices if notice.code != "constant-labels"]
        return Outcome(assessment, fit.settings, notices)

    def _finish(self, outcomes: list[Outcome], threads: Threads) -> Evaluated:
        data, step = self.data, self.n_folds * self.repeats
        by_method = [outcomes[start : start + step] for start in range(0, len(outcomes), step)]
        fields = compare(by_method, data.label_names, self.repeats)
        for result in fields["results"]:
            result.settings["seed"] = self.seed
        columns = data.features.columns
        notices = [
            *data.notices,
            *Preparation.fit(columns).notices(columns, training=True),
            *self._constant_labels(by_method[0]),
            *dict.fromkeys(notice for outcome in outcomes for notice in outcome.notices),
        ]
        fields |= {
            "n_rows": len(data.labels),
            "folds": self.n_folds,
            "repeats": self.repeats,
            "seed": self.seed,
            "notices": notices,
        }
        view = EvaluationView(**fields)
        if not self.train_best:
            return Evaluated(view)
        return Evaluated(view, fit_classifier(data, self.methods[view.best], threads))

    def _constant_labels(self, folds: list[Outcome]) -> list[Notice]:
        """Give one notice for all folds, in place of one from each."""
        labels = self.data.labels
        trained_on = len(labels) - np.array([[fold.assessment.n_rows] for fold in folds])
        present = labels.sum(axis=0) - np.array([fold.assessment.counts[0] for fold in folds])
        constant = np.flatnonzero(((present == 0) | (present == trained_on)).any(axis=0))
        message = (
            "In the training rows of some folds, these labels are never or always present, and "
            f"are predicted so: {listing([self.data.label_names[j] for j in constant], 30)}."
        )
        return [Notice("constant-labels", message, "warning")] if len(constant) else []
