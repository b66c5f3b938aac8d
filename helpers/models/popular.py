"""Trust a personal list only as far as its evidence goes.

    score_ui = own_ui + damping · v · n_i / N

Item i has n_i of all N ratings, and v is the total of the scores that one rating adds on average.
So each user gets `damping` imaginary ratings, which vote for what is popular.
They decide the list of someone with one rating, and hardly touch that of someone with a hundred.
"""

import numpy as np

from helpers.data.interactions import Interactions

LEAST = 5.0
MARGIN = 3  # a top ten needs more caution than a likelihood does


def popular_votes(data: Interactions, damping: float, total: float) -> np.ndarray:
    """damping · v · n_i / N, given the `total` of all users' own scores."""
    return damping * max(total / data.R.nnz, 1e-6) * data.item_counts / data.R.nnz


def estimate_damping(data: Interactions) -> float:
    """More for thinner data, unless its few co-ratings turn out to be telling."""
    most = 6000 / (data.R.nnz / sum(data.R.shape)) ** 3
    return LEAST if most <= LEAST else float(np.clip(MARGIN * _likeliest(data), LEAST, most))


def _likeliest(data: Interactions) -> float:
    """The damping under which co-rating counts best predict a rating from the user's others.

    Hide user u's rating of item j. Each of u's other items votes once for every item that another
    of its raters rated. Then the chance of j is (its votes + popular ones) / (all votes).
    """
    M, n = data.M, data.user_counts
    cast = M.T @ (n - 1.0)  # by each item
    users = np.random.default_rng(0).permutation(np.flatnonzero(n > 1))[:3000]
    users = users[: 1 + np.searchsorted(np.minimum(M[users] @ cast, M.nnz).cumsum(), 3e7)]
    if not len(users):
        return np.inf
    rows, j = M[users].nonzero()
    others = n[users][rows] - 1  # u's own row must not vote
    shared = M[users] @ M.T
    shared.data -= 1  # nor must j
    votes, by_j = (shared @ M)[rows, j] - others, cast[j] - others
    everything = np.bincount(rows, by_j)[rows] - by_j

    dampings = np.geomspace(1, 1000, 31)
    popular = dampings[:, None] * by_j.mean()
    if not popular.any():
        return np.inf
    chances = (votes + popular * (data.item_counts[j] - 0.5) / M.nnz) / (everything + popular)
    return dampings[np.argmax(np.log(chances) @ (1 / (others + 1)))]
