r"""The baseline, on which the other rating models build: μ + b_u + b_i.

Each bias is a damped mean of what the other leaves over:

    b_i = Σ_u (r_ui − μ − b_u) / (n_i + item_damping)
    b_u = Σ_i (r_ui − μ − b_i) / (n_u + user_damping)
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from helpers.data.interactions import Interactions
from helpers.data.matrix import entry_rows, lookup, mask, refill, row_counts
from helpers.data.queries import Queries

ROUNDS = 10


def estimate_damping(sums: np.ndarray, counts: np.ndarray, squares: float) -> float:
    """Noise variance over bias variance, by a one-way analysis of variance.

    `sums` and `counts` are each group's, and `squares` is the total, of ratings centred on μ.
    The result is kept between 1 and 100, since a handful of ratings can suggest anything.
    """
    total, groups = counts.sum(), len(counts)
    if groups in (1, total):  # bias and noise cannot be told apart
        return 5.0
    between = np.sum(sums**2 / counts)
    noise = (squares - between) / (total - groups)
    bias = (between - (groups - 1) * noise) / (total - np.sum(counts**2.0) / total)
    return float(np.clip(noise / bias, 1, 100)) if bias > 0 else 100.0


@dataclass(frozen=True, eq=False)
class Biases:
    mean: float
    users: np.ndarray
    items: np.ndarray
    user_damping: float
    item_damping: float

    @classmethod
    def fit(
        cls,
        data: Interactions,
        user_damping: float | None = None,
        item_damping: float | None = None,
    ) -> "Biases":
        centred, M = refill(data.R, data.R.data - data.mean), mask(data.R)
        user_sums, item_sums = centred.sum(axis=1), centred.sum(axis=0)
        squares = np.sum(centred.data**2)
        if user_damping is None:
            user_damping = estimate_damping(user_sums, data.user_counts, squares)
        if item_damping is None:
            item_damping = estimate_damping(item_sums, data.item_counts, squares)

        b_u, MT = np.zeros(len(data.users)), M.T
        for _ in range(ROUNDS):
            b_i = (item_sums - MT @ b_u) / (data.item_counts + item_damping)
            b_u = (user_sums - M @ b_i) / (data.user_counts + user_damping)
        return cls(data.mean, b_u, b_i, user_damping, item_damping)

    def of_users(self, queries: Queries) -> np.ndarray:
        """b_u for each query. A newcomer's comes from their ratings, and a stranger has none."""
        if queries.known:
            return lookup(self.users, queries.rows)
        R = queries.R
        left = refill(R, R.data - self.mean - lookup(self.items, R.indices))
        return left.sum(axis=1) / np.maximum(row_counts(R) + self.user_damping, 1)

    def __call__(self, queries: Queries, items: np.ndarray) -> np.ndarray:
        """μ + b_u + b_i, with a row for each query. An unknown item has no bias."""
        return self.mean + self.of_users(queries)[:, None] + lookup(self.items, items)

    def residuals(self, queries: Queries) -> csr_array:
        """Each of the queries' ratings less its baseline."""
        R, b_u = queries.R, self.of_users(queries)
        return refill(R, R.data - (self.mean + b_u[entry_rows(R)] + self.items[R.indices]))
