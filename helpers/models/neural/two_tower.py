"""Two towers: one turns a history into a vector, the other an item, and a dot product joins them.

    p_u = Σ_j w_uj h_j / √(Σ_j w_uj²)  +  p_0        score = p_u · q_i

w_uj is (g / 4)², for a rating mapped to g in 1..5. To train, hide part of each history, and raise
the softmax probability of each hidden item. Its rivals are the other hidden items of the batch.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor, nn

from helpers.data.interactions import Interactions
from helpers.data.matrix import entry_rows, refill
from helpers.data.queries import Queries
from helpers.models.base import RankingModel
from helpers.models.factors import FactorModel, Side, unbiased
from helpers.models.grades import Grades
from helpers.models.neural.training import in_batch_logits, train
from helpers.models.settings import Count, Fraction, NonNegative, Positive, Seed, factor_count

BATCH = 128  # users


class Towers(nn.Module):
    def __init__(self, n_items: int, k: int) -> None:
        super().__init__()
        self.h, self.q = nn.EmbeddingBag(n_items, k, mode="sum"), nn.Embedding(n_items, k)
        self.p_0 = nn.Parameter(torch.zeros(k))
        for table in (self.h, self.q):
            nn.init.normal_(table.weight, std=0.02)

    def forward(self, W: csr_array) -> Tensor:
        """p_u for each row of W."""
        lengths = np.sqrt(refill(W, W.data**2).sum(axis=1)).clip(min=1e-6)
        weights = torch.tensor(W.data / lengths[entry_rows(W)], dtype=torch.float32)
        return self.h(torch.tensor(W.indices), torch.tensor(W.indptr[:-1]), weights) + self.p_0


@dataclass(kw_only=True, eq=False)
class TwoTower(FactorModel, RankingModel):
    """A user's vector is computed from their history, so a newcomer needs no fitting.

    Args:
        n_factors: The length of p and q. `None` takes 64, or as many as the matrix has.
        hidden: The share of each history that is hidden, afresh in each epoch.
        log_q: Correct for popular items being rivals more often. `False` shows why that matters.
        n_epochs: Passes over the users.
        learning_rate: Adam's first step size. It falls evenly towards zero.
        weight_decay: Each step shrinks every weight by this times the step size.
        seed: For the starting weights, and for what is hidden.
    """

    n_factors: Count | None = None
    hidden: Fraction = 0.3
    log_q: bool = True
    n_epochs: Count = 40
    learning_rate: Positive = 0.03
    weight_decay: NonNegative = 1.0
    seed: Seed = 0

    def learn(self, data: Interactions) -> None:
        k = factor_count(self.n_factors, 64, data.R.shape)
        self.grades_ = Grades(data.R.data, counts=data.is_log)
        W = self.grades_.liking(data.R)
        log_q = torch.tensor(self.log_q * np.log(data.item_counts / W.nnz), dtype=torch.float32)

        def losses(towers: Any, rng: np.random.Generator) -> Iterator[Tensor]:
            for users in np.array_split(rng.permutation(W.shape[0]), max(8, W.shape[0] // BATCH)):
                batch = W[users]
                if (hide := rng.random(batch.nnz) < self.hidden).any():
                    p = towers(refill(batch, batch.data * ~hide))
                    logits, columns = in_batch_logits(
                        p, towers.q, torch.tensor(batch.indices[hide]), log_q
                    )
                    chances = logits.log_softmax(dim=1)[
                        torch.tensor(entry_rows(batch)[hide]), columns
                    ]
                    yield -(torch.tensor(batch.data[hide]) * chances).mean()

        self.towers_ = train(
            lambda: Towers(len(data.items), k),
            losses,
            n_epochs=self.n_epochs,
            learning_rate=self.learning_rate,
            weight_decay=self.weight_decay,
            seed=self.seed,
            label="TwoTower",
        )
        self.keep(self.fold_in(Queries.everyone(data)), unbiased(self.towers_.q.weight.numpy()))

    def fold_in(self, queries: Queries) -> Side:
        return unbiased(self.towers_(self.grades_.liking(queries.R)).numpy())

    def similarities(self, item: int) -> np.ndarray:
        """h_j · q_i: what having this item in a history adds to every score."""
        return self.Q_ @ self.towers_.h.weight[item].numpy()
