"""Whether two networks code an item alike. Another cut-off alone would make them differ."""

from spinet.data.table.values import as_number
from spinet.networks.schema import Node
from spinet.plan.schema import Answer

Scores = dict[Answer, float | None]


def are_coded_alike(a: Node, b: Node) -> bool:
    rule_a, rule_b, kinds = a.rule, b.rule, {a.kind, b.kind}
    if "category" in kinds and not kinds <= {"category", "binary"}:
        return False
    if rule_a and rule_a == rule_b and "median" not in rule_a:
        return True
    if not (a.recoded and a.recoded.scores and b.recoded and b.recoded.scores):
        return not (rule_a or rule_b)
    scores_a, scores_b = dict(a.recoded.scores), dict(b.recoded.scores)
    if not (rule_a or rule_b):
        return _agree_without_rules(scores_a, scores_b)
    if all(rule and rule.keys() & {"at_least", "median"} for rule in (rule_a, rule_b)):
        zeros, ones = (_numbers_scored(score, scores_a, scores_b) for score in (0, 1))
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
    if all(answer == score for answer, score in [*a.items(), *b.items()]):
        return True
    if len(a) == len(b) == 2 and a.keys() != b.keys():
        return set(a.values()) == set(b.values())
    if shared := a.keys() & b.keys():
        return all(a[answer] == b[answer] for answer in shared)
    fewer, more = sorted((set(a.values()), set(b.values())), key=len)
    return bool(fewer) and fewer <= more


def _numbers_scored(score: int, *records: Scores) -> list[float]:
    answers = (
        key for record in records for key in record if key is not None and record[key] == score
    )
    return [number for answer in answers if (number := as_number(answer)) is not None]
