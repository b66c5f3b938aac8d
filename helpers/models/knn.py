"""Nearest neighbours, written once for users and for items.

    score = centre + Σ w · (rating − centre) / (Σ |w| + damping)
        w = similarity · min(n / corated_threshold, 1) · (n − 1) / (n − 1 + shrinkage)

The sums run over the neighbours that have a rating, and n counts a pair's co-ratings. Below, a
*row* is one of the things compared (a user in `UserKNN`, an item in `ItemKNN`), and a *column*
is one of the other kind.
"""

from dataclasses import dataclass
from typing import Any, ClassVar, Literal

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from helpers.data.matrix import (
    RatingMatrix,
    mask,
    refill,
    row_counts,
    row_entries,
    row_means,
    single_row,
)
from helpers.models.base import RatingModel, SimilarItems
from helpers.models.overlap import Measure, all_pairs, centred, compare, corated_weight, row_blocks
from helpers.models.settings import Count, NonNegative, Positive
from helpers.models.walk import NeighbourWalk
from helpers.runtime import THREADS, blocks, in_threads

STORED_WEIGHTS = 2**27  # a table with more pairs than this is not kept, but computed as needed
WALK_ABOVE = 10**9  # users × ratings at which everyone's lists take longer than compiling


@dataclass(kw_only=True, eq=False)
class _KNN(RatingModel):
    n_neighbors: Count | None = 40
    similarity: Measure = "residual"
    center: Literal["mean", "baseline"] = "baseline"
    corated_threshold: Positive | None = None
    shrinkage: NonNegative | None = 400
    damping: NonNegative = 0.1

    _kind: ClassVar[str]

    def _oriented(self, users: Any, items: Any) -> tuple[Any, Any]:
        """(row, column) from (user, item), and back."""
        return (users, items) if self._kind == "user" else (items, users)

    def _fit(self, matrix: RatingMatrix) -> None:
        def by_row(R: csr_array) -> csr_array:
            return R if self._kind == "user" else R.T.tocsr()

        ratings = by_row(matrix.R)
        self.means_ = row_means(ratings)
        if self.center == "mean":
            deviations = centred(ratings)
        else:
            deviations = by_row(self.baseline_.residuals(matrix))
        self.columns_ = deviations.T.tocsr()  # for each column, who rated it and how
        self.profiles_ = self._profile(ratings, deviations)
        small = ratings.shape[0] ** 2 <= STORED_WEIGHTS
        self.weights_ = all_pairs(self.profiles_, self._weigh) if small else None
        if self.weights_ is not None:
            np.fill_diagonal(self.weights_, 0)  # nobody is their own neighbour

    def _profile(self, ratings: csr_array, deviations: csr_array) -> csr_array:
        """What is compared. Pearson subtracts large sums, so it alone needs double precision."""
        if self.similarity == "pearson":
            return ratings
        X = deviations if self.similarity == "residual" else ratings
        return refill(X, (X.data / (np.ptp(self.matrix_.scale) or 1)).astype(np.float32))

    def _weigh(self, A: csr_array, B: csr_array) -> np.ndarray:
        w, n = compare(A, B, self.similarity)
        if self.corated_threshold:
            w *= corated_weight(n, self.corated_threshold)
        if self.shrinkage:
            n -= n > 0
            w *= n / (n + float(self.shrinkage))
        return w

    def _weights(self, rows: np.ndarray) -> np.ndarray:
        """The weights between these rows and every row."""
        if self.weights_ is not None:
            return self.weights_[rows]
        X, W = self.profiles_, np.zeros((len(rows), len(self.means_)), self.profiles_.dtype)
        for block in row_blocks(X, len(rows)):
            B = X[rows[block]]
            near = np.flatnonzero(np.bincount(self.columns_[np.unique(B.indices)].indices))
            W[block, near] = self._weigh(X[near], B).T  # the other rows share no rating with B
        W[np.arange(len(rows)), rows] = 0
        return W

    def _blocks(self, count: int) -> list[slice]:
        """Slices of `count` rows, each few enough to hold their weights at once."""
        return blocks(count, len(self.means_), cells=2**23)

    def _nearest(self, w: np.ndarray) -> np.ndarray:
        """Zero all but the largest positive weights in each line of w, keeping any tie for last."""
        if self.n_neighbors is None:
            return w
        if w.shape[1] <= self.n_neighbors:
            return np.maximum(w, 0)
        # Positive floats sort as their bits do, and integers partition faster.
        bits = w.copy(order="C").view(f"i{w.itemsize}")
        bits.partition(-self.n_neighbors, axis=1)
        last = np.maximum(bits[:, -self.n_neighbors, None].view(w.dtype), 0)
        return np.multiply(w, w >= last, out=w)

    def _sums(self, w: np.ndarray, deviations: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Σ w · deviation and Σ |w| over the nearest, for each line of w."""
        w = self._nearest(w)
        sizes = np.abs(w) if self.n_neighbors is None else w
        return w @ deviations.astype(w.dtype), sizes @ np.ones(w.shape[1], w.dtype)

    def _average(self, weighted: np.ndarray, total: np.ndarray) -> np.ndarray:
        return weighted / np.maximum(total + self.damping, 1e-30)  # no neighbours: 0

    def _centres(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        if self.center == "mean":
            return self.means_[rows]
        return self.baseline_(*self._oriented(rows, columns))

    def _score_pairs(self, users: np.ndarray, items: np.ndarray) -> np.ndarray:
        rows, columns = self._oriented(users, items)
        sums = np.empty((2, len(rows)))

        def add_up(pairs: np.ndarray, W: np.ndarray, lines: np.ndarray) -> None:
            """Pairs in one column have the same raters, so they are scored together."""
            order = np.argsort(columns[pairs], kind="stable")
            edges = np.flatnonzero(np.diff(columns[pairs[order]])) + 1
            for group in np.split(order, edges):
                raters, deviations = row_entries(self.columns_, columns[pairs[group[0]]])
                w = W.take(lines[group, None] * W.shape[1] + raters)
                sums[:, pairs[group]] = self._sums(w, deviations)

        if self.weights_ is not None:
            W, ways = self.weights_, THREADS if len(rows) > 50_000 else 1
            shares = (np.flatnonzero(columns % ways == share) for share in range(ways))
            in_threads(lambda pairs: add_up(pairs, W, rows[pairs]), filter(len, shares))
        else:
            distinct, lines = np.unique(rows, return_inverse=True)

            def add_up_block(block: slice) -> None:
                pairs = np.flatnonzero((block.start <= lines) & (lines < block.stop))
                add_up(pairs, self._weights(distinct[block]), lines[pairs] - block.start)

            in_threads(add_up_block, self._blocks(len(distinct)))
        return self._centres(rows, columns) + self._average(*sums)

    def explain(self, user: Any, item: Any) -> pd.DataFrame:
        """The terms whose `contribution` adds up to the score: the centre, then each neighbour."""
        matrix = self._trained_on()
        row, column = self._oriented(self._position("user", user), self._position("item", item))
        raters, deviations = row_entries(self.columns_, column)
        [w] = self._nearest(self._weights(np.array([row])).take(raters, axis=1)).astype(float)
        neighbours = pd.DataFrame(
            {
                "term": "neighbour",
                self._kind: getattr(matrix, f"{self._kind}s")[raters].astype(object),
                "rating": matrix.R[self._oriented(raters, np.full_like(raters, column))],
                "deviation": deviations,
                "weight": w,
                "contribution": self._average(w * deviations, np.abs(w).sum()),
            }
        )[w != 0].sort_values("contribution", key=abs, ascending=False, kind="stable")
        terms = neighbours.set_axis(range(1, len(neighbours) + 1)).reindex(
            range(len(neighbours) + 1)
        )
        [centre] = self._centres(np.array([row]), np.array([column]))
        terms.loc[0, ["term", "contribution"]] = self.center, centre
        return terms


_SETTINGS = """

    Args:
        n_neighbors: Keep this many of the largest positive weights, and any that tie with the
            last. `None` keeps all, negative ones too.
        similarity: `"pearson"` over co-rated entries; `"residual"`, the cosine of the centred
            ratings over co-rated entries; or `"cosine"` of whole rating vectors.
        center: What deviations are measured from: the `"baseline"`, or the row's own `"mean"`.
        corated_threshold: T in the weight min(n / T, 1). `None` turns it off.
        shrinkage: The weight (n − 1) / (n − 1 + shrinkage). `None` turns it off.
        damping: Added to the total weight, so that weak evidence moves a score little.
    """


@dataclass(kw_only=True, eq=False)
class UserKNN(_KNN):
    __doc__ = "Predict from how the most similar users rated the item." + _SETTINGS
    _kind = "user"

    def _fit(self, matrix: RatingMatrix) -> None:
        super()._fit(matrix)
        large = len(matrix.users) * matrix.R.nnz > WALK_ABOVE
        self.walk_ = NeighbourWalk(self.columns_) if large else None

    def _offsets(self, W: np.ndarray) -> np.ndarray:
        """The weighted average deviation on every item, for users with the weights W."""
        if self.walk_ and self.n_neighbors:
            return self._average(*self.walk_.sums(W, self.n_neighbors))
        D = self.columns_
        crowded = row_counts(D) > (self.n_neighbors or np.inf)
        sums = np.empty((2, D.shape[0], len(W)))
        # Where there are no more raters than neighbours, nobody is cut: one product does them all.
        w = np.ascontiguousarray(np.maximum(W, 0).T if self.n_neighbors else W.T)
        sums[:, ~crowded] = D[~crowded] @ w, mask(D[~crowded]) @ np.abs(w)
        for item in np.flatnonzero(crowded).tolist():
            raters, deviations = row_entries(D, item)
            sums[:, item] = self._sums(w.take(raters, axis=0).T, deviations)
        return self._average(*sums).T

    def _score_users(self, users: np.ndarray) -> np.ndarray:
        centres = self._centres(users[:, None], np.arange(len(self.matrix_.items)))
        offsets = [self._offsets(self._weights(users[block])) for block in self._blocks(len(users))]
        return centres + np.concatenate(offsets)

    def _score_newcomer(self, items: np.ndarray, ratings: np.ndarray) -> np.ndarray:
        row = single_row(items, ratings, len(self.matrix_.items))
        if self.center == "mean":
            centres, deviations = ratings.mean(keepdims=True), centred(row)
        else:
            centres = self.baseline_.of_newcomer(items, ratings)
            deviations = refill(row, ratings - centres[items])
        W = self._weigh(self.profiles_, self._profile(row, deviations)).T
        return centres + self._offsets(W)[0]


@dataclass(kw_only=True, eq=False)
class ItemKNN(_KNN, SimilarItems):
    __doc__ = "Predict from how the user rated the most similar items." + _SETTINGS
    _kind = "item"

    def _offsets(self, rated: np.ndarray, deviations: np.ndarray) -> np.ndarray:
        """The weighted average deviation on every item, for one user."""
        return self._average(*self._sums(self._weights(rated).T, deviations))

    def _score_users(self, users: np.ndarray) -> np.ndarray:
        centres = self._centres(np.arange(len(self.matrix_.items)), users[:, None])
        return centres + np.array([self._offsets(*row_entries(self.columns_, u)) for u in users])

    def _score_newcomer(self, items: np.ndarray, ratings: np.ndarray) -> np.ndarray:
        centres = (
            self.means_ if self.center == "mean" else self.baseline_.of_newcomer(items, ratings)
        )
        return centres + self._offsets(items, ratings - centres[items])

    def _similarities(self, item: int) -> np.ndarray:
        return self._weights(np.array([item]))[0]
