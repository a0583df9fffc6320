"""A copy of the library gets one addition at each seam, and a real server runs on it."""

import io
import shutil
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from tests.support.data import EXAMPLES, ROOT
from tests.support.docs import examples
from tests.support.problems import assert_problem
from tests.support.server import serving


def register(source, folder, name, registry):
    """Add the module, and put its name first in the folder's registry."""
    shutil.copy(Path(__file__).with_name(f"{source}.py"), folder)
    package = ".".join(folder.parts[folder.parts.index("spinet") :])
    text = (folder / "registry.py").read_text()
    assert registry in text
    listed = text.replace(registry, f"({name}, {registry[1:]}")
    (folder / "registry.py").write_text(f"from {package}.{source} import {name}\n{listed}")


@pytest.fixture(scope="module")
def api(tmp_path_factory):
    folder = tmp_path_factory.mktemp("seams")
    library = Path(shutil.copytree(ROOT / "spinet", folder / "spinet"))
    (library / "analyses" / "degree.py").write_text(examples("CONTRIBUTING.md", "python")[0])
    register("toy_model", library / "networks", "TOY", "(ISING, GAUSSIAN)")
    register("toy_feature", library / "data" / "features", "Tildes", "(Number, ")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(folder))
        with serving(folder) as api:
            patch.undo()
            yield api


def test_an_analysis_in_one_module_gets_its_route_csv_figure_and_section(api):
    network = api.network(pd.read_csv(EXAMPLES / "symptoms.csv"))
    result = api.run(f"{network}/degree", min_weight=0)
    url, expected = f"/v1/degrees/{result['id']}", nx.node_link_graph(api.ok("GET", network)).degree
    table = pd.read_csv(io.StringIO(api.get(url, headers={"Accept": "text/csv"}).text))
    assert dict(zip(result["nodes"], result["degrees"], strict=True)) == dict(expected)
    assert dict(table.to_numpy()) == dict(expected)
    assert ">Degree</text>" in api.get(f"{url}/plot.svg").text
    assert "<h2>Degrees</h2>" in api.get(f"{network}/report").text
    assert_problem(api.post(f"{network}/degree", json={"min_weight": -1}), 422, "min_weight")


def test_a_network_model_gets_every_analysis_that_needs_only_weights(api):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(80, 4)).round(1).cumsum(axis=1))
    frame = frame.round(1).add_prefix("x")
    url, other = (api.network(rows, method="correlation") for rows in (frame, frame[:40]))
    network = api.ok("GET", url)
    np.testing.assert_allclose(
        nx.to_numpy_array(nx.node_link_graph(network)), frame.corr() - np.eye(4), atol=1e-6
    )

    for edge in api.run(f"{url}/bootstrap", n_resamples=50, seed=1)["edges"]:
        assert edge["lower"] < edge["weight"] < edge["upper"]
    api.run(f"{url}/stability", n_resamples=10)
    api.run("/v1/comparisons", network_a=network["id"], network_b=other[13:], n_permutations=5)
    assert "We correlated the items." in api.get(f"{url}/report").text
    assert (
        api.ok("POST", "/v1/import", content=api.get(f"{url}/export").content)["edges"]
        == network["edges"]
    )
    assert_problem(api.post(f"{url}/sample", json={"n": 1}), 422, "Ising")


def test_a_kind_of_feature_is_trained_stored_and_used(api):
    lengths = np.tile([1, 2, 3, 4, 8, 9, 10, 11], 5)
    frame = pd.DataFrame(
        {"bar": ["~" * n for n in lengths], "long": lengths > 6, "short": lengths < 6}
    )
    model = api.compute(
        "classifiers", api.upload(frame.to_csv(index=False)), labels=["long", "short"]
    )
    unseen = {"rows": [["~" * 5], ["~" * 7]]}
    answer = api.ok("POST", f"/v1/classifiers/{model['id']}/predict", json=unseen)
    assert (answer["predictions"], answer["notices"]) == ([["short"], ["long"]], [])
