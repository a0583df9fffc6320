"""Ratings that share a scale, and the order of the words on it."""

from collections.abc import Iterable, Sequence

from spinet.data.table import Value
from spinet.data.table.answers import plain_word
from spinet.data.table.values import as_text, sort_key

# From low to high. No questionnaire has all the steps of a ladder.
_LADDERS = [
    [step.strip() for step in ladder.split(",")]
    for ladder in (
        "never, almost never, hardly ever, very rarely, rarely, seldom, occasionally, sometimes, "
        "about half the time, fairly often, often, frequently, usually, very often, "
        "most of the time, almost always, always",
        "never, less than monthly, monthly, weekly, daily",
        "strongly disagree, disagree, somewhat disagree, slightly disagree, neutral, undecided, "
        "neither agree nor disagree, neither disagree nor agree, slightly agree, somewhat agree, "
        "agree, strongly agree",
        "not at all, several days, more than half the days, nearly every day",
        "none of the time, a little of the time, some of the time, a good bit of the time, "
        "most of the time, all of the time",
        "not at all, a little, a little bit, slightly, somewhat, moderately, quite a bit, a lot, "
        "very, very much, extremely",
        "none, absent, minimal, slight, mild, moderate, severe, very severe, extreme",
        "not true, somewhat true, mostly true, certainly true, very true",
        "very poor, poor, fair, average, good, very good, excellent",
        "very dissatisfied, dissatisfied, somewhat dissatisfied, neutral, "
        "neither satisfied nor dissatisfied, somewhat satisfied, satisfied, very satisfied",
        "very unlikely, unlikely, neutral, likely, very likely",
        "very low, low, medium, moderate, high, very high",
    )
]


def in_known_order(values: Iterable[Value]) -> list[Value] | None:
    """Sort the values if all are steps of one ladder, and otherwise return None."""
    words = {value: plain_word(as_text(value)) for value in values}
    for ladder in _LADDERS:
        if set(words.values()) <= set(ladder):
            return sorted(words, key=lambda value: ladder.index(words[value]))
    return None


def shared_scales(answers: Sequence[Sequence[Value]]) -> list[list[Value]]:
    """Join the sets of answers that have two in common, as an item may lack some of its scale."""
    scales: list[list[Value]] = []
    for values in sorted(answers, key=len, reverse=True):
        scale = next((scale for scale in scales if len(set(values) & set(scale)) >= 2), None)
        if scale is None:
            scales.append(list(values))
        else:
            scale += [value for value in values if value not in scale]
    return scales


def in_likely_order(values: Sequence[Value]) -> list[Value]:
    """Answers such as "1 - Never" are in order as text."""
    return in_known_order(values) or sorted(values, key=sort_key)
