"""Model-written answers to the exercises of chapter 18, many using the chapter's `compare`."""

import math

import numpy as np
import pandas as pd

from tests.chapters import functions_of

CHAPTER = functions_of("18")
compare = CHAPTER.compare


def arms(visits, how="mean"):
    return [rows.groupby("user").played.agg(how).to_numpy() for _, rows in visits.groupby("arm")]


def with_compare(visits):
    return compare(*arms(visits))


def with_pandas(visits):
    people = visits.groupby("user").agg(arm=("arm", "first"), rate=("played", "mean"))
    by_arm = people.groupby("arm").rate.agg(["mean", "sem"])
    return [by_arm["mean"]["B"] - by_arm["mean"]["A"], math.hypot(*by_arm["sem"])]


def visits_as_people(visits):
    return compare(*(rows.played.to_numpy() for _, rows in visits.groupby("arm")))


def plays_for_rates(visits):
    return compare(*arms(visits, "sum"))


def arms_swapped(visits):
    return compare(*reversed(arms(visits)))


def errors_added(visits):
    a, b = arms(visits)
    return b.mean() - a.mean(), sum(arm.std(ddof=1) / np.sqrt(len(arm)) for arm in (a, b))


def numpys_variance(visits):
    a, b = arms(visits)
    return b.mean() - a.mean(), np.sqrt(a.var() / len(a) + b.var() / len(b))


def no_root(visits):
    gain, se = with_compare(visits)
    return gain, se**2


def bonus(total, shows):
    return np.sqrt(2 * np.log(total) / shows)


def all_at_once(plays, shows):
    return plays / shows + bonus(sum(shows), shows)


def movie_by_movie(plays, shows):
    doubt = 2 * math.log(sum(shows))
    return [(won + math.sqrt(doubt * n)) / n for won, n in zip(plays, shows, strict=True)]


def greedys_estimate(plays, shows):
    return (plays + 1) / (shows + 2) + bonus(sum(shows), shows)


def number_of_movies(plays, shows):
    return plays / shows + bonus(len(shows), shows)


def own_count(plays, shows):
    return plays / shows + bonus(shows, shows)


def bonus_squared(plays, shows):
    return plays / shows + bonus(sum(shows), shows) ** 2


def no_bonus(plays, shows):
    return pd.Series(plays).div(shows)


def the_choice(plays, shows):
    return np.argmax(all_at_once(plays, shows))


def by_average(played, old, new, cap):
    return np.average(played, weights=(new / old).clip(max=cap))


def row_by_row(played, old, new, cap):
    weights = [min(ours / theirs, cap) for ours, theirs in zip(new, old, strict=True)]
    return sum(weight for weight, won in zip(weights, played, strict=True) if won) / sum(weights)


def weighted_plays(played, old, new):
    """The chapter's, on a log in which each visit has a user of its own."""
    rows = pd.DataFrame({"user": range(len(old)), "item": 0, "propensity": old, "played": played})
    return CHAPTER.weighted_plays(rows, new[:, None])


def never_clipped(played, old, new, cap):
    return weighted_plays(played, old, new).sum() / (new / old).sum()


def over_the_rows(played, old, new, cap):
    return weighted_plays(played, old, new).clip(upper=cap).mean()


def only_the_top_clipped(played, old, new, cap):
    return weighted_plays(played, old, new).clip(upper=cap).sum() / (new / old).sum()


def plain_ips(played, old, new, cap):
    return weighted_plays(played, old, new).mean()


def clipped_from_below(played, old, new, cap):
    return np.average(played, weights=(new / old).clip(cap))


def propensities_left_out(played, old, new, cap):
    weights = new.clip(max=cap)
    return (weights * played).sum() / weights.sum()


NAMED = {
    "18.1": {
        visits_as_people: "each visit as a person",
        plays_for_rates: "numbers of plays",
        arms_swapped: "B less A",
        errors_added: "Add their squares",
        numpys_variance: "ddof=1",
        no_root: "square root",
    },
    "18.2": {
        greedys_estimate: "no imaginary",
        number_of_movies: "number of movies",
        own_count: "of the total",
        bonus_squared: "square root",
        the_choice: "every movie's score",
        no_bonus: "Add the bonus",
    },
    "18.3": {
        never_clipped: "larger than cap",
        over_the_rows: "sum of the weights",
        only_the_top_clipped: "both places",
        plain_ips: "plain IPS",
        clipped_from_below: "np.minimum",
        propensities_left_out: "propensities are missing",
    },
}
RIGHT = {
    "18.1": [with_compare, with_pandas],
    "18.2": [all_at_once, movie_by_movie],
    "18.3": [by_average, row_by_row],
}
WRONG = {number: list(answers) for number, answers in NAMED.items()}
