"""Model-written answers to the exercises of chapter 19, as students might give them."""

import numpy as np
import pandas as pd

from tests.chapters import functions_of


def due_from_the_span(days, today):
    different = len(set(days))
    if different == 1:
        return 0
    return (today - max(days)) * (different - 1) / (max(days) - min(days))


def due_pandas(days, today):
    days = pd.Series(days).drop_duplicates().sort_values()
    return (today - days.iloc[-1]) / days.diff().mean() if len(days) > 1 else 0


def last_gap_only(days, today):
    days = sorted(set(days))
    return (today - days[-1]) / (days[-1] - days[-2]) if len(days) > 1 else 0


def days_overdue(days, today):
    days = np.unique(days)
    return today - days[-1] - np.diff(days).mean() if len(days) > 1 else 0


def today_as_a_purchase(days, today):
    gaps = np.diff(np.unique([*days, today]))
    return (today - max(days)) / gaps.mean() if len(set(days)) > 1 else 0


def repeats_kept(days, today):
    if len(days) < 2:
        return 0
    return (today - days.max()) / np.diff(np.sort(days)).mean()


def repeats_kept_with_a_guard(days, today):
    gap = pd.Series(days).sort_values().diff().mean()
    return (today - days.max()) / gap if gap > 0 else 0


def last_row_as_the_latest(days, today):
    gaps = np.diff(sorted(set(days)))
    return (today - days[-1]) / gaps.mean() if len(gaps) else 0


def never_sorted(days, today):
    days = pd.Series(days).drop_duplicates()
    return (today - days.iloc[-1]) / days.diff().mean() if len(days) > 1 else 0


def gaps_not_sorted(days, today):
    days = pd.Series(days).drop_duplicates()
    return (today - days.max()) / days.diff().mean() if len(days) > 1 else 0


def span_over_the_days(days, today):
    span = max(days) - min(days)
    return (today - max(days)) * len(set(days)) / span if span else 0


def median_gap(days, today):
    days = pd.Series(days).drop_duplicates().sort_values()
    return (today - days.max()) / days.diff().median() if len(days) > 1 else 0


def no_guard(days, today):
    days = pd.Series(days).drop_duplicates().sort_values()
    return (today - days.max()) / days.diff().mean()


def takings_by_odds(Q, rates, prices):
    odds = Q / (1 - Q) * rates
    return (odds / (1 + odds) * prices).sum(axis=1)


def takings_loops(Q, rates, prices):
    return [
        sum(price * q / (q + (1 - q) / w) for q, w, price in zip(row, rates, prices, strict=True))
        for row in Q
    ]


def one_rate_for_all(Q, rates, prices):
    return takings_by_odds(Q, rates.mean(), prices)


def summed_by_product(Q, rates, prices):
    return takings_by_odds(Q.T, rates[:, None], prices[:, None])


def prices_forgotten(Q, rates, prices):
    return takings_by_odds(Q, rates, 1)


def corrected(Q, rate):
    return functions_of("19", RATE=rate).corrected(Q)


def takings_by_the_chapter(Q, rates, prices):
    return corrected(Q, rates) @ prices


def the_chapters_rate(Q, rates, prices):
    return corrected(Q, 1 / 20) @ prices


def not_corrected(Q, rates, prices):
    return pd.DataFrame(Q).mul(prices).sum(axis=1)


def chances_scaled(Q, rates, prices):
    return pd.DataFrame(Q).mul(rates * prices).sum(axis=1)


def left_as_odds(Q, rates, prices):
    odds = Q / (1 - Q)
    return (odds * rates * prices).sum(axis=1)


def odds_divided(Q, rates, prices):
    odds = Q / (1 - Q) / rates
    return (odds / (1 + odds)) @ prices


RIGHT = {
    "19.1": [due_from_the_span, due_pandas],
    "19.2": [takings_by_odds, takings_loops, takings_by_the_chapter],
}
WRONG = {
    "19.1": [last_gap_only, days_overdue, today_as_a_purchase],
    "19.2": [one_rate_for_all, summed_by_product, prices_forgotten],
}
# Mistakes made with the chapter's own tools, and words from the message that each must get.
NAMED = {
    "19.1": {
        repeats_kept: "Count each day once",
        repeats_kept_with_a_guard: "Count each day once",
        last_row_as_the_latest: "largest of them",
        never_sorted: "Sort them first",
        gaps_not_sorted: "before you take the gaps",
        span_over_the_days: "one gap fewer",
        median_gap: "median",
        no_guard: "Return 0",
        last_gap_only: "latest gap",
        days_overdue: "Divide",
    },
    "19.2": {
        not_corrected: "uncorrected",
        chances_scaled: "multiplied the probabilities",
        left_as_odds: "stopped at the odds",
        odds_divided: "do not divide",
        the_chapters_rate: "`RATE`",
        one_rate_for_all: "mean of the rates",
        prices_forgotten: "its price",
        summed_by_product: "each household",
    },
}
