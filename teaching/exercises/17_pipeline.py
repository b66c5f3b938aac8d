"""The exercises of chapter 17."""

import numpy as np
import pandas as pd

from helpers.course import Exercise

EXERCISES = []


def top_worth(hits):
    return sum(1 / np.log2(rank + 1) for rank in range(1, hits + 1))


def found_in(retrieved, liked):
    return len(set(retrieved) & set(liked))


def as_retrieved(retrieved, liked, n):
    ranks = 1 + np.flatnonzero(np.isin(retrieved[:n], liked))
    return np.sum(1 / np.log2(ranks + 1)) / top_worth(min(len(liked), n))


def best_ndcg(retrieved, liked, n):
    worth = 1 / np.log2(np.arange(1, n + 1) + 1)  # of a hit at each rank
    found = len(set(retrieved) & set(liked))
    return worth[:found].sum() / worth[: len(liked)].sum()


def best_ndcg_inputs(rng):
    retrieved, liked = ((1 + rng.permutation(9))[: rng.integers(1, top)] for top in (8, 6))
    return retrieved.tolist(), liked.tolist(), int(rng.integers(1, 6))


EXERCISES += [
    Exercise(
        "17.1",
        best_ndcg,
        best_ndcg_inputs,
        mistakes={
            "That is the recall. Hits near the top are worth more than later ones.": (
                lambda retrieved, liked, n: found_in(retrieved, liked) / len(liked)
            ),
            "The ideal list also holds the liked movies that retrieval missed.": (
                lambda retrieved, liked, n: float(found_in(retrieved, liked) > 0)
            ),
            "The ranker may choose from all of `retrieved`, and not only from its first n.": (
                lambda retrieved, liked, n: best_ndcg(retrieved[:n], liked, n)
            ),
            "That is the nDCG of the order as retrieved. A perfect ranker puts the hits first.": (
                as_retrieved
            ),
            "The ideal list has no more hits than there are liked movies.": (
                lambda retrieved, liked, n: (
                    top_worth(min(found_in(retrieved, liked), n)) / top_worth(n)
                )
            ),
            "Neither the ranker's list nor the ideal one can hold more than n hits.": (
                lambda retrieved, liked, n: (
                    top_worth(found_in(retrieved, liked)) / top_worth(len(liked))
                )
            ),
            "Every hit counts alike in yours. A hit at rank r is worth 1 / log2(r + 1).": (
                lambda retrieved, liked, n: min(found_in(retrieved, liked), n) / min(len(liked), n)
            ),
            "The ideal list has only n places, however many movies were liked.": (
                lambda retrieved, liked, n: (
                    top_worth(min(found_in(retrieved, liked), n)) / top_worth(len(liked))
                )
            ),
            "The ranker's list has only n places, however many hits were retrieved.": (
                lambda retrieved, liked, n: (
                    top_worth(found_in(retrieved, liked)) / top_worth(min(len(liked), n))
                )
            ),
        },
        hints=[
            "A perfect ranker puts its hits at ranks 1, 2, 3 and so on. Only their number matters.",
            "Make an array of the worth of ranks 1 to n, and divide the sums of two slices of it.",
        ],
    )
]


def count_before(items, times):
    return np.array([np.sum((items == item) & (times < time)) for item, time in zip(items, times)])


def count_in_sorted_order(items, times):
    log = pd.DataFrame({"item": items, "time": times}).sort_values("time", kind="stable")
    return log.groupby("item").cumcount().sort_index().to_numpy()


def count_before_inputs(rng):
    size = rng.integers(1, 9)
    return rng.integers(1, 4, size), 10 * rng.integers(1, 6, size)


EXERCISES += [
    Exercise(
        "17.2",
        count_before,
        count_before_inputs,
        mistakes={
            "You counted over the whole log, future and all. That is the leak.": (
                lambda items, times: (items == items[:, None]).sum(axis=1)
            ),
            "Each event is counting itself. Compare the times with <, and not <=.": (
                lambda items, times: ((items == items[:, None]) & (times <= times[:, None])).sum(1)
            ),
            "You counted ties. Another event at the very same time is not strictly earlier.": (
                lambda items, times: (
                    ((items == items[:, None]) & (times <= times[:, None])).sum(axis=1) - 1
                )
            ),
            "You counted ties. Sorting by time puts one of two simultaneous events first.": (
                count_in_sorted_order
            ),
            "You counted the rows above. The log is not in order of time.": (
                lambda items, times: np.tril(items == items[:, None], -1).sum(axis=1)
            ),
            "Count only the events on the same item.": (
                lambda items, times: (times < times[:, None]).sum(axis=1)
            ),
            "You counted the earlier times. Two earlier events at one time count as two.": (
                lambda items, times: pd.Series(times).groupby(items).rank(method="dense") - 1
            ),
        },
        hints=[
            "Take one row at a time. Which rows have its item, and which have an earlier time?",
            "For one row, sum the mask (items == item) & (times < time).",
        ],
    )
]


def fill(order, kinds, limit, n):
    chosen = []
    for i in order:
        if sum(kinds[j] == kinds[i] for j in chosen) < limit:
            chosen.append(int(i))
    return chosen[:n]


def capped(scores, kinds, limit, n):
    chosen = []
    for i in np.argsort(scores)[::-1]:
        if sum(kinds[j] == kinds[i] for j in chosen) < limit:
            chosen.append(int(i))
    return chosen[:n]


def capped_inputs(rng):
    size = rng.integers(1, 9)
    kinds = rng.choice(["Comedy", "Drama", "War"], size, p=[0.3, 0.5, 0.2]).tolist()
    scores = (1 + rng.permutation(9)[:size]) / 10
    return scores, kinds, int(rng.integers(1, 3)), int(rng.integers(1, 6))


EXERCISES += [
    Exercise(
        "17.3",
        capped,
        capped_inputs,
        mistakes={
            "np.argsort puts the lowest score first. Start from the highest.": (
                lambda scores, kinds, limit, n: fill(np.argsort(scores), kinds, limit, n)
            ),
            "A genre gets one place too many. It is full once it has `limit` movies.": (
                lambda scores, kinds, limit, n: fill(np.argsort(-scores), kinds, limit + 1, n)
            ),
            "You cut to n before applying the rule. Let later candidates fill the gaps.": (
                lambda scores, kinds, limit, n: fill(np.argsort(-scores)[:n], kinds, limit, n)
            ),
            "The candidates do not come sorted. Go through them in order of score.": (
                lambda scores, kinds, limit, n: fill(range(len(scores)), kinds, limit, n)
            ),
            "You take only one movie from each genre. A genre may have `limit` of them.": (
                lambda scores, kinds, limit, n: capped(scores, kinds, 1, n)
            ),
            "Those are the right candidates, in order of position. Return them best first.": (
                lambda scores, kinds, limit, n: sorted(capped(scores, kinds, limit, n))
            ),
            "Your list holds every candidate that the rule allows. Return only the first n.": (
                lambda scores, kinds, limit, n: capped(scores, kinds, limit, len(scores))
            ),
            "Those are the chosen candidates' scores. Return their positions.": (
                lambda scores, kinds, limit, n: scores[capped(scores, kinds, limit, n)]
            ),
        },
        hints=[
            "Go through the candidates from best to worst, and keep a list of those that you take.",
            "Take one if fewer than `limit` of those taken share its genre. Return the first n.",
        ],
    )
]


def investigation():
    def ceilings_of(rows):
        return ndcg(reorder(rows, is_hit(rows, validation)), validation)

    alone, findings = ceilings_of(candidates), {}
    for partner in [Popularity(), ImplicitALS()]:
        offered = partner.fit(inner).recommend(users, n=100)
        in_turn = pd.concat([candidates, offered]).sort_values("rank", kind="stable")
        pooled = in_turn.drop_duplicates(["user", "item"]).groupby("user").head(100)
        together = ceilings_of(pooled.reset_index(drop=True))
        findings[type(partner).__name__] = [together.mean(), *mean_interval(together - alone)]
    pd.DataFrame(findings, index=["ceiling", "vs_ease_alone", "low", "high"]).T


EXERCISES += [
    Exercise(
        "17.4",
        investigation,
        hints=[
            "Stack the two tables of candidates, and sort them by rank with a stable sort.",
            "Drop repeated pairs, keep each user's first 100, and reset the index for `reorder`.",
        ],
        marking=[
            "Every user has 100 distinct candidates, so the ranker's work is the same",
            "Ceilings are compared on the validation set, with paired intervals",
            "Says that a higher ceiling helps only if the ranker can recognise the new hits",
        ],
        note="""
        `ImplicitALS` lifts the ceiling from 0.72 to about 0.75, with an interval clear of zero.
        `Popularity` gives 0.70, which ties with EASE alone. Each candidate of the partner's
        displaces one of EASE's, so a partner must be both good and different. `ImplicitALS` is
        personal, and remembers the whole history where our EASE dwells on the latest movies. A
        ceiling is only a bound: to learn whether the lists improve, train the ranker again on the
        pooled candidates.
        """,
    )
]
