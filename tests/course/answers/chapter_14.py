"""Model-written answers to the exercises of chapter 14, many in the chapter's own idiom."""

import numpy as np
import pandas as pd

from helpers import rmse


def pauses_of(times):
    return pd.Series(times).sort_values().diff()


def with_pandas(times, pause):
    return (pauses_of(times) > pause).cumsum().sort_index()


def by_searching(times, pause):
    ordered = np.sort(times)
    starts = ordered[1:][np.diff(ordered) > pause]
    return np.searchsorted(starts, times, side="right").tolist()


def never_sorted(times, pause):
    return (pd.Series(times).diff() > pause).cumsum()


def left_sorted(times, pause):
    return (pauses_of(times) > pause).cumsum().to_numpy()


def sorted_twice(times, pause):
    return left_sorted(times, pause)[np.argsort(times)]


def pause_or_longer(times, pause):
    return (pauses_of(times) >= pause).cumsum().sort_index()


def from_one(times, pause):
    return 1 + with_pandas(times, pause)


def from_the_first_of_the_sitting(times, pause):
    numbers = {}
    start = min(times)
    sitting = 0
    for time in sorted(times):
        if time - start > pause:
            start = time
            sitting += 1
        numbers[time] = sitting
    return pd.Series(times).map(numbers)


def slope(x, y):
    return np.linalg.lstsq(x[:, None], y)[0].item()


def by_least_squares(a, b, actual):
    if np.array_equal(a, b):
        return 0.5
    return min(max(slope(a - b, actual - b), 0), 1)


def from_three_errors(a, b, actual):
    apart = rmse(a, b) ** 2
    if not apart:
        return 0.5
    return np.clip(0.5 + (rmse(actual, b) ** 2 - rmse(actual, a) ** 2) / (2 * apart), 0, 1)


def weight_of_b(a, b, actual):
    return 1 - by_least_squares(a, b, actual)


def unclipped(a, b, actual):
    return 0.5 if np.array_equal(a, b) else slope(a - b, actual - b)


def by_their_errors(a, b, actual):
    return rmse(actual, b) / (rmse(actual, a) + rmse(actual, b) or 1)


def two_free_weights(a, b, actual):
    if np.array_equal(a, b):
        return 0.5
    return np.clip(np.linalg.lstsq(np.column_stack([a, b]), actual)[0][0], 0, 1)


def no_guard(a, b, actual):
    return np.clip((a - b) @ (actual - b) / ((a - b) @ (a - b)), 0, 1)


def no_guard_on_least_squares(a, b, actual):
    return np.clip(slope(a - b, actual - b), 0, 1)


NAMED = {
    "14.1": {
        never_sorted: "Sort them",
        left_sorted: "back where its rating was",
        sorted_twice: "sorts them again",
        pause_or_longer: "exactly `pause`",
        from_one: "from 0",
        from_the_first_of_the_sitting: "from the previous rating",
    },
    "14.2": {
        weight_of_b: "weight of b",
        unclipped: "Clip it",
        by_their_errors: "errors cancel",
        two_free_weights: "add up to 1",
        no_guard: "Return 0.5",
        no_guard_on_least_squares: "Return 0.5",
    },
}
RIGHT = {
    "14.1": [with_pandas, by_searching],
    "14.2": [by_least_squares, from_three_errors],
}
WRONG = {number: list(answers) for number, answers in NAMED.items()}
