"""The columns and the rows that a survey tool adds to its exports."""

import re
from collections.abc import Collection, Sequence

import numpy as np

from spinet.core.arrays import Flags
from spinet.core.errors import counted
from spinet.core.notices import Notice
from spinet.data.table import Column, Table, Value
from spinet.data.table.values import fold
from spinet.plan.roles import Decision, Exclusion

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
# Qualtrics writes a response's type as words or as numbers.
_NO_PERSON: dict[str, set[Value]] = {
    "distributionchannel": {"preview", "test"},
    "status": {"survey preview", "survey test", "offline survey preview", 1.0, 2.0, 17.0},
}
_QUALTRICS_EXTRA = re.compile(r"_TEXT$|^Q_[A-Z]|_(First|Last) Click$|_Page Submit$|_Click Count$")
_REDCAP = re.compile(
    r"redcap_.*|.*_timestamp|Survey (Identifier|Timestamp)|Event Name|Repeat (Instrument|Instance)"
    r"|Data Access Group|Complete\?(_\d+)?"
)
_REDCAP_SIGN = re.compile(r"^redcap_|___|\(choice=|^Complete\?$")


def tool_columns(table: Table) -> Exclusion:
    names = added_by_tool(table.columns)
    decision = Decision("tool", "A survey tool added it.")
    return Exclusion(decision, "are a survey tool's own", lambda column: column.name in names)


def added_by_tool(columns: Sequence[Column]) -> set[str]:
    """Name the columns that a survey tool adds to its exports.

    A column such as `status` counts only beside others of the same tool.
    """
    plain = {column.name: _plain(column.name) for column in columns}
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


def without_previews(
    table: Table, selected: Flags, conditions: Collection[str] = ()
) -> tuple[Flags, list[Notice]]:
    """Leave out the runs that only tried a questionnaire, unless the user selects by their type."""
    typed = [column for column in table.columns if _plain(column.name) in _NO_PERSON]
    if not typed or any(table.find(name) in typed for name in conditions):
        return selected, []
    names = {_plain(name) for name in table.names}
    if len(names & _SIGNATURES["Qualtrics"]) < 2:
        return selected, []
    is_preview = np.zeros(table.n_rows, bool)
    for column in typed:
        levels = [fold(level) if isinstance(level, str) else level for level in column.levels]
        found = [at for at, level in enumerate(levels) if level in _NO_PERSON[_plain(column.name)]]
        is_preview |= np.isin(column.positions(), found)
    n_previews = int(np.sum(selected & is_preview))
    if n_previews in (0, selected.sum()):  # A file of nothing else is a dry run of the analysis.
        return selected, []
    message = f"{counted(n_previews, 'row')} of previews and tests counted as nobody."
    return selected & ~is_preview, [Notice("previews-dropped", message)]


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())
