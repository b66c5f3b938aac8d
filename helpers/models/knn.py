"""Nearest neighbours, for users and for items.

    score = centre + Σ w d / (Σ |w| + damping)     over the K candidates with the largest w
        d = a candidate's rating − its centre
        w = s · (n − 1) / (n − 1 + shrinkage)
        s = Σxy / √(Σx² Σy²), the cosine of two rows' d, over their n co-ratings

Those are the defaults; the settings offer chapter 3's means and Pearson's correlation too.
In `UserKNN` the candidates are the others who rated the item, each weighed against the user. In
`ItemKNN` they are the other items that the user rated, each weighed against the item.

A *query* is a person to score for: a row of the training data if `queries.known`, and else a
newcomer. Every rating model is given `baseline_`, the μ + b_u + b_i of chapter 2.
"""

from abc import abstractmethod
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from helpers.compute.compiling import Sparse, compiled
from helpers.compute.corated import PairTable, Sums
from helpers.compute.neighbours import Candidates, block_by_block, least_of_nearest
from helpers.data.interactions import Interactions
from helpers.data.matrix import row_means
from helpers.data.queries import Queries
from helpers.models.base import RatingModel, SimilarItems
from helpers.models.explaining import neighbour_terms
from helpers.models.settings import Count, NonNegative, Positive
from helpers.models.similarity import (
    Centre,
    Measure,
    compared,
    corated_weight,
    minus,
    minus_means,
    similarities,
)


def weight(
    sums: Sums, measure: Measure, threshold: float | None, shrinkage: float | None
) -> np.ndarray:
    """w, from sums over a pair's n co-ratings: the similarity, turned down if n is small."""
    w, n = similarities(sums, measure), sums.n
    if threshold:
        w = w * corated_weight(n, threshold)  # min(n / T, 1)
    if shrinkage:
        w = w * ((n - 1) / (n - 1 + float(shrinkage)))
    return w


@compiled
def vote(w: np.ndarray, d: np.ndarray, k: int, damping: float) -> float:
    """Σ w d / (Σ |w| + damping) over the k largest positive w, or fewer. k = 0 keeps any w."""
    least, zero = least_of_nearest(w, k), w.dtype.type(0)
    weighted = total = zero
    for j in range(len(w)):
        say = w[j] if w[j] >= least else zero
        weighted += say * d[j]
        total += abs(say)
    return weighted / (total + damping) if total > 0 else 0.0


@dataclass(kw_only=True, eq=False)
class KNN(RatingModel):
    """Predict from the most similar users (`UserKNN`), or the most similar items (`ItemKNN`).

    Args:
        n_neighbors: Keep this many of the largest positive weights, and any that tie with the
            last. `None` keeps all, negative ones too.
        similarity: `"pearson"` over co-rated entries; `"residual"`, the cosine of the deviations
            over co-rated entries; or `"cosine"` of whole rating vectors.
        center: What deviations are measured from: the `"baseline"`, or the `"mean"` of the user
            in `UserKNN`, and of the item in `ItemKNN`.
        corated_threshold: T in the weight min(n / T, 1). `None` turns it off.
        shrinkage: The weight (n − 1) / (n − 1 + shrinkage). `None` turns it off.
        damping: Added to the total weight, so that weak evidence moves a score little.
    """

    n_neighbors: Count | None = 40
    similarity: Measure = "residual"
    center: Centre = "baseline"
    corated_threshold: Positive | None = None
    shrinkage: NonNegative | None = 400
    damping: NonNegative = 0.1

    collaborative = True  # it has nothing to say of a user or an item with no ratings
    scoring_settings = ("n_neighbors", "damping")  # these can change without a new fit
    kind: ClassVar[str]  # what a neighbour is

    @abstractmethod
    def centres(self, queries: Queries, items: np.ndarray) -> np.ndarray:
        """The score that each query would give each item with no neighbours."""

    @abstractmethod
    def candidates(self, queries: Queries, items: np.ndarray) -> Candidates:
        """Where each pair's w and d are: W, its row of W, D, and its row of D."""

    def score(self, queries: Queries, items: np.ndarray) -> np.ndarray:
        """The centre plus the neighbours' `vote`, for many pairs at once."""
        k, damping = int(self.n_neighbors or 0), float(self.damping)
        voted = block_by_block(self.candidates(queries, items), vote_on_pairs, k, damping)
        return self.centres(queries, items) + voted

    def score_items(self, queries: Queries) -> np.ndarray:
        return self.score(queries, np.arange(len(self.data_.items))[None, :])  # each by all items

    def score_pairs(self, queries: Queries, items: np.ndarray) -> np.ndarray:
        return self.score(queries, items[:, None])[:, 0]  # each query by its own item

    def weigh_all(self, R: csr_array, D: csr_array) -> PairTable:
        """W[a, b] = weight(sums). PairTable finds every pair's sums: n = M Mᵀ, Σxy = D Dᵀ..."""
        rows = compared(R, D, self.similarity, self.data_.spread)  # D, rescaled; R for Pearson's
        formula = partial(
            weight,
            measure=self.similarity,
            threshold=self.corated_threshold,
            shrinkage=self.shrinkage,
        )
        return PairTable(rows, formula)

    def explain(self, user: Any, item: Any) -> pd.DataFrame:
        """The terms whose `contribution` adds up to the score: the centre, then each neighbour."""
        return neighbour_terms(self, self._position("user", user), self._position("item", item))


@dataclass(kw_only=True, eq=False)
class UserKNN(KNN):
    __doc__ = KNN.__doc__
    kind = "user"

    def learn(self, data: Interactions) -> None:
        self.means_ = row_means(data.R)
        D = self.deviations(Queries.everyone(data))
        self.W_ = self.weigh_all(data.R, D)  # users by users
        self.DT_ = D.T.tocsr()  # a row for each item, with its raters' deviations

    def deviations(self, queries: Queries) -> csr_array:
        if self.center == "mean":
            return minus_means(queries.R)
        return self.baseline_.residuals(queries)  # r − (μ + b_u + b_i)

    def centres(self, queries: Queries, items: np.ndarray) -> np.ndarray:
        if self.center == "mean":
            return (self.means_[queries.rows] if queries.known else row_means(queries.R))[:, None]
        return self.baseline_(queries, items)

    def candidates(self, queries: Queries, items: np.ndarray) -> Candidates:
        """w is the user's row of W, and d is the item's row of Dᵀ."""
        if queries.known:
            return Candidates(self.W_, queries.rows[:, None], self.DT_, items)
        # A newcomer has no row in W, so theirs is worked out from their ratings.
        new = compared(queries.R, self.deviations(queries), self.similarity, self.data_.spread)
        each = np.arange(len(queries))[:, None]
        return Candidates(self.W_, each, self.DT_, items, newcomers=new)


@dataclass(kw_only=True, eq=False)
class ItemKNN(KNN, SimilarItems):
    __doc__ = KNN.__doc__
    kind = "item"

    def learn(self, data: Interactions) -> None:
        RT = data.R.T.tocsr()
        self.means_ = row_means(RT)
        self.D_ = self.deviations(Queries.everyone(data))
        self.W_ = self.weigh_all(RT, self.D_.T.tocsr())  # items by items

    def deviations(self, queries: Queries) -> csr_array:
        if self.center == "mean":
            return minus(queries.R, self.means_[queries.R.indices])
        return self.baseline_.residuals(queries)  # r − (μ + b_u + b_i)

    def centres(self, queries: Queries, items: np.ndarray) -> np.ndarray:
        return self.means_[items] if self.center == "mean" else self.baseline_(queries, items)

    def candidates(self, queries: Queries, items: np.ndarray) -> Candidates:
        """w is the item's row of W, and d is the user's row of D."""
        if queries.known:
            return Candidates(self.W_, items, self.D_, queries.rows[:, None])
        each = np.arange(len(queries))[:, None]
        return Candidates(self.W_, items, self.deviations(queries), each)

    def similarities(self, item: int) -> np.ndarray:
        return self.W_.rows(np.array([item]))[0]


@compiled
def vote_on_pairs(
    W: np.ndarray, w_rows: np.ndarray, D: Sparse, d_rows: np.ndarray, k: int, damping: float
) -> np.ndarray:
    """Look up each pair's w and d, and call `vote`. D keeps its rows end to end, without gaps."""
    starts, who, deviations = D
    result, w = np.zeros(len(w_rows)), np.empty(W.shape[1], W.dtype)
    for pair in range(len(result)):
        row, first, last = w_rows[pair], starts[d_rows[pair]], starts[d_rows[pair] + 1]
        for j in range(last - first):
            w[j] = W[row, who[first + j]]
        if w[: last - first].any():
            result[pair] = vote(w[: last - first], deviations[first:last], k, damping)
    return result
