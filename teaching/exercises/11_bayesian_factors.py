"""The exercises of chapter 11."""

import numpy as np
import pandas as pd

from helpers.course import Exercise
from helpers.course.drawing import normal

EXERCISES = []


def posterior(ratings, sds, mean, sd, *, power=2, report=-0.5):
    weights = np.append(sds, sd) ** -power
    return np.average(np.append(ratings, mean), weights=weights), weights.sum() ** report


def ends(centre, sd, scale=(1, 5)):
    return np.clip([centre - 1.645 * sd, centre + 1.645 * sd], *scale)


def dots(p, q):
    return np.sum(p * q, axis=1)


def movie_posterior(ratings, noise_sds, prior_mean, prior_sd):
    precisions = 1 / np.append(noise_sds, prior_sd) ** 2
    mean = np.average(np.append(ratings, prior_mean), weights=precisions)
    return mean, precisions.sum() ** -0.5


def movie_posterior_inputs(rng):
    n = rng.integers(0, 5)
    ratings, sds = rng.integers(1, 6, n) * 1.0, rng.choice([0.5, 0.8, 1, 2], n)
    return ratings, sds, rng.choice([2.5, 3.5, 4]), rng.choice([0.3, 0.5, 2])


EXERCISES += [
    Exercise(
        "11.1",
        movie_posterior,
        movie_posterior_inputs,
        mistakes={
            "The prior is missing. It counts like one more rating, of prior_mean.": (
                lambda r, s, m, sd: posterior(r, s, m, np.inf)
            ),
            "You pulled the mean towards zero. Pull it towards prior_mean.": (
                lambda r, s, m, sd: posterior(r, s, 0, sd)
            ),
            "The first number is only the movie's bias. Add prior_mean back.": (
                lambda r, s, m, sd: posterior(r - m, s, 0, sd)
            ),
            "A precision is one over the variance. Square the standard deviations.": (
                lambda *given: posterior(*given, power=1)
            ),
            "The second number is the posterior's variance. Take its square root.": (
                lambda *given: posterior(*given, report=-1)
            ),
            "The second number is the posterior's precision. Take 1 over its root.": (
                lambda *given: posterior(*given, report=1)
            ),
        },
        hints=[
            "Turn each standard deviation into a precision. Precisions add.",
            "The mean is that of the ratings and prior_mean, each weighted by its precision.",
        ],
    )
]


def interval_from_samples(p, q, offset, tau):
    predictions = offset + np.sum(p * q, axis=1)
    reach = 1.645 * np.sqrt(predictions.var() + 1 / tau)
    return np.clip([predictions.mean() - reach, predictions.mean() + reach], 1, 5)


def interval_from_samples_inputs(rng):
    p, q = normal(rng, 2, rng.integers(2, 6), rng.integers(1, 4)) / 2
    return p, q, rng.choice([1.2, 2.6, 3, 3.4, 4.8]), rng.choice([0.8, 2, 4, 9])


EXERCISES += [
    Exercise(
        "11.2",
        interval_from_samples,
        interval_from_samples_inputs,
        mistakes={
            "You averaged the factors. Predict with each sample, and then average.": (
                lambda p, q, b, tau: ends(
                    b + p.mean(axis=0) @ q.mean(axis=0), np.sqrt(dots(p, q).var() + 1 / tau)
                )
            ),
            "This is only the doubt about the factors. Add the noise's variance.": (
                lambda p, q, b, tau: ends(b + dots(p, q).mean(), dots(p, q).std())
            ),
            "You added two standard deviations. Add the variances, then take a root.": (
                lambda p, q, b, tau: ends(b + dots(p, q).mean(), dots(p, q).std() + tau ** (-0.5))
            ),
            "You added the precision. The noise's variance is 1 / tau.": (
                lambda p, q, b, tau: ends(b + dots(p, q).mean(), np.sqrt(dots(p, q).var() + tau))
            ),
            "An end is off the scale. Clip both to between 1 and 5.": (
                lambda p, q, b, tau: ends(
                    b + dots(p, q).mean(), np.sqrt(dots(p, q).var() + 1 / tau), scale=(-9, 9)
                )
            ),
            "You clipped the mean before you built the interval. Clip only the two ends.": (
                lambda p, q, b, tau: ends(
                    np.clip(b + dots(p, q).mean(), 1, 5), np.sqrt(dots(p, q).var() + 1 / tau)
                )
            ),
        },
        hints=[
            "offset + (p * q).sum(axis=1) holds one prediction for each sample.",
            (
                "Go 1.645 sd each way from their mean, where sd is the root of their variance + "
                "1/tau."
            ),
        ],
    )
]


def investigation():
    from helpers import split_latest

    earlier, later = split_latest(data.ratings, fraction=0.2)
    trials = {"random": (model, test), "latest": (BayesianMF().fit(earlier), later)}
    shares = {}
    for split, (fitted, held_out) in trials.items():
        for promised in (0.5, 0.9):
            ends = fitted.predict_interval(held_out, coverage=promised)
            shares[f"{split}, {promised:.0%}"] = {
                "covered": held_out.rating.between(ends.lower, ends.upper).mean(),
                "below": np.mean(held_out.rating < ends.lower),
                "above": np.mean(held_out.rating > ends.upper),
            }
    pd.DataFrame(shares).T.round(2)


EXERCISES += [
    Exercise(
        "11.3",
        investigation,
        hints=[
            (
                "Refit `BayesianMF` on the earlier part, and call `predict_interval` with each "
                "`coverage`."
            ),
            "Count the ratings below `lower` and above `upper` separately.",
        ],
        marking=[
            "Coverage of both intervals, on both splits",
            "The direction of the misses",
            "Names the assumption that taste does not drift",
        ],
        note="""
        Both promises fall about two points shorter than on the random split: 47% and 88%. On
        either split, the 90% intervals miss more often below than above, and the 50% intervals
        the reverse. The model assumes that a user's vector and noise never change, so its
        intervals allow nothing for drift. This test set also leans towards heavy users, so time
        may not be the only cause.
        """,
    )
]
