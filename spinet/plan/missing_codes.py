"""Values that stand for a missing answer by custom, though the file does not say so."""

from spinet.data.table.answers import is_non_answer
from spinet.data.table.column import Column
from spinet.data.table.values import Value, as_number, as_text, has_form_of_code


def missing_codes(column: Column) -> list[Value]:
    """Find codes such as -99 among ratings, 999 beside 0, and "don't know"."""
    if column.kind == "text":
        return []
    labels = column.value_labels
    said = [level for level in column.levels if is_non_answer(labels.get(level, level))]
    numbers = {
        number: level
        for level in column.levels
        if level not in said and (number := as_number(level)) is not None
    }
    codes = _standing_apart(list(numbers))
    rest = numbers.keys() - set(codes)
    if len(rest) > 2 and min(rest) == -1:  # which could also be the low end of a scale
        counts = dict(zip(column.levels, column.counts, strict=True))
        fewest = min(counts[numbers[number]] for number in rest - {-1})
        codes += [-1] if 2 * counts[numbers[-1]] < fewest else []
    return said + [numbers[number] for number in codes]


def _standing_apart(numbers: list[float]) -> list[float]:
    """Find the numbers that have a code's form, and lie well beyond all the others."""
    ordered = sorted(numbers, key=abs)
    n_ordinary = 1
    for at, number in enumerate(ordered):
        if not has_form_of_code(as_text(number)):
            n_ordinary = at + 1
    while n_ordinary < len(ordered):
        size, largest = abs(ordered[n_ordinary]), abs(ordered[n_ordinary - 1])
        is_lone_negative = ordered[n_ordinary] < -1 and min(ordered[:n_ordinary]) >= 0
        if is_lone_negative or size >= (largest + 2 if size < 10 else 2 * largest):
            break
        n_ordinary += 1
    return ordered[n_ordinary:]
