"""The exercises of chapter 8."""

import numpy as np
import pandas as pd

from helpers.course import Exercise
from helpers.course.drawing import normal

EXERCISES = []


def ranks(ranked, hidden, liked=4, start=1):
    return [t for t, item in enumerate(ranked, start) if hidden.get(item, 0) >= liked]


def first(found):
    return 1 / found[0] if found else 0


def residuals(ratings, baseline):
    return np.nan_to_num(ratings - baseline)


def fold_in(row=residuals, offset=1, sign=1, keep=False):
    def answer(V, ratings, baseline, n):
        order = np.argsort(-sign * (offset * baseline + row(ratings, baseline) @ V @ V.T))
        return [item for item in order if keep or np.isnan(ratings[item])][:n]

    return answer


def reciprocal_rank(ranked, hidden, n):
    for rank, item in enumerate(ranked[:n], start=1):
        if hidden.get(item, 0) >= 4:
            return 1 / rank
    return 0


def reciprocal_rank_inputs(rng):
    ids = rng.permutation(60)[:9].tolist()
    rated = rng.permutation(ids)[: rng.integers(0, 8)].tolist()
    hidden = {item: rng.choice([1, 3, 3.5, 4, 4, 4.5, 5]) for item in rated}
    ranked, n = ids[: rng.integers(1, 10)], rng.integers(1, 8)
    if (hits := ranks(ranked, hidden)) and rng.random() < 0.7:
        n = max(1, hits[0] - rng.integers(2))  # the first hit is just inside, or just outside
    return ranked, hidden, n


EXERCISES += [
    Exercise(
        "8.1",
        reciprocal_rank,
        reciprocal_rank_inputs,
        mistakes={
            "You passed over a rating of exactly 4, which is relevant.": (
                lambda r, h, n: first(ranks(r[:n], h, liked=4.5))
            ),
            "You added up every hit. Stop at the first.": (
                lambda r, h, n: sum(1 / t for t in ranks(r[:n], h))
            ),
            "This is the rank of the first hit. Return 1 divided by it.": (
                lambda r, h, n: min(ranks(r[:n], h), default=0)
            ),
            "A movie that the user disliked counted as a hit. Check its rating.": (
                lambda r, h, n: first(ranks(r[:n], h, liked=1))
            ),
            "Your ranks start at 0. The top of a list has rank 1.": (
                lambda r, h, n: first(ranks(r[:n], h, start=0))
            ),
            "You divided by a position, which starts at 0. Add 1 to make it a rank.": (
                lambda r, h, n: first([np.float64(t) for t in ranks(r[:n], h, start=0)])
            ),
            "You found a hit beyond the first n places.": (lambda r, h, n: first(ranks(r, h))),
            "You missed a hit in place n. The first n places are ranked[:n].": (
                lambda r, h, n: first(ranks(r[: n - 1], h))
            ),
            "A movie with no test rating is a miss, but it still takes up a place.": (
                lambda r, h, n: first(ranks([i for i in r[:n] if i in h], h))
            ),
            "This is the first hit in the order of `hidden`. Go through `ranked`.": (
                lambda r, h, n: first([r.index(i) + 1 for i in h if h[i] >= 4 and i in r[:n]][:1])
            ),
        },
        hints=[
            "enumerate(ranked[:n], start=1) gives each rank with its movie.",
            "hidden.get(item, 0) is a movie's test rating, or 0 if it has none.",
        ],
    )
]


def newcomer_list(V, ratings, baseline, n):
    gaps = np.isnan(ratings)
    scores = baseline + np.where(gaps, 0, ratings - baseline) @ V @ V.T
    return np.argsort(np.where(gaps, -scores, np.inf))[:n]


def newcomer_list_inputs(rng):
    while True:
        size = rng.integers(4, 8)
        V = np.linalg.qr(normal(rng, size, 2))[0].round(2)
        ratings = np.where(gaps := rng.random(size) < 0.6, np.nan, rng.integers(1, 6, size))
        baseline = rng.uniform(3, 4, size).round(1) + rng.choice([0, 0, 1.5, -4])
        scores = baseline + residuals(ratings, baseline) @ V @ V.T
        if gaps.any() and np.diff(np.sort(scores)).min() > 1e-3:
            return V, ratings, baseline, rng.integers(1, gaps.sum() + 1)


EXERCISES += [
    Exercise(
        "8.2",
        newcomer_list,
        newcomer_list_inputs,
        mistakes={
            "Your list holds a movie that the newcomer has rated. Strike those out.": (
                fold_in(keep=True)
            ),
            "Your gaps became 0 - baseline. A gap's residual should be 0.": (
                fold_in(lambda ratings, baseline: np.nan_to_num(ratings) - baseline)
            ),
            "You folded in the ratings. This V describes residuals.": (
                fold_in(lambda ratings, baseline: np.nan_to_num(ratings))
            ),
            "You ranked by the fitted residuals alone. Add the baseline back.": fold_in(offset=0),
            "These are the lowest scores. Put the highest first.": fold_in(sign=-1),
        },
        hints=[
            "The row x is now ratings - baseline, with zeros in the gaps.",
            "Score with baseline + x @ V @ V.T, and then sort the movies whose rating is NaN.",
        ],
    )
]


def investigation():
    def shortlist(ratings):
        top = PureSVD().fit(ratings).recommend(ratings.user, n=50)
        return top.assign(stars=BiasedSVD().fit(ratings).scores(top))

    def blend(top, multiple):
        mixed = (top.score + multiple * top.stars).groupby(top.user)
        return top.assign(rank=mixed.rank(method="first", ascending=False)).query("rank <= 10")

    inner, validation = split_per_user(train, n=5, seed=0)
    top = shortlist(inner)
    tried = {
        multiple: ranking_scores(blend(top, multiple), validation, liked=4).ndcg.mean()
        for multiple in [0, 0.1, 0.2, 0.5, 1, 2]
    }
    best = max(tried, key=tried.get)
    blended = blend(shortlist(train), best)
    gain = ranking_scores(blended, test, liked=4).ndcg - ndcg.PureSVD
    print(f"multiple {best}, gain in nDCG", mean_interval(gain))
    pd.DataFrame({"PureSVD": two_steps(lists["PureSVD"]), "blend": two_steps(blended)})


EXERCISES += [
    Exercise(
        "8.3",
        investigation,
        hints=[
            "`BiasedSVD().fit(...).scores(lists)` scores the pairs of any list.",
            "Rank the blended score within each user with `groupby(...).rank`, and keep ten.",
        ],
        marking=[
            "The multiple is chosen on validation data",
            "One test, with an interval, and a tie called a tie",
            "Both steps are measured and discussed",
        ],
        note="""
        Validation picks a small multiple, 0.1, and on the test set the blend ties with PureSVD. A
        little more of what it finds is liked, and a little less is chosen, so the two changes
        cancel. PureSVD had already made use of the stars. A blend may still be worth having if a
        bad suggestion costs more than an ignored one, but nDCG counts both as the same miss.
        """,
    )
]
