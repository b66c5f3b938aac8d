"""Stochastic gradient descent on the objective in `als.py`.

For one rating, with e = z_ui − b_u − b_i − p_u·q_i:

    b_u += rate · (e − λ_b b_u / n_u)          p_u += rate · (e q_i − λ_u p_u / n_u)

and the same for the item. Dividing by n_u shares a user's penalty among that user's ratings.
"""

from dataclasses import dataclass

import numpy as np

from helpers.compute.compiling import compiled
from helpers.compute.progress import progress
from helpers.data.interactions import Interactions
from helpers.data.matrix import entry_rows
from helpers.data.queries import Queries
from helpers.models.als import first_vectors, in_stars, penalties, solve_newcomers
from helpers.models.base import RatingModel
from helpers.models.factors import FactorModel, Side
from helpers.models.settings import Count, NonNegative, Positive, Seed, factor_count

Pair = tuple[np.ndarray, np.ndarray]  # for the users, and for the items
FARTHEST = 6  # standard deviations. A rating further out would throw a step off course.


@compiled
def sgd_epoch(
    users: np.ndarray,
    items: np.ndarray,
    z: np.ndarray,
    biases: Pair,
    factors: Pair,
    shares: Pair,
    rate: np.float32,
) -> float:
    """Take one step for each rating, in place, and return the sum of squared errors met.

    Row u of the users' `shares` is (λ_b / n_u, λ_u / n_u), and the items' are alike.
    """
    (b_u, b_i), (P, Q), (user_shares, item_shares) = biases, factors, shares
    total = 0.0
    for n in range(len(z)):
        u, i = users[n], items[n]
        error = z[n] - b_u[u] - b_i[i]
        for f in range(P.shape[1]):
            error -= P[u, f] * Q[i, f]
        b_u[u] += rate * (error - user_shares[u, 0] * b_u[u])
        b_i[i] += rate * (error - item_shares[i, 0] * b_i[i])
        user_share, item_share = user_shares[u, 1], item_shares[i, 1]
        for f in range(P.shape[1]):
            p, q = P[u, f], Q[i, f]
            P[u, f] = p + rate * (error * q - user_share * p)
            Q[i, f] = q + rate * (error * p - item_share * q)
        total += error * error
    return total


@dataclass(kw_only=True, eq=False)
class FunkSVD(FactorModel, RatingModel):
    """μ + b_u + b_i + p_u·q_i, fitted one rating at a time by stochastic gradient descent.

    Args:
        n_factors: The length of p and q. `None` takes 32, or as many as the matrix has.
        regularization: As in `ALS`, but less, since stopping early also restrains.
        regularization_per_rating: As in `ALS`.
        bias_regularization: As in `ALS`.
        n_epochs: Passes over the ratings.
        learning_rate: The size of a step in the first epoch.
        decay: Each epoch's learning rate is this times the one before.
        seed: For the starting factors, and the order of the ratings.
    """

    n_factors: Count | None = None
    regularization: NonNegative = 3.0
    regularization_per_rating: NonNegative = 0.05
    bias_regularization: NonNegative | None = None
    n_epochs: Count = 25
    learning_rate: Positive = 0.07
    decay: Positive = 0.9
    seed: Seed = 0

    def learn(self, data: Interactions) -> None:
        k, rng = factor_count(self.n_factors, 32, data.R.shape), np.random.default_rng(self.seed)
        self.penalty_ = np.array([self.regularization, self.regularization_per_rating])
        vectors = first_vectors(self, k, 0.01, rng)
        biases = tuple(side[:, 0].copy() for side in vectors)
        factors = tuple(side[:, 1:].copy() for side in vectors)

        Z = data.standardised(data.R)
        order = rng.permutation(Z.nnz)
        users, items = entry_rows(Z)[order].astype(np.uint32), Z.indices[order].astype(np.uint32)
        z = Z.data[order].clip(-FARTHEST, FARTHEST)
        shares = [  # (λ_b / n, λ_u / n), with k = 1, since all factors have the same penalty
            (penalties(self, self.penalty_, n, damping, 1) / n[:, None]).astype(np.float32)
            for n, damping in [
                (data.user_counts, self.baseline_.user_damping),
                (data.item_counts, self.baseline_.item_damping),
            ]
        ]
        for epoch in progress(range(self.n_epochs), "FunkSVD"):
            rate = self.learning_rate * self.decay**epoch
            # Keep rate · share at 1 or less, or the penalty would flip a factor's sign.
            capped = tuple(np.minimum(share, np.float32(1 / rate)) for share in shares)
            mse = sgd_epoch(users, items, z, biases, factors, capped, np.float32(rate)) / Z.nnz
            if not mse < 10:  # guessing the mean gives 1
                raise ValueError(
                    f"FunkSVD diverged in epoch {epoch + 1}, with learning_rate="
                    f"{self.learning_rate}. Lower the learning rate."
                )
        (b_u, b_i), (P, Q) = biases, factors
        user_vectors, self.item_vectors_ = np.column_stack([b_u, P]), np.column_stack([b_i, Q])
        self.keep(in_stars(user_vectors, data), in_stars(self.item_vectors_, data), data.mean)

    def fold_in(self, queries: Queries) -> Side:
        """A newcomer needs no descent: with the items fixed, ALS's step finds the minimum."""
        return solve_newcomers(self, queries)
