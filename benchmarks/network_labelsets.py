"""Do labelsets drawn along the labels' Ising network beat random ones?

python -m benchmarks.network_labelsets FOLDER_OF_ARFF_AND_XML_FILES
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import typer

from benchmarks.mulan import read_arrays
from spinet import IsingNetwork
from spinet.core.arrays import Floats, Integers
from spinet.core.parallel import Threads, count_cores
from spinet.multilabel.folds import stratify
from spinet.multilabel.gkl.plan import Plan, make_plan
from spinet.multilabel.gkl.training import train_ensemble
from spinet.multilabel.metrics import Metric, assess
from spinet.multilabel.settings import MethodSettings

# With fewer labels, an ensemble takes every labelset, so there is nothing to draw.
DATASETS = ("enron", "medical", "cal500", "bibtex")
SHOWN: tuple[Metric, ...] = ("average_precision", "ranking_loss", "hamming_loss", "set_error")


@dataclass(frozen=True)
class NetworkPlan(Plan):
    weights: Floats

    def labelsets(self, k: int) -> Integers:
        """Each starts at a least used label, and grows along the strong edges of its labels."""
        rng, uses, drawn = np.random.default_rng(k), np.zeros(self.n_labels), []
        for _ in range(self.counts[k][-1]):
            labels = [int(np.argmin(uses + rng.random(self.n_labels)))]
            while len(labels) < k:
                pull = (np.abs(self.weights[labels]).sum(axis=0) + 1e-3) / (1 + uses) ** 2
                pull[labels] = 0
                labels.append(rng.choice(self.n_labels, p=pull / pull.sum()))
            uses[labels] += 1
            drawn.append(sorted(labels))
        return np.array(drawn)


def main(folder: Path, repeats: int = 1) -> None:
    print("The network's figure less the random one: its mean over the folds (standard error).\n")
    print("| Data |", " | ".join(SHOWN), "|\n|---|" + "--:|" * len(SHOWN))
    for name in DATASETS:
        (X, Y), changes = read_arrays(folder, name), []
        for seed, fold in np.ndindex(repeats, 3):
            tested = stratify(Y, 3, np.random.default_rng(seed)) == fold
            # Two members per label, so that the network's labelsets cover them all too.
            settings = MethodSettings(k=3, n_models=2 * Y.shape[1], seed=seed)
            random = make_plan(Y[~tested], settings)
            guided = NetworkPlan(**vars(random), weights=IsingNetwork().fit(Y[~tested]).weights_)
            figures = []
            for plan in (random, guided):
                model = train_ensemble(X[~tested], Y[~tested], plan, Threads(count_cores())).model
                scores = model.scores(X[tested])
                metrics = assess(Y[tested], scores, model.decide(scores)).metrics
                figures.append([metrics[metric] for metric in SHOWN])
            changes.append(np.subtract(figures[1], figures[0]))
        errors = np.std(changes, axis=0, ddof=1) / np.sqrt(len(changes))
        cells = map("{:+.4f} ({:.4f})".format, np.mean(changes, axis=0), errors)
        print(f"| {name} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    typer.run(main)
