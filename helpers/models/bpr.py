"""Bayesian personalised ranking (Rendle and others, 2009): a chosen item should beat a gap.

Draw a user u with an item i that they rated, and an item j that they did not. With the score
s_ui = b_i + p_u·q_i, take a step down the slope of

    −log σ(s_ui − s_uj)  +  regularization / 2 · (|p_u|² + |q_i|² + |q_j|²)

With the surprise g = σ(s_uj − s_ui), and leaving out the penalty, that step is

    p_u += rate · g (q_i − q_j)      q_i += rate · g p_u      q_j −= rate · g p_u
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from helpers.compute.compiling import compiled
from helpers.compute.progress import progress
from helpers.compute.sampling import Triples
from helpers.data.interactions import Interactions
from helpers.data.queries import Queries
from helpers.models.base import RankingModel
from helpers.models.factors import FactorModel, Side, unbiased
from helpers.models.grades import Grades
from helpers.models.settings import Count, NonNegative, Positive, Seed, factor_count


@compiled
def bpr_epoch(
    triples: np.ndarray,
    P: np.ndarray,
    Q: np.ndarray,
    b: np.ndarray,
    rates: np.ndarray,
    penalty: np.float32,
) -> None:
    """Take one step for each (u, i, j), in place. `rates` has the users' rate, then the items'."""
    user_rate, rate = rates[0], rates[1]
    for n in range(len(triples)):
        u, i, j = triples[n, 0], triples[n, 1], triples[n, 2]
        lead = b[i] - b[j]
        for f in range(P.shape[1]):
            lead += P[u, f] * (Q[i, f] - Q[j, f])
        g = np.float32(1) / (np.float32(1) + np.exp(lead))
        b[i] += rate * (g - penalty * b[i])
        b[j] -= rate * (g + penalty * b[j])
        for f in range(P.shape[1]):
            p, q_i, q_j = P[u, f], Q[i, f], Q[j, f]
            P[u, f] = p + user_rate * (g * (q_i - q_j) - penalty * p)
            Q[i, f] = q_i + rate * (g * p - penalty * q_i)
            Q[j, f] = q_j - rate * (g * p + penalty * q_j)


@dataclass(kw_only=True, eq=False)
class BPR(FactorModel, RankingModel):
    """Factors learned from pairs of a rated and an unrated item. High ratings are drawn most often.

    Args:
        n_factors: The length of p and q. `None` takes 64, or as many as the matrix has.
        regularization: The penalty in each step.
        n_epochs: Each draws about as many pairs as there are ratings.
        learning_rate: The size of the first step. It falls evenly towards zero.
        seed: For the starting factors, and the pairs.
    """

    n_factors: Count | None = None
    regularization: NonNegative = 0.02
    n_epochs: Count = 80
    learning_rate: Positive = 0.15
    seed: Seed = 0

    def descend(self, R: csr_array, P: np.ndarray, items: Side, *, learn_items: bool) -> None:
        weights = self.grades_.liking(R)
        draws = Triples(weights, max(R.nnz, 2000), np.random.default_rng(self.seed))
        for epoch, triples in zip(progress(range(self.n_epochs), "BPR"), draws, strict=False):
            rate = self.learning_rate * (1 - epoch / self.n_epochs)
            rates = np.array([rate, rate] if learn_items else [rate / 10, 0], np.float32)
            bpr_epoch(triples, P, items[1], items[0], rates, np.float32(self.regularization))
            if not np.isfinite(P).all():
                raise ValueError(
                    f"BPR diverged in epoch {epoch + 1}, with learning_rate={self.learning_rate}. "
                    "Lower the learning rate."
                )

    def learn(self, data: Interactions) -> None:
        k, rng = factor_count(self.n_factors, 64, data.R.shape), np.random.default_rng(self.seed)
        self.grades_ = Grades(data.R.data, counts=data.is_log)
        P, Q = (rng.normal(0, 0.02, (size, k)).astype(np.float32) for size in data.R.shape)
        items = np.zeros(len(Q), np.float32), Q
        self.descend(data.R, P, items, learn_items=True)
        self.keep(unbiased(P), items)

    def fold_in(self, queries: Queries) -> Side:
        P = np.zeros((len(queries), self.Q_.shape[1]), np.float32)
        self.descend(queries.R, P, (self.b_i_.copy(), self.Q_.copy()), learn_items=False)
        return unbiased(P)
