"""`UserKNN`'s sums for every item at once, for data large enough to repay compiling a loop.

Picking neighbours item by item sorts much the same weights over and over. Sort them once instead,
and walk down that ranking: each neighbour adds to the items they rated that still have room.
"""

import numpy as np
from scipy.sparse import csr_array

from helpers.data.matrix import row_counts
from helpers.runtime import compiled


@compiled
def _walk(
    w: np.ndarray, ranking: np.ndarray, ratings: tuple[np.ndarray, ...], k: int, sums: np.ndarray
) -> None:
    starts, items, deviations = ratings
    met = np.zeros(len(sums), np.int32)
    bar = np.zeros(len(sums), w.dtype)  # an item's k-th weight, once it has met k neighbours
    last_open = len(sums) - 1
    for neighbour in ranking:
        weight = w[neighbour]
        while last_open >= 0 and weight < bar[last_open]:
            last_open -= 1
        for at in range(starts[neighbour], starts[neighbour + 1]):
            i = items[at]
            if i > last_open:
                break
            say = weight * (weight >= bar[i])
            sums[i, 0] += say * deviations[at]
            sums[i, 1] += say
            met[i] += 1
            if met[i] == k:
                bar[i] = weight


class NeighbourWalk:
    """Each user's deviations with the popular items last: those fill first, and are skipped."""

    def __init__(self, by_item: csr_array) -> None:
        self.order = np.argsort(row_counts(by_item), kind="stable")
        D = by_item[self.order].T.tocsr()
        # Numba reads faster at unsigned positions, which cannot count from the end.
        self.ratings = D.indptr.astype(np.uint32), D.indices.astype(np.uint32), D.data

    def sums(self, W: np.ndarray, k: int) -> np.ndarray:
        """Σ w · deviation and Σ w over each item's k nearest raters, for each line of W."""
        sums = np.zeros((len(W), len(self.order), 2))
        for w, out in zip(np.ascontiguousarray(W), sums, strict=True):
            positive = np.flatnonzero(w > 0)
            _walk(w, positive[np.argsort(-w[positive])], self.ratings, k, out)
        return np.moveaxis(sums.take(np.argsort(self.order), axis=1), 2, 0)
