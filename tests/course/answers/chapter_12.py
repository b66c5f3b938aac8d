"""Model-written answers to the exercises of chapter 12, as students might give them."""

import bisect
import math
from collections import Counter

import numpy as np


def users_by_search(n_users, gain, low, high):
    def enough(n):
        return (high - low) / 2 * math.sqrt(n_users / n) <= gain

    return 1 + bisect.bisect_left(range(1, 10**9), True, key=enough)


def users_by_spread(n_users, gain, low, high):
    spread = (high - low) * np.sqrt(n_users)
    return np.ceil((spread / (2 * gain)) ** 2)


def users_by_squares(n_users, gain, low, high):
    return math.ceil(n_users * (high - low) ** 2 / (4 * gain**2))


def rounded_to_nearest(n_users, gain, low, high):
    return round(n_users * ((high - low) / 2 / gain) ** 2)


def assumes_a_symmetric_interval(n_users, gain, low, high):
    return math.ceil(n_users * ((high - gain) / gain) ** 2)


def ratio_rounded_first(n_users, gain, low, high):
    return n_users * math.ceil(((high - low) / 2 / gain) ** 2)


def ratio_upside_down(n_users, gain, low, high):
    return math.ceil(n_users * (2 * gain / (high - low)) ** 2)


def size(table):
    return table.user.nunique(), table.item.nunique(), len(table)


def pruned(table, least):
    for column in ("user", "item"):
        table = table[table[column].map(table[column].value_counts()) >= least]
    return table


def core_by_sets(ratings, least):
    pairs = set(zip(ratings.user, ratings.item, strict=True))
    while True:
        users, items = Counter(u for u, _ in pairs), Counter(i for _, i in pairs)
        if not (short := {(u, i) for u, i in pairs if min(users[u], items[i]) < least}):
            return [len(users), len(items), len(pairs)]
        pairs -= short


def core_by_recursion(ratings, least):
    kept = pruned(ratings, least)
    return size(kept) if len(kept) == len(ratings) else core_by_recursion(kept, least)


def two_passes(ratings, least):
    return size(pruned(pruned(ratings, least), least))


def stops_when_no_user_is_short(ratings, least):
    while (ratings.user.value_counts() < least).any():
        ratings = pruned(ratings, least)
    return size(ratings)


def counts_from_the_whole_file(ratings, least):
    users, items = ratings.user.value_counts(), ratings.item.value_counts()
    return size(ratings[(ratings.user.map(users) >= least) & (ratings.item.map(items) >= least)])


def ratings_as_users_times_items(ratings, least):
    users, items, _ = core_by_sets(ratings, least)
    return users, items, users * items


def ratio_not_squared(n_users, gain, low, high):
    return np.ceil(n_users * (high - low) / (2 * gain))


def whole_width(n_users, gain, low, high):
    return np.ceil(n_users * ((high - low) / gain) ** 2)


def rounded_down(n_users, gain, low, high):
    return n_users * (high - low) ** 2 // (4 * gain**2)


def extra_users(n_users, gain, low, high):
    return users_by_spread(n_users, gain, low, high) - n_users


def has_enough(pairs, side, least):
    """Counted as the chapter's health report counts."""
    return pairs[side].map(pairs[side].value_counts()) >= least


def users_then_items(ratings, least):
    return size(pruned(ratings, least))


def items_then_users(ratings, least):
    kept = ratings[has_enough(ratings, "item", least)]
    return size(kept[has_enough(kept, "user", least)])


def users_alone(ratings, least):
    return size(ratings[has_enough(ratings, "user", least)])


def items_alone(ratings, least):
    return size(ratings[has_enough(ratings, "item", least)])


def more_than_least(ratings, least):
    return core_by_recursion(ratings, least + 1)


def items_before_users(ratings, least):
    users, items, rows = core_by_recursion(ratings, least)
    return items, users, rows


RIGHT = {
    "12.1": [users_by_search, users_by_spread, users_by_squares],
    "12.2": [core_by_sets, core_by_recursion],
}
WRONG = {
    "12.1": [
        rounded_to_nearest,
        assumes_a_symmetric_interval,
        ratio_rounded_first,
        ratio_upside_down,
    ],
    "12.2": [
        two_passes,
        stops_when_no_user_is_short,
        counts_from_the_whole_file,
        ratings_as_users_times_items,
    ],
}
# Mistakes made with the chapter's own tools, and words from the message that each must get.
NAMED = {
    "12.1": {
        ratio_not_squared: "Square the ratio",
        whole_width: "whole width",
        rounded_down: "Round up",
        extra_users: "extra users",
    },
    "12.2": {
        counts_from_the_whole_file: "Repeat until nothing changes",
        users_then_items: "users and then items",
        items_then_users: "items and then users",
        users_alone: "only users",
        items_alone: "only items",
        more_than_least: "exactly `least`",
        items_before_users: "users come before",
    },
}
