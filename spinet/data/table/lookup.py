"""When a value in a request, or in another file, is one of a column's own."""

from collections.abc import Sequence

from spinet.data.table.answers import polarity
from spinet.data.table.values import Value, as_number, fold


class Lookup:
    """Finds a value as it is, in another case, as a code's number, or as another yes or no."""

    def __init__(self, levels: Sequence[Value]) -> None:
        self._exact = {level: at for at, level in enumerate(levels)}
        texts = {level: at for level, at in self._exact.items() if isinstance(level, str)}
        self._folded = {fold(text): at for text, at in texts.items()}
        self._codes = {as_number(text): at for text, at in texts.items()}
        are_answers = all(polarity(level) is not None for level in levels)
        self._meant = {polarity(v): at for at, v in enumerate(levels)} if are_answers else {}

    def __call__(self, value: Value) -> int | None:
        if value in self._exact:
            return self._exact[value]
        if not isinstance(value, str):
            found = self._codes.get(value)
        elif (number := as_number(value)) is not None and number in self._exact:
            found = self._exact[number]
        else:
            found = self._folded.get(fold(value))
        return self._meant.get(polarity(value)) if found is None else found
