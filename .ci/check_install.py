"""Runs the main job against an installed copy: python .ci/check_install.py ENVIRONMENT.

The server is started with the image's own command and checked with its health check. With
SPINET_TEST_POSTGRES_URL set, the compose file's API and worker commands are run too.
"""

import json
import os
import re
import secrets
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml

ROOT = Path(__file__).parents[1]
sys.path.insert(0, str(ROOT))

from tests.support.server import Client, running, serving  # noqa: E402

KEY = secrets.token_hex()


def run_main_job(api: Client) -> None:
    api.headers["Authorization"] = f"Bearer {KEY}"
    network = api.compute("networks", api.upload(ROOT / "examples" / "symptoms.csv"))
    assert ("sad", "no_interest") in {(edge["source"], edge["target"]) for edge in network["edges"]}
    songs = api.upload(ROOT / "examples" / "songs.csv")
    url = f"/v1/classifiers/{api.compute('classifiers', songs, labels=['tags'])['id']}/predict"
    answer = api.ok("POST", url, json={"rows": [[130, "a club track with a synth groove"]]})
    assert answer["predictions"] == [["dance"]]
    for path in ("/docs", "/", "/web/examples/survey.csv", f"/v1/networks/{network['id']}/report"):
        assert api.get(path).is_success, path


def main(environment: Path) -> None:
    def installed(command: list[str]) -> list[str]:
        program = shutil.which(command[0], path=environment / "bin")
        assert program, f"{command[0]} is not installed"
        return [program, *command[1:]]

    keys = {"api_keys": f"ci:{KEY}"}  # the commands listen on every address, which needs them
    dockerfile = (ROOT / "docker" / "Dockerfile").read_text()
    health_check, start = map(json.loads, re.findall(r"CMD (\[.*\])", dockerfile))
    with TemporaryDirectory() as folder, serving(Path(folder), 1, installed(start), **keys) as api:
        run_main_job(api)
        on_our_port = [part.replace(":8000", f":{api.base_url.port}") for part in health_check]
        subprocess.run(installed(on_our_port), check=True)
    print(f"{environment.name}: the image's commands run the main job on SQLite")

    if url := os.environ.get("SPINET_TEST_POSTGRES_URL"):
        services = yaml.safe_load((ROOT / "docker" / "compose.yaml").read_text())["services"]
        with (
            TemporaryDirectory() as folder,
            running(installed(services["worker"]["command"]), Path(folder), database_url=url),
            serving(
                Path(folder), 0, installed(services["api"]["command"]), database_url=url, **keys
            ) as api,
        ):
            run_main_job(api)
        print(f"{environment.name}: the compose file's commands run the main job on Postgres")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
