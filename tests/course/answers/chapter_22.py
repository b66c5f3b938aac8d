"""Model-written answers to the exercises of chapter 22, as students might give them."""

import numpy as np
from scipy.spatial.distance import cdist

from tests.chapters import functions_of

within_trie = functions_of("22").within_trie


def code_by_norms(vector, centres):
    left = np.array(vector)
    code = np.zeros(len(centres), dtype=int)
    for at, level in enumerate(centres):
        code[at] = np.linalg.norm(level - left, axis=1).argmin()
        left -= level[code[at]]
    return code


def code_by_recursion(vector, centres):
    if len(centres) == 0:
        return ()
    level = centres[0]
    symbol = min(range(len(level)), key=lambda c: level[c] @ level[c] - 2 * level[c] @ vector)
    return (symbol, *code_by_recursion(vector - level[symbol], centres[1:]))


def two_levels_only(vector, centres):
    return code_by_norms(vector, centres[:2])


def residual_the_wrong_way_round(vector, centres):
    code = []
    for level in centres:
        code.append(np.linalg.norm(level - vector, axis=1).argmin())
        vector = level[code[-1]] - vector
    return code


def first_centres_at_every_level(vector, centres):
    return code_by_norms(vector, [centres[0]] * len(centres))


def with_a_symbol_for_collisions(vector, centres):
    return [*code_by_norms(vector, centres), 0]


def nearest(vector, level, metric="euclidean"):
    return cdist([vector], level, metric).argmin()


def code_with(choose, vector, centres):
    """The loop of the chapter's `residual_codes`, with `choose` in the place of k-means."""
    code = []
    for level in centres:
        code.append(choose(vector, level))
        vector = vector - level[code[-1]]
    return code


def code_by_distances(vector, centres):
    return code_with(nearest, vector, centres)


def nothing_subtracted(vector, centres):
    return [nearest(vector, level) for level in centres]


def best_score(vector, centres):
    return code_with(lambda left, level: np.argmax(level @ left), vector, centres)


def city_blocks(vector, centres):
    return code_with(lambda left, level: nearest(left, level, "cityblock"), vector, centres)


def subtracted_from_the_original(vector, centres):
    code = [nearest(vector, centres[0])]
    for earlier, level in zip(centres[:-1], centres[1:], strict=True):
        code.append(nearest(vector - earlier[code[-1]], level))
    return code


def open_by_a_loop(codes, rated, prefix, n_symbols):
    is_open = [False] * n_symbols
    for code, is_rated in zip(codes.tolist(), rated, strict=True):
        if not is_rated and code[: len(prefix)] == list(prefix):
            is_open[code[len(prefix)]] = True
    return is_open


def open_by_narrowing(codes, rated, prefix, n_symbols):
    left = codes[~rated]
    for symbol in prefix:
        left = left[left[:, 0] == symbol, 1:]
    return np.bincount(left[:, 0], minlength=n_symbols) > 0


def rated_movies_kept(codes, rated, prefix, n_symbols):
    return open_by_narrowing(codes, ~rated, prefix, n_symbols)


def any_symbol_matches(codes, rated, prefix, n_symbols):
    matches = (codes[:, : len(prefix)] == prefix).any(axis=1)
    return np.isin(np.arange(n_symbols), codes[matches & ~rated, len(prefix)])


def always_the_last_column(codes, rated, prefix, n_symbols):
    matches = (codes[:, : len(prefix)] == prefix).all(axis=1)
    return np.isin(np.arange(n_symbols), codes[matches & ~rated, -1])


def open_in_the_trie(codes, allowed, prefix, n_symbols):
    """The chapter's trie has three levels, so the whole prefix is folded into the first."""
    level = len(prefix)
    matches = (codes[:, :level] == prefix).all(axis=1)
    folded = np.column_stack([matches, codes[:, level], np.zeros(len(codes), int)])
    with_a_corner = np.vstack([folded, [1, n_symbols - 1, 0]])  # which sets the trie's size
    masked = within_trie(lambda prefixes: 0, with_a_corner, np.append(allowed, False))
    return np.isfinite(masked(np.array([[1]])))[0]


def open_by_the_chapter(codes, rated, prefix, n_symbols):
    return open_in_the_trie(codes, ~rated, prefix, n_symbols)


def rated_taken_for_allowed(codes, rated, prefix, n_symbols):
    return open_in_the_trie(codes, rated, prefix, n_symbols)


def next_symbols(codes, prefix):
    return {code[len(prefix)] for code in codes.tolist() if code[: len(prefix)] == prefix}


def rated_unused(codes, rated, prefix, n_symbols):
    return [symbol in next_symbols(codes, prefix) for symbol in range(n_symbols)]


def rated_branches_struck_out(codes, rated, prefix, n_symbols):
    left = next_symbols(codes, prefix) - next_symbols(codes[rated], prefix)
    return [symbol in left for symbol in range(n_symbols)]


def symbols_themselves(codes, rated, prefix, n_symbols):
    return sorted(next_symbols(codes[~rated], prefix))


def narrowed_afresh_each_time(codes, rated, prefix, n_symbols):
    left = codes[~rated]
    for level, symbol in enumerate(prefix):
        left = codes[~rated & (codes[:, level] == symbol)]
    return np.bincount(left[:, len(prefix)], minlength=n_symbols) > 0


def prefix_unused(codes, rated, prefix, n_symbols):
    is_open = np.zeros(n_symbols, dtype=bool)
    is_open[codes[~rated, len(prefix)]] = True
    return is_open


RIGHT = {
    "22.1": [code_by_norms, code_by_recursion, code_by_distances],
    "22.2": [open_by_a_loop, open_by_narrowing, open_by_the_chapter],
}
WRONG = {
    "22.1": [
        two_levels_only,
        residual_the_wrong_way_round,
        first_centres_at_every_level,
        with_a_symbol_for_collisions,
    ],
    "22.2": [rated_movies_kept, any_symbol_matches, always_the_last_column],
}
# Mistakes made with the chapter's own tools, and words from the message that each must get.
NAMED = {
    "22.1": {
        nothing_subtracted: "whole vector",
        best_score: "dot product",
        city_blocks: "squares of the gaps",
        subtracted_from_the_original: "not only the latest",
        two_levels_only: "any number of levels",
        with_a_symbol_for_collisions: "collisions",
    },
    "22.2": {
        rated_unused: "must be closed",
        rated_branches_struck_out: "does not close a branch",
        narrowed_afresh_each_time: "whole prefix",
        prefix_unused: "start with the prefix",
        rated_taken_for_allowed: "~rated",
        rated_movies_kept: "~rated",
        symbols_themselves: "True or False",
    },
}
