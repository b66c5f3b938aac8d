"""Two models with no notion of taste, which every other model has to beat."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from helpers.data.interactions import Interactions
from helpers.data.queries import Queries
from helpers.models.base import RankingModel, RatingModel
from helpers.models.biases import Biases
from helpers.models.settings import NonNegative


@dataclass(kw_only=True, eq=False)
class Baseline(RatingModel):
    """The global mean, plus how generous the user is, plus how good the item is: μ + b_u + b_i.

    Learns `user_biases_`, `item_biases_`, `user_damping_` and `item_damping_`.

    Args:
        user_damping: Imaginary average ratings added to each user's own. `None` estimates it
            from the training ratings, as noise variance over bias variance.
        item_damping: The same for items.
    """

    user_damping: NonNegative | None = None
    item_damping: NonNegative | None = None

    collaborative = fresh_scores = True

    def _biases(self, data: Interactions) -> Biases:
        return Biases.fit(data, self.user_damping, self.item_damping)

    def learn(self, data: Interactions) -> None:
        biases = self.baseline_  # every rating model has them: see biases.py
        self.user_biases_ = pd.Series(biases.users, data.users, name="bias")
        self.item_biases_ = pd.Series(biases.items, data.items, name="bias")
        self.user_damping_, self.item_damping_ = biases.user_damping, biases.item_damping

    def score_items(self, queries: Queries) -> np.ndarray:
        return self.baseline_(queries, np.arange(len(self.data_.items)))

    def score_pairs(self, queries: Queries, items: np.ndarray) -> np.ndarray:
        return self.baseline_(queries, items[:, None])[:, 0]


@dataclass(kw_only=True, eq=False)
class Popularity(RankingModel):
    """The same list for everyone. An item's score is the share of users who rated it."""

    def learn(self, data: Interactions) -> None:
        """Every ranking model counts `popularity_`, for strangers. This one learns no more."""

    def score_items(self, queries: Queries) -> np.ndarray:
        return self.popularity_

    def score_pairs(self, queries: Queries, items: np.ndarray) -> np.ndarray:
        return self.popularity_[items]
