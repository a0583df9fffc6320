"""Real `spinet` processes, and a client with a user's shortcuts."""

import json
import os
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

import httpx
import psutil

SPINET = str(Path(sys.executable).with_name("spinet"))

Found = TypeVar("Found")


def eventually(look: Callable[[], Found], seconds: float = 180) -> Found:
    """Poll until `look` gives something true. The limit only guards against hanging."""
    deadline = time.monotonic() + seconds
    while not (found := look()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return found


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def log_lines(folder: Path) -> list[Any]:
    return [json.loads(line) for line in (folder / "log.txt").read_text().splitlines()]


def helpers_of(process: "subprocess.Popen[bytes]") -> list[psutil.Process]:
    """Its compute processes and parsers."""
    helpers = []
    for child in psutil.Process(process.pid).children():
        with suppress(psutil.NoSuchProcess):
            helpers += [child] if "spawn_main" in " ".join(child.cmdline()) else []
    return helpers


def has_ended(process: Any) -> bool:
    try:
        return psutil.Process(process.pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


class Client(httpx.Client):
    process: "subprocess.Popen[bytes]"

    def ok(self, method: str, url: str, **options: Any) -> Any:
        response = self.request(method, url, **options)
        assert response.is_success, response.text
        return response.json() if response.content else None

    def upload(self, content: Path | str | bytes, labels: Path | None = None, **query: Any) -> Any:
        data = content.read_bytes() if isinstance(content, Path) else content
        files = {"file": (content.name if isinstance(content, Path) else "data", data)}
        if labels:
            files["labels_file"] = (labels.name, labels.read_bytes())
        return self.ok("POST", "/v1/datasets", files=files, params=query)

    def finished(self, job: Any) -> Any:
        return self.ok("GET", f"/v1/jobs/{job['id']}", headers={"Prefer": "wait=600"})

    def start(self, url: str, **body: Any) -> Any:
        return self.ok("POST", url, json=body)

    def run(self, url: str, **body: Any) -> Any:
        """Submit a job, wait for it, and fetch its result."""
        job = self.finished(self.start(url, **body))
        assert job["state"] == "succeeded", job
        return self.ok("GET", job["result"]["url"])

    def wait_for_progress(self, job: Any) -> None:
        def has_some() -> bool:
            now = self.ok("GET", f"/v1/jobs/{job['id']}")
            assert now["state"] in ("queued", "running"), now
            return bool(now["progress"]["done"])

        eventually(has_some)

    def compute(self, collection: str, dataset: Any, **fields: Any) -> Any:
        return self.run(f"/v1/{collection}", dataset_id=dataset["id"], **fields)

    def network(self, frame: Any, **fields: Any) -> str:
        """The address of a data frame's network."""
        dataset = self.upload(frame.to_csv(index=False))
        return f"/v1/networks/{self.compute('networks', dataset, **fields)['id']}"

    def imported(self, network: Any) -> str:
        return f"/v1/networks/{self.ok('POST', '/v1/networks/import', json=network)['id']}"

    def is_up(self) -> bool:
        assert not has_ended(self.process), "the server has exited"
        try:
            return self.get("/readyz").is_success
        except httpx.ConnectError:
            return False


def environment_with(settings: Mapping[str, object]) -> dict[str, str]:
    environment = {name: value for name, value in os.environ.items() if "SPINET_" not in name}
    return environment | {f"SPINET_{name.upper()}": str(value) for name, value in settings.items()}


@contextmanager
def running(
    command: Sequence[str], folder: Path, **settings: object
) -> Iterator["subprocess.Popen[bytes]"]:
    environment = environment_with(settings)
    with (folder / "log.txt").open("ab") as log:
        process = subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)
    try:
        yield process
    finally:
        process.terminate()
        try:
            process.wait(30)
        finally:
            process.kill()


@contextmanager
def serving(
    folder: Path,
    workers: int = 1,
    command: Sequence[str] = (SPINET, "serve"),
    launch: Callable[..., Any] = running,
    **settings: object,
) -> Iterator[Client]:
    port = free_port()
    flags = ["--host", "127.0.0.1", "--port", str(port), "--workers", str(workers)]
    with (
        launch([*command, *flags], folder, **settings) as process,
        Client(base_url=f"http://127.0.0.1:{port}", timeout=900, trust_env=False) as client,
    ):
        client.process = process
        eventually(client.is_up)
        yield client
