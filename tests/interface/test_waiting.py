"""Long work uses every core, shows how far it is, and stops on Ctrl-C."""

import os
import pty
import signal
import subprocess
import sys
import termios
import threading
from functools import partial

import nbformat
import pytest
from nbclient import NotebookClient

import spinet
from spinet.compute import running
from spinet.compute.running import ProgressBar
from spinet.compute.tasks import SplitWork
from tests.support.data import EXAMPLES, item_frame, multilabel
from tests.support.server import eventually

pytestmark = pytest.mark.slow

SYMPTOMS = str(EXAMPLES / "symptoms.csv")


def test_there_is_a_task_at_work_on_every_core(monkeypatch):
    monkeypatch.setattr(running, "count_cores", lambda: 3)
    together = threading.Barrier(3, timeout=60)
    work = SplitWork([lambda threads: together.wait()] * 3, lambda parts, threads: sorted(parts))
    assert running.run_to_end("meeting", lambda threads: work) == [0, 1, 2]


@pytest.mark.parametrize(
    "endless",
    [
        lambda: partial(spinet.fit_network(item_frame(2000, 20)).bootstrap, 50_000),
        lambda: partial(spinet.evaluate, EXAMPLES / "songs.csv", labels="tags", repeats=90),
        lambda: partial(spinet.GKLClassifier("paper").fit, *multilabel(1500, 20, 30)),
    ],
    ids=["bootstrap", "evaluation", "estimator"],
)
def test_ctrl_c_ends_the_call_and_its_threads(endless, monkeypatch):
    call, before = endless(), set(threading.enumerate())

    def interrupt_once_begun(bar, done, total):
        if done:
            signal.raise_signal(signal.SIGINT)

    monkeypatch.setattr(ProgressBar, "show", interrupt_once_begun)
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job starts without it.
    with pytest.raises(KeyboardInterrupt):
        call()
    eventually(lambda: set(threading.enumerate()) <= before, seconds=30)


def test_a_terminal_shows_a_bar_until_ctrl_c(tmp_path):
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 80))
    script = f"import spinet; spinet.fit_network({SYMPTOMS!r}).bootstrap(100_000)"
    environment = os.environ | {"TERM": "xterm"}
    with subprocess.Popen(
        [sys.executable, "-c", script], stderr=theirs, env=environment
    ) as process:
        os.close(theirs)
        shown = b""
        while b"%" not in shown.partition(b"bootstrap")[2]:
            shown += os.read(ours, 4096)
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == -signal.SIGINT
    os.close(ours)


def test_a_notebook_beside_the_users_own_app_py_shows_results_and_progress(tmp_path):
    (tmp_path / "app.py").write_text("raise SystemExit('this is not the service')")
    cells = [
        f"import spinet; network = spinet.fit_network({SYMPTOMS!r}); network",
        "network.centrality().plot()",
        "spinet.compute.running._DELAY_SECONDS = 0; _ = network.bootstrap(1000)",
    ]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    client = NotebookClient(notebook, resources={"metadata": {"path": tmp_path}})
    view, figure, bar = (cell.outputs[-1].data for cell in client.execute().cells)
    assert "data:image/" in view["text/html"]
    assert "no_interest" in view["text/html"]
    assert "image/png" in figure
    assert "application/vnd.jupyter.widget-view+json" in bar
    assert "bootstrap" in bar["text/plain"]
