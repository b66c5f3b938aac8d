"""Model-written answers to the exercises of chapter 8, as students might give them."""

import numpy as np
import pandas as pd


def rank_loop(ranked, hidden, n):
    for rank, movie in enumerate(ranked[:n], 1):
        if movie in hidden and hidden[movie] >= 4:
            return 1 / rank
    return 0


def rank_pandas(ranked, hidden, n):
    hits = pd.Series(hidden, dtype=float).reindex(ranked[:n]).ge(4).to_numpy()
    return np.max(hits / np.arange(1, len(hits) + 1), initial=0)


def one_place_too_many(ranked, hidden, n):
    return rank_loop(ranked, hidden, n + 1)


def one_place_too_few(ranked, hidden, n):
    return rank_loop(ranked, hidden, n - 1)


def no_hit_is_rank_one(ranked, hidden, n):
    return 1 / (1 + np.argmax([hidden.get(movie, 0) >= 4 for movie in ranked[:n]]))


def ranks_only_rated_movies(ranked, hidden, n):
    return rank_loop([movie for movie in ranked[:n] if movie in hidden], hidden, n)


def first_hit_in_the_dictionary(ranked, hidden, n):
    hits = [movie for movie in hidden if hidden[movie] >= 4 and movie in ranked[:n]]
    return 1 / (ranked.index(hits[0]) + 1) if hits else 0


def scores(V, ratings, baseline):
    return baseline + V @ (V.T @ np.nan_to_num(ratings - baseline))


def list_pandas(V, ratings, baseline, n):
    return pd.Series(scores(V, ratings, baseline))[np.isnan(ratings)].nlargest(n).index


def list_loops(V, ratings, baseline, n):
    gaps = [i for i, rating in enumerate(ratings) if np.isnan(rating)]
    p = np.zeros(V.shape[1])
    for i in set(range(len(V))) - set(gaps):
        p += (ratings[i] - baseline[i]) * V[i]
    return sorted(gaps, key=lambda i: baseline[i] + V[i] @ p, reverse=True)[:n]


def positions_among_the_candidates(V, ratings, baseline, n):
    return np.argsort(-scores(V, ratings, baseline)[np.isnan(ratings)])[:n]


def best_last(V, ratings, baseline, n):
    return list_loops(V, ratings, baseline, n)[::-1]


def cut_before_striking_out(V, ratings, baseline, n):
    return [i for i in np.argsort(-scores(V, ratings, baseline))[:n] if np.isnan(ratings[i])]


def baseline_alone(V, ratings, baseline, n):
    return list_loops(0 * V, ratings, baseline, n)


def every_hit(ranked, hidden, n):
    relevant = [movie for movie in hidden if hidden[movie] >= 4]
    hits = np.isin(ranked[:n], relevant)
    return np.sum(1 / np.arange(1, len(hits) + 1)[hits])


def any_test_rating_is_a_hit(ranked, hidden, n):
    hits = np.isin(ranked[:n], list(hidden))
    return 1 / (hits.argmax() + 1) if hits.any() else 0


def chapter_fold_in(V, ratings, baseline, n):
    x = pd.Series(ratings).fillna(0).to_numpy()
    return pd.Series(baseline + x @ V @ V.T)[np.isnan(ratings)].nlargest(n).index


def filled_before_subtracting(V, ratings, baseline, n):
    x = pd.Series(ratings).fillna(0).to_numpy() - baseline
    return pd.Series(baseline + x @ V @ V.T)[np.isnan(ratings)].nlargest(n).index


def hits_of(ranked, hidden):
    """The chapter's lines for Eli's hits."""
    later = pd.Series(hidden, dtype=float)
    return np.isin(ranked, later.index[later >= 4])


def only_fives_are_hits(ranked, hidden, n):
    hits = np.isin(ranked[:n], [movie for movie in hidden if hidden[movie] > 4])
    return 1 / (hits.argmax() + 1) if hits.any() else 0


def rank_not_inverted(ranked, hidden, n):
    hits = hits_of(ranked[:n], hidden)
    return hits.argmax() + 1 if hits.any() else 0


def position_for_rank(ranked, hidden, n):
    hits = hits_of(ranked[:n], hidden)
    return 1 / hits.argmax() if hits.any() else 0


def counted_from_zero(ranked, hidden, n):
    for rank, hit in enumerate(hits_of(ranked[:n], hidden)):
        if hit:
            return 1 / rank
    return 0


def list_not_cut(ranked, hidden, n):
    hits = hits_of(ranked, hidden)
    return 1 / (hits.argmax() + 1) if hits.any() else 0


def folded(V, ratings, baseline):
    """The chapter's x @ Vt.T @ Vt, on the residuals."""
    x = pd.Series(ratings - baseline).fillna(0).to_numpy()
    return pd.Series(x @ V @ V.T)


def rated_movies_stay(V, ratings, baseline, n):
    return (baseline + folded(V, ratings, baseline)).nlargest(n).index


def baseline_not_put_back(V, ratings, baseline, n):
    return folded(V, ratings, baseline)[np.isnan(ratings)].nlargest(n).index


def sorted_upwards(V, ratings, baseline, n):
    return (baseline + folded(V, ratings, baseline))[np.isnan(ratings)].sort_values().index[:n]


RIGHT = {
    "8.1": [rank_loop, rank_pandas],
    "8.2": [list_pandas, list_loops],
}
WRONG = {
    "8.1": [
        one_place_too_many,
        one_place_too_few,
        no_hit_is_rank_one,
        ranks_only_rated_movies,
        first_hit_in_the_dictionary,
    ],
    "8.2": [positions_among_the_candidates, best_last, cut_before_striking_out, baseline_alone],
}
# Mistakes made with the chapter's own tools, and words from the message that each must get.
NAMED = {
    "8.1": {
        only_fives_are_hits: "exactly 4",
        every_hit: "every hit",
        rank_not_inverted: "Return 1 divided",
        any_test_rating_is_a_hit: "disliked",
        counted_from_zero: "start at 0",
        position_for_rank: "divided by a position",
        list_not_cut: "beyond the first n",
        one_place_too_few: "place n",
        ranks_only_rated_movies: "takes up a place",
        first_hit_in_the_dictionary: "order of `hidden`",
    },
    "8.2": {
        rated_movies_stay: "Strike those out",
        filled_before_subtracting: "0 - baseline",
        chapter_fold_in: "folded in the ratings",
        baseline_not_put_back: "Add the baseline back",
        sorted_upwards: "lowest scores",
    },
}
