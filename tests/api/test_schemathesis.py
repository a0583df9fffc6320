"""Generated requests to every route: no 500, and no answer outside the schema."""

import logging
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.everything import make_everything
from tests.support.in_process import hosting

pytestmark = pytest.mark.slow

CHECKS = (
    "not_a_server_error,status_code_conformance,content_type_conformance,"
    "response_schema_conformance"
)
SMALL = {"max_draws": 2000, "max_rows": 2000, "max_nodes": 30, "max_job_seconds": 2}


# Postgres refuses more than SQLite does, such as a NUL in a text.
@pytest.mark.parametrize("database_url", ["postgres"], indirect=True)
def test_every_route_keeps_to_its_schema(tmp_path, database_url, caplog):
    caplog.set_level(logging.INFO, "app")
    # With real ids, generated requests get past the 404. Making those must not run out of time.
    with hosting(tmp_path, database_url=database_url) as api:
        ids = {url.split("/")[2]: url.split("/")[3] for url in make_everything(api)}
    with hosting(tmp_path, database_url=database_url, max_answer_cells=10**5, **SMALL) as api:
        ids["models"] = ids["classifiers"]
        in_bodies = {
            "networks": {"dataset_id": api.ok("GET", "/v1/datasets")["items"][-1]["id"]},
            "classifiers": {"dataset_id": ids["datasets"]},
            "evaluations": {"dataset_id": ids["datasets"]},
            "comparisons": dict.fromkeys(("network_a", "network_b"), ids["networks"]),
        }
        blocks = [
            f'[[operations]]\ninclude-path-regex = "^/v./{collection}/.id."\n'
            f'parameters = {{ "path.id" = "{own}" }}'
            for collection, own in ids.items()
        ] + [
            f'[[operations]]\ninclude-name = "POST /v1/{collection}"\n[operations.parameters]\n'
            + "".join(f'"body.{field}" = "{own}"\n' for field, own in fields.items())
            for collection, fields in in_bodies.items()
        ]
        blocks.append(
            '[[operations]]\ninclude-path-regex = "^/v1/aliases/"\n[operations.parameters]\n'
            f'"body.classifier_id" = "{ids["classifiers"]}"\n'
        )
        (tmp_path / "schemathesis.toml").write_text("\n".join(blocks))

        command = [
            Path(sys.executable).with_name("schemathesis"),
            "run",
            f"{api.base_url}/openapi.json",
        ]
        command += ["--checks", CHECKS, "--seed", "1", "--max-examples", "10", "--no-color"]
        command += ["--phases", "examples,coverage,fuzzing", "--suppress-health-check", "all"]
        command += ["--request-timeout", "300", "--generation-database", "none"]
        for deletes in ("--exclude-method", "--include-method"):
            run = subprocess.run(
                [*command, deletes, "DELETE"], cwd=tmp_path, capture_output=True, text=True
            )
            assert run.returncode == 0, run.stdout[-8000:] + run.stderr
    lines = [
        {"message": record.getMessage(), "trace": record.exc_info} | getattr(record, "fields", {})
        for record in caplog.records
    ]
    assert not [line for line in lines if line.get("trace")]
    assert len({line["message"] for line in lines if line.get("status") in (200, 201, 202)}) > 50
