"""The n best of each row, without sorting the rest."""

import numpy as np


def top_n(scores: np.ndarray, n: int, precedence: np.ndarray) -> tuple[np.ndarray, ...]:
    """Row, rank and column of each row's n best scores. -inf is left out.

    Of two columns that tie, the one with the smaller `precedence` comes first.
    """
    # Deal the columns into piles. The n-th best of the piles' tops is no more than the n-th best.
    piles = min(scores.shape[1], 32 * n)
    depth = scores.shape[1] // piles
    dealt = scores[:, : depth * piles].reshape(len(scores), depth, piles)
    nth = max(0, piles - n)
    bar = np.partition(dealt.max(axis=1), nth, axis=1)[:, [nth]]
    bar = np.maximum(bar, np.finfo(scores.dtype).min)
    rows, columns = np.divmod(np.flatnonzero(scores >= bar), scores.shape[1])
    columns = columns[np.lexsort((precedence[columns], -scores[rows, columns], rows))]
    ranks = np.arange(1, len(rows) + 1) - np.searchsorted(rows, rows)
    return rows[ranks <= n], ranks[ranks <= n], columns[ranks <= n]
