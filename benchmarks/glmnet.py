"""The R process that runs the peer. It needs Rscript with glmnet (Debian's r-cran-glmnet)."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class Glmnet:
    def __init__(self, process: "subprocess.Popen[str]") -> None:
        self._process = process

    def seconds(self, path: Path, n_resamples: int = 0) -> float:
        assert self._process.stdin
        assert self._process.stdout
        print(n_resamples, path, sep="\t", file=self._process.stdin, flush=True)
        return float(self._process.stdout.readline())


@contextmanager
def glmnet_on_one_thread() -> Iterator[Glmnet]:
    command = ["Rscript", str(Path(__file__).with_name("glmnet_loop.R"))]
    environment = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, env=environment) as process:
        yield Glmnet(process)
