import json
import os
import sqlite3
import subprocess

import networkx as nx
import numpy as np
import pytest

from spinet import IsingNetwork, __version__
from tests.support.data import EXAMPLES, item_frame, training_frame
from tests.support.server import SPINET


@pytest.fixture
def spinet(tmp_path):
    def run(*arguments, **variables):
        environment = {k: v for k, v in os.environ.items() if "SPINET_" not in k} | variables
        command = [SPINET, *map(str, arguments)]
        return subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True
        )

    return run


def test_it_prints_its_version(spinet):
    assert spinet("--version").stdout == f"spinet {__version__}\n"


def test_network_prints_the_network_object_and_stores_nothing(spinet, tmp_path):
    frame = item_frame()
    (frame + 1).assign(g=[0, 1] * 100).to_csv(tmp_path / "data.txt", sep=":", index=False)
    flags = ["--gamma", 0, "--rule", "or", "--where", "g=1", "--read", "delimiter=:", "--json"]
    graph = nx.node_link_graph(json.loads(spinet("network", "data.txt", *flags).stdout))
    expected = IsingNetwork(0, "or").fit(frame[1::2]).weights_
    np.testing.assert_allclose(nx.to_numpy_array(graph), expected)
    assert [path.name for path in tmp_path.iterdir()] == ["data.txt"]


def test_network_draws_a_figure(spinet, tmp_path):
    spinet("network", EXAMPLES / "symptoms.csv", "--method", "refit", "--plot", "network.SVG")
    assert ">no_interest</text>" in (tmp_path / "network.SVG").read_text()


def test_network_prints_names_as_they_are(spinet, tmp_path):
    text = (EXAMPLES / "symptoms.csv").read_text().replace("sad", "[red]sad", 1)
    (tmp_path / "data.csv").write_text(text)
    printed = spinet("network", "data.csv").stdout
    assert "9 nodes" in printed
    assert "[red]sad" in printed


def test_evaluate_prints_the_evaluation_object_or_a_table(spinet, tmp_path):
    training_frame().to_csv(tmp_path / "data.csv", index=False)
    command = ["evaluate", "data.csv", "--labels", "label0,label1", "--exclude", "label2"]
    command += ["--method", "mlknn", "--method", "rakel:paper", "--folds", 2, "--seed", 5]
    evaluation = json.loads(spinet(*command, "--json").stdout)
    assert (evaluation["labels"], evaluation["folds"]) == (["label0", "label1"], 2)
    assert [(result["method"], result["preset"]) for result in evaluation["results"]] == [
        ("mlknn", None),
        ("rakel", "paper"),
    ]
    loss = evaluation["results"][0]["metrics"]["hamming_loss"]["mean"]
    assert f"{loss:.3f}".lstrip("0") in spinet(*command).stdout


@pytest.mark.parametrize(
    ("arguments", "variables", "cause"),
    [
        (["network", EXAMPLES / "songs.csv"], {}, "'tempo' is not binary"),
        (["network", EXAMPLES / "symptoms.csv", "--rule", "xor"], {}, "'and' or 'or'"),
        (["network", EXAMPLES / "symptoms.csv", "--plot", "a.gif"], {}, ".svg or .png"),
        (["network", EXAMPLES / "symptoms.csv", "--plot", "no/a.png"], {}, "cannot be written"),
        (["evaluate", EXAMPLES / "songs.csv"], {}, "does not declare its labels"),
        (["migrate"], {"SPINET_MAX_ROWS": "many"}, "SPINET_MAX_ROWS"),
    ],
)
def test_an_error_is_one_line_with_its_cause(spinet, arguments, variables, cause):
    result = spinet(*arguments, **variables)
    assert (result.returncode, result.stdout, len(result.stderr.splitlines())) == (1, "", 1)
    assert cause in result.stderr


def test_migrate_makes_the_default_database_in_the_working_folder(spinet, tmp_path):
    assert spinet("migrate").returncode == 0
    assert sqlite3.connect(tmp_path / "spinet.db").execute("SELECT * FROM jobs").fetchall() == []
