"""The K nearest, and the weighted sums over them."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from helpers.compute.compiling import Sparse, compiled, unpacked
from helpers.compute.corated import PairTable
from helpers.compute.threads import in_blocks


@compiled
def _sums(
    W: np.ndarray,
    pairs: np.ndarray,
    lines: np.ndarray,
    columns: np.ndarray,
    D: Sparse,
    k: int,
    out: np.ndarray,
) -> None:
    starts, raters, deviations = D
    w, number = np.empty(W.shape[1], W.dtype), W.dtype.type
    for pair in range(len(lines)):
        line, start = np.uint64(lines[pair]), np.uint64(starts[columns[pair]])
        count = np.uint64(starts[columns[pair] + 1]) - start
        for at in range(count):
            w[at] = W[line, raters[start + at]]

        # Find a bar that k weights reach, by halving. No weight is much above 1.
        bar, too_high, trial = number(1e-30 if k else -2), number(2), number(1e-30)
        while 0 < k < count and bar <= trial < too_high * number(1 - 1e-6):
            reach = np.int32(0)
            for at in range(count):
                reach = np.int32(reach + np.int32(w[at] >= trial))
            bar, too_high = (trial, too_high) if reach >= k else (bar, trial)
            if reach == k:
                break
            trial = np.sqrt(max(bar, too_high * number(1e-3)) * too_high)

        weighted, total = number(0), number(0)
        for at in range(count):
            say = w[at] if w[at] >= bar else number(0)
            weighted += say * deviations[start + at]
            total += abs(say)
        out[pairs[pair], 0], out[pairs[pair], 1], out[pairs[pair], 2] = weighted, total, bar


class Candidates(NamedTuple):
    """One neighbourhood for each pair from `of` and `at`, which broadcast together.

    A candidate has an entry d in the row `deviations[at]`, and a weight w in the row `weights[of]`.
    """

    weights: PairTable
    of: np.ndarray
    deviations: csr_array
    at: np.ndarray
    newcomers: csr_array | None = None  # if given, `of` counts these, which are not in the table


def _weigher(near: Candidates) -> tuple[Callable[[np.ndarray], np.ndarray], Candidates]:
    """A function from rows to their weights, among no more candidates than are needed."""
    table, rows, D, columns, newcomers = near
    if newcomers is not None:
        return lambda rows: table.against(newcomers[rows]), near
    look_up: Callable[[np.ndarray], np.ndarray]
    among, look_up = np.arange(table.size), table.rows
    if columns.size < rows.size:  # a few people's lists, for which only their own items matter
        D, columns = D[columns.ravel()], np.arange(columns.size).reshape(columns.shape)
        used, places = np.unique(D.indices, return_inverse=True)
        if 2 * len(used) < table.size:
            among, look_up = used, table.rows_among(used)
            D = csr_array((D.data, places, D.indptr), (D.shape[0], len(used)))

    def weigh(rows: np.ndarray) -> np.ndarray:
        W, own = look_up(rows), np.searchsorted(among, rows).clip(max=len(among) - 1)
        W[np.arange(len(rows)), own] *= among[own] != rows  # nobody is their own neighbour
        return W

    return weigh, near._replace(deviations=D, at=columns)


def _sums_and_bars(near: Candidates, k: int | None) -> np.ndarray:
    """Σ w·d, Σ |w| and the least weight that counts, for each neighbourhood."""
    weigh, (_, rows, D, columns, _) = _weigher(near)
    shape, (starts, raters, d) = np.broadcast_shapes(rows.shape, columns.shape), unpacked(D)
    entries = starts, raters, d.astype(near.weights.X.dtype, copy=False)
    lines, distinct = pd.factorize(rows.ravel())
    lines = np.broadcast_to(lines.reshape(rows.shape), shape).ravel()
    columns = np.broadcast_to(columns, shape).ravel().astype(np.int64, copy=False)
    order = np.argsort(lines.astype(np.min_scalar_type(len(distinct))), kind="stable")
    edges, sums = np.append(0, np.bincount(lines).cumsum()), np.empty((len(lines), 3))

    def add_up(block: slice) -> None:
        pairs = order[edges[block.start] : edges[block.stop]]
        W = np.ascontiguousarray(weigh(distinct[block]))
        _sums(W, pairs, lines[pairs] - block.start, columns[pairs], entries, k or 0, sums)

    in_blocks(add_up, len(distinct), D.shape[1], cells=2**20)
    return sums.T.reshape(3, *shape)


def nearest_sums(near: Candidates, k: int | None) -> np.ndarray:
    """Σ w·d and Σ |w| over the k nearest: those with the largest positive weights, and any that tie
    for last. `k=None` takes all."""
    return _sums_and_bars(near, k)[:2]


def nearest_weights(near: Candidates, k: int | None) -> np.ndarray:
    """For a single (row, column): each candidate's weight, or 0 if it is not among the nearest."""
    weigh, (_, rows, D, columns, _) = _weigher(near)
    w = weigh(rows.ravel())[0, D[columns.ravel()].indices]
    return np.where(w >= _sums_and_bars(near, k)[2].item(), w, 0).astype(float)
