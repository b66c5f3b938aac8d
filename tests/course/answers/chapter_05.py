"""Model-written answers to the exercises of chapter 5, as students might give them."""

import numpy as np
import pandas as pd

from tests.chapters import functions_of

low_rank = functions_of("05").low_rank


def needed_loop(sigma, allowed):
    k = 0
    while sum(sigma[k:] ** 2) > allowed * sum(sigma**2):
        k += 1
    return k


def needed_by_share_kept(sigma, allowed):
    return np.searchsorted(np.cumsum(sigma**2) / np.sum(sigma**2), 1 - allowed) + 1


def needed_by_share_lost(sigma, allowed):
    return (1 - (sigma**2 / (sigma @ sigma)).cumsum() > allowed).sum() + 1


def needed_by_norms(sigma, allowed):
    lost = [np.linalg.norm(sigma[k:]) ** 2 for k in range(len(sigma) + 1)]
    return next(k for k, error in enumerate(lost) if error <= allowed * lost[0])


def never_tries_every_factor(sigma, allowed):
    for k in range(1, len(sigma)):
        if sum(sigma[k:] ** 2) <= allowed * sum(sigma**2):
            return k


def only_the_next_value(sigma, allowed):
    return max(1, np.sum(sigma**2 > allowed * np.sum(sigma**2)))


def allowed_is_absolute(sigma, allowed):
    return needed_loop(sigma, allowed / sum(sigma**2))


def error_not_squared(sigma, allowed):
    return needed_loop(sigma, allowed**2)


def truncated(A, k):
    U, sigma, Vt = np.linalg.svd(A)
    return sum(s * np.outer(U[:, f], Vt[f]) for f, s in enumerate(sigma[:k]))


def imputed_pandas(R, M, k):
    table = pd.DataFrame(R).where(M == 1).T
    return (truncated((table - table.mean()).fillna(0), k) + table.mean().to_numpy()).T


def imputed_by_projection(R, M, k):
    means = R.sum(1, keepdims=True) / M.sum(1, keepdims=True)
    centred = np.where(M, R, means) - means
    V = np.linalg.eigh(centred.T @ centred)[1][:, -k:]
    return (centred @ V @ V.T + means).tolist()


def clipped(R, M, k):
    return np.clip(imputed_pandas(R, M, k), 1, 5)


def known_ratings_put_back(R, M, k):
    return np.where(M, R, imputed_pandas(R, M, k))


def filled_but_not_centred(R, M, k):
    return truncated(np.where(M, R, (R.sum(1) / M.sum(1))[:, None]), k)


def one_factor_too_many(R, M, k):
    return imputed_pandas(R, M, k + 1)


def user_means(R, M):
    return (R.sum(axis=1) / M.sum(axis=1))[:, None]


def chapter_imputation(R, M, k, means=user_means):
    m = means(R, M)
    return m + low_rank(np.where(M, R, m) - m, k)


def imputed_by_movie(R, M, k):
    return chapter_imputation(R, M, k, lambda R, M: R.sum(axis=0) / M.sum(axis=0))


def means_with_zeros(R, M, k):
    return chapter_imputation(R, M, k, lambda R, M: R.mean(axis=1)[:, None])


def gaps_not_filled(R, M, k):
    return user_means(R, M) + low_rank(R - user_means(R, M), k)


def means_not_put_back(R, M, k):
    return chapter_imputation(R, M, k) - user_means(R, M)


def dropped_values_not_squared(sigma, allowed):
    return needed_loop(np.sqrt(sigma), allowed)


def errors_by_k(sigma):
    """From the chapter's `low_rank`, on a matrix with these singular values; the first is k = 1."""
    X = np.diag(sigma)
    errors = [np.sum((X - low_rank(X, k)) ** 2) for k in range(1, len(sigma) + 1)]
    return np.round(errors, 9) / np.sum(X**2)


def needed_by_low_rank(sigma, allowed):
    return np.argmax(errors_by_k(sigma) <= allowed) + 1


def position_of_the_error(sigma, allowed):
    return np.argmax(errors_by_k(sigma) <= allowed)


def allowed_is_kept(sigma, allowed):
    return np.argmax(1 - errors_by_k(sigma) >= allowed) + 1


def strictly_below(sigma, allowed):
    return np.argmax(errors_by_k(sigma) < allowed) + 1


RIGHT = {
    "5.1": [
        needed_loop,
        needed_by_share_kept,
        needed_by_share_lost,
        needed_by_norms,
        needed_by_low_rank,
    ],
    "5.2": [imputed_pandas, imputed_by_projection, chapter_imputation],
}
WRONG = {
    "5.1": [never_tries_every_factor, only_the_next_value, allowed_is_absolute, error_not_squared],
    "5.2": [clipped, known_ratings_put_back, filled_but_not_centred, one_factor_too_many],
}
# Mistakes made with the chapter's own tools, and words from the message that each must get.
NAMED = {
    "5.1": {
        dropped_values_not_squared: "Square the singular values",
        position_of_the_error: "One too few",
        allowed_is_kept: "share to keep",
        strictly_below: "exactly the limit",
    },
    "5.2": {
        imputed_by_movie: "movies' means",
        means_with_zeros: "gaps as zeros",
        gaps_not_filled: "0 less the mean",
        means_not_put_back: "Add the means back",
    },
}
