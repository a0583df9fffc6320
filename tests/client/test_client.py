"""The client, on a line that loses answers and a server that refuses."""

import signal
from contextlib import contextmanager

import pytest
from starlette.responses import Response

import spinet
from spinet.compute.running import ProgressBar
from tests.support.data import EXAMPLES, item_frame
from tests.support.in_process import hosting, listening
from tests.support.server import free_port

FRAME = item_frame()


@pytest.fixture
def own_server(tmp_path):
    with hosting(tmp_path) as api:
        yield api


@contextmanager
def client_of_lossy_proxy(api):
    """The server does all that it is asked, but the first answer to each request is a 502."""
    seen = set()

    async def discard(message):
        pass

    async def proxy(scope, receive, send):
        key = scope.get("path"), dict(scope.get("headers", [])).get(b"idempotency-key")
        if scope["type"] != "http" or key in seen:
            return await api.app(scope, receive, send)
        seen.add(key)
        await api.app(scope, receive, discard)
        return await Response(status_code=502)(scope, receive, send)

    with listening(proxy) as url, spinet.Client(url) as client:
        yield client


def count(api, *collections):
    return [len(api.ok("GET", f"/v1/{own}")["items"]) for own in collections]


def test_a_lost_answer_makes_nothing_twice(own_server, tmp_path):
    with client_of_lossy_proxy(own_server) as client:
        network = client.fit_network(FRAME)
        assert network.weights.equals(spinet.fit_network(FRAME).weights)
        assert count(own_server, "datasets", "jobs", "networks") == [1, 1, 1]
        network.save(tmp_path / "model")
        client.load(tmp_path / "model")
    assert count(own_server, "networks") == [2]


def test_ctrl_c_cancels_the_job(server, monkeypatch):
    with spinet.Client(str(server.base_url)) as client:
        network = client.fit_network(FRAME)
        monkeypatch.setattr(
            ProgressBar, "show", lambda *_, **__: signal.raise_signal(signal.SIGINT)
        )
        with pytest.raises(KeyboardInterrupt):
            network.bootstrap(100_000)
    job = server.ok("GET", "/v1/jobs")["items"][0]
    assert (job["kind"], job["state"]) == ("bootstrap", "canceled")


def test_a_refusal_is_the_librarys_own_and_leaves_nothing_behind(own_server):
    errors = []
    with spinet.Client(str(own_server.base_url)) as client:
        for place in (spinet, client):
            with pytest.raises(spinet.SpinetError) as refusal:
                place.fit_network(EXAMPLES / "songs.csv")
            errors.append((refusal.type, str(refusal.value)))
    assert errors[0] == errors[1]
    assert count(own_server, "datasets", "jobs") == [0, 0]


def test_a_warning_on_the_server_is_a_warning_here(server):
    with spinet.Client(str(server.base_url)) as client:
        with pytest.warns(spinet.SpinetWarning, match="'flat'"):
            network = client.fit_network(FRAME.assign(flat=0))
        assert client.get_network(network.id).to_dict() == network.to_dict()


def test_it_sends_its_key_and_never_shows_it(tmp_path):
    with hosting(tmp_path, 0, api_keys="lab:s3cret") as api:
        with spinet.Client(str(api.base_url), "s3cret") as client:
            assert client.read(FRAME).n_rows == 200
            assert "s3cret" not in repr(client)
        with (
            spinet.Client(str(api.base_url)) as client,
            pytest.raises(spinet.SpinetError, match="key"),
        ):
            client.read(FRAME)


def test_a_server_that_is_not_there_is_named():
    url = f"http://127.0.0.1:{free_port()}"
    with (
        spinet.Client(url, retry_seconds=0.3) as client,
        pytest.raises(spinet.SpinetError, match=url),
    ):
        client.read(FRAME)
