"""Model-written answers to the exercises of chapter 11, as students might give them."""

import statistics

import numpy as np
import pandas as pd

from tests.chapters import functions_of

user_posterior = functions_of("11").user_posterior


def posterior_one_at_a_time(ratings, noise_sds, prior_mean, prior_sd):
    mean, variance = prior_mean, prior_sd**2
    for rating, sd in zip(ratings, noise_sds, strict=True):
        gain = variance / (variance + sd**2)
        mean, variance = mean + gain * (rating - mean), (1 - gain) * variance
    return [mean, variance**0.5]


def posterior_as_an_average(ratings, noise_sds, prior_mean, prior_sd):
    weights = 1 / np.r_[noise_sds, prior_sd] ** 2
    return np.average(np.r_[ratings, prior_mean], weights=weights), weights.sum() ** -0.5


def one_noise_for_all(ratings, noise_sds, prior_mean, prior_sd):
    sds = [noise_sds.mean() for _ in ratings]
    return posterior_one_at_a_time(ratings, sds, prior_mean, prior_sd)


def fails_with_no_ratings(ratings, noise_sds, prior_mean, prior_sd):
    weights = noise_sds**-2.0
    mean, sd = weights @ ratings / weights.sum(), weights.sum() ** -0.5
    return posterior_one_at_a_time([mean], [sd], prior_mean, prior_sd)


def prior_sd_not_squared(ratings, noise_sds, prior_mean, prior_sd):
    return posterior_one_at_a_time(ratings, noise_sds, prior_mean, prior_sd**0.5)


def around(scores, variance, z=1.645):
    return np.clip(np.mean(scores) + z * np.sqrt(variance) * np.array([-1, 1]), 1, 5)


def interval_loops(p, q, offset, tau):
    scores = [offset + a @ b for a, b in zip(p, q, strict=True)]
    mean, half = statistics.mean(scores), 1.645 * (statistics.pvariance(scores) + 1 / tau) ** 0.5
    return min(5, max(1, mean - half)), min(5, max(1, mean + half))


def interval_by_diagonal(p, q, offset, tau):
    return around(offset + np.diag(p @ q.T), np.diag(p @ q.T).var() + 1 / tau)


def sample_variance(p, q, offset, tau):
    scores = pd.Series(offset + (p * q).sum(1))
    return around(scores, scores.var() + 1 / tau)


def samples_clipped(p, q, offset, tau):
    scores = np.clip(offset + (p * q).sum(1), 1, 5)
    return around(scores, scores.var() + 1 / tau)


def every_pair_of_samples(p, q, offset, tau):
    return around(offset + p @ q.T, np.var(p @ q.T) + 1 / tau)


def mean_clipped_first(p, q, offset, tau):
    scores = offset + (p * q).sum(1)
    return around(np.clip(scores.mean(), 1, 5), scores.var() + 1 / tau)


def lower_end_not_clipped(p, q, offset, tau):
    scores = offset + (p * q).sum(1)
    half = 1.645 * np.sqrt(scores.var() + 1 / tau)
    return np.minimum([scores.mean() - half, scores.mean() + half], 5)


def peak_and_precision(y, noise_sds, tau_0):
    """Dividing each row by its noise gives every rating a precision of 1."""
    peak, precision = user_posterior(1 / noise_sds[:, None], y / noise_sds, 1, tau_0)
    return peak.item(), precision.item()


def precision_returned(ratings, noise_sds, prior_mean, prior_sd):
    peak, precision = peak_and_precision(ratings - prior_mean, noise_sds, prior_sd**-2)
    return prior_mean + peak, precision


def posterior_by_the_chapter(ratings, noise_sds, prior_mean, prior_sd):
    mean, precision = precision_returned(ratings, noise_sds, prior_mean, prior_sd)
    return mean, precision**-0.5


def variance_returned(ratings, noise_sds, prior_mean, prior_sd):
    mean, precision = precision_returned(ratings, noise_sds, prior_mean, prior_sd)
    return mean, 1 / precision


def likelihood_alone(ratings, noise_sds, prior_mean, prior_sd):
    peak, precision = peak_and_precision(ratings, noise_sds, 0)
    return peak, precision**-0.5


def ratings_not_centred(ratings, noise_sds, prior_mean, prior_sd):
    peak, precision = peak_and_precision(ratings, noise_sds, prior_sd**-2)
    return peak, precision**-0.5


def bias_returned(ratings, noise_sds, prior_mean, prior_sd):
    peak, precision = peak_and_precision(ratings - prior_mean, noise_sds, prior_sd**-2)
    return peak, precision**-0.5


def widths_not_squared(ratings, noise_sds, prior_mean, prior_sd):
    return posterior_by_the_chapter(ratings, noise_sds**0.5, prior_mean, prior_sd**0.5)


def predictions(p, q, offset):
    """As the chapter's sampler makes them."""
    return offset + np.sum(p * q, axis=1)


def factors_averaged(p, q, offset, tau):
    centre = offset + p.mean(axis=0) @ q.mean(axis=0)
    return around(centre, predictions(p, q, offset).var() + 1 / tau)


def noise_left_out(p, q, offset, tau):
    scores = predictions(p, q, offset)
    return around(scores, scores.var())


def widths_added(p, q, offset, tau):
    scores = predictions(p, q, offset)
    return around(scores, (scores.std() + 1 / np.sqrt(tau)) ** 2)


def precision_added(p, q, offset, tau):
    scores = predictions(p, q, offset)
    return around(scores, scores.var() + tau)


def ends_not_clipped(p, q, offset, tau):
    scores = predictions(p, q, offset)
    half = 1.645 * np.sqrt(scores.var() + 1 / tau)
    return scores.mean() - half, scores.mean() + half


RIGHT = {
    "11.1": [posterior_one_at_a_time, posterior_as_an_average, posterior_by_the_chapter],
    "11.2": [interval_loops, interval_by_diagonal],
}
WRONG = {
    "11.1": [one_noise_for_all, fails_with_no_ratings, prior_sd_not_squared],
    "11.2": [
        sample_variance,
        samples_clipped,
        every_pair_of_samples,
        mean_clipped_first,
        lower_end_not_clipped,
    ],
}
# Mistakes made with the chapter's own tools, and words from the message that each must get.
NAMED = {
    "11.1": {
        likelihood_alone: "prior is missing",
        ratings_not_centred: "towards zero",
        bias_returned: "Add prior_mean back",
        widths_not_squared: "Square the standard deviations",
        variance_returned: "posterior's variance",
        precision_returned: "posterior's precision",
    },
    "11.2": {
        factors_averaged: "averaged the factors",
        noise_left_out: "only the doubt",
        widths_added: "two standard deviations",
        precision_added: "added the precision",
        ends_not_clipped: "off the scale",
        mean_clipped_first: "clipped the mean",
    },
}
