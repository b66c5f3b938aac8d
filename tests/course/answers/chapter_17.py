"""Model-written answers to the exercises of chapter 17, as students might give them."""

import math
from collections import Counter

import numpy as np
import pandas as pd


def dcg(hits):
    return sum(hit / math.log2(place + 2) for place, hit in enumerate(hits))


def ceiling_by_sorting(retrieved, liked, n):
    hits = sorted((movie in liked for movie in retrieved), reverse=True)
    return dcg(hits[:n]) / dcg([1] * min(len(liked), n))


def ceiling_by_counting(retrieved, liked, n):
    found = np.isin(liked, retrieved)
    return dcg([1] * min(found.sum(), n)) / dcg([1] * len(liked[:n]))


def ceiling_left_unsorted(retrieved, liked, n):
    return dcg([movie in liked for movie in retrieved[:n]]) / dcg([1] * len(liked[:n]))


def ceiling_with_a_full_ideal(retrieved, liked, n):
    return dcg([1] * min(np.isin(liked, retrieved).sum(), n)) / dcg([1] * n)


def ceiling_without_discounts(retrieved, liked, n):
    return min(np.isin(liked, retrieved).sum(), n) / min(len(liked), n)


def ranks(items, times, method):
    return pd.Series(times).groupby(items).rank(method=method) - 1


def before_by_rank(items, times):
    return ranks(items, times, "min")


def before_by_table(items, times):
    return ((items == items[:, None]) & (times < times[:, None])).sum(axis=1)


def before_with_ties(items, times):
    return ranks(items, times, "max")


def before_with_ties_in_order(items, times):
    return ranks(items, times, "first")


def before_counting_moments(items, times):
    return ranks(items, times, "dense")


def before_by_searching(items, times):
    return [
        np.searchsorted(np.sort(times[items == item]), time, side="right") - 1
        for item, time in zip(items, times, strict=True)
    ]


def before_by_running_count(items, times):
    seen = Counter()
    counts = np.zeros(len(items), int)
    for row in np.argsort(times, kind="stable"):
        counts[row] = seen[items[row]]
        seen[items[row]] += 1
    return counts


def before_or_at(items, times):
    return ranks(items, times, "max") + 1


def capped_with_a_counter(scores, kinds, limit, n):
    taken = Counter()
    chosen = []
    for i in sorted(range(len(scores)), key=lambda i: -scores[i]):
        taken[kinds[i]] += 1
        if taken[kinds[i]] <= limit and len(chosen) < n:
            chosen.append(i)
    return chosen


def capped_with_pandas(scores, kinds, limit, n):
    table = pd.DataFrame({"score": scores, "kind": kinds}).sort_values("score", ascending=False)
    return table.groupby("kind").head(limit).index[:n].tolist()


def capped_one_of_each(scores, kinds, limit, n):
    return capped_with_a_counter(scores, kinds, 1, n)


def capped_in_order_of_position(scores, kinds, limit, n):
    return sorted(capped_with_a_counter(scores, kinds, limit, n))


def capped_without_an_end(scores, kinds, limit, n):
    return capped_with_a_counter(scores, kinds, limit, len(scores))


RIGHT = {
    "17.1": [ceiling_by_sorting, ceiling_by_counting],
    "17.2": [before_by_rank, before_by_table],
    "17.3": [capped_with_a_counter, capped_with_pandas],
}
WRONG = {
    "17.1": [ceiling_left_unsorted, ceiling_with_a_full_ideal, ceiling_without_discounts],
    "17.2": [
        before_with_ties,
        before_with_ties_in_order,
        before_counting_moments,
        before_by_searching,
        before_by_running_count,
        before_or_at,
    ],
    "17.3": [capped_one_of_each, capped_in_order_of_position, capped_without_an_end],
}
NAMED = {
    "17.2": {
        before_with_ties: "counted ties",
        before_with_ties_in_order: "counted ties",
        before_by_searching: "counted ties",
        before_by_running_count: "counted ties",
        before_or_at: "counting itself",
    },
}
