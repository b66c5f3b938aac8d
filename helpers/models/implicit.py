"""Least squares on *every* cell of the matrix, for ranking: implicit-feedback ALS.

    minimise  Σ_rated w_ui (1 − p_u·q_i)²  +  Σ_all (p_u·q_i)²  +  regularization · (|P|² + |Q|²)

Every cell is pulled gently towards 0, and each rated cell towards 1 with the confidence
w = alpha · (g / 4)², where g is the rating mapped to 1..5. All the cells together add only QᵀQ:

    p_u = (QᵀQ + Σ_rated w_ui q_i q_iᵀ + regularization · I)⁻¹ Σ_rated w_ui q_i

A score is p_u·q_i, plus a little of the item's popularity: damping · v · n_i / N.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from helpers.compute.progress import rounds
from helpers.data.interactions import Interactions
from helpers.data.matrix import mask
from helpers.data.queries import Queries
from helpers.models.base import RankingModel
from helpers.models.factors import FactorModel, Side, unbiased
from helpers.models.grades import Grades
from helpers.models.popular import estimate_damping, popular_votes
from helpers.models.settings import Count, NonNegative, Positive, Seed, factor_count
from helpers.models.solver import solve_rows


@dataclass(kw_only=True, eq=False)
class ImplicitALS(FactorModel, RankingModel):
    """Factors that predict *which* items a user rates, trusting high ratings most.

    Args:
        n_factors: The length of p and q. `None` takes 31, or fewer for a small matrix.
        alpha: The confidence in a rating of 4 out of 5; the pull towards zero has weight 1.
        regularization: The penalty on the squared factors. `None` takes more the more ratings
            there are for each user and item.
        damping: Imaginary ratings of what is popular, added to each user's own: see `popular.py`.
            `None` takes 5, and more for thin data. 0 turns it off.
        n_iterations: How often both sides are solved.
        seed: For the starting factors.
    """

    n_factors: Count | None = None
    alpha: Positive = 3.0
    regularization: Positive | None = None
    damping: NonNegative | None = None
    n_iterations: Count = 6
    seed: Seed = 0

    def confidence(self, R: csr_array) -> csr_array:
        return (self.alpha * self.grades_.liking(R)).astype(np.float32)  # alpha · (g / 4)²

    def solve(self, W: csr_array, others: np.ndarray) -> np.ndarray:
        """One side's factors, given the other's: the formula for p_u, for each row of W."""
        ones, QtQ = mask(W), others.T @ others  # a rated cell's target is 1
        return solve_rows(ones, others, weights=W.data, shared=QtQ, ridge=self.regularization_)

    def learn(self, data: Interactions) -> None:
        shape = data.R.shape
        # Settings that were left at None get defaults that suit the data's size.
        k = factor_count(self.n_factors, min(31, max(2, min(shape) // 5)), shape)
        self.regularization_ = self.regularization or 4.6 * (data.R.nnz / sum(shape)) ** 0.5
        self.damping_ = estimate_damping(data) if self.damping is None else self.damping

        self.grades_ = Grades(data.R.data, counts=data.is_log)
        W = self.confidence(data.R)
        WT = W.T.tocsr()
        P = np.random.default_rng(self.seed).normal(0, 0.01, (shape[0], k)).astype(np.float32)
        for _ in rounds(self.n_iterations, "ImplicitALS"):
            Q = self.solve(WT, P)
            P = self.solve(W, Q)

        total = P.sum(axis=0) @ Q.sum(axis=0)  # (P @ Q.T).sum(), which is v · N
        b_i = popular_votes(data, self.damping_, total).astype(np.float32)
        self.keep(unbiased(P), (b_i, Q))  # popularity serves as the item's bias

    def fold_in(self, queries: Queries) -> Side:
        return unbiased(self.solve(self.confidence(queries.R), self.Q_))
