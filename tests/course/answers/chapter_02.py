"""Model-written answers to the exercises of chapter 2, as students might give them."""

import math

import numpy as np
import pandas as pd

from helpers import mae, rmse


def rmse_pandas(users, actual, predicted):
    return pd.Series((actual - predicted) ** 2).groupby(users).mean().pow(0.5).mean()


def rmse_dictionary(users, actual, predicted):
    errors = {}
    for user, a, p in zip(users, actual, predicted, strict=True):
        errors.setdefault(user, []).append(a - p)
    return sum(math.hypot(*e) / len(e) ** 0.5 for e in errors.values()) / len(errors)


def each_user_once_per_rating(users, actual, predicted):
    return np.mean([np.sqrt(np.mean((actual - predicted)[users == u] ** 2)) for u in users])


def spread_of_errors(users, actual, predicted):
    return pd.Series(actual - predicted).groupby(users).std(ddof=0).mean()


def assumes_users_are_adjacent(users, actual, predicted):
    runs = np.split((actual - predicted) ** 2, np.flatnonzero(users[1:] != users[:-1]) + 1)
    return np.mean([run.mean() ** 0.5 for run in runs])


def assumes_ids_count_from_zero(users, actual, predicted):
    return np.sqrt(np.bincount(users, (actual - predicted) ** 2) / np.bincount(users)).mean()


def baseline_loops(ratings, rated_biases, other_biases, mu, damping):
    left = [r - mu - b for r, b in zip(ratings, rated_biases, strict=True)]
    return [min(5, max(1, mu + sum(left) / (len(left) + damping) + b)) for b in other_biases]


def baseline_pandas(ratings, rated_biases, other_biases, mu, damping):
    bias = (ratings.sum() - rated_biases.sum() - len(ratings) * mu) / (len(ratings) + damping)
    return (pd.Series(other_biases) + mu + bias).clip(1, 5)


def clips_only_the_top(ratings, rated_biases, other_biases, mu, damping):
    bias = (ratings - mu - rated_biases).sum() / (len(ratings) + damping)
    return np.minimum(mu + bias + other_biases, 5)


def clips_only_the_bottom(ratings, rated_biases, other_biases, mu, damping):
    bias = (ratings - mu - rated_biases).sum() / (len(ratings) + damping)
    return np.maximum(mu + bias + other_biases, 1)


def damps_the_mean(ratings, rated_biases, other_biases, mu, damping):
    bias = (ratings - mu - rated_biases).mean() / (1 + damping)
    return np.clip(mu + bias + other_biases, 1, 5)


def counts_the_other_movies(ratings, rated_biases, other_biases, mu, damping):
    bias = (ratings - mu - rated_biases).sum() / (len(other_biases) + damping)
    return np.clip(mu + bias + other_biases, 1, 5)


def each_user(measure, users, actual, predicted):
    return np.array([measure(actual[users == u], predicted[users == u]) for u in set(users)])


def package_rmse_of_each(users, actual, predicted):
    return each_user(rmse, users, actual, predicted).mean()


def package_rmse_of_all(users, actual, predicted):
    return rmse(actual, predicted)


def package_mae_of_each(users, actual, predicted):
    return each_user(mae, users, actual, predicted).mean()


def root_after_the_mean(users, actual, predicted):
    return np.sqrt(np.mean(each_user(rmse, users, actual, predicted) ** 2))


def package_rmse_squared(users, actual, predicted):
    return np.mean(each_user(rmse, users, actual, predicted) ** 2)


def chapter_formula_unclipped(ratings, rated_biases, other_biases, mu, damping):
    R, M = ratings[None], np.ones((1, len(ratings)))
    b_u = (M * (R - mu - rated_biases)).sum(axis=1) / (M.sum(axis=1) + damping)
    return mu + b_u[:, None] + other_biases


def chapter_formula_undamped(ratings, rated_biases, other_biases, mu, damping):
    return chapter_formula_unclipped(ratings, rated_biases, other_biases, mu, 0).clip(1, 5)


def chapter_formula_without_movies(ratings, rated_biases, other_biases, mu, damping):
    return chapter_formula_unclipped(ratings, 0, other_biases, mu, damping).clip(1, 5)


RIGHT = {
    "2.1": [rmse_pandas, rmse_dictionary, package_rmse_of_each],
    "2.2": [baseline_loops, baseline_pandas],
}
WRONG = {
    "2.1": [
        each_user_once_per_rating,
        spread_of_errors,
        assumes_users_are_adjacent,
        assumes_ids_count_from_zero,
    ],
    "2.2": [clips_only_the_top, clips_only_the_bottom, damps_the_mean, counts_the_other_movies],
}
# Mistakes made with the chapter's own tools, and words from the message that each must get.
NAMED = {
    "2.1": {
        package_rmse_of_all: "pooled",
        package_mae_of_each: "MAE",
        root_after_the_mean: "root after the mean",
        package_rmse_squared: "users' MSE",
    },
    "2.2": {
        chapter_formula_unclipped: "off the scale",
        chapter_formula_undamped: "not damped",
        chapter_formula_without_movies: "Subtract their biases",
    },
}
