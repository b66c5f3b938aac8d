"""EASE (Steck, 2019): regress each item's column of X on all the other columns.

    minimise |X − X B|² + regularization · |B|², with zeros on the diagonal of B

X is chapter 10's R, with any scale mapped to 1..5. One inverse solves all the regressions:

    H = (XᵀX + regularization · I)⁻¹        B_ji = −H_ji / H_ii        score = X B

Each score also gets a little of the item's popularity: damping · v · n_i / N (`popular.py`).
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from helpers.compute.inverse import ridge_inverse
from helpers.compute.memory import require_memory
from helpers.data.interactions import Interactions
from helpers.data.matrix import refill
from helpers.data.queries import Queries
from helpers.models.base import RankingModel, SimilarItems
from helpers.models.grades import Grades
from helpers.models.popular import estimate_damping, popular_votes
from helpers.models.settings import Decay, NonNegative, Positive


@dataclass(kw_only=True, eq=False)
class EASE(RankingModel, SimilarItems):
    """An item's score is a weighted sum of the user's ratings, with weights learned by regression.

    It keeps a weight for every pair of items, so it suits catalogues of some tens of thousands.

    Args:
        regularization: The penalty on the squared weights. `None` takes more the more ratings
            there are for each item.
        damping: Imaginary ratings of what is popular, added to each user's own: see `popular.py`.
            `None` takes 5, and more for thin data. 0 turns it off.
        recency: Chapter 16's γ: a rating with m later ones counts γ**m. 1 turns it off.
    """

    regularization: Positive | None = None
    damping: NonNegative | None = None
    recency: Decay = 1.0

    collaborative = fresh_scores = True
    scoring_settings = ("recency",)

    def learn(self, data: Interactions) -> None:
        size = len(data.items)
        require_memory(
            9 * size**2,
            task=f"EASE on {size:,} items",
            advice="Keep only the most-rated items, or use ImplicitALS, which needs far less.",
        )
        self.grades_ = Grades(data.R.data, counts=data.is_log)
        self.regularization_ = self.regularization or 1000 * (data.R.nnz / size) ** 0.5
        X = refill(data.R, self.grades_(data.R.data))
        H = ridge_inverse(X, self.regularization_)
        self.B_ = np.divide(H, -H.diagonal(), out=H)  # in H's own memory
        np.fill_diagonal(self.B_, 0)
        self.damping_ = estimate_damping(data) if self.damping is None else self.damping
        total = X.sum(axis=0) @ self.B_.sum(axis=1)  # (X @ B).sum()
        self.popular_ = popular_votes(data, self.damping_, total)

    def rows(self, queries: Queries) -> csr_array:
        """The queries' rows of X."""
        X = refill(queries.R, self.grades_(queries.R.data))
        return X if self.recency == 1 else refill(X, X.data * self.recency**queries.ages.data)

    def popular(self, queries: Queries) -> np.ndarray:
        """The votes of the imaginary ratings, which are older than all the real ones."""
        if self.recency == 1:
            return self.popular_[None]
        return self.recency ** np.bincount(queries.events["row"])[:, None] * self.popular_

    def score_items(self, queries: Queries) -> np.ndarray:
        scores = self.rows(queries) @ self.B_
        scores += self.popular(queries)
        return scores

    def similarities(self, item: int) -> np.ndarray:
        return self.B_[item]

    def explain(self, user: Any, item: Any) -> pd.DataFrame:
        """The terms whose `contribution` adds up to the score: one for each item that the user
        rated and, unless `damping=0`, a last one for popularity."""
        row, column = self._position("user", user), self._position("item", item)
        query = Queries(self.data_, np.array([row]))
        x, weights = self.rows(query), self.B_[query.R.indices, column]
        terms = pd.DataFrame(
            {
                "item": self.data_.items[x.indices].astype(object),
                "rating": query.R.data,
                "weight": weights,
                "contribution": x.data * weights,
            }
        ).sort_values("contribution", key=abs, ascending=False, kind="stable", ignore_index=True)
        if self.damping_:
            terms.loc[len(terms)] = "popularity", np.nan, np.nan, self.popular(query)[0, column]
        return terms.infer_objects()
