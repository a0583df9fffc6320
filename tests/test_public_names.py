"""What `spinet` and `app` export."""

import inspect
import re
import subprocess
import sys

import pytest

import app
import spinet

FIRST_RELEASE = {
    "IsingNetwork": "gamma rule n_jobs min_sum lambda_min method",
    "GKLClassifier": "preset k n_models ridge hypergraph seed",
    "RAkELClassifier": "preset k n_models seed",
    "BinaryRelevanceClassifier": "preset seed",
    "LabelPowersetClassifier": "preset seed",
    "MLkNNClassifier": "seed",
    "IBLRClassifier": "seed",
    "BPMLLClassifier": "seed",
}


def public_things():
    for name in spinet.__all__:
        yield name, (thing := getattr(spinet, name))
        for attribute, member in inspect.getmembers(thing) if inspect.isclass(thing) else []:
            home = getattr(getattr(member, "fget", member), "__module__", "") or ""
            if home.startswith("spinet") and not attribute.startswith("_"):
                yield f"{name}.{attribute}", member


@pytest.mark.parametrize("name", FIRST_RELEASE)
def test_app_still_exports_each_estimator_with_its_arguments(name):
    assert getattr(app, name) is getattr(spinet, name)
    released = FIRST_RELEASE[name].split()
    assert list(inspect.signature(getattr(app, name)).parameters)[: len(released)] == released


def test_every_public_name_documents_each_of_its_parameters_in_numpys_style():
    undocumented = []
    for name, thing in public_things():
        text = inspect.getdoc(thing) or ""
        is_made_by_users = not (
            inspect.isclass(thing) and issubclass(thing, spinet.Result | Exception)
        )
        wanted = (
            set(inspect.signature(thing).parameters)
            if callable(thing) and is_made_by_users
            else set()
        )
        entries = re.findall(r"^([\w, ]+) : ", text.partition("Parameters\n----------\n")[2], re.M)
        missing = wanted - {"self", *", ".join(entries).split(", ")}
        if missing or not text:
            undocumented.append((name, missing))
    assert undocumented == []


def test_the_library_loads_nothing_of_the_service():
    script = "import sys; from spinet import *; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "spinet.client" in loaded
    assert not {"app", "fastapi", "starlette", "sqlalchemy"}.intersection(loaded)
