"""What a plan offers a form does what it says, when it is sent back."""

import numpy as np
import pandas as pd
import pytest

import spinet
from tests.support.data import rating_frame
from tests.support.studies import mixed_frame

pytestmark = pytest.mark.filterwarnings("ignore::spinet.SpinetWarning")

STEPS = ["Never", "Rarely", "Sometimes", "Often", "Always"]
FOREIGN = ["nie", "selten", "manchmal", "oft", "immer"]
RANKS = rating_frame(200, 3).rank(method="dense").astype(int) - 1
FRAME = mixed_frame(200).join(RANKS.map(STEPS.__getitem__))
PLAN = spinet.plan_network(FRAME, exclude=[]).to_dict()


@pytest.mark.parametrize("column", PLAN["columns"], ids=lambda column: column["name"])
def test_each_cut_and_each_kind_is_accepted_and_means_what_it_says(column):
    name, answers = column["name"], FRAME[column["name"]]
    ranks = answers.map(STEPS.index) if name in RANKS else answers
    assert column["cuts"]
    for cut in column["cuts"]:
        answer = STEPS.index(cut["answer"]) if name in RANKS else cut["answer"]
        if answer is None:
            expected = ranks > ranks.median()
        else:
            expected = ranks >= answer if cut["and_up"] else ranks == answer
        nodes = spinet.fit_network(FRAME, exclude=[], recode={name: cut["rule"]}).nodes
        assert nodes.set_index("id").loc[name, "mean"] == pytest.approx(expected.mean())
    assert column["kind"] in column["kinds"]
    for kind in column["kinds"]:
        plan = spinet.plan_network(FRAME, exclude=[], kinds={name: kind}).to_frame()
        assert plan.set_index("name").kind[name] == kind


def test_an_order_is_never_guessed_and_outlasts_a_cut():
    def scale_of(**fields):
        return spinet.plan_network(RANKS.map(FOREIGN.__getitem__), **fields).to_dict()["scales"][0]

    assert not scale_of()["is_ordered"]
    for rule in {"order": FOREIGN}, {"zeros": FOREIGN[:2], "ones": FOREIGN[2:]}:
        scale = scale_of(recode={"*": rule})
        assert (scale["is_ordered"], scale["answers"]) == (True, FOREIGN)


@pytest.mark.parametrize("method", ["glasso", "mixed"])
def test_a_warning_names_pairs_in_words(method):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(99, 3)), columns=list("abc"))
    notices = spinet.fit_network(frame.assign(d=frame.a), method=method).notices
    assert any("'a' with 'd'" in notice.message for notice in notices)
