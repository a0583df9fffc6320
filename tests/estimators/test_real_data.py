"""The estimators take what the service takes, and give what the library's calls give."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.model_selection import cross_val_score

import spinet
from tests.support.data import EXAMPLES, item_frame

SONGS = pd.read_csv(EXAMPLES / "songs.csv")
FEATURES = SONGS.drop(columns="tags")


@pytest.mark.parametrize(("no", "yes"), [("no", "yes"), (1, 2), (False, True)])
@pytest.mark.parametrize("container", [pd.DataFrame, pl.from_pandas])
def test_a_network_takes_answers_in_training_and_afterwards(no, yes, container):
    frame = item_frame()
    answers = container(frame.map(lambda value: yes if value else no))
    plain, network = spinet.IsingNetwork().fit(frame), spinet.IsingNetwork().fit(answers)
    np.testing.assert_array_equal(network.weights_, plain.weights_)
    np.testing.assert_array_equal(network.weights_, spinet.fit_network(answers).weights)
    np.testing.assert_array_equal(
        network.predict_proba(answers[:1]), plain.predict_proba(frame[:1])
    )


def test_a_network_that_drops_most_rows_warns_at_the_callers_line():
    frame = item_frame(1000).astype(float)
    frame.loc[:895, "item2"] = np.nan
    with pytest.warns(spinet.SpinetWarning, match="item2") as caught:
        spinet.IsingNetwork(missing="listwise").fit(frame)
    assert {warning.filename for warning in caught} == {__file__}
    assert "896 of 1000" in " ".join(str(warning.message) for warning in caught)


@pytest.mark.parametrize(
    ("X", "y"),
    [
        (EXAMPLES / "songs.csv", "tags"),
        (SONGS, ["tags"]),
        (FEATURES, SONGS.tags),
        (pl.from_pandas(FEATURES), SONGS.tags.str.split("|").tolist()),
        (FEATURES, SONGS.tags.str.get_dummies().map(["no", "yes"].__getitem__)),
    ],
    ids=["a file", "a column's name", "tags", "lists of tags", "yes and no"],
)
@pytest.mark.slow
def test_a_classifier_takes_text_and_tags(X, y):
    expected = spinet.train(SONGS, labels="tags", seed=0).predict(FEATURES)
    model = spinet.GKLClassifier().fit(X, y=y)
    assert model.labels_ == expected.labels
    np.testing.assert_allclose(model.decision_function(FEATURES), expected.scores, atol=1e-9)


def test_a_list_of_texts_is_cross_validated_on_its_tags():
    scores = cross_val_score(spinet.GKLClassifier(), SONGS.review.tolist(), SONGS.tags, cv=2)
    assert scores.min() > 0.7
