"""Behind the example's nginx: under a prefix, and on a port that is not the default."""

import json
import re

import numpy as np
import pandas as pd
import pytest
import yaml

import spinet
from app.settings import Settings
from tests.support.data import EXAMPLES, ROOT
from tests.support.in_process import hosting, working
from tests.support.problems import assert_problem
from tests.support.programs import nginx
from tests.support.server import Client

pytestmark = pytest.mark.slow

KEY = {"Authorization": "Bearer key"}


@pytest.fixture
def proxied(tmp_path):
    """Its server runs no jobs."""
    with (
        hosting(tmp_path, 0, root_path="/spinet/", api_keys="lab:key") as api,
        nginx(tmp_path, api.base_url.port) as url,
        Client(base_url=url, headers=KEY | {"Origin": url}, timeout=900, trust_env=False) as client,
    ):
        client.direct, client.database_url = api, f"sqlite:///{tmp_path / 'spinet.db'}"
        yield client


def test_a_large_upload_a_long_wait_and_the_events_pass_and_every_address_leads_on(proxied):
    frame = pd.DataFrame(np.random.default_rng(0).integers(2, size=(300_000, 10))).add_prefix("x")
    upload = proxied.post("/spinet/v1/datasets", files={"file": frame.to_csv(index=False).encode()})
    dataset = proxied.ok("GET", upload.headers["Location"])
    assert dataset["n_rows"] == len(frame)

    body, wait = {"dataset_id": dataset["id"]}, {"Prefer": "wait=2"}
    accepted = proxied.post("/spinet/v1/networks", json=body, headers=wait)
    assert (accepted.status_code, accepted.json()["state"]) == (202, "queued")
    with proxied.stream("GET", f"{accepted.headers['Location']}/events") as stream:
        events = (json.loads(line[6:]) for line in stream.iter_lines() if line)
        assert next(events)["state"] == "queued"  # which a buffer would hold back
        with working(database_url=proxied.database_url):
            *_, last = events
    assert proxied.ok("GET", last["result"]["url"])["graph"]["n_nodes"] == 10


def test_the_docs_load_and_aim_at_the_prefix(proxied):
    addresses = re.findall(r"""['"](/[^'"]+)['"]""", proxied.get("/spinet/docs").text)
    loaded = [address for address in addresses if "oauth2" not in address]  # which is never used
    assert len(loaded) > 3
    assert all(proxied.get(address).is_success for address in loaded)
    assert proxied.ok("GET", "/spinet/openapi.json")["servers"] == [{"url": "/spinet"}]


def test_the_python_client_works(proxied):
    with working(database_url=proxied.database_url):
        client = spinet.Client(f"{proxied.base_url}/spinet", key="key")
        assert client.fit_network(EXAMPLES / "symptoms.csv").graph.n_nodes == 9


@pytest.mark.parametrize("prefix", ["", "/spinet"])
def test_keys_and_health_work_whether_or_not_a_proxy_strips_the_prefix(proxied, prefix):
    api = proxied.direct
    assert_problem(api.get(f"{prefix}/v1/jobs"), 401)
    assert api.get(f"{prefix}/v1/jobs", headers=KEY).is_success
    for path in ("/healthz", "/readyz"):
        assert api.head(prefix + path).status_code == 200


def test_the_compose_file_passes_on_every_setting():
    services = yaml.safe_load((ROOT / "docker" / "compose.yaml").read_text())["services"]
    for name in ("api", "worker"):
        passed = services[name]["environment"].keys()
        assert passed >= {f"SPINET_{field.upper()}" for field in Settings.model_fields}
