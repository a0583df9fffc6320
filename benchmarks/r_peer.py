"""An R process that times a peer. It needs Debian's r-cran-glmnet or r-cran-qgraph."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from spinet.core.arrays import Array

GLMNET_LOOP, QGRAPH_FIT = "glmnet_loop.R", "qgraph_fit.R"


class RPeer:
    def __init__(self, process: "subprocess.Popen[str]", folder: Path) -> None:
        self._process, self._path = process, folder / "rows.csv"

    def seconds(self, rows: Array, n_resamples: int = 0) -> float:
        """Without the time that R takes to read them."""
        assert self._process.stdin
        assert self._process.stdout
        pd.DataFrame(rows).to_csv(self._path, index=False)
        print(n_resamples, self._path, sep="\t", file=self._process.stdin, flush=True)
        return float(self._process.stdout.readline())


@contextmanager
def on_one_thread(script: str, *arguments: str) -> Iterator[RPeer]:
    command = ["Rscript", str(Path(__file__).with_name(script)), *arguments]
    environment = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    pipe = subprocess.PIPE
    with (
        TemporaryDirectory() as folder,
        subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, env=environment) as process,
    ):
        yield RPeer(process, Path(folder))
