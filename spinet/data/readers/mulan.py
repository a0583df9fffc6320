"""MULAN's XML list of a dataset's labels."""

from dataclasses import replace

from defusedxml import ElementTree

from spinet.core.errors import UnreadableFileError
from spinet.data.table import Table

_POINTER = "/labels_file"
_FORM = '<labels><label name="..."/></labels>'


def with_label_list(table: Table, xml: bytes) -> Table:
    """Labels may be nested to any depth. They keep the order of the table's columns."""
    try:
        root = ElementTree.fromstring(xml.strip())
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        message = f"The labels file is not plain XML ({error}). It should read {_FORM}."
        raise UnreadableFileError(message, _POINTER) from None
    elements = (element for element in root.iter() if element.tag.rpartition("}")[2] == "label")
    names = dict.fromkeys(element.get("name", "") for element in elements)
    if not names:
        raise UnreadableFileError(f"The labels file lists none. It should read {_FORM}.", _POINTER)
    listed = {column.name for column in table.select(names, _POINTER)}
    return replace(table, labels=[name for name in table.names if name in listed])
