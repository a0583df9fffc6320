"""Small exports with the traits of real ones. The README beside them has their right results."""

import csv
import io

import pandas as pd
import pytest

import spinet
from tests.support.advice import following, warnings_of

pytestmark = pytest.mark.filterwarnings("ignore::spinet.SpinetWarning")

TAGS = ["billing", "login", "shipping"]


@pytest.fixture
def files(shared):
    return shared.parent / "files"


def fit(data, **fields):
    return spinet.fit_network(data, method="glasso", correlation="polychoric", **fields)


@pytest.mark.parametrize("name", ["pipes-in-cells.csv", "pipes-and-quotes.csv"])
def test_bars_in_cells_split_nothing(files, name):
    expected = pd.read_csv(files / name)
    assert expected.shape == (20, 5)
    pd.testing.assert_frame_equal(spinet.read(files / name).to_frame(), expected, check_dtype=False)


@pytest.mark.parametrize(
    ("name", "labels", "features"),
    [
        ("repeated-label-columns.csv", "Labels", ["Summary"]),
        ("repeated-label-columns.csv", ["Labels", "Labels_2"], ["Summary"]),
        ("choices.csv", "tags", ["text"]),
        ("label-objects.jsonl", "tags", ["text"]),
        ("multi-hot.jsonl", "tags", ["text"]),
        ("hash-tags.csv", "tags", ["text"]),
        ("angle-tags.csv", "tags", ["text"]),
        ("fasttext.txt", None, ["text"]),
        ("ticket-columns.csv", "tags", ["amount", "text"]),
    ],
)
def test_tickets_give_their_three_labels(files, name, labels, features):
    model = spinet.train(files / name, labels=labels, seed=1)
    expected = pd.read_csv(files / "ticket-columns.csv")["tags"].str.get_dummies().sum().tolist()
    assert model.labels == (["0", "1", "2"] if "multi-hot" in name else TAGS)
    assert (model.features, model.to_frame()["support"].tolist()) == (features, expected)
    assert spinet.evaluate(files / name, model).results[0].metrics["micro_f1"].mean > 0.95


def test_an_amount_is_a_number(files):
    assert spinet.read(files / "ticket-columns.csv").to_frame()["amount"][0] == 611.9


def test_kept_cells_come_back_as_they_were_written(files, command, server):
    assert not command("train", files / "choices.csv", "--labels", "tags", "--out", "m").returncode
    given = [row[0] for row in csv.reader((files / "odd-ids.csv").read_text().splitlines())]
    written = command("predict", "m", files / "odd-ids.csv", "--keep", "ticket_id").stdout
    assert [row[0] for row in csv.reader(io.StringIO(written))] == given
    with spinet.Client(str(server.base_url)) as client:
        kept = client.load("m").predict(files / "odd-ids.csv", keep="ticket_id").kept
    assert [row["ticket_id"] for row in kept] == given[1:]


@pytest.mark.parametrize(
    "name",
    [
        "no-answers.csv",
        "previews.csv",
        "repeated-header.csv",
        "tiny-zeros.csv",
        "ratings.xpt",
        "frame-in-list.RData",
    ],
)
def test_a_questionnaire_gives_the_clean_network(files, name):
    network = fit(files / name)
    assert network.graph.n_rows == 300
    pd.testing.assert_frame_equal(network.weights, fit(files / "ratings.csv").weights, atol=1e-7)


def test_minus_one_and_a_slip_are_missing(files):
    assert fit(files / "minus-one.csv").graph.n_rows == 292
    network = fit(files / "stray-ratings.csv")
    assert len(network.weights) == 6
    assert "55, on line 11" in warnings_of(network)["stray-answers"]


def test_what_is_in_doubt_is_refused_with_its_cure(files):
    with pytest.raises(spinet.SpinetError, match="no known order"):
        fit(files / "german-words.csv")
    with pytest.raises(spinet.SpinetError, match="0 may mean no answer") as refusal:
        spinet.fit_network(files / "zero-is-no-answer.csv")
    assert "at_least" not in str(refusal.value)
    assert following(refusal.value, files / "zero-is-no-answer.csv").graph.n_rows == 300
