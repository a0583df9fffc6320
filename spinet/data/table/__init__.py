"""The one form that every file is read into."""

from spinet.data.table.column import Column, Kind
from spinet.data.table.table import Table, same_data, stack
from spinet.data.table.values import Value

__all__ = ["Column", "Kind", "Table", "Value", "same_data", "stack"]
