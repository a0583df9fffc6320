"""The role of each column, and how to know those that only describe a row's record.

IDs, dates, comments and a survey tool's own columns are left out of networks and classifiers alike.
"""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from spinet.core.errors import listing
from spinet.core.notices import Notice
from spinet.data.table import Column, Table
from spinet.plan.schema import ColumnPlan, Role
from spinet.plan.yes_no import is_ticked, meanings

_ID_NAME = re.compile(
    r"(?i:^(id|pid|uuid|key|index|row|row_?names?|case|subject|participant|respondent|no|nr)$"
    r"|[_ .]id$|^id[_ .]|^(user|case|row|subject|patient|response|record|doc)id$)|[a-z]I[dD]$"
)
_DATE = re.compile(
    r"([0-9]{4,}([-/.])[0-9]{1,2}\2[0-9]{1,2}|[0-9]{1,2}([-/.])[0-9]{1,2}\3([0-9]{2}){1,2}"
    r"|[0-9]{1,2}[ -][A-Za-z]{3,9}[ -][0-9]{4})(,?[T ]+[0-9].*)?"
)
# Names without case, spaces and punctuation, as they differ between a tool's formats.
_TOOL_COLUMNS = {
    "Qualtrics": """
        startdate enddate status ipaddress progress durationinseconds finished recordeddate
        responseid recipientlastname recipientfirstname recipientemail externalreference
        externaldatareference locationlatitude locationlongitude distributionchannel userlanguage
    """,
    "SurveyMonkey": """
        respondentid collectorid startdate enddate ipaddress emailaddress firstname lastname
        customdata1 language
    """,
    "Microsoft Forms": """
        id starttime completiontime email name lastmodifiedtime language totalpoints quizfeedback
    """,
    "Google Forms": "timestamp emailaddress username score totalscore",
    "LimeSurvey": """
        id responseid submitdate datesubmitted lastpage startlanguage seed token startdate
        datestarted datestamp datelastaction ipaddr
    """,
}
_SIGNATURES = {
    "Qualtrics": {"responseid", "durationinseconds", "distributionchannel", "recordeddate"},
    "SurveyMonkey": {"respondentid", "collectorid"},
    "Microsoft Forms": {"completiontime"},
    "Google Forms": {"timestamp"},
    "LimeSurvey": {"startlanguage"},
}
_QUALTRICS_EXTRA = re.compile(r"_TEXT$|^Q_[A-Z]|_(First|Last) Click$|_Page Submit$|_Click Count$")
_REDCAP = re.compile(
    r"redcap_.*|.*_timestamp|Survey (Identifier|Timestamp)|Event Name|Repeat (Instrument|Instance)"
    r"|Data Access Group|Complete\?(_\d+)?"
)
_REDCAP_SIGN = re.compile(r"^redcap_|___|\(choice=|^Complete\?$")


class Decision(NamedTuple):
    role: Role
    reason: str


class Exclusion(NamedTuple):
    """A kind of column that is left out by default."""

    decision: Decision
    in_plural: str  # It completes "These columns ...".
    applies_to: Callable[[Column], bool]


class ColumnRoles:
    """The role of each column of a table. The first decision about a column stands."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.notices: list[Notice] = []
        self._decisions: dict[str, Decision] = {}

    def assign(self, columns: Iterable[Column], role: Role, reason: str) -> None:
        for column in columns:
            self._decisions.setdefault(column.name, Decision(role, reason))

    def assign_named(self, names: Iterable[str], field: str, role: Role) -> list[Column]:
        """Give a role to the columns that a field of the request names, and return them."""
        columns = self.table.select(names, f"/{field}")
        self.assign(columns, role, f"It is named in `{field}`.")
        return columns

    def leave_out(self, *exclusions: Exclusion) -> None:
        """Apply each exclusion to the undecided columns, with a notice of those that it takes."""
        for decision, in_plural, applies_to in exclusions:
            if columns := list(filter(applies_to, self.undecided())):
                self.assign(columns, *decision)
                names = [column.name for column in columns]
                message = f"These columns {in_plural}, and were left out: {listing(names, 30)}."
                self.notices.append(Notice("columns-left-out", message).with_values(columns=names))

    def undecided(self) -> list[Column]:
        return [column for column in self.table.columns if column.name not in self._decisions]

    def having(self, role: Role, among: Iterable[Column] | None = None) -> list[Column]:
        columns = self.table.columns if among is None else among
        return [column for column in columns if self.role_of(column) == role]

    def role_of(self, column: Column) -> Role | None:
        decision = self._decisions.get(column.name)
        return decision.role if decision else None

    def describe(self, details: Mapping[str, Mapping[str, Any]]) -> list[ColumnPlan]:
        """`details` has the kind and the coding of the columns that are used, by name."""
        return [
            ColumnPlan(name=name, **self._decisions[name]._asdict(), **details.get(name, {}))
            for name in self.table.names
        ]


def is_identifier(column: Column) -> bool:
    # An ID repeats when people are measured again.
    has_many_values = column.n_levels > 2 and 5 * column.n_levels >= column.n_rows
    if not has_many_values or column.is_prose or not _is_whole_or_words(column):
        return False
    if _ID_NAME.search(column.name):
        return True
    if not _is_unique(column):
        return False
    if column.categories is not None:
        return column.unnamed or (column.n_rows >= 10 and not column.stray_words())
    steps = np.diff(column.dense())
    return column.unnamed or (column.n_rows >= 10 and bool(np.all(steps[~np.isnan(steps)] == 1)))


def could_be_identifier(column: Column) -> bool:
    """Whether each row has its own value. This is too loose for features, such as a price."""
    is_unique = column.n_rows >= 10 and _is_unique(column) and _is_whole_or_words(column)
    return is_unique or is_identifier(column)


def is_empty(column: Column) -> bool:
    return not column.n_levels


def is_date(column: Column) -> bool:
    if column.categories is None or not column.n_levels:
        return False
    return all(isinstance(level, str) and _DATE.fullmatch(level) for level in column.levels)


def _is_unique(column: Column) -> bool:
    """A few may be missing, as when person 99 meets the missing code 99."""
    n_filled = column.n_rows - column.n_missing
    return column.n_levels == n_filled and n_filled >= 0.9 * column.n_rows


def _is_whole_or_words(column: Column) -> bool:
    if column.categories is None:
        return not np.any(column.cells % 1 > 0)
    return all(isinstance(level, str) or level.is_integer() for level in column.levels)


def added_by_tool(columns: Sequence[Column]) -> set[str]:
    """Name the columns that a survey tool adds to its exports.

    A column such as `status` counts only beside others of the same tool.
    """
    plain = {column.name: re.sub(r"[\W_]", "", column.name.lower()) for column in columns}
    tools = [tool for tool, names in _SIGNATURES.items() if not names.isdisjoint(plain.values())]
    known = {name for tool in tools for name in _TOOL_COLUMNS[tool].split()}
    added = {name for name, word in plain.items() if word in known}
    if "Qualtrics" in tools:
        added.update(filter(_QUALTRICS_EXTRA.search, plain))
    is_redcap = any(map(_REDCAP_SIGN.search, plain))
    for column in columns:
        # A form's status is 2 when it is complete.
        is_status = column.name.endswith("_complete") and set(column.levels) <= {0, 1, 2}
        if is_status and (is_redcap or ("record_id" in plain and 2 in column.levels)):
            added.add(column.name)
    return added | (set(filter(_REDCAP.fullmatch, plain)) if is_redcap else set())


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


def tool_columns(table: Table) -> Exclusion:
    names = added_by_tool(table.columns)
    decision = Decision("tool", "A survey tool added it.")
    return Exclusion(decision, "are a survey tool's own", lambda column: column.name in names)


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
