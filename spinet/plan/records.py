"""Columns that describe a row's record, and hold no answers: IDs, dates, counters and weights.

They are known by their values first, and by their names second.
"""

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from spinet.core.arrays import Integers
from spinet.data.table import Column
from spinet.plan.coding import MOST_POINTS
from spinet.plan.dates import is_date
from spinet.plan.roles import Decision, Exclusion
from spinet.plan.yes_no import is_ticked, meanings

_ID_NAME = re.compile(
    r"(?i:^(id|pid|uuid|key|index|row|row_?names?|case|subject|participant|respondent|no|nr)$"
    r"|[_ .]id$|^id[_ .]|^(user|case|row|subject|patient|response|record|doc)id$)|[a-z]I[dD]$"
)
_NUMBER_NAME = re.compile(
    r"(?i:(.*[_ .-])?(number|num|no|nr|ref|reference|key|ticket|issue|invoice)\.?|.*#|.*nummer)"
    r"|.*[a-z](Number|No|Nr)"
)
_PERSON = (
    "subject|subj|participant|respondent|person|patient|user|case|student|pupil|child|client|resp"
    "|individual|member|record|study"
)
# These match a name in lower case, with single spaces between its words.
_PERSON_ID_NAME = re.compile(
    rf"(id|pid|sid|uid|ppn|ppnr|ppid|seqn|({_PERSON}) ?(id|no|nr|num|number|code)|id ({_PERSON}))"
)
_PERSON_NAME = re.compile(rf"{_PERSON}|pp|sub|household|family|couple|dyad|cluster")
_TIME_NAME = re.compile(
    r"(time|time ?point|wave|day|beep|prompt|visit|session|occasion|week|month|year|trial|round"
    r"|period|measurement|assessment|obs|observation)( ?(id|no|nr|num|number|index|var))?"
)
_BACKGROUND_NAME = re.compile(
    r"(.* )?(age|sex|gender|edu|educ|education|income|race|ethnicity|marital|country|region|site"
    r"|cohort|group|grp|condition|arm|wave|time ?point|visit|occasion|beep|birth|bmi|ses)"
    r"( (level|years?|group|status|cat|category))?"
)
_WEIGHT_NAME = re.compile(
    r"(.* )?[pdfw]?(weights?|wt|wgt|wght|gewicht)( ?\d+| .*)?|.+(wgh?t)|wt\w+"
)
_SURVEY_WEIGHT_NAME = re.compile(r"(sampl\w+|survey|design|final|post\w*|p|d) ?(weights?|wt|wgt)")
_SAMPLING_NAME = re.compile(r"(.* )?(strata|stratum|psu)( .*)?|.*(stra|strat|psu)")
_SERIAL = re.compile(r"\D{0,12}\d[\w.-]*")  # as in "P017" or "2024-0042"
_FEWEST_UNNAMED_IDS = 20


def is_identifier(column: Column) -> bool:
    # An ID repeats when people are measured again.
    has_many_values = column.n_levels > 2 and 5 * column.n_levels >= column.n_rows
    if not has_many_values or column.is_prose or not _is_whole_or_words(column):
        return False
    if _ID_NAME.search(column.name):
        return True
    if _NUMBER_NAME.fullmatch(column.name) and 10 * column.n_levels >= 9 * column.n_rows:
        return True
    if not _is_unique(column):
        return False
    if column.categories is not None:
        return column.unnamed or (column.n_rows >= 10 and not column.stray_words())
    return column.unnamed or (column.n_rows >= 10 and _numbers_the_rows(column))


def _numbers_the_rows(column: Column) -> bool:
    """Whether distinct whole numbers were handed out one after another, perhaps with gaps."""
    values = column.dense()
    steps, (low, high) = np.diff(values[~np.isnan(values)]), column.bounds
    if np.all(steps == 1):
        return True
    if len(steps) < _FEWEST_UNNAMED_IDS:
        return False
    # Many measurements in a small range would have ties, and would seldom start far from 0.
    n_expected_ties = len(steps) ** 2 / (2 * (high - low))
    is_in_order = np.all(steps > 0) or np.all(steps < 0)
    is_long = low >= 10**7 and len(f"{low:.0f}") == len(f"{high:.0f}")
    is_narrow = high < 2 * low and (is_in_order or n_expected_ties > 5)
    return bool(is_narrow or is_long or n_expected_ties > 25)


def could_be_identifier(column: Column) -> bool:
    """Whether each row has its own value. This is too loose for features, such as a price."""
    is_unique = column.n_rows >= 10 and _is_unique(column) and _is_whole_or_words(column)
    return is_unique or is_identifier(column)


def is_empty(column: Column) -> bool:
    return not column.n_levels


def is_comment(column: Column) -> bool:
    """The box beside "Other", or any question that people answer in their own words."""
    if column.categories is None or column.stray_words():
        return False
    if re.search(r"please specify|Open-Ended Response", f"{column.name} {column.label}"):
        return set(meanings(column)) == {None} and not is_ticked(column)
    if column.n_levels <= 2:
        return False
    is_seldom_filled = column.counts.max() == 1 and 2 * column.n_missing > column.n_rows
    return bool(is_seldom_filled or (column.kind == "text" and column.n_levels > 12))


def is_background(column: Column) -> bool:
    """Whether its name says that it describes the person or the study, as age and wave do."""
    return bool(_BACKGROUND_NAME.fullmatch(words_of(column)))


def names_people(column: Column) -> bool:
    """Whether its name says that it tells people apart, and its values allow that."""
    name = words_of(column)
    if _PERSON_ID_NAME.fullmatch(name):
        return column.n_levels > 2 and _could_hold_ids(column)
    has_many = column.has_more_levels_than(MOST_POINTS)
    return bool(
        _PERSON_NAME.fullmatch(name)
        and _could_hold_ids(column)
        and (has_many or (column.n_levels > 2 and _comes_in_blocks(column)))
    )


def tells_people_apart(column: Column) -> bool:
    """Whether one of its values can point to a person, as an ID, a name or an address does."""
    return could_be_identifier(column) or column.kind == "text" or bool(repeating_ids([column]))


def repeating_ids(columns: Sequence[Column]) -> list[Column]:
    """Find the IDs under which several rows belong together, with the likeliest one first."""
    named, unnamed = [], []
    for column in columns:
        has_many = column.has_more_levels_than(MOST_POINTS)
        if names_people(column) or (has_many and _is_named_as_id(column)):
            named.append(column)
        elif has_many and _repeats_like_an_id(column):
            unnamed.append(column)
    # Where people are crossed with times, both repeat alike, but a person's rows stand together.
    unnamed.sort(key=lambda column: (not _comes_in_blocks(column), -column.n_levels))
    named.sort(key=lambda column: (not names_people(column), -column.n_levels))
    repeating = [column for column in named if column.counts.max() > 1]
    return repeating or unnamed[:1]


def _is_named_as_id(column: Column) -> bool:
    name = words_of(column)
    is_time = _TIME_NAME.fullmatch(name) or column.unnamed
    return "id" in name.split() and not is_time and _could_hold_ids(column)


def _repeats_like_an_id(column: Column) -> bool:
    """Whether it holds serial codes, or many values that each stand in a block or equally often."""
    if column.n_levels < _FEWEST_UNNAMED_IDS or 3 * column.n_levels > 2 * column.n_rows:
        return False
    is_named_otherwise = is_background(column) or _TIME_NAME.fullmatch(words_of(column))
    if is_named_otherwise or column.n_missing or is_date(column) or not _could_hold_ids(column):
        return False
    if all(isinstance(level, str) and _SERIAL.fullmatch(level) for level in column.levels):
        return bool(column.counts.max() <= 5 * np.median(column.counts))
    if np.bincount(column.counts).max() >= 0.9 * column.n_levels:
        return bool(np.median(column.counts) > 1)
    # A file can also be sorted by a score, but a score's values thin out towards its ends.
    fifths = [part.mean() for part in np.array_split(column.counts, 5)]
    return _comes_in_blocks(column) and 1.5 * min(fifths) > max(fifths)


def _comes_in_blocks(column: Column) -> bool:
    n_blocks = np.count_nonzero(np.diff(column.positions())) + 1
    return bool(n_blocks <= column.n_levels + column.n_missing)


def counts_time(column: Column, people: Integers) -> bool:
    """Whether it counts the occasions of a person. `people` numbers each row's, from 0."""
    if _TIME_NAME.fullmatch(words_of(column)):
        return True
    n_people, order = people.max() + 1, np.argsort(people, kind="stable")
    is_next = np.diff(people[order]) == 0
    if column.categories or 10 * column.n_missing > column.n_rows or is_next.sum() < 20:
        return False
    steps = np.diff(column.dense()[order])[is_next]
    if not np.any(steps <= 0):
        return True
    # The day and the beep take turns, so each person has each value more evenly than by chance.
    n_levels = column.n_levels + 1
    if n_people * column.n_levels > 2 * column.n_rows or column.n_levels < 2:
        return False
    found = np.bincount(people * n_levels + column.positions(), minlength=n_people * n_levels)
    table = found.reshape(n_people, n_levels)[:, :-1]
    expected = np.outer(table.sum(axis=1), table.sum(axis=0)) / table.sum()
    chi_square = np.sum((table - expected) ** 2 / expected.clip(min=1e-12))
    degrees = (n_people - 1) * (column.n_levels - 1)
    return bool(degrees >= 50 and chi_square < degrees / 2)


def is_survey_weight(column: Column) -> bool:
    if column.categories is not None or column.n_levels < 2 or column.bounds[0] < 0:
        return False
    name = words_of(column)
    if _SURVEY_WEIGHT_NAME.fullmatch(name):
        return True
    if _is_whole_or_words(column) and not column.has_more_levels_than(MOST_POINTS):
        return False  # A change of weight is a symptom, too.
    values = column.dense()
    mean, spread = np.nanmean(values), np.nanstd(values)
    if _WEIGHT_NAME.fullmatch(name):
        is_body_weight = 2 < mean < 300 and spread < 0.45 * mean
        return not is_body_weight
    # Weights are often scaled to a mean of 1, which answers reach only by chance.
    return bool(abs(mean - 1) < 1e-4 and not _is_whole_or_words(column))


def is_sampling_unit(column: Column) -> bool:
    name = words_of(column)
    return bool(_SAMPLING_NAME.fullmatch(name) and "extra" not in name and _could_hold_ids(column))


def words_of(column: Column) -> str:
    return _as_words(column.name)


@lru_cache(maxsize=1 << 12)
def _as_words(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()))


def _could_hold_ids(column: Column) -> bool:
    return not column.is_prose and not column.value_labels and _is_whole_or_words(column)


def _is_unique(column: Column) -> bool:
    """A few may be missing, as when person 99 meets the missing code 99."""
    n_filled = column.n_rows - column.n_missing
    return column.n_levels == n_filled and n_filled >= 0.9 * column.n_rows


def _is_whole_or_words(column: Column) -> bool:
    if column.categories is None:
        if not column.has_more_levels_than(MOST_POINTS):
            return all(float(level).is_integer() for level in column.levels)
        return not np.any(column.cells % 1 > 0)
    return all(isinstance(level, str) or level.is_integer() for level in column.levels)


EMPTY = Exclusion(Decision("empty", "It has no values."), "have no values", is_empty)
DATES = Exclusion(Decision("date", "It holds dates."), "hold dates", is_date)
IDS = Exclusion(
    Decision("id", "It looks like an ID or a row name."),
    "look like IDs or row names",
    is_identifier,
)
UNIQUE_VALUES = IDS._replace(applies_to=could_be_identifier)
COMMENTS = Exclusion(
    Decision("comment", "It holds free text, or lists that `labels` can split."),
    "hold free text, or lists that `labels` can split",
    is_comment,
)
WEIGHTS = Exclusion(
    Decision("weight", "It looks like a survey weight. `sample_weight` would apply it."),
    "look like survey weights",
    is_survey_weight,
)
SAMPLING_UNITS = Exclusion(
    Decision("id", "It looks like a survey's strata or sampling units."),
    "look like a survey's strata or sampling units",
    is_sampling_unit,
)
