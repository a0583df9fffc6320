"""The Spinet service."""

from spinet import __version__ as __version__
