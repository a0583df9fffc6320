"""A release's database, and what it answered: python -m tests.support.release

Run this once for each release. Its three files are then never changed.
"""

import gzip
import json
import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from app import __version__
from spinet.multilabel.settings import METHODS
from tests.support.data import FIXTURES, training_frame
from tests.support.everything import make_everything
from tests.support.server import serving

RELEASES = FIXTURES / "releases"


def record(api):
    """Fill a server. Return requests, each with its answer."""
    urls = make_everything(api)
    urls.append(
        api.imported({"nodes": ["a", "b"], "weights": [[0, 1], [1, 0]], "thresholds": [-1, 0]})
    )
    frame = training_frame(40).assign(colour=["red", "green", "blue", "red"] * 10)
    training = {"dataset_id": api.upload(frame.to_csv(index=False))["id"], "seed": 1}
    for fields in [{"method": method} for method in METHODS] + [{"preset": "paper"}]:
        made = api.run(
            "/v1/classifiers", **training, **fields, labels=["label0", "label1", "label2"]
        )
        urls.append(f"/v1/classifiers/{made['id']}")

    requests = [("GET", url, None) for url in urls]
    for url in urls:
        if url.startswith("/v1/networks"):
            requests.append(("POST", f"{url}/predict", {"rows": [{}]}))
        if url.startswith("/v1/classifiers"):
            body = {"dataset_id": api.ok("GET", url)["dataset_id"]}
            requests.append(("POST", f"{url}/predict", body))
    return [[method, url, body, api.ok(method, url, json=body)] for method, url, body in requests]


def main():
    with TemporaryDirectory() as name:
        folder = Path(name)
        with serving(folder) as api:
            answers, schema = record(api), api.get("/openapi.json").content
            models = [
                url for method, url, _, _ in answers if method == "GET" and "/networks/" in url
            ]
            classifier = api.ok("GET", "/v1/classifiers")["items"][0]["id"]
            exported = (models[0], f"/v1/classifiers/{classifier}")
            files = [api.get(f"{url}/export").content.hex() for url in exported]
        with serving(folder, workers=0) as api:
            queued = api.start(f"{models[0]}/bootstrap", n_resamples=5)
        with closing(sqlite3.connect(folder / "spinet.db")) as database:
            database.execute("VACUUM INTO ?", [str(folder / "whole.db")])
        content = (folder / "whole.db").read_bytes()
    expected = json.dumps({"answers": answers, "queued": queued, "model_files": files}).encode()
    for suffix, data in (("db", content), ("json", expected), ("openapi", schema)):
        with (RELEASES / f"{__version__}.{suffix}.gz").open("xb") as file:
            file.write(gzip.compress(data, mtime=0))


if __name__ == "__main__":
    main()
