"""Every operation at ten times the usual rows, and at ten times the usual items.

Memory is the peak of what Python, NumPy and the compiled code allocate during the operation.
"""

import tracemalloc
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

import spinet
from benchmarks.measure import print_head, print_row, seconds_of
from benchmarks.questionnaires import ratings, yes_no
from spinet.output.canvas import as_file

USUAL_ROWS, USUAL_ITEMS, N_DRAWS = 1000, 10, 10


class Study:
    """The same study as yes/no items, as ratings and as a training set, with what is made of it."""

    def __init__(self, n_rows: int, n_items: int, folder: Path) -> None:
        rng, self.folder = np.random.default_rng(0), folder
        self.yes_no = pd.DataFrame(yes_no(n_rows, n_items, rng)).add_prefix("q")
        self.ratings = pd.DataFrame(ratings(n_rows, n_items, rng)).add_prefix("r")
        self.gapped = self.yes_no.mask(rng.random(self.yes_no.shape) < 0.1)
        self.panel = self.ratings.assign(id=np.arange(n_rows) // 4, wave=np.arange(n_rows) % 4)
        self.grouped = self.yes_no.assign(arm=np.arange(n_rows) % 3)
        self.labels = [f"high_{name}" for name in self.ratings.columns[:4]]
        high = (self.ratings.iloc[:, :4] + rng.normal(size=(n_rows, 4)) > 3).add_prefix("high_")
        self.training = self.ratings.join(high)
        self.ratings.to_csv(folder / "ratings.csv", index=False)
        self.network = spinet.fit_network(self.grouped, exclude=["arm"])
        self.communities = {name: at % 2 for at, name in enumerate(self.yes_no)}

    @cached_property
    def classifier(self) -> spinet.Classifier:
        return spinet.train(self.training, labels=self.labels, seed=0)


# With each, the powers of the rows and of the items that the job itself grows by.
OPERATIONS: dict[str, tuple[Callable[[Study], object], int, int]] = {
    "read": (lambda s: spinet.read(s.folder / "ratings.csv"), 1, 1),
    "plan": (lambda s: spinet.plan_network(s.ratings), 1, 1),
    "elasso": (lambda s: spinet.fit_network(s.yes_no), 1, 2),
    "elasso with gaps": (lambda s: spinet.fit_network(s.gapped), 1, 2),
    "refit": (lambda s: spinet.fit_network(s.yes_no, method="refit"), 1, 2),
    "mixed": (lambda s: spinet.fit_network(s.ratings), 1, 2),
    "glasso": (lambda s: spinet.fit_network(s.ratings, method="glasso"), 1, 3),
    "lagged": (lambda s: spinet.fit_network(s.panel, time="wave"), 1, 2),
    "descriptives": (lambda s: s.network.descriptives(), 0, 1),
    "centrality": (lambda s: s.network.centrality(), 0, 2),
    "communities": (lambda s: s.network.communities(), 0, 2),
    "bridges": (lambda s: s.network.bridges(s.communities), 0, 2),
    "bootstrap": (lambda s: s.network.bootstrap(N_DRAWS, seed=0), 1, 2),
    "stability": (lambda s: s.network.stability(N_DRAWS, seed=0), 1, 2),
    "compare": (lambda s: s.network.compare("arm", n_permutations=N_DRAWS, seed=0), 1, 2),
    "evidence": (lambda s: s.network.evidence(seed=0), 1, 4),
    "calibrate": (lambda s: s.network.calibrate(seed=0), 1, 2),
    "predict": (lambda s: s.network.predict(s.yes_no, calibrated=False), 1, 2),
    "probability": (lambda s: s.network.probability(s.yes_no, calibrated=False, seed=0), 1, 2),
    "sample": (lambda s: s.network.sample(len(s.yes_no), 0, calibrated=False), 1, 1),
    "interventions": (
        lambda s: s.network.interventions("alleviate", seed=0, calibrated=False),
        0,
        2,
    ),
    "sample size": (
        lambda s: s.network.sample_size(len(s.yes_no), repeats=3, calibrated=False),
        1,
        2,
    ),
    "figure": (lambda s: as_file(s.network.plot(), "svg"), 0, 2),
    "report": (lambda s: s.network.report(s.folder / "report.html"), 0, 2),
    "train": (lambda s: spinet.train(s.training, labels=s.labels, seed=0), 1, 1),
    "classify": (lambda s: s.classifier.predict(s.training), 1, 1),
    "score": (lambda s: spinet.evaluate(s.training, s.classifier), 1, 1),
    "suspects": (lambda s: s.classifier.suspects(), 1, 0),
    "uncertain": (lambda s: s.classifier.uncertain(s.ratings + 1), 1, 1),
}


def at_ten_times() -> None:
    shapes = [
        (USUAL_ROWS, USUAL_ITEMS),
        (10 * USUAL_ROWS, USUAL_ITEMS),
        (USUAL_ROWS, 10 * USUAL_ITEMS),
    ]
    growths = (
        f"{tenfold}: {what}"
        for tenfold in ("Rows", "Items")
        for what in ("needs", "time", "memory")
    )
    print_head("Operation", "Usual, ms", *growths, "Most MB")
    with TemporaryDirectory() as a, TemporaryDirectory() as b, TemporaryDirectory() as c:
        studies = [
            Study(*shape, Path(folder)) for shape, folder in zip(shapes, (a, b, c), strict=True)
        ]
        for name, (operation, *powers) in OPERATIONS.items():
            operation(studies[0])  # This loads the code.
            (seconds, size), *larger = (_measured(operation, study) for study in studies)
            cells = [
                cell
                for power, (more_seconds, more_size) in zip(powers, larger, strict=True)
                for cell in (
                    f"{10**power:,}",
                    f"{more_seconds / seconds:,.1f}",
                    f"{more_size / size:,.1f}",
                )
            ]
            print_row(
                name,
                f"{1000 * seconds:.0f}",
                *cells,
                f"{max(size for _, size in larger) / 1e6:.0f}",
            )


def _measured(operation: Callable[[Study], object], study: Study) -> tuple[float, int]:
    tracemalloc.start()
    operation(study)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return seconds_of(lambda: operation(study)), peak
