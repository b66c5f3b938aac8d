"""The exercises of chapter 19."""

import numpy as np
import pandas as pd

from helpers.course import Exercise

EXERCISES = []


def dueness(days, today):
    days = np.unique(days)
    if len(days) < 2:
        return 0.0
    return (today - days[-1]) / np.diff(days).mean()


def dueness_inputs(rng):
    days = rng.choice([0, 2, 3, 7, 12, 14, 20], rng.integers(1, 7))
    return days, int(days.max() + rng.integers(0, 15))


def due(days, today, *, tidy=np.unique, last=np.max, gap=lambda days: np.diff(days).mean()):
    if len(set(days)) < 2:
        return 0.0
    return (today - last(days)) / gap(tidy(days))


def with_repeats_as_days(days, today):
    if len(days) < 2:
        return 0.0
    return (today - days.max()) / np.diff(np.sort(days)).mean()


def days_late(days, today):
    days = np.unique(days)
    if len(days) < 2:
        return 0.0
    return today - days[-1] - np.diff(days).mean()


EXERCISES += [
    Exercise(
        "19.1",
        dueness,
        dueness_inputs,
        mistakes={
            "Two purchases on one day make a gap of zero. Count each day once.": (
                lambda days, today: due(days, today, tidy=np.sort)
            ),
            "The days come in any order. The last purchase is the largest of them.": (
                lambda days, today: due(days, today, last=lambda days: days[-1])
            ),
            "There is one gap fewer than there are days.": (
                lambda days, today: due(days, today, gap=lambda days: np.ptp(days) / len(days))
            ),
            "That is the median gap. Take the mean.": (
                lambda days, today: due(days, today, gap=lambda days: np.median(np.diff(days)))
            ),
            "Two purchases on one day are not two different days. Count each day once.": (
                with_repeats_as_days
            ),
            "The days come in any order. Sort them first.": (
                lambda days, today: due(
                    days, today, tidy=pd.unique, last=lambda days: pd.unique(days)[-1]
                )
            ),
            "Some of your gaps are negative. Sort the days before you take the gaps.": (
                lambda days, today: due(days, today, tidy=pd.unique)
            ),
            "With only one day there is no gap, and the mean of none is NaN. Return 0.": (
                lambda days, today: dueness(days, today) if np.ptp(days) else np.nan
            ),
            "That is the latest gap alone. Take the mean of all the gaps.": (
                lambda days, today: due(days, today, gap=lambda days: days[-1] - days[-2])
            ),
            "You subtracted the mean gap from the days since. Divide by it.": days_late,
        },
        hints=[
            "np.unique sorts the days, and drops the repeated ones.",
            "np.diff gives the gaps. Deal with the case of a single day before you call it.",
        ],
    )
]


def expected_takings(Q, rates, prices):
    P = rates * Q / (rates * Q + 1 - Q)
    return P @ prices


def expected_takings_inputs(rng):
    n_households = rng.integers(1, 4)
    n_products = rng.integers(2, 5)
    Q = rng.integers(0, 10, (n_households, n_products)) / 10
    rates = rng.choice([0.05, 0.1, 0.25, 0.5, 1], n_products)
    return Q, rates, rng.integers(1, 10, n_products)


EXERCISES += [
    Exercise(
        "19.2",
        expected_takings,
        expected_takings_inputs,
        mistakes={
            "These are the uncorrected chances. Undo the sampling first.": (
                lambda Q, rates, prices: Q @ prices
            ),
            "You multiplied the probabilities by the rates. Multiply the odds.": (
                lambda Q, rates, prices: (Q * rates) @ prices
            ),
            "You stopped at the odds. Turn them back into probabilities.": (
                lambda Q, rates, prices: (rates * Q / (1 - Q)) @ prices
            ),
            "Your correction raises the chances. Multiply the odds by the rate: do not divide.": (
                lambda Q, rates, prices: expected_takings(Q, 1 / rates, prices)
            ),
            "The chapter's `corrected` uses its one `RATE`. Give each product its own rate.": (
                lambda Q, rates, prices: expected_takings(Q, 1 / 20, prices)
            ),
            "You used the mean of the rates. Give each product its own.": (
                lambda Q, rates, prices: expected_takings(Q, rates.mean(), prices)
            ),
            "Those are numbers of purchases. Multiply each chance by its price.": (
                lambda Q, rates, prices: expected_takings(Q, rates, np.ones(len(prices)))
            ),
            "Those are the takings from each product. Return those from each household.": (
                lambda Q, rates, prices: expected_takings(Q, rates, np.diag(prices)).sum(axis=0)
            ),
        },
        hints=[
            "Correct every chance as the chapter does, with each column's own rate.",
            "`rates * Q` repeats the rates down the rows. Finish with a product with `prices`.",
        ],
    )
]


def investigation():
    types = pd.factorize(shop.products["type"][products], use_na_sentinel=False)[0]
    same_type = (types[:, None] == types) & ~np.eye(len(types), dtype=bool)

    def extended(known, X):
        price = known.paid / known.quantity
        is_recent = known.week == known.week.max()
        usual = price.groupby(known["item"]).mean()
        lately = price[is_recent].groupby(known["item"]).mean()
        relative = (lately / usual).reindex(products).fillna(1).round(6)
        siblings = totals(known) @ same_type.astype(float)
        return X.assign(siblings=siblings.ravel(), price=np.tile(relative, len(households)))

    trees = learn(extended(past, describe(past)), following)
    richer = FromTable(chances(trees, extended(inner, inner_features))).fit(inner)
    gains = three_exams(richer, inner, validation) - ranker_marks
    for exam in gains:
        print(f"{exam:12}", mean_interval(gains[exam].dropna()))


EXERCISES += [
    Exercise(
        "19.3",
        investigation,
        hints=[
            "Make a 0/1 table of which products share a type, with zeros on its diagonal, and "
            "multiply `totals(known)` by it.",
            "Write one function that adds both columns, and call it for `past` and for `inner`. "
            "`np.tile` repeats a product's value for every household.",
        ],
        marking=[
            "Both features come only from purchases before the weeks that they predict",
            "All three exams are compared on the validation weeks, with paired intervals",
            "Says that a price in the log exists only because someone bought the product",
        ],
        note="""
        The two features together help with discoveries, by about 0.01, which is a large share of
        so small a score: a taste for one yoghurt says something about another. They do not help
        with habits, or overall. Add them one at a time before you give either the credit. A price
        in the hidden weeks is in the log only because someone bought the product then, so it leaks
        the labels. A shop that has already planned next week's prices may fairly use its plan.
        """,
    )
]
