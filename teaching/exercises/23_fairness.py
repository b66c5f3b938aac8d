"""The exercises of chapter 23."""

import numpy as np
import pandas as pd

from helpers.course import Exercise

EXERCISES = []


def worths(n):
    return 1 / np.log2(np.arange(1, n + 1) + 1)


def chance_ndcg(likes, candidates, n):
    worth = 1 / np.log2(np.arange(1, n + 1) + 1)  # of a hit at each rank
    expected_gain = likes / candidates * worth.sum()
    return expected_gain / worth[:likes].sum()


def chance_ndcg_inputs(rng):
    candidates = int(rng.integers(2, 10))
    likes = int(rng.integers(1, candidates + 1))
    n = int(rng.integers(1, min(candidates, 5) + 1))
    return likes, candidates, n


EXERCISES += [
    Exercise(
        "23.1",
        chance_ndcg,
        chance_ndcg_inputs,
        mistakes={
            "That is the expected precision. With fewer than n likes, the ideal list gains less.": (
                lambda likes, candidates, n: likes / candidates
            ),
            "That is the expected DCG. Divide it by the ideal list's.": (
                lambda likes, candidates, n: likes / candidates * worths(n).sum()
            ),
            "The ideal list has only n places, however many likes there are.": (
                lambda likes, candidates, n: (
                    likes / candidates * worths(n).sum() / worths(likes).sum()
                )
            ),
            "Any of the user's likes makes a place a hit, so its chance is not 1 / candidates.": (
                lambda likes, candidates, n: worths(n).sum() / candidates / worths(n)[:likes].sum()
            ),
            "The chapter's `from_a_hat` draws lists of two. Yours must have n places.": (
                lambda likes, candidates, n: chance_ndcg(likes, candidates, 2)
            ),
            "That is the expected recall. Weigh each place by its worth.": (
                lambda likes, candidates, n: n / candidates
            ),
        },
        hints=[
            "Before you look at the list, every place has the same chance of a hit. What is it?",
            "Multiply that chance by the worth of all n places, and divide by the ideal DCG.",
        ],
    )
]


def exposures(lists, size, worth):
    return np.bincount(lists.ravel(), np.tile(worth, len(lists)), minlength=size)


def gini(values):
    return np.abs(values[:, None] - values).sum() / (2 * len(values) * values.sum())


def exposure_gini(lists, size):
    exposure = np.zeros(size)
    for row in lists:
        for rank, movie in enumerate(row, start=1):
            exposure[movie] += 1 / np.log2(rank + 1)
    differences = np.abs(exposure[:, None] - exposure)
    return differences.sum() / (2 * size * exposure.sum())


def exposure_gini_inputs(rng):
    size = int(rng.integers(3, 8))
    n = rng.integers(1, 4)
    lists = [rng.permutation(size)[:n] for _ in range(rng.integers(1, 5))]
    return np.array(lists), size


def without_the_unseen(lists, size):
    exposure = exposures(lists, size, worths(lists.shape[1]))
    return gini(exposure[exposure > 0])


def with_repeats_lost(lists, size):
    exposure = np.zeros(size)
    exposure[lists] += worths(lists.shape[1])
    return gini(exposure)


def with_repeats_lost_in_a_rank(lists, size):
    exposure = np.zeros(size)
    for movies, worth in zip(lists.T, worths(lists.shape[1])):
        exposure[movies] += worth
    return gini(exposure)


EXERCISES += [
    Exercise(
        "23.2",
        exposure_gini,
        exposure_gini_inputs,
        mistakes={
            "Movies that are on no list count too, with an exposure of zero.": without_the_unseen,
            "You counted appearances. A lower place is worth less than a higher one.": (
                lambda lists, size: gini(exposures(lists, size, np.ones(lists.shape[1])))
            ),
            "A movie on several lists was counted once: `e[lists] += ...` skips repeats.": (
                with_repeats_lost
            ),
            "The double sum takes each pair twice, as (i, j) and as (j, i).": (
                lambda lists, size: exposure_gini(lists, size) / 2
            ),
            "The 2 in the denominator is missing.": (
                lambda lists, size: exposure_gini(lists, size) * 2
            ),
            "Your double sum leaves out the movies on no list. Give them an exposure of zero.": (
                lambda lists, size: without_the_unseen(lists, size) * len(np.unique(lists)) / size
            ),
            "Your exposures stop at the last movie shown. Give np.bincount a minlength of size.": (
                lambda lists, size: exposure_gini(lists, lists.max() + 1)
            ),
            "Two lists with a movie at one rank count once: `e[movies] += ...` skips repeats.": (
                with_repeats_lost_in_a_rank
            ),
            "Ranks start at 1. At rank 0 you divide by log2(1), which is zero.": (
                lambda lists, size: gini(
                    exposures(lists, size, 1 / np.log2(np.arange(lists.shape[1]) + 1))
                )
            ),
        },
        hints=[
            "Start from np.zeros(size), and add each place's worth to the movie that holds it.",
            "With the exposures in e, np.abs(e[:, None] - e) holds every term of the double sum.",
        ],
    )
]


def investigation():
    is_obscure = data.ratings["item"].map(kind) == "obscure"
    obscurity = is_obscure.groupby(data.ratings.user).mean()
    taste = pd.qcut(obscurity, 4, ["mainstream", "second", "third", "unusual"])
    lengths = data.ratings.groupby("user").size().groupby(taste, observed=True).median()

    popular = sit(Popularity().fit(known).recommend(users) for known in trains)
    findings = {}
    for model, marks in {"EASE": served, "Popularity": popular}.items():
        among_peers = marks - marks.groupby(activity, observed=True).transform("mean")
        findings[model, "all"] = audit(marks, taste)
        findings[model, "same activity"] = audit(among_peers, taste)
    print("Median number of ratings:", lengths.to_dict())
    pd.concat(findings)


EXERCISES += [
    Exercise(
        "23.3",
        investigation,
        hints=[
            "Map each rating's item to its `kind`, take each user's mean, and cut with pd.qcut.",
            "To compare like with like, subtract the mean score of each quarter of `activity`.",
        ],
        marking=[
            "Every gap comes with its interval and its number of people",
            "Notices that taste and activity go together, and compares like with like",
            "Says that the audit measures hidden ratings, and neither satisfaction nor a cause",
        ],
        note="""
        The quarter with the most unusual tastes is behind by 0.02 or 0.03 under EASE, with an
        interval that ends near zero. These are busy people, with about three times as many ratings
        as the mainstream quarter, but comparing like with like hardly moves the gap. Under
        `Popularity` it is about twice as large, on scores that are less than half as high. So
        EASE serves them far better than one list for all, and still a little worse than it serves
        the rest. We cannot say how satisfied they were. And since a user's hidden ratings helped
        to decide their quarter, part of the gap is there by construction.
        """,
    )
]
