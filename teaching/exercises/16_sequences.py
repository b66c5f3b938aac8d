"""The exercises of chapter 16."""

import numpy as np
import pandas as pd

from helpers.course import Exercise

EXERCISES = []


def skip_counts(histories, n_movies, decay):
    C = np.zeros((n_movies, n_movies))
    for history in histories:
        for place, earlier in enumerate(history):
            for skipped, later in enumerate(history[place + 1 :]):
                C[earlier, later] += decay**skipped
    return C


def both_ways(histories, n_movies, decay):
    C = skip_counts(histories, n_movies, decay)
    return C + C.T


def skip_counts_inputs(rng):
    n_movies = int(rng.integers(2, 5))
    lengths = rng.integers(1, 6, rng.integers(1, 4))
    histories = [rng.integers(n_movies, size=length).tolist() for length in lengths]
    return histories, n_movies, rng.choice([0, 0.5, 0.5, 0.8, 1])


def with_repeats_lost(histories, n_movies, decay):
    C = np.zeros((n_movies, n_movies))
    for history in histories:
        for d in range(1, len(history)):
            C[history[:-d], history[d:]] += decay ** (d - 1)
    return C


EXERCISES += [
    Exercise(
        "16.1",
        skip_counts,
        skip_counts_inputs,
        mistakes={
            "The earlier movie picks the row, and the later one the column.": (
                lambda histories, n_movies, decay: skip_counts(histories, n_movies, decay).T
            ),
            "You count both orders, as `Nearby` does. A chain counts only what comes later.": (
                both_ways
            ),
            "The very next movie has d = 1, and counts in full. The power is d - 1.": (
                lambda histories, n_movies, decay: decay * skip_counts(histories, n_movies, decay)
            ),
            "You count only neighbours. Every later movie in the history counts.": (
                lambda histories, n_movies, decay: skip_counts(histories, n_movies, 0)
            ),
            "Your hops run from one person's history into the next. Keep them apart.": (
                lambda histories, n_movies, decay: skip_counts(
                    [sum(histories, [])], n_movies, decay
                )
            ),
            "A hop that occurs twice was counted once: `C[rows, columns] += ...` skips repeats.": (
                with_repeats_lost
            ),
        },
        hints=[
            "Use three loops: over histories, over places, and over the places after that one.",
            "For places s < t, add decay ** (t - s - 1) to C[history[s], history[t]].",
        ],
    )
]


def weights(query, key, allowed):
    powers = np.exp(query @ key.T / np.sqrt(key.shape[1])) * allowed
    return powers / powers.sum(axis=1, keepdims=True)


def visible(times):
    return (times < times[:, None]) | np.eye(len(times), dtype=bool)


def tied_attention(query, key, times):
    allowed = (times < times[:, None]) | np.eye(len(times), dtype=bool)
    powers = np.exp(query @ key.T / np.sqrt(key.shape[1]) + np.where(allowed, 0, -np.inf))
    return powers / powers.sum(axis=1, keepdims=True)


def tied_attention_inputs(rng):
    query, key = rng.integers(-3, 4, (2, rng.integers(1, 6), rng.integers(2, 4))) / 2
    return query, key, np.sort(rng.integers(0, 4, len(key))) * 10


EXERCISES += [
    Exercise(
        "16.2",
        tied_attention,
        tied_attention_inputs,
        mistakes={
            "That is the ordinary causal mask. Hide earlier places with the same time, too.": (
                lambda query, key, times: weights(query, key, np.tri(len(times)))
            ),
            "Places with the same time can see each other. Compare with <, and not <=.": (
                lambda query, key, times: weights(query, key, times <= times[:, None])
            ),
            "A place must see itself, or the first has nothing to look at. Allow the diagonal.": (
                lambda query, key, times: weights(query, key, times < times[:, None])
            ),
            "A row of zeros is a place that sees nothing, not even itself. Allow the diagonal.": (
                lambda query, key, times: np.nan_to_num(weights(query, key, times < times[:, None]))
            ),
            "E is added to the matches, so it takes 0 and -np.inf, and not True and False.": (
                lambda query, key, times: weights(query, key, np.exp(visible(times)))
            ),
            "0 times infinity is NaN. Build E with np.where, and not by multiplying.": (
                lambda query, key, times: weights(query, key, np.exp(~visible(times) * -np.inf))
            ),
            "Your mask hides the past and shows the future. The row is the place that looks.": (
                lambda query, key, times: weights(query, key, visible(times).T)
            ),
            "Your rows do not add up to 1. Mask before the softmax, and not after it.": (
                lambda query, key, times: weights(query, key, 1) * visible(times)
            ),
            "Divide the matches by the square root of the number of factors, k.": (
                lambda query, key, times: weights(query * key.shape[1] ** 0.5, key, visible(times))
            ),
        },
        hints=[
            "times < times[:, None] is True where the column's time is earlier than the row's.",
            "Allow the diagonal too. E is 0 where a look is allowed, and -np.inf elsewhere.",
        ],
    )
]


def investigation():
    heads = {"recent": recent, "masked": masked}
    alone = pd.DataFrame({name: ndcgs(model) for name, model in heads.items()})
    votes = pd.concat(model.recommend(validation.user, n=100) for model in heads.values())
    votes["vote"] = 1 / (10 + votes["rank"])
    merged = votes.groupby(["user", "item"], as_index=False).vote.sum()
    merged["rank"] = merged.groupby("user").vote.rank(method="first", ascending=False).astype(int)
    together = ranking_scores(merged, validation, liked=1).ndcg
    for name in heads:
        print(f"merged less {name}:", mean_interval(together - alone[name]))
    pd.crosstab(alone.recent > 0, alone.masked > 0)


EXERCISES += [
    Exercise(
        "16.3",
        investigation,
        hints=[
            "A user's movie is in the top ten exactly when `ndcgs(model)` is above zero for them.",
            "Join the two tables from `recommend(validation.user, n=100)`, sum the votes by user "
            "and item, and rank within each user.",
        ],
        marking=[
            "The hits are counted user by user, and the lists are merged by rank",
            "The merged list is compared with each model by a paired interval",
            "Says that a gain found on the validation set must be confirmed on the test set",
        ],
        note="""
        The two models often succeed on different users: about 120 are hits for both, and about 170
        for only one. So merging helps, by about 0.01 to 0.02 of nDCG over either model. The
        interval against EASE with recency clears zero, and that against the transformer only just
        does, so it may not on your processor. The recency was chosen on this same validation set:
        fix the recipe, refit on `train`, and report the test score. Chapter 17 learns how to merge.
        """,
    )
]
