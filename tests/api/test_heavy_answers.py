"""Heavy answers wait in a queue of their own, and stop when nobody wants them."""

import json
import socket
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import numpy as np
import psutil
import pytest

from app.service import lanes
from tests.support.data import training_frame
from tests.support.forked import forked
from tests.support.in_process import hosting
from tests.support.problems import assert_problem
from tests.support.server import eventually, has_ended, helpers_of, serving

pytestmark = pytest.mark.slow

PAIR = {"nodes": ["a", "b"], "weights": [[0, 1], [1, 0]], "thresholds": [0, 0]}
DENSE = {
    "nodes": [f"x{j}" for j in range(200)],
    "weights": (0.01 * (1 - np.eye(200))).tolist(),
    "thresholds": [-1] * 200,
}
MINUTES = {"n": 50_000}


def test_a_flood_of_figures_gets_429s_and_holds_up_nobody(tmp_path):
    greedy, modest = ({"Authorization": f"Bearer {name}"} for name in ("greedy", "modest"))
    with hosting(tmp_path, 0, api_keys="greedy:greedy,modest:modest") as api:
        urls = [
            f"/v1/networks/{api.ok('POST', '/v1/networks/import', json=PAIR, headers=key)['id']}"
            for key in (greedy, modest)
        ]
        lane, is_over = api.app.state.service.lanes.heavy_answers, threading.Event()
        for _ in range(lane.share + 1):  # as if its first figures took for ever
            lane.submit("greedy", is_over.wait)
        with ThreadPoolExecutor(100) as crowd:
            try:
                asked = [
                    crowd.submit(api.get, f"{urls[0]}/export", headers=greedy) for _ in range(90)
                ]
                eventually(lambda: sum(own.done() for own in asked) >= 90 - 49)
                assert_problem(
                    api.get(f"{urls[0]}/plot.svg", headers=greedy), 429, "WAITING_ANSWERS"
                )
                for path in ("/readyz", "/v1/networks", f"{urls[0]}/centrality"):
                    assert api.get(path, headers=greedy).is_success
                assert "<svg" in api.get(f"{urls[1]}/plot.svg", headers=modest).text
            finally:
                is_over.set()
        assert Counter(own.result().status_code for own in asked) == {200: 49, 429: 41}


def test_an_answer_past_the_limit_on_work_is_refused(server):
    url = server.imported(DENSE)
    assert_problem(server.post(f"{url}/sample", json=MINUTES), 422, "MAX_INFERENCE_STEPS")
    assert_problem(server.post(f"{url}/predict", json={"rows": [{}] * 100}), 422, "INFERENCE_STEPS")
    assert len(server.ok("POST", f"{url}/sample", json={"n": 10})["rows"]) == 10


def test_an_answer_past_the_limit_on_time_is_ended(tmp_path):
    with hosting(tmp_path, 0) as api:
        url = api.imported(DENSE)
    with hosting(tmp_path, 0, max_inference_steps=10**12, max_answer_seconds=0.5) as api:
        assert_problem(api.post(f"{url}/sample", json=MINUTES), 422, "MAX_ANSWER_SECONDS")


@contextmanager
def asking(api, path, body):
    """A client that leaves at the end of the block, without its answer."""
    content = json.dumps(body)
    with socket.create_connection(("127.0.0.1", api.base_url.port)) as line:
        line.sendall(
            f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
            f"Content-Length: {len(content)}\r\n\r\n{content}".encode()
        )
        yield


@pytest.mark.parametrize("event", ["its client leaves", "SIGTERM"])
def test_a_long_answer_stops(tmp_path, event):
    with serving(tmp_path, 0, launch=forked, max_inference_steps=10**12) as api:
        url = api.imported(DENSE)
        api.ok("POST", f"{url}/sample", json={"n": 1})
        busy = max(helpers_of(api.process), key=psutil.Process.create_time)  # the other parses
        spent = busy.cpu_times().user
        with asking(api, f"{url}/sample", MINUTES):
            eventually(lambda: busy.cpu_times().user > spent + 1)
            if event == "SIGTERM":
                api.process.terminate()
                eventually(lambda: has_ended(api.process), seconds=30)
        eventually(lambda: has_ended(busy), seconds=30)


def test_many_predictions_wait_in_the_queue_and_equal_few(tmp_path):
    frame = training_frame(300)
    with hosting(tmp_path) as api:
        dataset = api.upload(frame.to_csv(index=False))
        model = api.compute("classifiers", dataset, labels=list(frame)[4:], method="mlknn")
        url, rows = f"/v1/classifiers/{model['id']}/predict", frame.iloc[:5, :4].to_numpy().tolist()
        many = api.ok("POST", url, json={"dataset_id": dataset["id"]})
        lane, is_over = api.app.state.service.lanes.heavy_answers, threading.Event()
        try:
            for _ in range(60):
                lane.submit("local", is_over.wait)
            assert_problem(api.post(url, json={"dataset_id": dataset["id"]}), 429)
            assert api.ok("POST", url, json={"rows": rows})["scores"] == many["scores"][:5]
        finally:
            is_over.set()


@pytest.mark.parametrize(
    ("n_cores", "has_many_owners", "share"), [(2, True, 1), (8, True, 2), (2, False, 2)]
)
def test_among_many_an_owner_gets_half_the_cores(monkeypatch, n_cores, has_many_owners, share):
    monkeypatch.setattr(lanes, "count_cores", lambda: n_cores)
    is_over = threading.Event()
    with closing(lanes.Lanes(has_many_owners)) as all_lanes:
        lane = all_lanes.heavy_answers
        errands = [lane.submit("greedy", is_over.wait) for _ in range(3)]
        eventually(lambda: all(own.future.running() for own in errands[:share]))
        assert lane.submit("modest", lambda: "done").future.result() == "done"
        assert not errands[share].future.running()
        is_over.set()
