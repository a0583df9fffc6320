"""Reading CSV beside pandas.read_csv: python -m benchmarks.loading"""

import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import typer

from app.service.parsing import Upload, parse
from benchmarks.measure import in_fresh_process, interleaved, seconds_of
from spinet.core.limits import Limits
from spinet.core.parallel import no_progress
from spinet.data.readers import ReadOptions
from tests.support.server import serving

N_ROWS, N_COLUMNS = 100_000, 100
_MOST_BYTES = 1 << 32  # a million rows of 17 digits pass the default limit


def main(repeats: int = 5) -> None:
    print("| Cells | pandas, s | Spinet, s | Ratio | Time x 10 (pandas) | Memory x 10 |")
    print("|---|--:|--:|--:|--:|--:|")
    with TemporaryDirectory() as folder:
        small, large = Path(folder, "small.csv"), Path(folder, "large.csv")
        for name, frame in _frames().items():
            header, body = frame.to_csv(index=False).encode().split(b"\n", 1)
            small.write_bytes(header + b"\n" + body)
            large.write_bytes(header + b"\n" + body * 10)
            timers = {
                "pandas": partial(seconds_of, partial(pd.read_csv, small)),
                "small": partial(seconds_of, partial(_load, small)),
                "large": partial(seconds_of, partial(_load, large)),
                "pandas large": partial(seconds_of, partial(pd.read_csv, large)),
            }
            theirs, ours, tenfold, their_tenfold = interleaved(timers, repeats).values()
            peaks = [in_fresh_process(partial(_load, path)) for path in (small, large)]
            little, much = (after - before for before, after in peaks)
            print(
                f"| {name} | {theirs:.2f} | {ours:.2f} | {ours / theirs:.2f} "
                f"| {tenfold / ours:.1f} ({their_tenfold / theirs:.1f}) "
                f"| {much / little:.1f} ({little:.0f} to {much:.0f} MB) |",
                flush=True,
            )
        _report_latency(Path(folder), large)


def _frames() -> dict[str, pd.DataFrame]:
    rng, shape = np.random.default_rng(0), (N_ROWS, N_COLUMNS)
    binary = pd.DataFrame(rng.integers(0, 2, shape)).add_prefix("x")
    measured = pd.DataFrame(rng.normal(size=shape)).add_prefix("x")
    survey = binary.mask(rng.random(shape) < 0.02).astype("Int8")
    survey["x0"] = [f"P{number}" for number in range(N_ROWS)]
    for name in binary.columns[1:20]:
        survey[name] = binary[name].map({0: "no", 1: "yes"})
    return {
        "0 and 1": binary,
        "5 decimals": measured.round(5),
        "17 digits": measured,
        "IDs, yes and no, gaps": survey,
    }


def _load(path: Path) -> None:
    """All that a parser process does: read, describe each column, and pack for storage."""
    parse(Upload(path, ReadOptions()), Limits(max_upload_bytes=_MOST_BYTES), no_progress)


def _report_latency(folder: Path, path: Path) -> None:
    with serving(folder, workers=0) as api, ThreadPoolExecutor(1) as pool:
        ask = partial(seconds_of, partial(api.ok, "GET", "/v1/jobs"))
        api.upload("a,b\n0,1\n")
        idle, busy = [ask() for _ in range(200)], []
        with path.open("rb") as file:
            upload = pool.submit(api.ok, "POST", "/v1/datasets", content=file)
            while not upload.done():
                busy.append(ask())
                time.sleep(0.02)
        n_rows = upload.result()["n_rows"]
    print(
        f"\nGET /v1/jobs takes {1000 * statistics.median(idle):.0f} ms when idle. During an upload "
        f"of {n_rows:,} rows it was answered {len(busy)} times: in "
        f"{1000 * statistics.median(busy):.0f} ms at the median, and "
        f"{1000 * max(busy):.0f} ms at worst."
    )


if __name__ == "__main__":
    typer.run(main)
