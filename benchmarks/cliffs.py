"""The start of a command, and requests that are far larger in one way than the usual ones."""

import os
import statistics
import subprocess
import sys
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

import spinet
from benchmarks.measure import Ratio, in_fresh_process, in_turns, print_head, print_row, seconds_of
from benchmarks.questionnaires import ratings
from benchmarks.r_peer import on_one_thread
from spinet.core.limits import NO_LIMITS
from spinet.data.source import Source
from spinet.data.summary import rows_between, rows_on_lines
from spinet.maths.ising.random_networks import random_model
from spinet.networks.figure import draw_network
from spinet.networks.fitted import FittedNetwork
from spinet.networks.models.base import Estimate
from spinet.output.canvas import as_file, drawn

_GLMNET_LOOP = """suppressMessages(library(glmnet)); x <- as.matrix(read.csv(commandArgs(TRUE)))
for (j in seq_len(ncol(x))) glmnet(x[, -j], x[, j], family = "binomial")"""
_NETWORK = "import sys; from app.cli import main; sys.argv[1:1] = ['network']; main()"


def whole_processes(file: Path, repeats: int, earlier: Path | None) -> None:
    """`earlier` is another version's checkout, whose first network is timed beside this one's."""

    def seconds(command: Sequence[object], folder: Path | None = None, **variables: str) -> float:
        environment: Mapping[str, str] = os.environ | variables
        run = partial(subprocess.run, cwd=folder, env=environment, capture_output=True, check=True)
        return seconds_of(partial(run, [*map(str, command), str(file.resolve())]))

    def first(folder: Path | None) -> float:
        with TemporaryDirectory() as empty:
            return seconds(command, folder, NUMBA_CACHE_DIR=empty)

    command = [sys.executable, "-c", _NETWORK]
    timers = {
        "ours": partial(seconds, command),
        "R": partial(seconds, ["Rscript", "-e", _GLMNET_LOOP.replace("\n", ";")]),
    }
    in_turns(timers, 1)
    ours, theirs = in_turns(timers, 3 * repeats)
    print_head("A whole process", "Seconds", "Ratio")
    print_row(
        "`spinet network`, to Rscript with the glmnet loop",
        f"{statistics.median(ours):.2f}",
        Ratio(ours, theirs),
    )
    if earlier:
        now = first(None)
        print_row(
            "The first network after an install, to the earlier version's",
            f"{now:.0f}",
            f"{now / first(earlier):.2f}",
        )


def wide_glasso(seed: int) -> None:
    rng = np.random.default_rng(seed)
    values = np.where(rng.random((200, 250)) < 0.1, np.nan, ratings(200, 250, rng))
    spinet.fit_network(values[:, :9], method="glasso")
    print_head("`glasso`, 200 by 250 with gaps", "Spinet, s", "Speed-up on qgraph")
    for correlation in ("spearman", "polychoric"):
        with on_one_thread("qgraph_wide.R", correlation) as qgraph:
            theirs = qgraph.seconds(values)
        ours = seconds_of(
            partial(spinet.fit_network, values, method="glasso", correlation=correlation)
        )
        print_row(correlation, f"{ours:.1f}", f"{theirs / ours:.0f}")


def large_figures() -> None:
    print_head("A network's figure as PNG", "Seconds", "MB, above those of 10 nodes")
    small = in_fresh_process(partial(_draw, 10))[1]
    for n_nodes in (300, 2000):
        peak = in_fresh_process(partial(_draw, n_nodes))[1]
        print_row(
            f"{n_nodes:,} nodes",
            f"{seconds_of(partial(_draw, n_nodes)):.0f}",
            f"{peak - small:.0f}",
        )


def _draw(n_nodes: int) -> None:
    model = random_model("random", 5 / n_nodes, n_nodes, np.random.default_rng(0))
    names = [f"How often did you notice symptom {j}?" for j in range(n_nodes)]
    network = FittedNetwork.of(names, Estimate(model, {}, []), {"settings": {"method": "import"}})
    as_file(drawn(draw_network, network.view), "png")


def long_explanations(file: Path, repeats: int) -> None:
    """`file` has the columns `text` and `tags`."""
    rows = pd.read_csv(file)
    classifier = spinet.train(
        rows[["text", "tags"]].sample(1000, random_state=0), labels=["tags"], seed=0
    )
    print_head("`explain`", "Seconds", "Times a plain prediction")
    for length in (17_000, 170_000, 1_000_000):
        predict = partial(classifier.predict, [[" ".join(rows.text)[:length]]], top_k=1)
        timers = {
            kind: partial(seconds_of, partial(predict, explain=kind == "with"))
            for kind in ("with", "without")
        }
        explained, plain = in_turns(timers, repeats)
        print_row(
            f"{length // 1000:,} kB", f"{statistics.median(explained):.2f}", Ratio(explained, plain)
        )


def rows_by_line(repeats: int, seed: int) -> None:
    rng = np.random.default_rng(seed)
    table = Source.of(ratings(500_000, 20, rng)).read(NO_LIMITS)
    lines = rng.choice(table.line_numbers, 1000, replace=False).tolist()
    timers = {
        "lines": partial(seconds_of, partial(rows_on_lines, table, lines)),
        "page": partial(seconds_of, partial(rows_between, table, 0, 1000)),
    }
    by_line, page = in_turns(timers, 5 * repeats)
    print_head("Of 500,000 rows", "Seconds", "Times a page of 1,000")
    print_row("1,000 lines", f"{statistics.median(by_line):.3f}", Ratio(by_line, page))
