"""The one form that every file is read into."""

from app.table.column import Column, Kind
from app.table.table import Table, stack
from app.table.values import Value

__all__ = ["Column", "Kind", "Table", "Value", "stack"]
