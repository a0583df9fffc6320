"""A column that says when each row was made, as numbers that keep its order."""

import numpy as np
import pandas as pd

from spinet.core.arrays import Floats
from spinet.core.errors import InvalidInputError, listing, quoted
from spinet.data.table import Column
from spinet.data.table.values import as_text


def times_of(column: Column) -> Floats:
    """Give each row's time, and NaN where it has none. Dates count days, and orders their steps."""
    if column.categories is None:
        return column.dense()
    if column.is_ordered:
        return column.recode(np.arange(column.n_levels)).dense()
    texts = pd.Series(list(map(as_text, column.levels)), dtype=object)
    orders = {tuple(dates.rank(method="dense")): dates for dates in reversed(_readings(texts))}
    if len(orders) != 1:
        cause = "the day and the month could be swapped" if orders else "not all are dates"
        raise InvalidInputError(
            f"Write {quoted(column.name)} as numbers, or as dates such as 2026-01-31. It holds "
            f"{listing(column.levels)}, and {cause}.",
            "/time",
        ).as_case("unclear-times", column=column.name)
    (dates,) = orders.values()
    return column.recode(((dates - dates.min()) / pd.Timedelta(days=1)).to_numpy(float)).dense()


def _readings(texts: "pd.Series[str]") -> "list[pd.Series[pd.Timestamp]]":
    """Each way to read all of the texts as dates."""
    standard = pd.to_datetime(texts, format="ISO8601", errors="coerce", utc=True)
    if standard.notna().all():
        return [standard]
    readings = []
    for day_first in (False, True):
        dates = pd.to_datetime(texts, format="mixed", dayfirst=day_first, errors="coerce", utc=True)
        # pandas swaps a day and a month that cannot be as asked, which rules this reading out.
        leading = pd.to_numeric(texts.str.extract(r"^(\d\d?)[-/.]\d")[0])
        as_asked = leading.isna() | (leading == (dates.dt.day if day_first else dates.dt.month))
        if dates.notna().all() and as_asked.all():
            readings.append(dates)
    return readings
