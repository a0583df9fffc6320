"""A classifier's quality, thresholds, suspects and explanations, each beside the truth."""

import io
import json

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit
from sklearn.metrics import f1_score, precision_score

import spinet
from spinet.maths.multilabel.settings import METHODS
from tests.support.advice import warnings_of
from tests.support.answers import assert_holds
from tests.support.data import EXAMPLES
from tests.support.problems import assert_problem

pytestmark = pytest.mark.slow

SONGS = pd.read_csv(EXAMPLES / "songs.csv")
LABELS = ["common", "usual", "rare", "faint"]


def noisy(n, seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, 5))
    Y = rng.random((n, 4)) < expit(X[:, :4] * [3, 2.5, 2, 0.8] + [0, -1.5, -3.5, -2])
    return pd.DataFrame(X, columns=list("abcde")).join(pd.DataFrame(Y, columns=LABELS).astype(int))


TRAIN, TEST = noisy(900, 0), noisy(4000, 1)


def on_new_rows(model):
    answer = model.predict(TEST)
    return np.array([[label in own for label in LABELS] for own in answer.predictions]), answer


@pytest.mark.parametrize("fields", [{}, {"method": "mlknn"}, {"preset": "paper", "k": 2}])
def test_quality_foretells_new_rows(fields):
    model = spinet.train(TRAIN, labels=LABELS, seed=1, **fields)
    found = f1_score(TEST[LABELS], on_new_rows(model)[0], average="micro")
    assert model.quality.metrics["micro_f1"] == pytest.approx(found, abs=0.035)
    assert model.to_frame()["support"].tolist() == TRAIN[LABELS].sum().tolist()


@pytest.mark.parametrize("method", METHODS)
def test_labels_that_nothing_foretells_get_the_quality_of_chance(method):
    frame = TRAIN[:200].assign(
        **{name: TEST["common"].shift(-at) for at, name in enumerate(LABELS)}
    )
    model = spinet.train(frame, labels=LABELS, method=method, objective="macro_f1", seed=1)
    assert model.quality.precision == pytest.approx(frame[LABELS].mean(axis=None), abs=0.06)


@pytest.mark.parametrize("method", ["gkl", "iblr"])
def test_an_objective_is_met_on_new_rows_and_stored(method, tmp_path):
    def trained(**fields):
        model = spinet.train(TRAIN, labels=LABELS, method=method, seed=1, **fields)
        model.save(tmp_path / "model", with_rows=True)
        return spinet.load(tmp_path / "model")

    plain, macro = trained(objective="hamming"), trained(objective="macro_f1")
    strict = trained(min_precision=0.9)
    before, after = (
        f1_score(TEST[LABELS], on_new_rows(m)[0], average="macro") for m in (plain, macro)
    )
    assert after > before + 0.04
    assert 0.86 < precision_score(TEST[LABELS], on_new_rows(strict)[0], average="micro") < 0.94

    predicted, answer = on_new_rows(macro)
    shown = np.array(answer.probabilities or answer.scores)
    assert np.array_equal(shown > macro.to_frame()["threshold"].to_numpy(), predicted)


def test_an_evaluations_methods_take_an_objective(command, tmp_path):
    methods = [{"objective": "macro_f1"}, {"min_precision": 0.9}]
    by_f1, by_precision = spinet.evaluate(TRAIN, labels=LABELS, methods=methods, seed=1).results
    assert by_f1.metrics["macro_f1"].mean > by_precision.metrics["macro_f1"].mean + 0.1
    TRAIN.to_csv(tmp_path / "data.csv", index=False)
    flags = ["--labels", ",".join(LABELS), "--method", "gkl", "--objective", "macro_f1", "--json"]
    printed = json.loads(command("evaluate", "data.csv", *flags).stdout)
    assert printed["results"][0]["settings"]["objective"] == "macro_f1"


def test_a_precision_out_of_reach_is_a_warning_and_two_goals_are_refused():
    model = spinet.train(TRAIN[["e", *LABELS]], labels=LABELS, min_precision=0.99, seed=1)
    assert "precision-not-reached" in warnings_of(model)
    with pytest.raises(spinet.SpinetError, match="not both"):
        spinet.train(TRAIN, labels=LABELS, min_precision=0.8, objective="micro_f1")


def test_each_labels_probabilities_come_true():
    probabilities = np.array(
        on_new_rows(spinet.train(TRAIN, labels=LABELS, seed=1))[1].probabilities
    )
    for own, truth in zip(probabilities.T, TEST[LABELS].to_numpy().T, strict=True):
        for part in np.array_split(np.argsort(own), 5):
            assert own[part].mean() == pytest.approx(truth[part].mean(), abs=0.08)


def test_a_point_of_a_curve_holds_on_new_rows():
    model = spinet.train(TRAIN, labels=LABELS, seed=1)
    curves, probabilities = model.curves(), np.array(on_new_rows(model)[1].probabilities)
    for points, at in ((curves.overall, slice(None)), (curves.per_label[0].points, 0)):
        point, truth = points[len(points) // 2], TEST[LABELS].to_numpy()[:, at]
        passes = probabilities[:, at] > point.threshold
        assert point.precision == pytest.approx(truth[passes].mean(), abs=0.05)
        assert point.recall == pytest.approx(passes[truth == 1].mean(), abs=0.06)


@pytest.mark.parametrize("method", ["gkl", "bpmll"])
def test_planted_tags_lead_the_suspects_by_their_lines(method, tmp_path):
    frame = SONGS.copy()
    planted = frame.index[frame["tags"] == "dance"][:8]
    frame.loc[planted, "tags"] = "rock"
    header, rows = frame.to_csv(index=False).split("\n", 1)
    (tmp_path / "songs.csv").write_text(f"{header}\n\n{rows}")
    model = spinet.train(tmp_path / "songs.csv", labels="tags", method=method, seed=1)
    found = model.suspects(limit=12).to_frame().set_index("line")
    assert found.index.is_unique
    assert len(hits := found.index.intersection(planted + 3)) >= 7
    assert (found.loc[hits, "given"] == (found.loc[hits, "label"] == "rock")).all()


def test_a_words_weight_is_what_the_label_loses_without_it():
    model = spinet.train(SONGS, labels="tags", seed=1)
    rows = [[None, "this has a Synth"], [None, "this has a"]]
    answer = model.predict(rows, explain=True, top_k=1)
    ((label, explanation),) = answer.explanations[0].items()
    with_it, without = logit(np.array(answer.probabilities)[:, model.labels.index(label)])
    assert (label, explanation.features[0].name) == ("dance", "synth")
    assert explanation.features[0].weight == pytest.approx(with_it - without, rel=0.01)
    assert answer.to_frame()["reasons"][0].startswith("dance: synth")


@pytest.mark.parametrize("method", ["gkl", "mlknn"])
def test_a_label_is_explained_by_its_column_and_by_rows_that_have_it(method):
    model = spinet.train(TRAIN, labels=LABELS, method=method, seed=1)
    row = TRAIN[TRAIN["usual"] == 1].nlargest(1, "b")
    explanation = model.predict(row, explain=True).explanations[0]["usual"]
    assert explanation.features[0].name == "b"
    assert (explanation.similar[0].line - 1, explanation.similar[0].similarity) == (
        row.index[0],
        pytest.approx(1),
    )
    assert all(TRAIN["usual"][own.line - 1] for own in explanation.similar)


def test_even_the_surest_label_has_a_reason():
    answer = spinet.train(SONGS, labels="tags", seed=1).predict(SONGS[:60], explain=True)
    assert all(own.features and own.similar for row in answer.explanations for own in row.values())


def test_too_many_rows_to_explain_are_refused():
    with pytest.raises(spinet.SpinetError, match="SPINET_MAX_EXPLAINED_ROWS"):
        spinet.train(TRAIN[:50], labels=LABELS).predict(TEST, explain=True)


def test_the_service_and_the_commands_give_the_same(server, command):
    with spinet.Client(str(server.base_url)) as client:
        here, there = (
            own.train(EXAMPLES / "songs.csv", labels="tags", seed=1) for own in (spinet, client)
        )
        assert here.curves().to_dict() == there.curves().to_dict()
        assert here.suspects(limit=5).to_dict() == there.suspects(limit=5).to_dict()
        explained = here.predict(SONGS[:9], explain=True)
        assert_holds(there.predict(SONGS[:9], explain=True).to_dict(), explained.to_dict())

    url, csv = f"/v1/classifiers/{there.id}", {"Accept": "text/csv"}
    for route, result in (("curves", here.curves()), ("suspects", here.suspects())):
        assert (
            pd.read_csv(io.StringIO(server.get(f"{url}/{route}", headers=csv).text)).shape
            == result.to_frame().shape
        )
    assert ">dance</text>" in server.get(f"{url}/curves/plot.svg").text
    assert_problem(server.get(f"{url}/suspects?limit=0"), 422, "limit")

    flags = ["--labels", "tags", "--seed", 1, "--out", "model", "--suspects", 3]
    printed = command("train", EXAMPLES / "songs.csv", *flags).stdout
    assert f"micro F1 is {here.quality.metrics['micro_f1']:.2f}" in printed
    assert here.suspects(limit=3).conclusion in printed
    SONGS[:9].to_csv("new.csv", index=False)
    body = {"dataset_id": server.upload(SONGS[:9].to_csv(index=False))["id"], "explain": True}
    text = server.post(f"{url}/predict", json=body, headers=csv).text
    assert command("predict", "model", "new.csv", "--explain").stdout == text
    assert (
        pd.read_csv(io.StringIO(text))["reasons"].fillna("").equals(explained.to_frame()["reasons"])
    )
