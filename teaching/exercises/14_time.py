"""The exercises of chapter 14."""

import numpy as np
import pandas as pd

from helpers.course import Exercise

EXERCISES = []


def breaks(times, pause):
    return np.cumsum(np.diff(times, prepend=times[0]) > pause)


def by_first_rating(times, pause):
    starts = [times.min()]
    for time in np.sort(times):
        if time - starts[-1] > pause:
            starts.append(time)
    return np.searchsorted(starts, times, side="right") - 1


def sitting_numbers(times, pause):
    order = np.argsort(times)
    pauses = np.diff(times[order], prepend=times.min())
    numbers = np.empty(len(times), int)
    numbers[order] = np.cumsum(pauses > pause)  # back to where each rating came from
    return numbers


def sitting_numbers_inputs(rng):
    pause = int(rng.choice([10, 60, 3600]))
    steps = rng.choice([0, pause // 2, pause, pause + 1, 5 * pause], rng.integers(1, 8))
    return rng.permutation(100 + steps.cumsum()), pause


EXERCISES += [
    Exercise(
        "14.1",
        sitting_numbers,
        sitting_numbers_inputs,
        mistakes={
            "The times are not in order. Sort them before you take differences.": breaks,
            "These are in order of time. Put each number back where its rating was.": (
                lambda times, pause: breaks(np.sort(times), pause)
            ),
            "Indexing by the order sorts them again. To undo a sort, assign to numbers[order].": (
                lambda times, pause: breaks(np.sort(times), pause)[np.argsort(times)]
            ),
            "A pause of exactly `pause` does not start a new sitting.": (
                lambda times, pause: sitting_numbers(times, pause - 1)
            ),
            "Measure from the previous rating, and not from the start of the sitting.": (
                by_first_rating
            ),
            "Number the sittings from 0.": lambda times, pause: sitting_numbers(times, pause) + 1,
        },
        hints=[
            "In sorted times, a rating's sitting is the number of long pauses before it.",
            "With `order = np.argsort(times)`, `numbers[order] = ...` undoes the sorting.",
        ],
    )
]


def free_weight(a, b, actual, otherwise=0.5):
    return (a - b) @ (actual - b) / np.sum((a - b) ** 2) if (a != b).any() else otherwise


def one_of_two_weights(a, b, actual):
    weights = np.linalg.lstsq(np.column_stack([a, b]), actual)[0]
    return np.clip(weights[0], 0, 1) if (a != b).any() else 0.5


def by_errors(a, b, actual):
    first, second = (np.sqrt(np.mean((each - actual) ** 2)) + 1e-12 for each in (a, b))
    return second / (first + second)


def blend_weight(a, b, actual):
    step = a - b  # the blend is b + w * step, so we regress b's errors on step
    if not step.any():
        return 0.5
    return np.clip(step @ (actual - b) / (step @ step), 0, 1)


def blend_weight_inputs(rng):
    actual = rng.integers(1, 6, rng.integers(2, 7)) * 1.0
    a, b = (np.clip(actual + rng.integers(-3, 4, len(actual)) / 2, 1, 5) for _ in range(2))
    return a, a.copy() if rng.random() < 0.1 else b, actual


EXERCISES += [
    Exercise(
        "14.2",
        blend_weight,
        blend_weight_inputs,
        mistakes={
            "That is the weight of b. Return the weight of a.": (
                lambda a, b, actual: blend_weight(b, a, actual)
            ),
            "The weight must stay between 0 and 1. Clip it.": free_weight,
            "The two RMSEs are not enough: it matters whether the errors cancel.": by_errors,
            "The two weights must add up to 1, so there is only one to fit.": one_of_two_weights,
            "When a equals b, any weight is as good as another. Return 0.5.": (
                lambda a, b, actual: np.clip(free_weight(a, b, actual, 0), 0, 1)
            ),
            "When a equals b you divide by zero. Return 0.5.": (
                lambda a, b, actual: np.clip(free_weight(a, b, actual, np.nan), 0, 1)
            ),
        },
        hints=[
            "Write the blend as b + w * (a - b). Its squared error is a parabola in w.",
            "The lowest point is at (a - b) · (actual - b), over (a - b) · (a - b).",
        ],
    )
]


def investigation():
    def gain_with(times):
        fit_to, ask = (part.assign(timestamp=times) for part in (inner, validation))
        fitted = time_aware(ALS).fit(fit_to)
        return paired_interval(ask, fitted.predict(ask), fitted.base_.predict(ask))

    ticks = {"second": 1, "minute": 60, "hour": HOUR, "day": DAY}
    clocks = {name: train.timestamp // tick * tick for name, tick in ticks.items()}
    shuffle = np.random.default_rng(SEED).permutation
    clocks["shuffled"] = train.groupby("user").timestamp.transform(shuffle)
    pd.DataFrame([gain_with(times) for times in clocks.values()], list(clocks))


EXERCISES += [
    Exercise(
        "14.3",
        investigation,
        hints=[
            "`timestamp // 60 * 60` rounds down to the minute. The fitted base is `base_`.",
            "Shuffle with `train.groupby('user').timestamp.transform(rng.permutation)`.",
        ],
        marking=[
            "Both parts get the same clock, and each gain has a paired interval",
            "The shuffle stays within each user",
            "Says what the control rules out, and what it does not",
        ],
        note="""
        The gain is 0.027 with seconds and 0.025 with minutes, but only 0.012 with hours and 0.007
        with days. All four intervals are clear of zero. Shuffled times gain nothing: the trial
        finds no help, and sets the weights to zero. So the gain needs the true pairing of times
        and ratings, and is not just a second go at the user's bias. The control cannot say
        whether the cause is a feeling, or what was shown on the same page.
        """,
    )
]
