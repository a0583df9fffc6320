"""A text without each of some words in turn, at a cost that hardly depends on their number.

Leaving a word out changes only the terms around it. So each word gets an excerpt of those places,
and the counts of the whole text change as those of the excerpt do.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from spinet.compute.threads import stop_if_interrupted

_CONTEXT = 5  # characters, which is the longest run that is a term


@dataclass(frozen=True)
class Omissions:
    text: str
    words: list[str]
    excerpts: list[str]  # by word
    shortened: list[str]  # the same without it

    @staticmethod
    def of(text: str, pattern: re.Pattern[str], most_words: int) -> "Omissions":
        """Take the first distinct words that `pattern` finds."""
        spans, places = [], defaultdict[str, list[int]](list)
        for at, found in enumerate(pattern.finditer(text)):
            spans.append(found.span())
            if len(places) < most_words or found[0] in places:
                places[found[0]].append(at)
        excerpts = [_excerpt(text, spans, at) for at in places.values()]
        return Omissions(text, list(places), [e[0] for e in excerpts], [e[1] for e in excerpts])


def _excerpt(text: str, spans: Sequence[tuple[int, int]], places: list[int]) -> tuple[str, str]:
    """Quote the words at `places` with whole words around them, and then leave them out."""
    stop_if_interrupted()
    passages: list[list[int]] = []  # its start, the start and end of each omission, and its end
    for at in places:
        start, end = spans[at]
        before, after = at - 1, at + 1
        while before >= 0 and start - spans[before][0] < _CONTEXT:
            before -= 1
        while after < len(spans) and spans[after][1] - end < _CONTEXT:
            after += 1
        # Two words become one where the sign between them is left out, so take one more of them.
        # A word that starts with a combining mark also needs what stands before it.
        low = spans[before - 2][0] if before > 1 else 0
        high = spans[after + 1][1] if after + 1 < len(spans) else len(text)
        if passages and low <= passages[-1][-1]:
            passages[-1][-1:] = [start, end, high]
        else:
            passages.append([low, start, end, high])
    kept = (zip(cuts[::2], cuts[1::2], strict=True) for cuts in passages)
    return (
        " ".join(text[cuts[0] : cuts[-1]] for cuts in passages),
        " ".join("".join(text[start:end] for start, end in parts) for parts in kept),
    )
