"""The exercises of chapter 22."""

import numpy as np
import pandas as pd

from helpers.course import Exercise
from helpers.course.drawing import normal

EXERCISES = []


def code_for(vector, centres):
    symbols = []
    for level in centres:
        nearest = ((level - vector) ** 2).sum(axis=1).argmin()
        symbols.append(int(nearest))
        vector = vector - level[nearest]
    return symbols


def without_residuals(vector, centres):
    return [code_for(vector, [level])[0] for level in centres]


def by_dot_product(vector, centres):
    symbols = []
    for level in centres:
        symbols.append(int((level @ vector).argmax()))
        vector = vector - level[symbols[-1]]
    return symbols


def by_absolute_gaps(vector, centres):
    symbols = []
    for level in centres:
        symbols.append(int(np.abs(level - vector).sum(axis=1).round(6).argmin()))
        vector = vector - level[symbols[-1]]
    return symbols


def less_the_last_centre_only(vector, centres):
    symbols = []
    left = vector
    for level in centres:
        symbols += code_for(left, [level])
        left = vector - level[symbols[-1]]
    return symbols


def has_a_tie(vector, centres):
    for level in centres:
        distances = ((level - vector) ** 2).sum(axis=1)
        if (distances < distances.min() + 0.001).sum() > 1:
            return True
        vector = vector - level[distances.argmin()]
    return False


def code_for_inputs(rng):
    while True:
        k = rng.integers(2, 4)
        vector = normal(rng, k)
        centres = normal(rng, rng.integers(1, 5), rng.integers(2, 5), k)
        if not has_a_tie(vector, centres):
            return vector, centres


EXERCISES += [
    Exercise(
        "22.1",
        code_for,
        code_for_inputs,
        mistakes={
            "Every level sees your whole vector. Subtract the chosen centre before the next.": (
                without_residuals
            ),
            "The largest dot product need not be the nearest centre. Use the distance.": (
                by_dot_product
            ),
            "Ordinary distance adds the squares of the gaps, and not their sizes.": (
                by_absolute_gaps
            ),
            "Subtract every centre chosen so far, and not only the latest.": (
                less_the_last_centre_only
            ),
            "You stop after two levels, as the chapter does. There may be any number of levels.": (
                lambda vector, centres: code_for(vector, centres[:2])
            ),
            "Your code has one symbol too many. Add none for collisions.": (
                lambda vector, centres: [*code_for(vector, centres), 0]
            ),
        },
        hints=[
            "Loop over the levels, and keep what is left of the vector as you go.",
            "((level - left) ** 2).sum(axis=1).argmin() is the symbol. Subtract that row of level.",
        ],
    )
]


def open_symbols(codes, rated, prefix, n_symbols):
    level = len(prefix)
    has_prefix = (codes[:, :level] == prefix).all(axis=1)
    return np.isin(np.arange(n_symbols), codes[has_prefix & ~rated, level])


def any_movie(codes, rated, prefix, n_symbols):
    return open_symbols(codes, np.zeros_like(rated), prefix, n_symbols)


def closed_by_one_rated_movie(codes, rated, prefix, n_symbols):
    leads_to_rated = open_symbols(codes, ~rated, prefix, n_symbols)
    return any_movie(codes, rated, prefix, n_symbols) & ~leads_to_rated


def last_symbol_only(codes, rated, prefix, n_symbols):
    skipped = max(len(prefix) - 1, 0)
    return open_symbols(codes[:, skipped:], rated, prefix[skipped:], n_symbols)


def no_prefix(codes, rated, prefix, n_symbols):
    return open_symbols(codes[:, len(prefix) :], rated, [], n_symbols)


def open_symbols_inputs(rng):
    n_symbols = int(rng.integers(2, 4))
    length = rng.integers(2, 5)
    drawn = rng.integers(n_symbols, size=(rng.integers(3, 10), length))
    codes = rng.permutation(np.unique(drawn, axis=0))
    rated = rng.random(len(codes)) < 0.4
    prefix = rng.choice(codes)[: rng.integers(length)].tolist()
    return codes, rated, prefix, n_symbols


EXERCISES += [
    Exercise(
        "22.2",
        open_symbols,
        open_symbols_inputs,
        mistakes={
            "A symbol that leads only to rated movies must be closed.": any_movie,
            "One rated movie does not close a branch. It is open while any unrated one is left.": (
                closed_by_one_rated_movie
            ),
            "A movie must match the whole prefix, and not only its last symbol.": last_symbol_only,
            "Only the movies whose codes start with the prefix count.": no_prefix,
            "You kept the rated movies. The ones still on offer are ~rated.": (
                lambda codes, rated, *rest: open_symbols(codes, ~rated, *rest)
            ),
            "Those are the open symbols. Return True or False for each of the n_symbols.": (
                lambda *given: np.flatnonzero(open_symbols(*given))
            ),
        },
        hints=[
            "Find the unrated movies whose codes start with the prefix. What do they have next?",
            "(codes[:, :len(prefix)] == prefix).all(axis=1) marks the movies with that prefix. "
            "Their next symbols are in column len(prefix).",
        ],
    )
]


def investigation():
    rng = np.random.default_rng(SEED)
    new_codes = arrival_codes[is_new]
    each_first = np.arange(32)[:, None]
    rows = []
    for user, history in old_histories.items():
        H = old_speller.read(history)
        firsts = old_speller.log_chances(H, np.zeros((1, 0), dtype=np.int64))
        pairs = (firsts.T + old_speller.log_chances(H, each_first)).numpy()
        scores = pairs[new_codes[:, 0], new_codes[:, 1]]
        best = np.lexsort((rng.random(len(scores)), -scores))[:10]
        rows += [(user, rank, item) for rank, item in enumerate(new_movies[best], start=1)]
    two_symbols = ndcgs(pd.DataFrame(rows, columns=["user", "rank", "item"]), arrivals)
    print(f"two symbols: {two_symbols.mean():.3f}")
    for name in on_shelf:
        print(f"minus {name}:", mean_interval(two_symbols - on_shelf[name]))


EXERCISES += [
    Exercise(
        "22.3",
        investigation,
        hints=[
            "`old_speller.log_chances(H, prefixes)` gives the first symbol's log probabilities for "
            "an empty prefix, of shape (1, 0), and the second's for prefixes of shape (32, 1).",
            "Add the two into a table of 32 by 32, and look up each row of "
            "`arrival_codes[is_new]`. `np.lexsort` sorts by score, then by a random number.",
        ],
        marking=[
            "Scores only the new movies, by the sum of two log probabilities",
            "Breaks ties at random, and not by id, which would favour the famous movies",
            "Gives both paired intervals, and says that they hold for this fifth of the movies",
        ],
        note="""
        It depends on the fifth. With the seed 3 we saw a gain of about 0.02, which brought the
        speller level with the regression. With the seed 4 there was no gain, and it stayed behind.
        So the third symbol is at most a part of the trouble: a new movie's pair of symbols may be
        unused too, and then training has pushed the pair down. Nor can two symbols tell apart the
        movies that collide. The intervals redraw only the users, so a claim needs all five fifths.
        """,
    )
]
