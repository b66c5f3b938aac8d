"""Alternating least squares: factors learned from the observed ratings alone.

With z the ratings less their mean, over their standard deviation, minimise

    Σ (z_ui − b_u − b_i − p_u·q_i)²  +  Σ_u (λ_b b_u² + λ_u |p_u|²)  +  the same over items,

where λ_u = regularization + regularization_per_rating · n_u, for a user with n_u ratings. A user's
*vector* is (b_u, p_u). With the items held fixed, it is a ridge regression. A has a row (1, q_i)
for each item that the user rated, and y holds their z_ui − b_i:

    (AᵀA + diag(λ_b, λ_u, ..., λ_u)) (b_u, p_u) = Aᵀ y

Then the two sides swap roles. Neither half-step can raise the objective.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from helpers.compute.progress import rounds
from helpers.data.interactions import Interactions
from helpers.data.matrix import row_counts
from helpers.data.queries import Queries
from helpers.models.base import RatingModel
from helpers.models.factors import FactorModel, Side
from helpers.models.penalty import earned_halvings
from helpers.models.settings import Count, NonNegative, Seed, factor_count
from helpers.models.solver import solve_rows


@dataclass(kw_only=True, eq=False)
class ALS(FactorModel, RatingModel):
    """μ + b_u + b_i + p_u·q_i, fitted by solving for all items, then for all users, in turn.

    Args:
        n_factors: The length of p and q. `None` takes 22, or as many as the matrix has.
        regularization: The penalty on each user's and each item's squared factors. `None` takes
            6, and goes on with this and the next setting halved, again and again, while that
            helps on held-out ratings (`penalty.py`).
        regularization_per_rating: Added to that penalty for each of their ratings.
        bias_regularization: The penalty on each squared bias. `None` takes the dampings that
            `Baseline` estimates.
        n_iterations: How often both sides are solved.
        seed: For the starting factors.
    """

    n_factors: Count | None = None
    regularization: NonNegative | None = None
    regularization_per_rating: NonNegative = 0.05
    bias_regularization: NonNegative | None = None
    n_iterations: Count = 6
    seed: Seed = 0

    def learn(self, data: Interactions) -> None:
        k = factor_count(self.n_factors, 22, data.R.shape)
        self.user_vectors_, _ = first_vectors(self, k, 0.01, np.random.default_rng(self.seed))
        fixed = 6.0 if self.regularization is None else self.regularization
        self.alternate(np.array([fixed, self.regularization_per_rating]))  # chapter 9's ALS
        if self.regularization is None:  # the rest only tunes the penalty
            for _ in range(earned_halvings(self)):
                self.alternate(self.penalty_ / 2)

    def alternate(self, penalty: np.ndarray) -> None:
        """Go on from the current vectors, with this fixed penalty and this one per rating."""
        self.penalty_ = penalty
        data, users = self.data_, self.user_vectors_
        Z, k = data.standardised(data.R), users.shape[1] - 1
        ZT = Z.T.tocsr()
        user_ridge = penalties(self, penalty, data.user_counts, self.baseline_.user_damping, k)
        item_ridge = penalties(self, penalty, data.item_counts, self.baseline_.item_damping, k)
        for _ in rounds(self.n_iterations, "ALS"):
            items = solve_side(ZT, users, ridge=item_ridge)
            users = solve_side(Z, items, ridge=user_ridge)
        self.user_vectors_, self.item_vectors_ = users, items
        self.keep(in_stars(users, data), in_stars(items, data), data.mean)  # b_u_, P_, b_i_, Q_

    def fold_in(self, queries: Queries) -> Side:
        return solve_newcomers(self, queries)


def solve_side(Z: csr_array, others: np.ndarray, **terms: ArrayLike) -> np.ndarray:
    """One side's vectors, given the other's: regress z − b_i on (1, q_i) to get (b_u, p_u).

    For each row, that is `np.linalg.solve(A.T @ A + np.diag(ridge), A.T @ y)`.
    """
    A = others.copy()
    A[:, 0] = 1  # in place of the biases
    return solve_rows(Z, A, offsets=others[:, 0], **terms)  # y = z − offsets


def penalties(
    model: Any, penalty: np.ndarray, counts: np.ndarray, damping: float, k: int
) -> np.ndarray:
    """For each user, or item, with this many ratings: λ_b, and then λ_u for each of k factors."""
    fixed, per_rating = penalty
    ridge = np.empty((len(counts), k + 1), np.float32)
    ridge[:, 0] = damping if model.bias_regularization is None else model.bias_regularization
    ridge[:, 1:] = fixed + per_rating * counts[:, None]
    return ridge


def solve_newcomers(model: Any, queries: Queries) -> Side:
    """One more half-step, for new users alone."""
    Z = model.data_.standardised(queries.R)
    ridge = penalties(
        model, model.penalty_, row_counts(Z), model.baseline_.user_damping, model.Q_.shape[1]
    )
    return in_stars(solve_side(Z, model.item_vectors_, ridge=ridge), model.data_)


def first_vectors(
    model: RatingModel, k: int, size: float, rng: np.random.Generator
) -> list[np.ndarray]:
    """For users, then for items: the baseline's biases, and random factors of this size."""
    spread = model.data_.spread or 1
    return [
        np.column_stack([b / spread, rng.normal(0, size, (len(b), k))]).astype(np.float32)
        for b in (model.baseline_.users, model.baseline_.items)
    ]


def in_stars(vectors: np.ndarray, data: Interactions) -> Side:
    """The biases and the factors, taken from the units of z back to those of the ratings."""
    vectors = vectors.astype(float)  # p and q are multiplied, so each gets the root of the spread
    return vectors[:, 0] * data.spread, vectors[:, 1:] * data.spread**0.5
