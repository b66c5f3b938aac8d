"""Model-written answers to the exercises of chapter 10, as students might give them."""

import numpy as np
import pandas as pd

from tests.chapters import functions_of

solve_side = functions_of("10").solve_side


def solve(Q, pulls, targets, penalty):
    return np.linalg.inv(Q.T @ np.diag(pulls) @ Q + penalty * np.eye(Q.shape[1])) @ Q.T @ targets


def listener_dense(plays, Q, alpha, gap_weight, penalty):
    w = alpha * np.log1p(plays)
    return solve(Q, w + gap_weight, w, penalty)


def listener_least_squares(plays, Q, alpha, gap_weight, penalty):
    roots, k = np.sqrt(alpha * np.log(1 + plays)), Q.shape[1]
    X = np.vstack([roots[:, None] * Q, gap_weight**0.5 * Q, penalty**0.5 * np.eye(k)])
    return np.linalg.lstsq(X, np.r_[roots, np.zeros(len(Q) + k)], rcond=None)[0].tolist()


def gap_weight_on_gaps_only(plays, Q, alpha, gap_weight, penalty):
    w = alpha * np.log1p(plays)
    return solve(Q, np.where(plays, w, gap_weight), w, penalty)


def penalty_scaled_too(plays, Q, alpha, gap_weight, penalty):
    return listener_dense(plays, Q, alpha, gap_weight, gap_weight * penalty)


def plays_as_the_target(plays, Q, alpha, gap_weight, penalty):
    w = alpha * np.log1p(plays)
    return solve(Q, w + gap_weight, w * plays, penalty)


def ease_by_regressions(together, penalties, basket):
    scores = []
    for i in range(len(basket)):
        rest = np.arange(len(basket)) != i
        left = together[rest][:, rest] + np.diag(penalties[rest])
        scores.append(basket[rest] @ np.linalg.solve(left, together[rest, i]))
    return scores


def ease_by_one_inverse(together, penalties, basket):
    H = np.linalg.inv(together + np.diag(penalties))
    return pd.Series(basket - H @ basket / H.diagonal())


def one_penalty_for_all(together, penalties, basket):
    return ease_by_one_inverse(together, np.full(len(basket), penalties.mean()), basket)


def penalties_added_to_every_row(together, penalties, basket):
    return ease_by_one_inverse(together + penalties, 0 * penalties, basket)


def bought_products_struck_out(together, penalties, basket):
    return ease_by_one_inverse(together, penalties, basket) * (1 - basket)


def diagonal_stays_whole_numbers(together, penalties, basket):
    np.fill_diagonal(together, together.diagonal() + penalties)
    return ease_by_one_inverse(together.astype(int), 0 * penalties, basket)


def listener_by_the_chapter(plays, Q, alpha, gap_weight, penalty):
    return solve_side([alpha * np.log(1 + plays) / gap_weight], Q, penalty / gap_weight)[0]


def gap_weight_unused(plays, Q, alpha, gap_weight, penalty):
    return solve_side([alpha * np.log(1 + plays)], Q, penalty)[0]


def logarithm_forgotten(plays, Q, alpha, gap_weight, penalty):
    return solve_side([alpha * plays / gap_weight], Q, penalty / gap_weight)[0]


def played_songs_alone(plays, Q, alpha, gap_weight, penalty):
    A, w = Q[plays > 0], alpha * np.log(1 + plays[plays > 0])
    return np.linalg.solve(penalty * np.eye(Q.shape[1]) + A.T @ (w[:, None] * A), A.T @ w)


def right_side_unweighted(plays, Q, alpha, gap_weight, penalty):
    shared = gap_weight * Q.T @ Q + penalty * np.eye(Q.shape[1])
    A, w = Q[plays > 0], alpha * np.log(1 + plays[plays > 0])
    return np.linalg.solve(shared + A.T @ (w[:, None] * A), A.sum(axis=0))


def inverse(together, penalties):
    """The chapter's H."""
    return np.linalg.inv(together + penalties * np.eye(len(together)))


def ease_by_the_chapter(together, penalties, basket):
    H = inverse(together, penalties)
    return basket @ (np.eye(len(H)) - H / np.diag(H))


def rows_divided(together, penalties, basket):
    H = inverse(together, penalties)
    return basket @ (np.eye(len(H)) - H / np.diag(H)[:, None])


def diagonal_left_in(together, penalties, basket):
    H = inverse(together, penalties)
    return basket @ (-H / np.diag(H))


def minus_forgotten(together, penalties, basket):
    H = inverse(together, penalties)
    B = H / np.diag(H)
    np.fill_diagonal(B, 0)
    return basket @ B


def together_taken_for_the_ratings(together, penalties, basket):
    return ease_by_the_chapter(together.T @ together, penalties, basket)


RIGHT = {
    "10.1": [listener_dense, listener_least_squares, listener_by_the_chapter],
    "10.2": [ease_by_regressions, ease_by_one_inverse, ease_by_the_chapter],
}
WRONG = {
    "10.1": [gap_weight_on_gaps_only, penalty_scaled_too, plays_as_the_target],
    "10.2": [
        one_penalty_for_all,
        penalties_added_to_every_row,
        bought_products_struck_out,
        diagonal_stays_whole_numbers,
    ],
}
# Mistakes made with the chapter's own tools, and words from the message that each must get.
NAMED = {
    "10.1": {
        played_songs_alone: "Nothing pulls",
        gap_weight_unused: "has weight 1",
        logarithm_forgotten: "logarithm",
        right_side_unweighted: "right-hand side",
    },
    "10.2": {
        rows_divided: "transposed",
        diagonal_left_in: "voting on itself",
        minus_forgotten: "sign is reversed",
        together_taken_for_the_ratings: "already R.T @ R",
    },
}
