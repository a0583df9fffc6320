"""The design of a study, from its columns: the clusters, the weights and the covariates."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from spinet.core.arrays import Flags, Floats, Integers
from spinet.core.errors import InvalidInputError, counted, listing, quoted
from spinet.core.notices import Notice
from spinet.data.table import Column
from spinet.data.table.values import as_number, as_text
from spinet.maths.design import Design, numbered
from spinet.maths.settings import MIN_ROWS

_FEW_CLUSTERS = 20
_MOST_COVARIATE_COLUMNS = 100


@dataclass(frozen=True)
class DesignColumns:
    cluster: Column | None
    weight: Column | None
    covariates: Sequence[Column]
    categorical: Collection[str] = ()  # the covariates whose numbers are only codes

    def weighted_rows(self, selected: Flags) -> tuple[Flags, list[Notice]]:
        """Narrow the selection to the rows that have a weight."""
        kept = selected & (_weights(self.weight) > 0) if self.weight else selected
        if not self.weight or not (n_dropped := int(selected.sum() - kept.sum())):
            return selected, []
        if not kept.any():
            message = f"Name another weight. In {quoted(self.weight.name)}, these rows have none."
            raise InvalidInputError(message, "/sample_weight")
        message = f"{counted(n_dropped, 'row')} had no weight above 0, and so did not count."
        return kept, [Notice("unweighted-rows-dropped", message)]

    def design(self, kept: Flags) -> tuple[Design, list[Notice]]:
        covariates = {
            name: values
            for column in self.covariates
            for name, values in _as_predictors(self._as_declared(column), kept).items()
        }
        clusters = numbered(cluster_keys(self.cluster)[kept]) if self.cluster else None
        design = Design(
            int(kept.sum()),
            clusters if clusters is not None and clusters.any() else None,  # or it is one person
            _weights(self.weight)[kept] if self.weight else None,
            covariates,
        )
        if len(covariates) > min(_MOST_COVARIATE_COLUMNS, design.n_rows / 2):
            _refuse_covariates(max(self.covariates, key=_n_categories))
        return design, [*self._cluster_notices(design), *self._covariate_notices(kept)]

    def _as_declared(self, covariate: Column) -> Column:
        if covariate.name not in self.categorical:
            return covariate
        return replace(covariate, value_labels={v: as_text(v) for v in covariate.levels})

    def _cluster_notices(self, design: Design) -> list[Notice]:
        if not self.cluster or design.clusters is None:
            return []
        name, n_clusters = quoted(self.cluster.name), design.n_clusters
        if n_clusters < MIN_ROWS:
            raise InvalidInputError(
                f'Set "cluster": false to take the rows as independent, or name another column. '
                f"{name} has only {counted(n_clusters, 'value')}, and clusters need {MIN_ROWS}.",
                "/cluster",
            ).as_case("too-few-clusters", column=self.cluster.name)
        message = (
            f"The {design.n_rows:,} rows belong to {n_clusters:,} values of {name}. The estimate "
            "allows for that, and resamples draw those clusters whole."
        )
        notices = [Notice("clustered", message)]
        if n_clusters < _FEW_CLUSTERS:
            message = f"With only {n_clusters} clusters, intervals and p-values are rough."
            notices.append(Notice("few-clusters", message, "warning"))
        return notices

    def _covariate_notices(self, kept: Flags) -> list[Notice]:
        if not self.covariates:
            return []
        declared = list(map(self._as_declared, self.covariates))
        forms = [
            f"{quoted(column.name)} as {'categories' if _n_categories(column) else 'a number'}"
            for column in declared
        ]
        message = f"Every edge is adjusted for {', '.join(forms)}."
        if gapped := [column.name for column in self.covariates if kept[column.gaps].any()]:
            message += f" In {listing(gapped)}, a missing value counts as a category of its own."
        return [Notice("adjusted", message)]


def cluster_keys(column: Column) -> Integers:
    """Number the rows by their ID. A row without one belongs to no other."""
    keys = column.positions()
    keys[column.gaps] += np.arange(column.n_missing)
    return keys


def people_of(column: Column) -> Integers:
    """Like `cluster_keys`, with no number left out."""
    return np.unique(cluster_keys(column), return_inverse=True)[1]


def _weights(column: Column) -> Floats:
    numbers = list(map(as_number, column.levels))
    if any(number is None or number < 0 for number in numbers) or not any(numbers):
        raise InvalidInputError(
            f"Name a column of weights, which are numbers above 0. {quoted(column.name)} holds "
            f"{listing(column.levels)}.",
            "/sample_weight",
        )
    return column.recode(np.array(numbers), 0).dense()


def _n_categories(column: Column) -> int:
    """Numbers count as they stand, unless each is only the code of a label."""
    is_coded = all(level in column.value_labels for level in column.levels)
    has_words = any(isinstance(level, str) for level in column.levels)
    return column.n_levels if is_coded or has_words else 0


def _as_predictors(column: Column, kept: Flags) -> dict[str, Floats]:
    """Make a column for a number, and one for each category. A gap gets a column of its own."""
    name, positions = quoted(column.name), column.positions()[kept]
    is_missing = positions == column.n_levels
    predictors = {f"{name} is missing": is_missing.astype(float)} if is_missing.any() else {}
    if not _n_categories(column):
        numbers = np.array([*column.levels, 0], float)
        return predictors | {column.name: numbers[positions]}
    if column.n_levels > _MOST_COVARIATE_COLUMNS:
        _refuse_covariates(column)
    for at in np.unique(positions[~is_missing]):
        predictors[f"{name} is {as_text(column.levels[at])}"] = (positions == at).astype(float)
    return predictors


def _refuse_covariates(largest: Column) -> None:
    message = "Name fewer covariates. They may have"
    if _n_categories(largest) > 2:
        message = f"Leave {quoted(largest.name)} out, or join its values. Covariates may have"
    raise InvalidInputError(
        f"{message} {_MOST_COVARIATE_COLUMNS} numbers and categories in all, and at most one for "
        "every two rows.",
        "/covariates",
    )
