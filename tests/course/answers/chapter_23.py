"""Model-written answers to the exercises of chapter 23, as students might give them."""

import math
from itertools import combinations, permutations

import numpy as np
import pandas as pd

from tests.chapters import functions_of

from_a_hat = functions_of("23").from_a_hat


def dcg(ranks):
    return sum(1 / math.log2(rank + 1) for rank in ranks)


def hat_by_formula(likes, candidates, n):
    return likes * dcg(range(1, n + 1)) / candidates / dcg(range(1, min(likes, n) + 1))


def hat_by_every_placing(likes, candidates, n):
    placings = combinations(range(1, candidates + 1), likes)
    gains = [dcg(rank for rank in ranks if rank <= n) for ranks in placings]
    return np.mean(gains) / max(gains)


def hat_recall(likes, candidates, n):
    return n / candidates


def hat_without_discounts(likes, candidates, n):
    return n * likes / candidates / min(likes, n)


def hat_ideal_too_long(likes, candidates, n):
    return likes * dcg(range(1, n + 1)) / candidates / dcg(range(1, likes + 1))


def the_chapters_hat(likes, candidates, n):
    return from_a_hat(range(candidates), range(likes))


def mean_gain(likes, candidates, n):
    """As the chapter's `from_a_hat` finds it, for lists of any length."""
    draws = list(permutations(range(candidates), n))
    worth = 1 / np.log2(np.arange(n) + 2)
    return np.mean(np.isin(draws, range(likes)) @ worth)


def hat_by_every_list(likes, candidates, n):
    return mean_gain(likes, candidates, n) / dcg(range(1, min(likes, n) + 1))


def hat_ideal_always_full(likes, candidates, n):
    return mean_gain(likes, candidates, n) / dcg(range(1, n + 1))


def hat_with_one_like(likes, candidates, n):
    return mean_gain(1, candidates, n) / dcg(range(1, min(likes, n) + 1))


def exposure_of(lists, size, worth=lambda rank: 1 / math.log2(rank + 1)):
    return np.array([sum(map(worth, np.nonzero(lists == i)[1] + 1)) for i in range(size)], float)


def sorted_gini(values):
    size = len(values)
    return (2 * np.arange(1, size + 1) - size - 1) @ np.sort(values) / size / values.sum()


def gini_by_sorting(lists, size):
    return sorted_gini(exposure_of(lists, size))


def gini_with_pandas(lists, size):
    long = pd.DataFrame(lists).melt(var_name="place", value_name="movie")
    worth = 1 / np.log2(long["place"].astype(int) + 2)
    e = worth.groupby(long["movie"]).sum().reindex(range(size), fill_value=0)
    return sum(abs(a - b) for a in e for b in e) / (2 * size * e.sum())


def gini_up_to_the_largest_shown(lists, size):
    return gini_by_sorting(lists, lists.max() + 1)


def gini_by_reciprocal_rank(lists, size):
    return sorted_gini(exposure_of(lists, size, lambda rank: 1 / rank))


def gini_of_a_sample(lists, size):
    return gini_by_sorting(lists, size) * size / (size - 1)


def places(lists):
    """A row for each place, as in the chapter's tables of lists."""
    long = pd.DataFrame(lists).melt(var_name="place", value_name="movie")
    return long.assign(worth=1 / np.log2(long["place"].astype(int) + 2))


def gini_of_the_shown(lists, size):
    return sorted_gini(places(lists).groupby("movie").worth.sum().to_numpy())


def gini_of_the_shown_over_size(lists, size):
    e = places(lists).groupby("movie").worth.sum()
    return sum(abs(a - b) for a in e for b in e) / (2 * size * e.sum())


def gini_of_the_counts(lists, size):
    counts = places(lists).movie.value_counts()
    return sorted_gini(counts.reindex(range(size), fill_value=0).to_numpy())


def added_through_an_index(lists, size):
    worth = [dcg([rank]) for rank in range(1, lists.shape[1] + 1)]
    e = np.zeros(size)
    e[lists.ravel()] += np.tile(worth, len(lists))
    return sorted_gini(e)


def added_rank_by_rank(lists, size):
    e = np.zeros(size)
    for rank, movies in enumerate(lists.T, start=1):
        e[movies] += dcg([rank])
    return sorted_gini(e)


def each_pair_once(lists, size):
    e = exposure_of(lists, size)
    return sum(abs(a - b) for a, b in combinations(e, 2)) / (2 * size * e.sum())


def two_forgotten(lists, size):
    e = exposure_of(lists, size)
    return np.abs(np.subtract.outer(e, e)).mean() / e.mean()


def ranks_from_zero(lists, size):
    return sorted_gini(exposure_of(lists, size, lambda rank: 1 / np.log2(rank)))


RIGHT = {
    "23.1": [hat_by_formula, hat_by_every_placing, hat_by_every_list],
    "23.2": [gini_by_sorting, gini_with_pandas],
}
WRONG = {
    "23.1": [hat_recall, hat_without_discounts, hat_ideal_too_long],
    "23.2": [gini_up_to_the_largest_shown, gini_by_reciprocal_rank, gini_of_a_sample],
}
# Mistakes made with the chapter's own tools, and words from the message that each must get.
NAMED = {
    "23.1": {
        hat_ideal_always_full: "expected precision",
        mean_gain: "expected DCG",
        hat_ideal_too_long: "only n places",
        hat_with_one_like: "not 1 / candidates",
        the_chapters_hat: "lists of two",
        hat_recall: "expected recall",
    },
    "23.2": {
        gini_of_the_shown: "on no list",
        gini_of_the_shown_over_size: "movies on no list",
        gini_up_to_the_largest_shown: "minlength",
        gini_of_the_counts: "appearances",
        added_through_an_index: "skips repeats",
        added_rank_by_rank: "skips repeats",
        each_pair_once: "each pair twice",
        two_forgotten: "The 2",
        ranks_from_zero: "Ranks start at 1",
    },
}
