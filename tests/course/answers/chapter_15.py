"""Model-written answers to the exercises of chapter 15, most using the chapter's `softmax`."""

import numpy as np

from tests.chapters import functions_of

softmax = functions_of("15").softmax


def expected_less_chosen(p, Q, i):
    return softmax(Q @ p) @ Q - Q[i]


def one_hot(p, Q, i):
    return Q.T @ (softmax(Q @ p) - np.eye(len(Q))[i])


def the_step(p, Q, i):
    return Q[i] - softmax(Q @ p) @ Q


def chosen_movie_only(p, Q, i):
    return (softmax(Q @ p)[i] - 1) * Q[i]


def rivals_alike(p, Q, i):
    return Q.mean(axis=0) - Q[i]


def formula_as_printed(p, Q, i):
    total = sum(np.exp(p @ q) for q in Q)
    return sum(np.exp(p @ q) / total * q for q in Q) - Q[i]


def without_copies(logits, movies):
    copies = (movies[:, None] == movies) & ~np.eye(len(movies), dtype=bool)
    return np.where(copies, -np.inf, logits)


def row_losses(logits):
    return [-np.log(softmax(row)[u]) for u, row in enumerate(logits)]


def row_by_row(scores, movies, shares):
    return np.mean(row_losses(without_copies(scores - np.log(shares[movies]), movies)))


def by_division(scores, movies, shares):
    powers = np.exp(without_copies(scores, movies)) / shares[movies]
    return -np.log(np.diag(powers) / powers.sum(axis=1)).mean()


def softmax_of_the_table(scores, movies, shares):
    chances = softmax(without_copies(scores - np.log(shares[movies]), movies))
    return -np.log(np.diag(chances)).mean()


def copies_kept(scores, movies, shares):
    return np.mean(row_losses(scores - np.log(shares[movies])))


def correction_down_the_rows(scores, movies, shares):
    return np.mean(row_losses(without_copies(scores - np.log(shares[movies, None]), movies)))


def correction_added(scores, movies, shares):
    return np.mean(row_losses(without_copies(scores + np.log(shares[movies]), movies)))


def share_subtracted(scores, movies, shares):
    return np.mean(row_losses(without_copies(scores - shares[movies], movies)))


def summed(scores, movies, shares):
    return sum(row_losses(without_copies(scores - np.log(shares[movies]), movies)))


def correction_forgotten(scores, movies, shares):
    return np.mean(row_losses(without_copies(scores, movies)))


def own_column_left_out_too(scores, movies, shares):
    logits = scores - np.log(shares[movies])
    logits[movies[:, None] == movies] = -np.inf
    return np.mean(row_losses(logits))


def copies_set_to_zero(scores, movies, shares):
    logits = without_copies(scores - np.log(shares[movies]), movies)
    return np.mean(row_losses(np.nan_to_num(logits, neginf=0)))


RIGHT = {
    "15.1": [expected_less_chosen, one_hot],
    "15.2": [row_by_row, by_division],
}
WRONG = {
    "15.1": [the_step, chosen_movie_only, rivals_alike],
    "15.2": [
        softmax_of_the_table,
        copies_kept,
        correction_down_the_rows,
        correction_added,
        share_subtracted,
        summed,
    ],
}
# Mistakes made with the chapter's own tools, and words from the message that each must get.
NAMED = {
    "15.1": {
        the_step: "other sign",
        chosen_movie_only: "rivals' scores",
        rivals_alike: "by its chance",
        formula_as_printed: "huge scores",
    },
    "15.2": {
        correction_forgotten: "correction is missing",
        correction_down_the_rows: "down the rows",
        correction_added: "doubles the bias",
        share_subtracted: "not the share itself",
        copies_kept: "still among their rivals",
        softmax_of_the_table: "whole table",
        summed: "Return the mean",
        own_column_left_out_too: "Keep the diagonal",
        copies_set_to_zero: "logit of 0",
    },
}
