"""Model-written answers to the exercises of chapter 16, most using the chapter's own code."""

from itertools import combinations

import numpy as np
from scipy.special import softmax

from tests.chapters import functions_of

attention = functions_of("16").attention


def hop_by_hop(histories, n_movies, decay):
    C = np.zeros((n_movies, n_movies))
    for movies in histories:
        for step in range(1, len(movies)):
            np.add.at(C, (movies[:-step], movies[step:]), decay ** (step - 1))
    return C


def every_pair(histories, n_movies, decay):
    C = np.zeros((n_movies, n_movies))
    for movies in histories:
        for s, t in combinations(range(len(movies)), 2):
            C[movies[s], movies[t]] += decay ** (t - s - 1)
    return C


def either_order(histories, n_movies, decay):
    C = hop_by_hop(histories, n_movies, decay)
    return C + C.T


def one_long_history(histories, n_movies, decay):
    return hop_by_hop([sum(histories, [])], n_movies, decay)


def backwards(histories, n_movies, decay):
    return hop_by_hop([movies[::-1] for movies in histories], n_movies, decay)


def power_of_the_distance(histories, n_movies, decay):
    C = np.zeros((n_movies, n_movies))
    for movies in histories:
        for s, t in combinations(range(len(movies)), 2):
            C[movies[s], movies[t]] += decay ** (t - s)
    return C


def side_by_side_only(histories, n_movies, decay):
    C = np.zeros((n_movies, n_movies))
    for movies in histories:
        np.add.at(C, (movies[:-1], movies[1:]), 1)
    return C


def added_through_an_index(histories, n_movies, decay):
    C = np.zeros((n_movies, n_movies))
    for movies in histories:
        for step in range(1, len(movies)):
            C[movies[:-step], movies[step:]] += decay ** (step - 1)
    return C


def allowed(times):
    return (times < times[:, None]) | np.eye(len(times), dtype=bool)


def by_where(query, key, times):
    return attention(query, key, np.where(allowed(times), 0, -np.inf))


def diagonal_filled(query, key, times):
    E = np.where(times >= times[:, None], -1e9, 0)
    np.fill_diagonal(E, 0)
    return attention(query, key, E)


def diagonal_forgotten(query, key, times):
    return attention(query, key, np.where(times < times[:, None], 0, -np.inf))


def diagonal_forgotten_with_a_finite_mask(query, key, times):
    return attention(query, key, np.where(times < times[:, None], 0, -1e9))


def diagonal_forgotten_then_gaps_filled(query, key, times):
    return np.nan_to_num(diagonal_forgotten(query, key, times))


def diagonal_forgotten_in_a_loop(query, key, times):
    A = np.zeros((len(times), len(times)))
    for place, time in enumerate(times):
        if (earlier := times < time).any():
            A[place, earlier] = attention(query[[place]], key[earlier])[0]
    return A


def booleans_added(query, key, times):
    return attention(query, key, allowed(times))


def zero_times_infinity(query, key, times):
    return attention(query, key, ~allowed(times) * -np.inf)


def ordinary_mask(query, key, times):
    return attention(query, key, np.triu(np.full((len(key), len(key)), -np.inf), k=1))


def ties_see_each_other(query, key, times):
    return attention(query, key, np.where(times <= times[:, None], 0, -np.inf))


def future_shown(query, key, times):
    return attention(query, key, np.where(allowed(times).T, 0, -np.inf))


def masked_afterwards(query, key, times):
    return attention(query, key) * allowed(times)


def matches_not_scaled(query, key, times):
    return softmax(np.where(allowed(times), query @ key.T, -np.inf), axis=1)


RIGHT = {
    "16.1": [hop_by_hop, every_pair],
    "16.2": [by_where, diagonal_filled],
}
WRONG = {
    "16.1": [either_order, one_long_history, backwards],
    "16.2": [
        diagonal_forgotten,
        diagonal_forgotten_with_a_finite_mask,
        diagonal_forgotten_then_gaps_filled,
        diagonal_forgotten_in_a_loop,
        booleans_added,
        zero_times_infinity,
        ordinary_mask,
        ties_see_each_other,
        future_shown,
        masked_afterwards,
    ],
}
NAMED = {
    "16.1": {
        backwards: "picks the row",
        either_order: "both orders",
        power_of_the_distance: "power is d - 1",
        side_by_side_only: "only neighbours",
        one_long_history: "Keep them apart",
        added_through_an_index: "skips repeats",
    },
    "16.2": {
        diagonal_forgotten: "Allow the diagonal",
        diagonal_forgotten_with_a_finite_mask: "Allow the diagonal",
        diagonal_forgotten_then_gaps_filled: "Allow the diagonal",
        diagonal_forgotten_in_a_loop: "Allow the diagonal",
        booleans_added: "True and False",
        zero_times_infinity: "0 times infinity",
        ordinary_mask: "ordinary causal mask",
        ties_see_each_other: "can see each other",
        future_shown: "shows the future",
        masked_afterwards: "before the softmax",
        matches_not_scaled: "square root",
    },
}
