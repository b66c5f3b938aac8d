"""Model-written answers to the exercises of chapter 1, as students might give them."""

import numpy as np
import pandas as pd


def generosity_loops(R, M):
    rows = [[r for r, m in zip(*pair, strict=True) if m] for pair in zip(R, M, strict=True)]
    overall = sum(map(sum, rows)) / sum(map(len, rows))
    return [sum(row) / len(row) - overall for row in rows]


def generosity_pandas(R, M):
    table = pd.DataFrame(R).where(M == 1)
    return table.mean(axis=1) - table.stack().mean()


def generosity_masked(R, M):
    ratings = np.ma.array(R, mask=M == 0)
    return ratings.mean(axis=1, keepdims=True) - ratings.mean()


def overall_mean_counts_gaps(R, M):
    return R.sum(1) / M.sum(1) - R.mean()


def overall_mean_skips_zeros(R, M):
    return R.sum(1) / M.sum(1) - R[R > 0].mean()


def subtracted_backwards(R, M):
    return R.sum() / M.sum() - R.sum(1) / M.sum(1)


def mean_of_movie_means(R, M):
    return R.sum(1) / M.sum(1) - np.nanmean(R.sum(0) / M.sum(0))


def favourite_pandas(grid, user_ids, item_ids, user):
    return pd.DataFrame(grid, user_ids, item_ids).loc[user].idxmax()


def favourite_pairs(grid, user_ids, item_ids, user):
    row = grid[list(user_ids).index(user)]
    return max((r, i) for r, i in zip(row, item_ids, strict=True) if not np.isnan(r))[1]


def favourite_array_of_one(grid, user_ids, item_ids, user):
    row = grid[user_ids == user][0]
    return item_ids[row == np.nanmax(row)]


def assumes_sorted_users(grid, user_ids, item_ids, user):
    return item_ids[np.nanargmax(grid[np.sort(user_ids).searchsorted(user)])]


def position_after_dropping_gaps(grid, user_ids, item_ids, user):
    row = grid[user_ids == user][0]
    return item_ids[row[~np.isnan(row)].argmax()]


def returns_the_rating(grid, user_ids, item_ids, user):
    return np.nanmax(grid[user_ids == user])


def builtin_max_with_gaps(grid, user_ids, item_ids, user):
    row = dict(zip(item_ids, grid[user_ids == user][0], strict=True))
    return max(row, key=row.get)


def means_of_the_filled_table(R, M):
    table = pd.DataFrame(R).where(M == 1).fillna(0)
    return table.mean(axis=1) - table.to_numpy().mean()


def id_as_a_position_in_the_table(grid, user_ids, item_ids, user):
    return pd.DataFrame(grid, user_ids, item_ids).iloc[user].idxmax()


def column_number_in_the_table(grid, user_ids, item_ids, user):
    return pd.DataFrame(grid, user_ids, item_ids).loc[user].argmax()


def zeros_as_gaps_in_the_table(R, M):
    table = pd.DataFrame(R).replace(0, np.nan)
    return table.mean(axis=1) - table.stack().mean()


def user_means_of_the_table(R, M):
    return pd.DataFrame(R).where(M == 1).mean(axis=1)


def less_the_mean_of_the_means(R, M):
    means = user_means_of_the_table(R, M)
    return means - means.mean()


def columns_of_the_table(R, M):
    table = pd.DataFrame(R).where(M == 1)
    return table.mean() - table.stack().mean()


def argmax_with_gaps(grid, user_ids, item_ids, user):
    row = pd.DataFrame(grid, user_ids, item_ids).loc[user]
    return item_ids[row.to_numpy().argmax()]


RIGHT = {
    "1.1": [generosity_loops, generosity_pandas, generosity_masked],
    "1.2": [favourite_pandas, favourite_pairs, favourite_array_of_one],
}
WRONG = {
    "1.1": [
        overall_mean_counts_gaps,
        overall_mean_skips_zeros,
        subtracted_backwards,
        mean_of_movie_means,
    ],
    "1.2": [
        assumes_sorted_users,
        position_after_dropping_gaps,
        returns_the_rating,
        builtin_max_with_gaps,
    ],
}
# Mistakes made with the chapter's own tools, and words from the message that each must get.
NAMED = {
    "1.1": {
        means_of_the_filled_table: "missing ratings as zeros",
        zeros_as_gaps_in_the_table: "every 0 for a gap",
        user_means_of_the_table: "These are the users' means",
        less_the_mean_of_the_means: "mean of the users' means",
        columns_of_the_table: "for each movie",
    },
    "1.2": {
        id_as_a_position_in_the_table: "id as a row number",
        column_number_in_the_table: "column number",
        argmax_with_gaps: "picked a gap",
    },
}
