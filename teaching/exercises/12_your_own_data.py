"""The exercises of chapter 12."""

import math

import numpy as np
import pandas as pd

from helpers.course import Exercise

EXERCISES = []


def core(ratings, least, sides=("user", "item"), passes=20):
    for _ in range(passes):
        counts = [ratings.groupby(side).rating.transform("size") for side in sides]
        if (keep := (counts[0] >= least) & (counts[-1] >= least)).all():
            break
        ratings = ratings[keep]
    return ratings.user.nunique(), ratings.item.nunique(), len(ratings)


def in_turn(ratings, least, sides):
    for side in sides:
        ratings = ratings[ratings.groupby(side).rating.transform("size") >= least]
    return core(ratings, least, passes=0)


def users_needed(n_users, gain, low, high):
    return int(np.ceil(n_users * ((high - low) / 2 / gain) ** 2))


def users_needed_inputs(rng):
    while True:
        n, gain = rng.integers(10, 300), rng.integers(2, 20) / 1000
        low, high = -rng.integers(1, 20) / 1000, round(gain + rng.integers(21, 50) / 1000, 3)
        if 0.01 < n * ((high - low) / 2 / gain) ** 2 % 1 < 0.99:  # so that rounding cannot decide
            return n, gain, low, high


EXERCISES += [
    Exercise(
        "12.1",
        users_needed,
        users_needed_inputs,
        mistakes={
            "Half the width takes four times the users. Square the ratio.": (
                lambda n, gain, low, high: math.ceil(n * (high - low) / 2 / gain)
            ),
            "You used the whole width of the interval. Compare half with the gain.": (
                lambda n, gain, low, high: math.ceil(n * ((high - low) / gain) ** 2)
            ),
            "That is a fraction of a user too few. Round up.": (
                lambda n, gain, low, high: int(n * ((high - low) / 2 / gain) ** 2)
            ),
            "This is the number of extra users. Return the total.": (
                lambda n, gain, low, high: math.ceil(n * ((high - low) / 2 / gain) ** 2) - n
            ),
        },
        hints=[
            "With n users, the half-width becomes (high - low) / 2 * sqrt(n_users / n).",
            "Set that equal to the gain, solve for n, and round up with np.ceil.",
        ],
        note="""
        The gain that we put in is itself uncertain, and may really be zero. And more users change
        the gain as well as the interval, because the models learn from them.
        """,
    )
]


def core_size(ratings, least):
    while True:
        by_user, by_item = (ratings.groupby(s).rating.transform("size") for s in ("user", "item"))
        keep = (by_user >= least) & (by_item >= least)
        if keep.all():
            return ratings.user.nunique(), ratings.item.nunique(), len(ratings)
        ratings = ratings[keep]


def core_size_inputs(rng):
    least = rng.integers(1, 4)
    if rng.random() < 0.3:  # a square with a tail, which comes apart one row at a time
        M, least = np.eye(7) + np.eye(7, k=1), 2
        M[1, 0] = 1
    else:
        M = rng.random(rng.integers(2, 7, 2)) < 0.55
        M[0, 0] = True
    users, items = M.nonzero()
    table = {"user": np.array(list("abcdefg"))[users], "item": 10 + items}
    return pd.DataFrame(table).assign(rating=rng.integers(0, 6, len(users)) * 1.0), least


EXERCISES += [
    Exercise(
        "12.2",
        core_size,
        core_size_inputs,
        mistakes={
            "Dropping an item can leave a user short. Repeat until nothing changes.": (
                lambda ratings, least: core(ratings, least, passes=1)
            ),
            "You dropped users and then items, once each. Repeat until nothing changes.": (
                lambda ratings, least: in_turn(ratings, least, ["user", "item"])
            ),
            "You dropped items and then users, once each. Repeat until nothing changes.": (
                lambda ratings, least: in_turn(ratings, least, ["item", "user"])
            ),
            "You dropped only users. Items need `least` ratings too.": (
                lambda ratings, least: core(ratings, least, sides=["user"])
            ),
            "You dropped only items. Users need `least` ratings too.": (
                lambda ratings, least: core(ratings, least, sides=["item"])
            ),
            "Too much has gone. A user or an item with exactly `least` ratings stays.": (
                lambda ratings, least: core(ratings, least + 1)
            ),
            "The numbers are right, but the users come before the items.": (
                lambda ratings, least: tuple(np.array(core(ratings, least))[[1, 0, 2]])
            ),
        },
        hints=[
            'ratings.groupby("user").rating.transform("size") gives each row its user\'s count.',
            (
                "Keep the rows where both counts reach `least`. Count again, until no row is "
                "dropped."
            ),
        ],
        note="""
        The core leaves out the light users and the rare items, about which a model knows least.
        """,
    )
]


def investigation():
    trials = []
    for size in [20, 50, 100, 200, 400]:
        for seed in range(3):
            group = everyone.sample(size, random_state=seed)
            learn, hidden, likes = (
                t[t.user.isin(group)] for t in (inner, validation, validation_likes)
            )
            trials.append({"model": "ALS", "users": size} | judge_ratings(ALS(), learn, hidden))
            trials.append(
                {"model": "PureSVD", "users": size} | judge_lists(PureSVD(), learn, likes)
            )
    trials = pd.DataFrame(trials).assign(wins=lambda t: t.low > 0, width=lambda t: t.high - t.low)
    trials.groupby(["model", "users"]).agg({"wins": "sum", "gain": "mean", "width": "mean"})


EXERCISES += [
    Exercise(
        "12.3",
        investigation,
        hints=[
            "Sample users from `everyone`, and keep their rows of each part.",
            (
                "`judge_ratings` and `judge_lists` return the gain and its bounds. A win has `low` "
                "above 0."
            ),
        ],
        marking=[
            "Three groups of each size, for both models",
            "The size from which each wins every time",
            "Separates the size of the gain from the width of the interval",
        ],
        note="""
        On MovieLens, ALS wins in all three groups from 100 users, and PureSVD from 400. For both,
        more users help by raising the gain, because there is more to learn from. The intervals do
        not narrow, because with few users both models keep so close to their yardsticks that the
        difference hardly varies. ALS is held there by its penalty, and the package's PureSVD falls
        back on popularity when the data is thin. Three groups of each size give only a rough
        threshold.
        """,
    )
]
