"""Do what a message says, as a user who copies from it would."""

import json
import re

import spinet


def suggestions(message):
    """The fields that it spells out in JSON."""
    found = re.finditer(r'"(recode|exclude|columns|missing_values)": ', str(message))
    return {own[1]: json.JSONDecoder().raw_decode(str(message), own.end())[0] for own in found}


def following(message, data, **fields):
    return spinet.fit_network(data, **fields | suggestions(message))


def warnings_of(result):
    return {
        notice.code: notice.message for notice in result.notices if notice.severity == "warning"
    }
