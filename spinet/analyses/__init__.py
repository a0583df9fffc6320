"""The analyses of networks. Each has a folder or a module here, which ends in its `ANALYSIS`.

That is all it takes: its method on a network, its routes and its section of the report follow.
"""

import pkgutil
from collections.abc import Mapping
from functools import cache
from importlib import import_module
from typing import Any

from spinet.analyses.common.analysis import Analysis


@cache
def all_analyses() -> Mapping[str, Analysis[Any, Any]]:
    """Find every analysis. They come by name, in the order of a report."""
    names = [module.name for module in pkgutil.iter_modules(__path__) if module.name != "common"]
    found = [import_module(f"{__name__}.{name}").ANALYSIS for name in names]
    return {
        analysis.name: analysis
        for analysis in sorted(found, key=lambda analysis: analysis.position)
    }
