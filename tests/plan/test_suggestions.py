import numpy as np
import pandas as pd
import pytest

from spinet.core.limits import Limits
from spinet.data.source import Source
from spinet.plan.suggestions import suggest_roles

RNG = np.random.default_rng(0)


def some(*values):
    return [*values, *(values[at] for at in RNG.integers(len(values), size=60 - len(values)))]


def suggested(**columns):
    return suggest_roles(Source.of(pd.DataFrame(columns)).read(Limits()))


def roles_of(**columns):
    return [column.role for column in suggested(**columns).columns]


@pytest.mark.parametrize(
    ("name", "values", "role"),
    [
        ("respondent", range(100, 160), "id"),
        ("arm_of_trial", some("placebo", "drug"), "group"),
        ("sex", some(0, 1), "group"),
        ("city", some("Oslo", "Rome", "Lima"), "group"),
        ("smokes", some("No", "Yes", "don't know"), "yes_no"),
        ("sleep", some(0, 1, 2, 3), "rating"),
        ("mood", some("Often", "Never", "Sometimes"), "rating"),
        ("weight", RNG.normal(70, 9, 60), "number"),
        ("about", some("a|b", "b", "c|a", "a", "b|c"), "tags"),
        ("about", some("['a', 'b']", "['b']", "['a']"), "tags"),
        ("answer", some("Yes, often", "Yes, at times", "No, never"), "group"),
        ("comment", [f"well, number {n} came late, and {n + 99} too" for n in range(60)], "text"),
        ("sent", pd.date_range("2020-01-01", periods=60).astype(str), "other"),
    ],
)
def test_a_column_among_yes_no_items(name, values, role):
    assert roles_of(**{name: values}, a=some(0, 1), b=some(0, 1)) == [role, "yes_no", "yes_no"]


def test_two_numbers_are_a_rating_among_ratings():
    ratings = {name: some(0, 1, 2, 3) for name in "abc"}
    assert roles_of(**ratings, rare=some(0, 1), high=some(2, 3)) == ["rating"] * 5


def test_two_unknown_words_are_answers_if_several_columns_have_them():
    assert roles_of(a=some("sama", "beda"), b=some("sama", "beda")) == ["yes_no"] * 2


def test_items_that_lack_some_words_share_one_ordered_scale():
    found = suggested(
        a=some("Agree", "Neutral", "Strongly disagree"),
        b=some("Strongly agree", "Agree", "Neutral", "Disagree", "Refused"),
        c=some("Agree", "Strongly agree"),
    )
    (scale,) = found.scales
    assert scale.values == ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]
    assert scale.ordered
    assert [column.scale for column in found.columns] == [0, 0, 0]
    assert found.columns[1].missing == ["Refused"]


def test_a_code_is_offered_for_all_columns_only_if_none_has_it_as_an_answer():
    assert suggested(a=some(1, 2, 3, 99), b=some(1, 2, 3)).missing_codes == ["99"]
    found = suggested(a=some(1, 2, 3, 99), score=[*range(50, 110)])
    assert (found.missing_codes, found.columns[0].missing) == ([], [99])
