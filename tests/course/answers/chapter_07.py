"""Model-written answers to the exercises of chapter 7, as students might give them."""

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist


def users_by_solving(P, Q, A):
    return [np.linalg.solve(A, p) for p in P]


def users_by_pseudoinverse(P, Q, A):
    return pd.DataFrame(P @ np.linalg.pinv(A.T))


def users_by_least_squares(P, Q, A):
    return np.linalg.lstsq(Q @ A, Q @ P.T, rcond=None)[0].T


def inverts_each_entry(P, Q, A):
    return P @ (1 / A).T


def left_transposed(P, Q, A):
    return np.linalg.solve(A, P.T)


def inverse_on_the_left(P, Q, A):
    return np.linalg.inv(A) @ P


def undoes_only_the_diagonal(P, Q, A):
    return P / np.diag(A)


def similar_pandas(Q, item_ids, more, less, n):
    table = pd.DataFrame(Q, item_ids)
    scores = table @ (table.loc[more] - table.loc[less]) / np.linalg.norm(Q, axis=1)
    return scores.drop([more, less]).nlargest(n).index


def similar_dictionary(Q, item_ids, more, less, n):
    vectors = dict(zip(item_ids, Q, strict=True))
    aim = vectors.pop(more) - vectors.pop(less)
    return sorted(vectors, key=lambda i: -vectors[i] @ aim / np.linalg.norm(vectors[i]))[:n]


def normalised_before_subtracting(Q, item_ids, more, less, n):
    return similar_dictionary(Q / np.linalg.norm(Q, axis=1)[:, None], item_ids, more, less, n)


def best_last(Q, item_ids, more, less, n):
    return similar_dictionary(Q, item_ids, more, less, n)[::-1]


def cosines(Q, item_ids, more, less):
    aim = Q[item_ids == more][0] - Q[item_ids == less][0]
    return pd.Series(Q @ aim / np.linalg.norm(Q, axis=1), item_ids)


def cut_before_leaving_out(Q, item_ids, more, less, n):
    return [i for i in cosines(Q, item_ids, more, less).nlargest(n).index if i not in (more, less)]


def given_movies_score_zero(Q, item_ids, more, less, n):
    scores = cosines(Q, item_ids, more, less)
    scores[[more, less]] = 0
    return scores.nlargest(n).index


def turned_like_the_movies(P, Q, A):
    return pd.DataFrame(P) @ A


def distances(Q, item_ids, more, less, metric="cosine"):
    table = pd.DataFrame(Q, item_ids)
    aim = table.loc[more] - table.loc[less]
    return pd.Series(cdist([aim], table, metric)[0], item_ids)


def smallest_distances(Q, item_ids, more, less, n):
    return distances(Q, item_ids, more, less).drop([more, less]).nsmallest(n).index


def largest_distances(Q, item_ids, more, less, n):
    return distances(Q, item_ids, more, less).drop([more, less]).nlargest(n).index


def by_the_ruler(Q, item_ids, more, less, n):
    return distances(Q, item_ids, more, less, "euclidean").drop([more, less]).nsmallest(n).index


def drops_only_the_first(Q, item_ids, more, less, n):
    return distances(Q, item_ids, more, less).drop(more).nsmallest(n).index


def users_stay(P, Q, A):
    return pd.DataFrame(P)


def turned_by_the_inverse(P, Q, A):
    return pd.DataFrame(P) @ np.linalg.inv(A)


def turned_back(P, Q, A):
    return pd.DataFrame(P) @ A.T


def by_the_dot_product(Q, item_ids, more, less, n):
    table = pd.DataFrame(Q, item_ids)
    return (table @ (table.loc[more] - table.loc[less])).drop([more, less]).nlargest(n).index


def positions_of_the_distances(Q, item_ids, more, less, n):
    order = distances(Q, item_ids, more, less).to_numpy().argsort()
    return [row for row in order if item_ids[row] not in (more, less)][:n]


def nearest_to_more(Q, item_ids, more, less, n):
    factors = pd.DataFrame(Q, item_ids)
    distance = pd.Series(cdist(factors.loc[[more]], factors, "cosine")[0], item_ids)
    return distance.drop([more, less]).nsmallest(n).index


def drops_neither(Q, item_ids, more, less, n):
    return distances(Q, item_ids, more, less).nsmallest(n).index


RIGHT = {
    "7.1": [users_by_solving, users_by_pseudoinverse, users_by_least_squares],
    "7.2": [similar_pandas, similar_dictionary, smallest_distances],
}
WRONG = {
    "7.1": [inverts_each_entry, left_transposed, inverse_on_the_left, undoes_only_the_diagonal],
    "7.2": [
        normalised_before_subtracting,
        best_last,
        cut_before_leaving_out,
        given_movies_score_zero,
    ],
}
# Mistakes made with the chapter's own tools, and words from the message that each must get.
NAMED = {
    "7.1": {
        users_stay: "P itself",
        turned_like_the_movies: "also stretches",
        turned_by_the_inverse: "A.T that you must undo",
        turned_back: "an inverse as well",
    },
    "7.2": {
        largest_distances: "worst matches",
        by_the_dot_product: "dot product",
        by_the_ruler: "Euclidean",
        positions_of_the_distances: "row numbers",
        nearest_to_more: "Subtract the other",
        drops_neither: "two given movies",
        drops_only_the_first: "`less` movie",
    },
}
