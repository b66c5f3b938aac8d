"""Model-written answers to the exercises of chapter 20, as students might give them."""

import numpy as np

from tests.chapters import functions_of

CHAPTER = functions_of("20")
degrees = CHAPTER.degrees
normalised = CHAPTER.normalised
walk = CHAPTER.walk


def steps(A):
    d_users, d_movies = degrees(A)
    return A / d_users, (A / d_movies).T


def homing_matrix(A, u, restart, rounds):
    out, back = steps(A)
    one_round = (1 - restart) * out @ back
    one_round[:, u] += restart
    return (np.linalg.matrix_power(one_round, rounds) @ out)[u]


def homing_recursive(A, u, restart, rounds):
    out, back = steps(A)
    if rounds == 0:
        return out[u]
    onwards = homing_recursive(A, u, restart, rounds - 1) @ back @ out
    return restart * out[u] + (1 - restart) * onwards


def one_round_too_many(A, u, restart, rounds):
    return homing_matrix(A, u, restart, rounds + 1)


def always_the_first_user(A, u, restart, rounds):
    return homing_matrix(A, 0, restart, rounds)


def jumps_to_anyone(A, u, restart, rounds):
    out, back = steps(A)
    one_round = (1 - restart) * out @ back + restart / len(A)
    return (np.linalg.matrix_power(one_round, rounds) @ out)[u]


def homing_by_walks(A, u, restart, rounds):
    """The walker last left home some rounds ago, or never went back."""
    ends = (1 - restart) ** rounds * walk(A, 2 * rounds + 1)
    for ago in range(rounds):
        ends += restart * (1 - restart) ** ago * walk(A, 2 * ago + 1)
    return ends[u]


def plain_walk(A, u, restart, rounds):
    return walk(A, 2 * rounds + 1)[u]


def home_only_at_the_end(A, u, restart, rounds):
    return (restart * walk(A, 1) + (1 - restart) * walk(A, 2 * rounds + 1))[u]


def shares_swapped(A, u, restart, rounds):
    out, back = steps(A)
    at = np.eye(len(A))[u]
    for _ in range(rounds):
        at = restart * at @ out @ back
        at[u] += 1 - restart
    return at @ out


def nothing_taken_from_the_walk(A, u, restart, rounds):
    out, back = steps(A)
    at = np.eye(len(A))[u]
    for _ in range(rounds):
        at = at @ out @ back
        at[u] += restart
    return at @ out


def every_edge_alike(A, u, restart, rounds):
    return homing_by_walks(np.sign(A), u, restart, rounds)


def scores_in_place(A, P, Q, layers):
    N = A / np.sqrt(A.sum(axis=1))[:, None] / np.sqrt(A.sum(axis=0))
    total_P, total_Q = P.copy(), Q.copy()
    for _ in range(layers):
        P, Q = N @ Q, N.T @ P
        total_P += P
        total_Q += Q
    return total_P @ total_Q.T


def scores_stacked(A, P, Q, layers, first=0, loops=0):
    n, m = A.shape
    G = np.block([[np.zeros((n, n)), A], [A.T, np.zeros((m, m))]]) + loops * np.eye(n + m)
    G = G / np.sqrt(np.outer(G.sum(axis=0), G.sum(axis=0)))
    powers = [np.linalg.matrix_power(G, layer) for layer in range(layers + 1)]
    E = sum(powers[first:], np.zeros_like(G)) @ np.vstack([P, Q])
    return E[:n] @ E[n:].T


def start_left_out(A, P, Q, layers):
    return scores_stacked(A, P, Q, layers, first=1)


def edges_to_themselves(A, P, Q, layers):
    return scores_stacked(A, P, Q, layers, loops=1)


def weights_ignored(A, P, Q, layers):
    return scores_in_place(A > 0, P, Q, layers)


def stages(N, P, Q, layers):
    found = [(P, Q)]
    for _ in range(layers):
        P, Q = N @ Q, N.T @ P
        found.append((P, Q))
    return found


def scores_from(found, combine=np.sum):
    users, movies = zip(*found, strict=True)
    return combine(users, axis=0) @ combine(movies, axis=0).T


def scores_by_the_chapter(A, P, Q, layers):
    return scores_from(stages(normalised(A), P, Q, layers))


def last_layer_alone(A, P, Q, layers):
    P, Q = stages(normalised(A), P, Q, layers)[-1]
    return P @ Q.T


def mean_of_the_stages(A, P, Q, layers):
    return scores_from(stages(normalised(A), P, Q, layers), np.mean)


def one_side_after_the_other(A, P, Q, layers):
    found = [(P, Q)]
    for _ in range(layers):
        P = normalised(A) @ Q
        Q = normalised(A).T @ P
        found.append((P, Q))
    return scores_from(found)


def root_forgotten(A, P, Q, layers):
    d_users, d_movies = degrees(A)
    return scores_from(stages(A / d_users / d_movies, P, Q, layers))


def not_normalised(A, P, Q, layers):
    return scores_from(stages(A, P, Q, layers))


def scores_of_each_stage_added(A, P, Q, layers):
    return sum(users @ movies.T for users, movies in stages(normalised(A), P, Q, layers))


RIGHT = {
    "20.1": [homing_matrix, homing_recursive, homing_by_walks],
    "20.2": [scores_in_place, scores_stacked, scores_by_the_chapter],
}
WRONG = {
    "20.1": [one_round_too_many, always_the_first_user, jumps_to_anyone],
    "20.2": [start_left_out, edges_to_themselves, weights_ignored],
}
# Mistakes made with the chapter's own tools, and words from the message that each must get.
NAMED = {
    "20.1": {
        plain_walk: "never goes home",
        shares_swapped: "not of walking on",
        home_only_at_the_end: "only at the end",
        every_edge_alike: "ignore the weights",
        nothing_taken_from_the_walk: "more than 1",
        one_round_too_many: "one round too many",
    },
    "20.2": {
        last_layer_alone: "only the last layer",
        mean_of_the_stages: "mean of the stages",
        one_side_after_the_other: "new vectors",
        root_forgotten: "square root",
        not_normalised: "A itself",
        start_left_out: "starting vectors are missing",
        scores_of_each_stage_added: "multiply once",
    },
}
