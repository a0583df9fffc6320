"""A record of how each item was coded, and whether two networks' records agree."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from spinet.core.arrays import Flags, Integers
from spinet.data.prepare.items import Items
from spinet.data.prepare.recode import EVERY_COLUMN, Recode, keys_of_rules
from spinet.data.table import Column
from spinet.data.table.values import as_number
from spinet.networks.view import Answer, Node, Recoded

Scores = dict[Answer, float | None]

_MOST_ANSWERS = 50


def record_coding(items: Items, coded: Sequence[Column]) -> list[Recoded]:
    keys = keys_of_rules(items.table, items.columns, items.recode)
    return [
        _record(raw, own, items.recode[keys[raw.name]] if raw.name in keys else None)
        for raw, own in zip(items.columns, coded, strict=True)
    ]


def rows_with_blanks(items: Items, coded: Sequence[Column]) -> Flags:
    """By selected row: an item is missing because nobody answered it."""
    has_blank = np.zeros(items.table.n_rows, bool)
    for raw, own in zip(items.columns, coded, strict=True):
        has_blank[np.intersect1d(_gaps(raw), _gaps(own), assume_unique=True)] = True
    return has_blank


def rule_of(node: Node, settings: Mapping[str, Any]) -> dict[str, Any] | None:
    """Without a record, as in the first release's networks, it is the rule that was asked for."""
    if node.recoded:
        return node.recoded.rule
    rules: dict[str, dict[str, Any]] = settings.get("recode", {})
    return rules.get(node.id, rules.get(EVERY_COLUMN))


def are_coded_alike(
    a: Node, settings_a: Mapping[str, Any], b: Node, settings_b: Mapping[str, Any]
) -> bool:
    rule_a, rule_b = rule_of(a, settings_a), rule_of(b, settings_b)
    if rule_a and rule_a == rule_b and "median" not in rule_a:
        return True
    if not (a.recoded and b.recoded):
        return not (rule_a or rule_b)
    scores_a, scores_b = dict(a.recoded.scores), dict(b.recoded.scores)
    if not (rule_a or rule_b):
        return _agree_without_rules(scores_a, scores_b)
    if all(rule and rule.keys() & {"at_least", "median"} for rule in (rule_a, rule_b)):
        zeros, ones = (_numbers_scored(own, scores_a, scores_b) for own in (0, 1))
        if zeros and ones and max(zeros) >= min(ones):
            return False
        if zeros or ones:
            return True
    fewer, more = sorted((scores_a, scores_b), key=len)
    return bool(fewer) and fewer.items() <= more.items()


def _agree_without_rules(a: Scores, b: Scores) -> bool:
    """Two files may write an item in other terms, as yes and no beside 1 and 2."""
    if a.get(None, b.get(None)) != b.get(None, a.get(None)):
        return False
    a.pop(None, None)
    b.pop(None, None)
    if all(answer == score for own in (a, b) for answer, score in own.items()):
        return True
    if len(a) == len(b) == 2 and a.keys() != b.keys():
        return set(a.values()) == set(b.values())
    if shared := a.keys() & b.keys():
        return all(a[answer] == b[answer] for answer in shared)
    fewer, more = sorted((set(a.values()), set(b.values())), key=len)
    return bool(fewer) and fewer <= more


def _numbers_scored(score: int, *records: Scores) -> list[float]:
    answers = (key for own in records for key in own if key is not None and own[key] == score)
    return [number for answer in answers if (number := as_number(answer)) is not None]


def _record(raw: Column, coded: Column, rule: Recode | None) -> Recoded:
    is_cut = bool(rule and (rule.median or rule.at_least is not None))
    has_many = raw.has_more_levels_than(_MOST_ANSWERS)
    scores = [] if has_many and not is_cut else _scores(raw, coded, by_label=rule is None)
    if has_many and is_cut:
        by_score = {score: [own for own in scores if own[1] == score] for score in (0, 1)}
        scores = by_score[0][-1:] + by_score[1][:1]
    return Recoded(
        rule=rule.model_dump(mode="json", exclude_none=True) if rule else None,
        scores=scores,
        n_discarded=len(np.setdiff1d(_gaps(coded), _gaps(raw), assume_unique=True)),
    )


def _scores(raw: Column, coded: Column, *, by_label: bool) -> list[tuple[Answer, float | None]]:
    numbers: list[Any] = [*raw.levels, math.nan]
    if coded is not raw:
        by_position = np.empty(len(numbers))
        by_position[raw.positions()] = coded.dense()
        numbers = by_position.tolist()
    answers: list[Answer] = [*raw.levels, None]
    if by_label and coded is not raw:
        answers = [*(raw.value_labels.get(level, level) for level in raw.levels), None]
    pairs = list(zip(answers, numbers, strict=True))[: raw.n_levels + bool(raw.n_missing)]
    return [(answer, None if math.isnan(number) else number) for answer, number in pairs]


def _gaps(column: Column) -> Integers:
    gaps: Integers = column.rows[np.isnan(column.cells)]
    return gaps
