"""Training rows, kept to show which of them a new row is like."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from spinet.core.arrays import Flags, Floats, Integers, Matrix
from spinet.maths.multilabel.scaling import Scaling

_MOST_CELLS = 10_000_000  # past this, rows at even steps are kept


@dataclass(frozen=True, eq=False)
class Examples:
    scaling: Scaling
    rows: Matrix  # as the scaling shows them, at unit length
    lines: Integers
    by_label: sparse.csr_array  # (K, rows)

    @staticmethod
    def of(
        scaling: Scaling, features: sparse.csr_array, labels: Flags, lines: Integers
    ) -> "Examples":
        from sklearn.preprocessing import normalize

        n_cells = max(features.nnz, len(labels) * scaling.cells_per_row)
        kept = np.arange(0, len(labels), 1 + n_cells // _MOST_CELLS)
        rows = normalize(scaling(features[kept])).astype(np.float32)
        return Examples(scaling, rows, lines[kept], sparse.csr_array(labels[kept].T))

    def cosines(self, row: sparse.csr_array) -> Floats:
        from sklearn.preprocessing import normalize

        shown = normalize(self.scaling(row)).astype(np.float32)
        products = self.rows @ (shown if isinstance(shown, np.ndarray) else shown.toarray())[0]
        cosines: Floats = products.astype(float).clip(-1, 1)
        return cosines

    def nearest(self, cosines: Floats, label: int, count: int) -> list[tuple[int, float]]:
        """The lines and cosines of the most similar rows that have the label."""
        holders = self.by_label.indices[
            self.by_label.indptr[label] : self.by_label.indptr[label + 1]
        ]
        best = holders[np.argsort(-cosines[holders], kind="stable")[:count]]
        return [(int(self.lines[at]), float(cosines[at])) for at in best if cosines[at] > 0]
