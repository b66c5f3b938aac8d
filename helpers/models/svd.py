"""Two uses of the truncated SVD, X ≈ U S Vᵀ.

BiasedSVD:  score = baseline + the rank-k fit to (rating − baseline), with zeros in the gaps
PureSVD:    score = the rank-k fit to the ratings themselves, with zeros in the gaps
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from helpers.data.interactions import Interactions
from helpers.data.matrix import refill
from helpers.data.queries import Queries
from helpers.models.base import RankingModel, RatingModel
from helpers.models.decomposition import truncated_svd
from helpers.models.factors import Side, SVDModel, unbiased
from helpers.models.grades import Grades
from helpers.models.settings import Count, factor_count


def _supported_factors(data: Interactions) -> int:
    """As many factors as leave 2.5 ratings for every number that is fitted, and 40 at most."""
    shape = data.R.shape
    return min(round(data.R.nnz / sum(shape) / 2.5), max(2, min(shape) // 10), 40)


def _best_rank(X: csr_array, most: int) -> int:
    """The rank, up to `most`, that best restores a tenth of X's entries from the others."""
    hidden = np.random.default_rng(0).random(X.nnz) < 0.1
    u, s, vt = truncated_svd(refill(X, X.data * ~hidden), n_factors=most)
    entries = X.tocoo()
    rows, columns, errors = entries.row[hidden], entries.col[hidden], entries.data[hidden]
    squares = []
    for p, q in zip((u * s).T, vt, strict=True):
        errors = errors - p[rows] * q[columns]
        squares.append(np.sum(errors**2))
    return int(np.argmin(squares)) + 1


@dataclass(kw_only=True, eq=False)
class BiasedSVD(SVDModel, RatingModel):
    """The baseline, plus a low-rank fit to what the baseline gets wrong.

    Args:
        n_factors: The rank k. `None` takes the rank that best predicts a tenth of the training
            ratings from the rest, and then fits on them all.
    """

    n_factors: Count | None = None

    def learn(self, data: Interactions) -> None:
        baseline = self.baseline_
        residuals = baseline.residuals(Queries.everyone(data))
        k = factor_count(self.n_factors, _supported_factors(data), data.R.shape)
        if self.n_factors is None and k > 2:
            k = _best_rank(residuals, most=k)
        P, Q = self.decompose(residuals, k)
        self.keep((baseline.users, P), (baseline.items, Q), baseline.mean)

    def fold_in(self, queries: Queries) -> Side:
        return self.baseline_.of_users(queries), self.project(self.baseline_.residuals(queries))


@dataclass(kw_only=True, eq=False)
class PureSVD(SVDModel, RankingModel):
    """The SVD of the zero-filled ratings: hopeless as ratings, and good at ranking.

    Counts, and a scale that reaches zero or below, are first mapped to 1..5, so that no entry
    drowns the others or looks like a gap.

    Args:
        n_factors: The rank k. `None` takes more factors the more ratings there are for each
            user and item.
    """

    n_factors: Count | None = None

    def _values(self, R: csr_array) -> csr_array:
        as_they_are = self.grades_.low > 0 and not self.grades_.by_percentile
        return refill(R, self.grades_.tamed(R.data) if as_they_are else self.grades_(R.data))

    def learn(self, data: Interactions) -> None:
        self.grades_ = Grades(data.R.data, counts=data.is_log)
        k = factor_count(self.n_factors, _supported_factors(data), data.R.shape)
        P, Q = self.decompose(self._values(data.R), k)
        self.keep(unbiased(P), unbiased(Q))

    def fold_in(self, queries: Queries) -> Side:
        return unbiased(self.project(self._values(queries.R)))
