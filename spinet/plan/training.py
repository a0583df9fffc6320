"""The plan of a classifier: its labels, its features, and the rows that it learns from."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np
from pydantic import Field

from spinet.core.arrays import Flags
from spinet.core.errors import InvalidInputError, quoted
from spinet.core.limits import Limits
from spinet.core.notices import Notice
from spinet.core.schema import Seeded
from spinet.data.features.number import check_magnitude, not_numbers
from spinet.data.features.preparation import kind_of
from spinet.data.features.sentence_encoder import check_installed
from spinet.data.features.text import Text
from spinet.data.table import Column, Table, Value
from spinet.data.table.values import as_given
from spinet.maths.multilabel.settings import MethodSettings, Unlabelled
from spinet.plan.choices import yes_cuts
from spinet.plan.declared_missing import DeclaredMissing
from spinet.plan.holding_out import HoldingOut, plan_holding_out
from spinet.plan.labels import (
    LabelFields,
    Labels,
    LabelSource,
    dropping_unlabelled,
    notices_after_dropping,
    select_labels,
    warning_of_unlabelled,
)
from spinet.plan.missing_codes import answer_counts, missing_codes
from spinet.plan.non_answers import MISSING_VALUES_DESCRIPTION, NonAnswers
from spinet.plan.recode import Given
from spinet.plan.records import DATES, EMPTY, IDS
from spinet.plan.roles import ColumnRoles, Decision, Exclusion
from spinet.plan.schema import PlanView
from spinet.plan.tools import without_previews

_MOST_MIXED_LEVELS = 12  # so few numbers and words together are categories, such as 1, 2, 3, "4+"


class TrainingFields(LabelFields, Seeded):
    features: list[str] | None = Field(
        None, description="By default, all other columns, less IDs and dates."
    )
    exclude: list[str] | None = Field(None, description="Columns to leave out.")
    missing_values: dict[str, list[Given]] | None = Field(
        None, description=MISSING_VALUES_DESCRIPTION
    )
    unlabelled: Unlabelled | None = Field(
        None,
        description="Whether a row with no label is an example of having none, or is left out. By "
        "default it is kept, unless a classifier is scored that was trained without such rows.",
    )
    cluster: str | Literal[False] | None = Field(
        None,
        description="The column that says which rows are held out together, as copies always are. "
        "By default an ID that repeats; false for none.",
    )
    time: str | None = Field(
        None, description="A column of dates or numbers. The newest rows then judge the classifier."
    )


@dataclass(frozen=True)
class TrainingSet:
    dataset_id: str
    fingerprint: str
    features: Table
    labels: Flags  # (N, K)
    label_names: list[str]
    label_source: LabelSource
    declared_missing: DeclaredMissing
    holding_out: HoldingOut
    notices: list[Notice]
    training_fields: dict[str, Any] = field(default_factory=dict)

    def for_method(self, settings: MethodSettings) -> "TrainingSet":
        """Keep the rows that a method with these settings learns from."""
        if settings.embeddings:
            check_installed()
            if not any(map(Text.suits, self.features.columns)):
                message = (
                    "No feature is a text, so there is nothing to embed. Leave embeddings out."
                )
                raise InvalidInputError(message, "/embeddings")
        return self.with_labels() if settings.unlabelled == "drop" else self

    def with_labels(self) -> "TrainingSet":
        if not self.labels.any():
            raise InvalidInputError(
                'No row has a label. Set unlabelled to "keep".', "/unlabelled"
            ).as_case("no-labelled-rows")
        has_one = self.labels.sum(axis=1) > 0
        return replace(self.take(has_one), notices=notices_after_dropping(self.notices, has_one))

    def take(self, kept: Flags) -> "TrainingSet":
        return replace(
            self,
            features=self.features.take(kept),
            labels=self.labels[kept],
            holding_out=self.holding_out.take(kept),
        )


@dataclass(frozen=True)
class TrainingPlan:
    data: TrainingSet
    roles: ColumnRoles
    labels: Labels
    non_answers: NonAnswers

    def describe(self, settings: MethodSettings) -> PlanView:
        data = self.data.for_method(settings)
        details: dict[str, dict[str, Any]] = {
            name: {"kind": "tags"} for name in self.labels.source.columns
        }
        details |= {
            label.name: label.details() | {"cuts": yes_cuts(label.answers)}
            for label in self.labels.coded
        }
        for column in data.features.columns:
            codes = list(map(as_given, self.non_answers.of_column(column)))
            details[column.name] = {"kind": kind_of(column).kind, "missing_values": codes}
        return PlanView(
            n_rows=len(data.labels),
            method=settings.method,
            columns=self.roles.describe(details),
            notices=data.notices,
        )


def plan_training(table: Table, fields: TrainingFields, limits: Limits) -> TrainingPlan:
    limits.check_work("max_training_rows", table.n_rows, "There are {} rows", "Train on a sample")
    are_people, notices = without_previews(table, np.ones(table.n_rows, bool))
    if notices:
        table = replace(table.take(are_people), notices=table.notices + notices)
    labels = select_labels(table, fields.label_request(), limits)
    treat = dropping_unlabelled if fields.unlabelled == "drop" else warning_of_unlabelled
    return plan_features(table, treat(labels), fields)


def plan_features(table: Table, labels: Labels, fields: TrainingFields) -> TrainingPlan:
    """Complete a plan whose labels are known. They may come from outside the table."""
    roles = ColumnRoles(table.take(labels.known))
    roles.assign(roles.table.select(labels.source.columns, "/labels"), "label", "It holds labels.")
    holding_out = plan_holding_out(roles, fields.cluster, fields.time, fields.features or [])
    roles.assign_named(fields.exclude or [], "exclude", "unused")
    as_read = _choose_features(roles, fields.features)
    non_answers = NonAnswers({column.name: _feature_codes(column) for column in as_read})
    non_answers.override(roles.table, fields.missing_values or {})
    columns = list(map(non_answers.removed_from, as_read))
    for column in columns:
        check_magnitude(column)
        if column.n_levels > _MOST_MIXED_LEVELS and (words := column.stray_words()):
            raise not_numbers(column.name, words)
    data = TrainingSet(
        table.dataset_id,
        table.fingerprint,
        Table(columns, lines=roles.table.line_numbers),
        labels.present,
        labels.names,
        labels.source,
        DeclaredMissing.of(table, non_answers.codes),
        holding_out,
        table.notices + labels.notices + roles.notices + non_answers.notices(as_read, roles.table),
        fields.model_dump(include={"cluster", "time", "missing_values"}, exclude_none=True),
    )
    return TrainingPlan(data, roles, labels, non_answers)


def _choose_features(roles: ColumnRoles, features: Sequence[str] | None) -> list[Column]:
    """By default, every column that is no label and can tell something about one."""
    if features is None:
        declared = set(roles.table.labels or [])
        other_labels = Exclusion(
            Decision("unused", "The file declares it a label."),
            "are labels by the file's own account",
            lambda column: column.name in declared,
        )
        roles.leave_out(other_labels, EMPTY, DATES, IDS)
        listed = roles.undecided()
        roles.assign(listed, "feature", "It may tell something about the labels.")
    else:
        listed = roles.assign_named(features, "features", "feature")
        roles.assign(roles.undecided(), "unused", "It is not named in `features`.")
        if both := roles.having("label", listed):
            message = f"{quoted(both[0].name)} is a label, so it cannot also be a feature."
            raise InvalidInputError(message, "/features")
    # A time or a cluster that is named in `features` is learnt from as well.
    if not (columns := [column for column in listed if roles.role_of(column) != "unused"]):
        reasons = [notice.message for notice in roles.notices]
        message = " ".join(
            ["No feature is left to learn from.", *reasons, "Name some in `features`."]
        )
        raise InvalidInputError(message, "/features").as_case("no-features")
    return columns


def _feature_codes(column: Column) -> list[Value]:
    """A single digit can well be a count, and so can a number that occurs once or twice."""
    if column.categories is not None or not (codes := missing_codes(column)):
        return []
    counts = answer_counts(column)
    return [code for code in codes if abs(float(code)) > 9 and counts[code] > 2]
