"""Model-written answers to the exercises of chapter 6, as students might give them."""

import numpy as np
import pandas as pd


def good_k_loop(errors, ks, slack):
    means = [sum(column) / len(column) for column in errors.T]
    return min(k for k, mean in zip(ks, means, strict=True) if mean - min(means) <= slack)


def good_k_pandas(errors, ks, slack):
    means = pd.DataFrame(errors, columns=ks).mean()
    return means.le(means.min() + slack).idxmax()


def strictly_within(errors, ks, slack):
    return ks[np.argmax(errors.mean(0) < errors.mean(0).min() + slack)]


def slack_as_a_share(errors, ks, slack):
    return ks[errors.mean(0) <= errors.mean(0).min() * (1 + slack)][0]


def median_of_the_splits(errors, ks, slack):
    return good_k_loop(np.median(errors, 0, keepdims=True), ks, slack)


def walks_left_from_the_best(errors, ks, slack):
    means = errors.mean(0)
    at = means.argmin()
    while at and means[at - 1] <= means.min() + slack:
        at -= 1
    return ks[at]


def picks_loops(baseline, p, Q, rated):
    unrated = [i for i in range(len(Q)) if not rated[i]]
    return [
        max(unrated, key=lambda i: baseline[i] + Q[i, :k] @ p[:k]) for k in range(1, len(p) + 1)
    ]


def picks_pandas(baseline, p, Q, rated):
    return pd.DataFrame(Q * p).cumsum(axis=1).add(baseline, axis=0)[~rated].idxmax()


def clipped(baseline, p, Q, rated):
    return pd.DataFrame(baseline[:, None] + (Q * p).cumsum(1)).clip(1, 5)[~rated].idxmax()


def rated_movies_score_zero(baseline, p, Q, rated):
    return ((baseline + (Q * p).cumsum(1).T) * ~rated).argmax(1)


def stops_one_short(baseline, p, Q, rated):
    return picks_loops(baseline, p, Q, rated)[:-1]


def sums_down_the_movies(baseline, p, Q, rated):
    return pd.DataFrame(Q * p).cumsum().add(baseline, axis=0)[~rated].idxmax()


def lowest_point(errors, ks, slack):
    return pd.DataFrame(errors, columns=ks).mean().idxmin()


def running_sum_with_rated_movies(baseline, p, Q, rated):
    return (baseline[:, None] + np.cumsum(p * Q, axis=1)).argmax(axis=0)


def running_sum_of_the_unrated(baseline, p, Q, rated):
    return running_sum_with_rated_movies(baseline[~rated], p, Q[~rated], None)


def within_slack(curve, slack):
    return curve[curve <= curve.min() + slack]


def position_on_the_curve(errors, ks, slack):
    return within_slack(pd.DataFrame(errors).mean(), slack).index.min()


def large_end_of_the_floor(errors, ks, slack):
    return within_slack(pd.DataFrame(errors, columns=ks).mean(), slack).index.max()


def bottom_of_the_band(errors, ks, slack):
    return within_slack(pd.DataFrame(errors, columns=ks).min(), slack).index.min()


def best_unrated(scores, rated):
    return pd.DataFrame(scores)[~rated].idxmax()


def no_running_sum(baseline, p, Q, rated):
    return best_unrated(baseline[:, None] + p * Q, rated)


def running_sum_alone(baseline, p, Q, rated):
    return best_unrated(np.cumsum(p * Q, axis=1), rated)


def baseline_in_the_running_sum(baseline, p, Q, rated):
    return best_unrated(np.cumsum(baseline[:, None] + p * Q, axis=1), rated)


def k_from_zero(baseline, p, Q, rated):
    scores = [baseline + Q[:, :k] @ p[:k] for k in range(len(p))]
    return best_unrated(np.column_stack(scores), rated)


RIGHT = {
    "6.1": [good_k_loop, good_k_pandas],
    "6.2": [picks_loops, picks_pandas],
}
WRONG = {
    "6.1": [strictly_within, slack_as_a_share, median_of_the_splits, walks_left_from_the_best],
    "6.2": [clipped, rated_movies_score_zero, stops_one_short, sums_down_the_movies],
}
# Mistakes made with the chapter's own tools, and words from the message that each must get.
NAMED = {
    "6.1": {
        lowest_point: "lowest mean error, but",
        position_on_the_curve: "a position",
        large_end_of_the_floor: "largest k",
        bottom_of_the_band: "by one split",
        slack_as_a_share: "not a share",
        median_of_the_splits: "median",
        walks_left_from_the_best: "You stopped",
    },
    "6.2": {
        running_sum_with_rated_movies: "already rated",
        running_sum_of_the_unrated: "among the unrated",
        clipped: "clipped",
        no_running_sum: "factor k alone",
        running_sum_alone: "factors alone",
        baseline_in_the_running_sum: "only once",
        k_from_zero: "runs from 0",
    },
}
