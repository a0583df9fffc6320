"""A recovery study as a table and a figure."""

import pandas as pd
from matplotlib.figure import Figure

from spinet.analyses.common.simulation import Scores
from spinet.analyses.recovery.schema import RecoveryStudy
from spinet.core.drawing.charts import bar_chart

_RATES = ("f1", "precision", "recall", "specificity", "weight_correlation", "strength_correlation")


def table(study: RecoveryStudy) -> pd.DataFrame:
    return pd.DataFrame([{name: getattr(study, name) for name in Scores.model_fields}], dtype=float)


def draw(study: RecoveryStudy) -> Figure:
    names = [name.replace("_", " ").capitalize() for name in _RATES]
    meaning = f"Recovery from {study.n_rows:,} rows, over {study.repeats:,} networks"
    return bar_chart(names, [getattr(study, name) for name in _RATES], meaning)
