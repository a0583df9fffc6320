"""The columns that a survey tool adds to its exports, beside the answers."""

import re
from collections.abc import Sequence

from spinet.data.prepare.yes_no import is_ticked, meanings
from spinet.data.table import Column

# Names without case, spaces and punctuation, as they differ between a tool's formats.
_OWN_COLUMNS = {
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


def added_by_tool(columns: Sequence[Column]) -> set[str]:
    """Their names. A column such as `status` counts only beside others of the same tool."""
    plain = {column.name: re.sub(r"[\W_]", "", column.name.lower()) for column in columns}
    tools = [tool for tool, names in _SIGNATURES.items() if not names.isdisjoint(plain.values())]
    own = {name for tool in tools for name in _OWN_COLUMNS[tool].split()}
    added = {name for name, word in plain.items() if word in own}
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
