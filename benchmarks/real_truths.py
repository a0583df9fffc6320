"""`refit` beside eLasso, on truths that it was not tuned on: python -m benchmarks.real_truths CSV

Each file's own eLasso network is a truth, both as it is and calibrated, which undoes its shrinkage.
"""

import warnings
from pathlib import Path

import typer

import spinet
from benchmarks.measure import print_head, print_row

SIZES = [100, 300, 1000, 3000]


def main(files: list[Path], repeats: int = 50, seed: int = 1) -> None:
    warnings.simplefilter("ignore", spinet.SpinetWarning)
    print("F1 of refit (and of eLasso), then the precision of each over all sizes")
    print_head("Truth", "Share of pairs", *(f"{size:,} rows" for size in SIZES), "Precision")
    for file in files:
        network = spinet.fit_network(file)
        density = (network.weights != 0).sum().mean() / (len(network.weights) - 1)
        truths = {file.stem: network, f"{file.stem}, calibrated": network.calibrate(seed=seed)}
        for name, truth in truths.items():
            refit, elasso = (
                truth.sample_size(
                    SIZES, repeats=repeats, method=method, seed=seed, calibrated=False
                ).to_frame()
                for method in ("refit", "elasso")
            )
            scores = [*zip(refit["f1"], elasso["f1"], strict=True)]
            scores.append((refit["precision"].mean(), elasso["precision"].mean()))
            print_row(name, f"{density:.2f}", *(f"{a:.2f} ({b:.2f})" for a, b in scores))


if __name__ == "__main__":
    typer.run(main)
